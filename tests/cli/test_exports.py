import json
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import trailerctl
from benchmarks import generated
from tests.commands import run

otio = pytest.importorskip("opentimelineio")

FILM_RATE, VIDEO_RATE = Fraction(24000, 1001), Fraction(30000, 1001)
# The rate, the start timecode, and the frames that SMPTE's rules count up to it and up to one hour.
SOURCES = {
    "23.976": (FILM_RATE, "00:59:58:00", 3598 * 24, 86_400),
    "29.97": (VIDEO_RATE, "10:00:00:00", 1_080_000, 108_000),
    "29.97-drop": (VIDEO_RATE, "00:10:59;00", 17_982 + 59 * 30, 107_892),
}


def write_cut(rate, timecode):
    """Three clips, in frames: 10-58 fades in, 100-148 dissolves from it and fades out, a card, and then 60-90."""
    script = generated.Script([0, 3, 7], size=(96, 54), rate=rate)
    generated.write(Path("a film.mov"), script, generated.tune(), timecode=timecode, acodec="pcm_s16le", t=7)

    def seconds(**frames):
        return {name: float(count / rate) for name, count in frames.items()}

    clips = [
        seconds(start=10, end=58, fade_in=6),
        seconds(start=100, end=148, crossfade=8, fade_out=5) | {"mix": "dialogue", "sound": seconds(start=96, end=150)},
        seconds(start=60, end=90) | {"sound": None},
    ]
    music = [seconds(start=0, end=70, at=0), seconds(start=80, end=150, at=60)]
    cards = [seconds(duration=20) | {"text": "Soon\n001", "before": 2}]
    Path("cut.json").write_text(json.dumps({"film": "a film.mov", "clips": clips, "cards": cards, "music": music}))


def events(track, first, record_start=0):
    """Each clip of the film as its source frame, its place, its length, and the dissolve that it begins with."""
    found = []
    for clip in track.find_clips():
        if not isinstance(clip.media_reference, otio.schema.GeneratorReference):
            before = track.neighbors_of(clip)[0]
            dissolve = before.out_offset.value if isinstance(before, otio.schema.Transition) else 0
            at = clip.range_in_parent().start_time.value - record_start
            at -= track.source_range.start_time.value if track.source_range else 0
            found.append((clip.source_range.start_time.value - first, at, clip.duration().value, dissolve))
    return found


@pytest.mark.parametrize(("rate", "timecode", "first", "hour"), SOURCES.values(), ids=SOURCES)
def test_both_timelines_read_back_to_the_frame(rate, timecode, first, hour):
    write_cut(rate, timecode)
    trailerctl.export("cut.json", "t.otio")
    trailerctl.export("cut.json", "t.edl")
    sound = [[(96, 36, 54, 0)], [(0, 0, 60, 0), (80, 60, 70, 10)], [(10, 0, 48, 6)]]

    timeline = otio.adapters.read_from_file("t.otio")
    assert [track.name for track in timeline.tracks] == ["Picture", "Dialogue", "Music", "Effects"]
    picture = [(10, 0, 40, 6), (100, 40, 48, 8), (60, 108, 30, 0)]
    assert [events(track, first) for track in timeline.tracks] == [picture, *sound]
    assert timeline.duration() == otio.opentime.RationalTime(138, float(rate))
    assert (timeline.duration().rate, timeline.global_start_time.value) == (float(rate), hour)
    media = timeline.find_clips()[0].media_reference
    assert (media.target_url, media.available_range.start_time.value) == (Path("a film.mov").absolute().as_uri(), first)

    listed = otio.adapters.read_from_file("t.edl", rate=float(rate))
    assert [track.name for track in listed.tracks] == ["V", "A1", "A2", "A3"]
    picture[1] = (100, 40, 43, 8)  # its last five frames are the dissolve to black
    sound[2] = [(10, 0, 48, 6)]
    assert [events(track, first, hour) for track in listed.tracks] == [picture, *sound]
    assert f"FCM: {'' if ';' in timecode else 'NON-'}DROP FRAME" in Path("t.edl").read_text()


def test_lines_that_overlap_get_a_track_each(film):
    clips = [{"start": start, "end": start + 2, "crossfade": 0.5, "mix": "dialogue"} for start in (9, 22)]
    Path("cut.json").write_text(json.dumps({"film": str(film), "clips": clips}))
    files = run("render", "cut.json", "-o", "t.mp4", "--preview", "--export", "otio", "--json").json["files"]
    tracks = otio.adapters.read_from_file(files["otio"]).audio_tracks()
    assert {track.name: events(track, 0) for track in tracks} == {
        "Dialogue": [(216, 0, 48, 0)],
        "Dialogue 2": [(528, 36, 48, 0)],
    }


def test_a_planned_cut_exports_with_its_own_length(film):
    cut = run("plan", film, "-o", "cut.json", "--export", "otio", "--export", "EDL", "--json").json
    for name in ("cut.otio", "cut.edl"):
        (track,) = otio.adapters.read_from_file(name).video_tracks()
        assert track.duration().value == round(cut["duration"] * 24)


def test_a_rate_without_timecode_is_refused_for_an_edl_only():
    generated.write(Path("f.mkv"), generated.Script([0, 2], size=(96, 54), rate=12))
    Path("cut.json").write_text('{"film": "f.mkv", "clips": [{"start": 0.5, "end": 1.5}]}')
    trailerctl.export("cut.json", "t.otio")
    assert events(otio.adapters.read_from_file("t.otio").tracks[0], 0) == [(6, 0, 12, 0)]
    with pytest.raises(trailerctl.TrailerError, match="no timecode for 12"):
        trailerctl.export("cut.json", "t.edl")


def test_a_missing_extra_or_a_misspelt_format_is_one_line(monkeypatch):
    assert "did you mean 'otio'" in run("plan", "f.mkv", "--export", "oito", status=2).err
    monkeypatch.setitem(sys.modules, "opentimelineio", None)
    assert "trailerctl[otio]" in run("plan", "f.mkv", "--export", "otio", status=1).err


def test_moviepy_gets_the_picture_and_sound_that_render_gives(film):
    moviepy = pytest.importorskip("moviepy")
    clips = [{"start": 9, "end": 11}, {"start": 40, "end": 42, "crossfade": 1, "sound": None}]
    cut = {"film": str(film), "clips": clips, "cards": [{"text": "Soon", "duration": 1.5}], "finish": {"aspect": "1:1"}}
    Path("cut.json").write_text(json.dumps(cut))
    ours = moviepy.VideoFileClip(str(trailerctl.render("cut.json", "t.mp4")))
    theirs = trailerctl.to_moviepy("cut.json")
    assert (theirs.duration, list(theirs.size), len(theirs.clips)) == (4.5, ours.size, 3)
    for time in (0.5, 1.5, 2.5):
        assert np.abs(theirs.get_frame(time).astype(int) - ours.get_frame(time)).mean() < 10
    assert theirs.get_frame(3.75).max() > 200 and np.median(theirs.get_frame(3.75)) == 0
    levels = [np.abs(theirs.audio.get_frame(np.linspace(time, time + 0.2, 999))).mean() for time in (0.4, 2.5)]
    assert levels[0] > 0.01 > levels[1]
