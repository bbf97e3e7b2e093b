"""An OpenTimelineIO timeline as a CMX 3600 edit decision list.

OpenTimelineIO's own adapter reads these, but it writes only the first track, and always drops frames at 29.97.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from opentimelineio import opentime, schema

from trailerctl.errors import TrailerError


@dataclass(frozen=True)
class _Event:
    clip: schema.Clip | None  # None for black or silence
    source: int
    start: int
    end: int
    dissolve: int  # frames, from the event before

    @property
    def url(self) -> str | None:
        return getattr(self.clip.media_reference, "target_url", None) if self.clip is not None else None


def edl_of(timeline: schema.Timeline, drop_frames: bool) -> str:
    first, rate = round(timeline.global_start_time.value), timeline.global_start_time.rate
    if not opentime.RationalTime.is_smpte_timecode_rate(rate):
        raise TrailerError(f"an EDL has no timecode for {rate:g} frames a second; use --export otio")

    def line(number: int, channel: str, event: _Event) -> str:
        times = (event.source, event.source + event.end - event.start, first + event.start, first + event.end)
        codes = " ".join(opentime.to_timecode(opentime.RationalTime(time, rate), rate, drop_frames) for time in times)
        edit = f"D    {event.dissolve:03}" if event.dissolve else "C"
        return f"{number:03}  {'AX' if event.url else 'BL':8} {channel:5} {edit:8} {codes}"

    lines = [f"TITLE: {' '.join(timeline.name.split())}", f"FCM: {'' if drop_frames else 'NON-'}DROP FRAME"]
    number = 0
    for place, track in enumerate(timeline.tracks):
        channel, before = {0: "V", 1: "A"}.get(place, f"A{place}"), _Event(None, 0, 0, 0, 0)
        for event in _events(track):
            # An empty event only gives a fade its black. OpenTimelineIO needs to see that at a track's start.
            if event.start == event.end and before.end:
                before = event
                continue
            number += 1
            lines.append("")
            if event.dissolve:  # it starts from an empty cut to the end of the event before
                last = before.source + before.end - before.start
                lines.append(line(number, channel, _Event(before.clip, last, event.start, event.start, 0)))
            lines += [line(number, channel, event), *_comments(before, event)]
            before = event
    return "\n".join(lines) + "\n"


def _events(track: schema.Track) -> Iterator[_Event]:
    """An EDL has no fades, only dissolves from and to black."""
    now = 0
    for item in track:
        if not isinstance(item, schema.Clip):
            continue
        before, after = track.neighbors_of(item)
        dissolve = round(before.out_offset.value) if isinstance(before, schema.Transition) else 0
        fade_out = round(after.in_offset.value) if isinstance(after, schema.Transition) else 0
        start = round(item.range_in_parent().start_time.value)
        end = start + round(item.duration().value)
        if start > now or (dissolve and not isinstance(track.neighbors_of(before)[0], schema.Clip)):
            yield _Event(None, 0, now, start, 0)
        yield _Event(item, round(item.source_range.start_time.value), start, end - fade_out, dissolve)
        if fade_out:
            yield _Event(None, 0, end - fade_out, end, fade_out)
        now = end


def _comments(before: _Event, event: _Event) -> Iterator[str]:
    """Editors find a clip's file by its name here."""
    for side, each in (("FROM", before), ("TO", event)) if event.dissolve else (("FROM", event),):
        if each.url:
            yield f"* {side} CLIP NAME: {' '.join(unquote(each.url.rpartition('/')[2]).split())}"
    if event.clip is not None:
        yield f"* COMMENT: {event.clip.name}"
