"""Making films with marks in them, and reading the marks back from trailers."""

import subprocess

import av
import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe

import trailerctl
from trailerctl.planning.cut import Clip, Cut

BITS = 10


def ffmpeg(output, *arguments, data=None):
    command = [get_ffmpeg_exe(), "-v", "error", "-y", *map(str, arguments), f"file:{output}"]
    subprocess.run(command, check=True, input=data or b"")
    return output


def encode(output, frames, rate, *arguments):
    """A film of RGB frames, converted and tagged as BT.709 unless the arguments say otherwise."""
    size = f"{frames[0].shape[1]}x{frames[0].shape[0]}"
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", size, "-r", rate, "-i", "-"]
    colour = [] if "-vf" in arguments else ["-vf", "scale=out_color_matrix=bt709,format=yuv420p"]
    return ffmpeg(output, *source, *arguments, *colour, data=np.array(frames, np.uint8).tobytes())


def numbered(frame, number):
    """The frame with its number in black and white blocks along the bottom, in Gray code so that it never flashes."""
    frame = np.array(frame)
    height, width = frame.shape[:2]
    frame[-height // 8 :] = 255 * ((number ^ number >> 1) >> (np.arange(width) * BITS // width) & 1)[:, None]
    return frame


def number_of(frame):
    height, width = frame.shape[:2]
    blocks = frame[-height // 16, ((np.arange(BITS) + 0.5) * width / BITS).astype(int)].mean(axis=1)
    return int(np.logical_xor.accumulate(blocks[::-1] > 128)[::-1] @ (1 << np.arange(BITS)))


def frames_of(path):
    with av.open(f"file:{path}") as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


def sound_of(path):
    """(samples, 2) at 48 kHz."""
    with av.open(f"file:{path}") as container:
        assert (container.streams.audio[0].rate, container.streams.audio[0].channels) == (48_000, 2)
        return np.hstack([frame.to_ndarray() for frame in container.decode(audio=0)]).T


def level(sound, hertz):
    """The amplitude in dB of one tone in a stretch of sound."""
    wave = np.exp(2j * np.pi * hertz * np.arange(len(sound)) / 48_000) * np.hanning(len(sound))
    return 20 * np.log10(np.abs(wave @ sound.mean(axis=1)) * 4 / len(sound) + 1e-9)


def rendered(film, *clips, preview=False, **fields):
    """Render clips, or spans, beside the film."""
    clips = tuple(clip if isinstance(clip, Clip) else Clip(start=clip[0], end=clip[1]) for clip in clips)
    return trailerctl.render(
        Cut(film=str(film), clips=clips, **fields), film.with_name("out.mp4"), preview=preview, force=True
    )


def assert_frames_are_the_films(cut, output, rate=24, slack=0):
    """Outside fades, each frame of the trailer is the numbered film's frame at the time that the cut gives."""
    frames = frames_of(output)
    assert len(frames) == round(cut.duration * rate)
    for clip, after in zip(cut.clips, [*cut.clips[1:], None], strict=True):
        first = round(max(clip.crossfade, clip.fade_in) * rate)
        stop = round((clip.length - max(clip.fade_out, after.crossfade if after else 0)) * rate)
        shown = np.array([number_of(frames[round(clip.at * rate) + index]) for index in range(first, stop)])
        assert np.abs(shown - np.arange(first, stop) - int(clip.start * rate + 0.25)).max() <= slack
