"""The mix, with a tone for each source, and the beat."""

import numpy as np
import pytest

import trailerctl
from benchmarks.craft import loudness
from tests.media.tools import ffmpeg, level, rendered, sound_of
from trailerctl.analysis import beats
from trailerctl.planning.cut import Caption, Clip, Finish, Passage, Sound

SECOND = 48_000


@pytest.fixture(scope="module")
def tones(tmp_path_factory):
    """A bed of 300 Hz for 20 s. Then 900 Hz: faint for 5 s, loud for 5 s, and faint with a bang of 2 kHz at 32 s."""
    bed, voice = "0.1*sin(2*PI*300*t)", "if(between(t,25,30),0.6,0.05)*sin(2*PI*900*t)"
    sound = f"aevalsrc='if(lt(t,20),{bed},{voice})+0.9*between(t,32,32.2)*sin(2*PI*2000*t)':s=48000:d=36"
    picture = ["-f", "lavfi", "-i", "color=gray:s=32x18:r=24:d=36"]
    return ffmpeg(tmp_path_factory.mktemp("tones") / "film.mkv", *picture, "-f", "lavfi", "-i", sound, "-c:a", "flac")


def part(sound, start, end):
    return sound[round(start * SECOND) : round(end * SECOND)]


@pytest.mark.parametrize("target", [-23, -16, -11])
def test_loudness_and_true_peak(tones, target):
    lufs, peak = loudness(rendered(tones, (20, 23), (30.5, 35), finish=Finish(loudness=target)))
    assert lufs == pytest.approx(target, abs=1) and peak <= -1


def test_clips_are_levelled_and_joined_without_a_click(tones):
    sound = sound_of(rendered(tones, (21, 23.0003), (26.0004, 28)))
    assert level(part(sound, 0.5, 1.5), 900) == pytest.approx(level(part(sound, 2.5, 3.5), 900), abs=1)
    assert (
        np.abs(np.diff(part(sound, 1.9, 2.1)[:, 0], 2)).max() < 3 * np.abs(np.diff(part(sound, 1, 1.2)[:, 0], 2)).max()
    )


def test_sound_crossfades(tones):
    sound = sound_of(rendered(tones, (1, 4), Clip(start=26, end=29, crossfade=1)))
    full = level(part(sound, 1, 1.2), 300)
    assert level(part(sound, 2.4, 2.6), 300) == pytest.approx(full - 3, abs=1)
    assert level(part(sound, 2.4, 2.6), 900) == pytest.approx(full - 3, abs=1.5)


@pytest.mark.parametrize(("mix", "low", "high"), [("dialogue", 10, 14), ("solo", 45, 200)])
def test_the_bed_makes_way_for_a_line_whose_first_word_no_crossfade_swallows(tones, mix, low, high):
    line = Clip(start=26, end=29, crossfade=1, mix=mix, captions=(Caption(26.2, 28.5, "Words."),))
    sound = sound_of(rendered(tones, Clip(start=20, end=23, sound=None), line, music=(Passage(start=1, end=6),)))
    assert low < level(part(sound, 0.5, 1.5), 300) - level(part(sound, 3, 4), 300) < high
    assert level(part(sound, 2.2, 2.3), 900) == pytest.approx(level(part(sound, 3, 4), 900), abs=0.7)


def test_a_wordless_clip_keeps_only_its_loud_effects(tones):
    sound = sound_of(rendered(tones, Clip(start=30.5, end=34, mix="effects"), music=(Passage(start=1, end=4.5),)))
    assert level(part(sound, 0.2, 1.2), 900) < -70
    assert level(part(sound, 1.52, 1.68), 2000) > level(part(sound, 1.52, 1.68), 300) - 6


def test_a_line_carries_over_the_next_picture(tones):
    sound = sound_of(rendered(tones, Clip(start=26, end=27, sound=Sound(26, 28)), Clip(start=1, end=3, sound=None)))
    assert level(part(sound, 1.3, 1.8), 900) > -25 > -70 > level(part(sound, 2.3, 2.8), 900)


def test_cuts_fall_on_the_beats_of_the_users_music(film, tmp_path):
    drums = "aevalsrc='exp(-30*mod(t,0.6))*(random(0)-0.5+sin(2*PI*90*t))*0.5':s=22050:d=40"
    music = ffmpeg(tmp_path / "drums.wav", "-f", "lavfi", "-i", drums)
    cut = trailerctl.plan(film, trailerctl.Options(duration=20, music=str(music), music_start=6.2))
    assert (cut.music[0].file, cut.music[0].start, cut.duration) == (str(music), 6.2, pytest.approx(20, abs=0.1))
    cuts = [
        clip.at + clip.crossfade / 2
        for before, clip in zip(cut.clips, cut.clips[1:], strict=False)
        if not before.dialogue
    ]
    off = np.abs((np.array(cuts) + 6.2 + 0.3) % 0.6 - 0.3)
    assert np.mean(off < 0.06) >= 0.75


@pytest.mark.parametrize("period", [0.4, 0.52, 0.75])
def test_beats_are_found_between_weaker_notes(period):
    time = np.arange(20 * beats.RATE) / beats.RATE - 0.2
    hits = np.exp(-30 * (time % period)) + 0.2 * np.exp(-30 * ((time + period / 2) % period))
    found = beats.find_beats(np.random.default_rng(0).normal(size=len(time)) * (hits + 0.01))[1:-1]
    assert np.diff(found) == pytest.approx(period, abs=0.025)
    assert np.abs((found - 0.2 + period / 2) % period - period / 2).max() < 0.03
