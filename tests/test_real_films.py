"""Real footage, which the repository does not hold."""

import av
import numpy as np
import pytest

import trailerctl
from tests.media.tools import ffmpeg, frames_of
from trailerctl import Options, TrailerError
from trailerctl.media.probe import probe

FILMS = [
    ("tears-of-steel/battle.webm", 15, (0, 70.6)),
    pytest.param("agent-327/agent-327.mp4", 30, (4, 205), marks=pytest.mark.slow),
    pytest.param("big-buck-bunny/big-buck-bunny.mp4", 30, (0, 494), marks=pytest.mark.slow),
]


def small(path, start, count):
    with av.open(str(path)) as container:
        container.seek(max(0, int((start - 0.1) * 1e6)))
        frames = (frame for frame in container.decode(video=0) if frame.time >= start - 0.004)
        return np.array(
            [next(frames).reformat(160, 90, "rgb24", interpolation="AREA").to_ndarray() for _ in range(count)], float
        )


@pytest.mark.parametrize(("name", "budget", "story"), FILMS)
def test_a_trailer_has_its_budget_and_the_films_frames(shared, tmp_path, name, budget, story):
    film = shared / "films" / name
    trailer = trailerctl.make(film, Options(duration=budget), tmp_path / "trailer.mp4")
    with av.open(str(trailer.output)) as container:
        assert container.duration / 1e6 == pytest.approx(budget, abs=0.1)
        rate = float(container.streams.video[0].average_rate)
    for clip in trailer.cut.clips:
        assert story[0] <= clip.start < clip.end <= story[1]
        middle = round(clip.length / 2 * rate) / rate
        errors = np.abs(
            small(film, clip.start + middle - 2 / rate, 5) - small(trailer.output, clip.at + middle, 1)
        ).mean(axis=(1, 2, 3))
        assert errors[2] < 2.5 and errors[2] < errors.min() + 0.1


@pytest.mark.slow
def test_whisper_hears_the_lines_and_invents_none(shared, tmp_path):
    """The film's only subtitles are bitmaps, as on Blu-ray."""
    film, bitmaps = shared / "films/agent-327/agent-327.mp4", shared / "films/containers/pgs-subtitles.mkv"
    rip = ffmpeg(tmp_path / "rip.mkv", "-i", film, "-i", bitmaps, "-map", 0, "-map", "1:s", "-c", "copy")
    heard, subtitled = trailerctl.analyze(rip).cues, trailerctl.analyze(film).cues
    assert "lovely place" in " ".join(cue.text for cue in heard).lower()
    assert all(any(cue.start < true.end and true.start < cue.end for true in subtitled) for cue in heard)
    assert trailerctl.analyze(shared / "films/big-buck-bunny/big-buck-bunny.mp4").cues == ()


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("anamorphic-sar2x1.mp4", (1280, 360)),
        ("chapters.mkv", (320, 240)),
        ("hdr10-av1.mp4", (720, 1280)),
        ("hlg10.mp4", (1920, 1080)),
        ("mpeg2-ps.mpg", (640, 426)),
        ("pgs-subtitles.mkv", (1080, 720)),
        ("rotated-bbb.mp4", (1080, 1920)),
        ("surround-5.1-bbb.mp4", (854, 480)),
        ("vfr.mp4", (1920, 880)),
    ],
)
def test_real_containers(shared, tmp_path, name, size):
    sample = shared / "films/containers" / name
    loop = ["-stream_loop", int(6 / probe(sample).duration), "-i", sample, "-map", "0:v", "-map", "0:a?", "-c", "copy"]
    options = Options(duration=3, quality="draft", transcribe="off")
    frames = frames_of(trailerctl.make(ffmpeg(tmp_path / name, *loop), options).output)
    assert frames[0].shape[1::-1] == size and max(frame.mean() for frame in frames[::5]) > 20


def test_real_audio_alone_is_refused(shared):
    with pytest.raises(TrailerError, match="has no video"):
        trailerctl.analyze(shared / "films/containers/audio-only-2-tracks.mp4")
