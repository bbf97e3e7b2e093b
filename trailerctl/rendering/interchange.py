"""A cut as an OpenTimelineIO timeline. It needs the `otio` extra."""

from pathlib import Path

from opentimelineio import opentime, schema
from opentimelineio.opentime import RationalTime, TimeRange

from trailerctl.media.film import Film
from trailerctl.planning.cut import Cut
from trailerctl.progress import log
from trailerctl.rendering.tracks import PICTURE, Piece, Track, tracks_of


def drops_frames(film: Film) -> bool:
    return ";" in film.timecode and film.rate.denominator == 1001 and round(film.rate) in (30, 60)


def timeline_of(cut: Cut, film: Film) -> schema.Timeline:
    """Times are whole frames at the film's exact rate, and those in the film count from its start timecode."""
    rate = float(film.rate)
    timeline = schema.Timeline(name=f"{Path(cut.film).stem} trailer")
    timeline.global_start_time = RationalTime(3600 * round(rate), rate)  # editors begin a sequence at one hour
    if drops_frames(film):
        timeline.global_start_time = opentime.from_timecode("01:00:00;00", rate)
    whole = TimeRange(_start_of(film), RationalTime(round(film.duration * rate), rate))
    timeline.tracks.extend([_track(track, cut.film, whole) for track in tracks_of(cut, film)])
    return timeline


def _start_of(film: Film) -> RationalTime:
    rate = float(film.rate)
    try:
        return opentime.from_timecode(film.timecode, rate) if film.timecode else RationalTime(0, rate)
    except ValueError:
        log.warning("The film's timecode %s does not suit %.3f frames a second; counting from 0", film.timecode, rate)
        return RationalTime(0, rate)


def _track(track: Track, film: str, whole: TimeRange) -> schema.Track:
    """A dissolve starts at its cut, so each clip begins on the cut file's `start`. A fade is one with a gap."""
    rate = whole.start_time.rate
    built = schema.Track(track.name, kind=schema.TrackKind.Video if track.name == PICTURE else schema.TrackKind.Audio)

    def dissolve(before: int, after: int) -> None:
        if before or after:
            offsets = {"in_offset": RationalTime(before, rate), "out_offset": RationalTime(after, rate)}
            built.append(schema.Transition(transition_type=schema.TransitionTypes.SMPTE_Dissolve, **offsets))

    now = 0
    for piece, following in zip(track.pieces, [*track.pieces[1:], None], strict=True):
        overlap = max(0, now - piece.start)
        length = min(piece.end, following.start if following else piece.end) - piece.start
        fade_in = 0 if overlap else min(piece.fade_in, length)
        # Even with no frames, a gap tells a fade from a dissolve with the clip beside it.
        if piece.start > now or (len(built) and (fade_in or isinstance(built[-1], schema.Transition))):
            built.append(schema.Gap(duration=RationalTime(piece.start - now, rate)))
        dissolve(0, overlap or fade_in)
        built.append(_clip(piece, length, whole if piece.file == film else None, rate))
        if length == piece.end - piece.start:
            dissolve(max(0, min(piece.fade_out, length - overlap - fade_in)), 0)
        now = piece.end
    return built


def _clip(piece: Piece, length: int, whole: TimeRange | None, rate: float) -> schema.Clip:
    if piece.file is None:
        media = schema.GeneratorReference(generator_kind="black", parameters={"text": piece.name})
    else:
        media = schema.ExternalReference(Path(piece.file).absolute().as_uri(), whole)
    first = piece.source + (round(whole.start_time.value) if whole else 0)
    return schema.Clip(piece.name, media, TimeRange(RationalTime(first, rate), RationalTime(length, rate)))
