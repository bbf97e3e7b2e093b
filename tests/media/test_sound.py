"""Sync, the choice of track, and the downmix: flashes with beeps, and a tone for each track or channel."""

import av
import numpy as np
import pytest

from tests.media.tools import ffmpeg, frames_of, level, rendered, sound_of
from trailerctl.media.audio import stream_sound
from trailerctl.media.probe import probe
from trailerctl.media.sidecars import find_dialogue
from trailerctl.planning.cut import Caption, Clip

VIDEO = ["-f", "lavfi", "-i", "testsrc2=s=96x54:r=24:d=3"]


def tone(hertz):
    return ["-f", "lavfi", "-i", f"sine={hertz}:r=48000:d=3"]


@pytest.mark.parametrize(
    ("name", "rate", "arguments"),
    [
        ("fractional.mp4", "24000/1001", []),
        ("variable.mkv", "30", ["-vf", "select='lt(mod(t,4),2.5)+not(mod(n,5))'", "-fps_mode", "vfr"]),
        ("dropped.mp4", "25", ["-vf", "select='not(between(mod(t,4),3,3.5))'", "-fps_mode", "vfr"]),
        ("offset.ts", "30000/1001", ["-output_ts_offset", 600, "-g", 60]),
        ("offset.mkv", "24", ["-output_ts_offset", 100]),
        ("late-audio.mkv", "24", ["-af", "atrim=start=1.3", "-c:a", "pcm_s16le"]),
        ("audio-gap.mkv", "24", ["-af", "aselect='not(between(t,11,13))'", "-c:a", "flac"]),
    ],
)
def test_picture_sound_and_captions_stay_together(tmp_path, name, rate, arguments):
    """There is a flash, a beep and a subtitle at 2 s, 6 s, 10 s and so on."""
    flashes = f"color=black:s=64x36:r={rate}:d=40,negate=enable='between(mod(t,4),2,2.3)'"
    beeps = "aevalsrc='0.5*sin(6283*t)*between(mod(t,4),2,2.3)':s=44100:d=40"
    (tmp_path / "cue.srt").write_text("1\n00:00:38,000 --> 00:00:38,300\nBeep\n")
    embedded = ["-i", tmp_path / "cue.srt"] if name.endswith("mkv") else []
    film = ffmpeg(tmp_path / name, "-f", "lavfi", "-i", flashes, "-f", "lavfi", "-i", beeps, *embedded, *arguments)
    found = probe(film)
    frame = 1 / float(found.rate)
    heard = np.concatenate(list(stream_sound(found, 16_000)))
    beep = 37 + np.argmax(np.abs(heard[37 * 16_000 :]) > 0.1) / 16_000
    assert beep == pytest.approx(38, abs=frame)
    if embedded:
        assert find_dialogue(found, None)[0][0].start == pytest.approx(beep, abs=frame)

    clips = [
        Clip(start=at - 0.913, end=at + 0.871, crossfade=0.217, captions=(Caption(at, at + 0.3, "Beep"),))
        for at in range(2, 40, 4)
    ]
    output = rendered(film, *clips)
    flash = (
        np.flatnonzero(np.diff([int(picture.mean() > 128) for picture in frames_of(output)]) > 0)[-1] * frame + frame
    )
    loud = np.flatnonzero(np.abs(sound_of(output)[:, 0]) > 0.05) / 48_000
    assert loud[loud > loud[-1] - 0.6][0] == pytest.approx(flash, abs=1.5 * frame)
    with av.open(str(output)) as container:
        packets = list(container.demux())
        stamps = sorted(packet.pts for packet in packets if packet.size and packet.stream.type == "video")
        caption = [packet for packet in packets if b"Beep" in bytes(packet)][-1]
        assert float(caption.pts * caption.time_base) == pytest.approx(loud[loud > loud[-1] - 0.6][0], abs=frame)
    assert len(set(np.diff(stamps))) == 1


@pytest.fixture(scope="module")
def tracks(tmp_path_factory):
    marks = [
        *("-metadata:s:a:0", "title=Director's Commentary", "-disposition:a:0", "default"),
        *("-disposition:a:1", "visual_impaired", "-metadata:s:a:1", "language=ger"),
        *("-metadata:s:a:2", "language=eng", "-metadata:s:a:3", "language=ger"),
    ]
    inputs = [*VIDEO, *tone(300), *tone(500), *tone(700), *tone(900)]
    return ffmpeg(
        tmp_path_factory.mktemp("tracks") / "film.mkv", *inputs, *(f for n in range(5) for f in ("-map", n)), *marks
    )


@pytest.mark.parametrize(
    ("choice", "hertz"), [({}, 700), ({"language": "de"}, 900), ({"language": "fr"}, 700), ({"audio_track": 0}, 300)]
)
def test_the_main_track_is_taken(tracks, choice, hertz):
    sound = sound_of(rendered(tracks, (0.5, 2.5), audio_track=probe(tracks, **choice).audio.number))
    assert max((300, 500, 700, 900), key=lambda pitch: level(sound, pitch)) == hertz


@pytest.mark.parametrize(
    ("layout", "codec"), [("5.1(side)", "ac3"), ("7.1", "flac"), ("5.1", "pcm_s16le")], ids=["5.1", "7.1", "unknown"]
)
def test_surround_keeps_dialogue_clear_and_lines_come_from_the_centre(tmp_path, layout, codec):
    mix = f"[1][2]amerge,pan={layout}|FC=c0|FL=c1|FR=c1"
    film = ffmpeg(tmp_path / "film.mkv", *VIDEO, *tone(400), *tone(1000), "-filter_complex", mix, "-c:a", codec)
    whole, line = (sound_of(rendered(film, Clip(start=0.5, end=2.5, mix=kind))) for kind in ("own", "dialogue"))
    assert level(whole, 400) > level(whole, 1000) - 1 > -40
    assert level(line, 400) > level(line, 1000) + 40
    assert np.allclose(line[:, 0], line[:, 1], atol=0.01)


def test_mono_fills_both_sides_and_no_audio_gives_silence(tmp_path):
    sound = sound_of(rendered(ffmpeg(tmp_path / "mono.mkv", *VIDEO, *tone(400)), (0.5, 2.5)))
    assert level(sound[:, :1], 400) == pytest.approx(level(sound[:, 1:], 400), abs=0.1) and level(sound, 400) > -20
    assert not sound_of(rendered(ffmpeg(tmp_path / "silent.mkv", *VIDEO), (0.5, 2.5))).any()
