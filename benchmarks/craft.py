"""The craft score of any cut. It shares no detector with the planner, and is given the truth."""

import re
import subprocess
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from pathlib import Path

import imagehash
import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe
from PIL import Image
from scipy.stats import rankdata

SIZE = (64, 36)
FLASH = 0.4  # seconds; a shot seen for less at a clip's edge, or only inside its crossfade, is a flash
BLACK = 24  # of 255, for the brightest hundredth of a frame
SAME_HASH = 8  # bits of 64 by which near-duplicates' perceptual hashes differ
PARTS = 6  # of the story's first four fifths, for coverage
FAULTS = ("credits_or_black", "lines_cut", "flashes", "duplicates")


@dataclass(frozen=True)
class Truth:
    story: tuple[float, float]
    cuts: np.ndarray
    energy: np.ndarray  # for each second of the film, a rank of its loudness and movement
    titles: list = field(default_factory=list)  # spans within the story
    lines: list = field(default_factory=list)  # starts and ends of speech
    slack: float = 0.03  # seconds by which the lines' times may be wrong


def _ffmpeg(path, *arguments):
    return subprocess.run(
        [get_ffmpeg_exe(), "-nostdin", "-i", f"file:{path}", *arguments, "-"], capture_output=True, check=True
    )


def small_frames(path, rate):
    """The frames of a file as a player would show them at this rate."""
    filters = f"fps={rate}:start_time=0,scale={SIZE[0]}:{SIZE[1]}:flags=area"
    pixels = _ffmpeg(path, "-vf", filters, "-pix_fmt", "rgb24", "-f", "rawvideo").stdout
    return np.frombuffer(pixels, np.uint8).reshape(-1, SIZE[1], SIZE[0], 3)


def _changes(frames):
    return np.array(
        [
            0,
            *(np.abs(after.astype(np.int16) - before).mean() for before, after in pairwise(frames)),
        ]
    )


def study(path, rate):
    """A film's cuts, as frames that change far more than those around them, and its energy."""
    change = _changes(small_frames(path, rate))
    around = np.max([np.roll(change, shift) for shift in (-2, -1, 1, 2)], axis=0)
    cuts = np.flatnonzero((change > 10) & (change > 1.6 * around)) / rate
    seconds = len(change) // rate
    sound = np.frombuffer(_ffmpeg(path, "-vn", "-ac", "1", "-ar", "2000", "-f", "f32le").stdout, np.float32)
    level = (np.resize(sound, (seconds, 2000)) ** 2).mean(axis=1)
    movement = np.median(change[: seconds * rate].reshape(seconds, rate), axis=1)
    return cuts, (rankdata(level) + rankdata(movement)) / (2 * seconds)


def loudness(path):
    """Integrated loudness in LUFS and true peak in dBTP, by FFmpeg's meter."""
    report = _ffmpeg(path, "-vn", "-af", "ebur128=peak=true:framelog=quiet", "-f", "null").stderr.decode(
        errors="replace"
    )
    return tuple(float(re.findall(rf"{name}:\s+(\S+)", report)[-1]) for name in ("I", "Peak"))


def score(cut, rendered: Path, truth: Truth, wanted):
    """Counts of the four faults, and measures of the rest. `wanted` gives the flow's intensity from 0 to 1."""
    rate, clips = 12, cut.clips
    frames = small_frames(rendered, rate)
    fade_outs = [max(clip.fade_out, after.crossfade) for clip, after in pairwise(clips)] + [clips[-1].fade_out]
    whole = [  # each clip's frames outside its fades
        frames[
            int((clip.at + max(clip.fade_in, clip.crossfade)) * rate) + 1 : int((clip.at + clip.length - fade) * rate)
        ]
        for clip, fade in zip(clips, fade_outs, strict=True)
    ]
    hashes = [
        [imagehash.phash(Image.fromarray(part[n])) for n in np.linspace(0, len(part) - 1, 3).astype(int)]
        if len(part)
        else []
        for part in whole
    ]
    first, last = truth.story
    places = np.array([((clip.start + clip.end) / 2 - first) / (last - first) for clip in clips])
    progress = np.array([clip.at + clip.length / 2 for clip in clips]) / (clips[-1].at + clips[-1].length)
    lengths = np.array([clip.length for clip in clips])
    energy = [truth.energy[min(int(clip.start), len(truth.energy) - 1) : int(clip.end) + 1].mean() for clip in clips]
    lufs, peak = loudness(rendered)
    return {
        "credits_or_black": sum(_outside(clip, truth) or _black(part) for clip, part in zip(clips, whole, strict=True)),
        "lines_cut": sum(
            _cut_short(line, clip.heard, truth.slack) for clip in clips if clip.heard for line in truth.lines
        ),
        "flashes": sum(_flashes(clip, fade, truth.cuts) for clip, fade in zip(clips, fade_outs, strict=True)),
        "duplicates": sum(
            any(a - b <= SAME_HASH for a in these for b in those) for these, those in combinations(hashes, 2)
        ),
        "coverage": np.count_nonzero(np.histogram(places, PARTS, (0, 0.8))[0]) / PARTS,
        "clips": len(clips),
        "lines": sum(bool(clip.dialogue) for clip in clips),
        "opening_pace": float(lengths[progress <= max(1 / 3, progress[0])].mean()),
        "closing_pace": float(lengths[progress >= min(2 / 3, progress[-1])].mean()),
        "flow_error": float(np.average(np.abs(np.array(energy) - [wanted(at) for at in progress]), weights=lengths)),
        "duration": len(frames) / rate,
        "lufs": lufs,
        "peak": peak,
    }


def _outside(clip, truth):
    spans = [(-np.inf, truth.story[0]), (truth.story[1], np.inf), *truth.titles]
    return any(clip.start < end - 0.01 and start + 0.01 < clip.end for start, end in spans)


def _black(frames):
    return any(np.percentile(frame.max(axis=2), 99) < BLACK for frame in frames)


def _cut_short(line, heard, slack):
    start, end = line[:2]
    overlap = min(end, heard[1]) - max(start, heard[0])
    return overlap > slack and max(heard[0] - start, end - heard[1]) > slack


def _flashes(clip, fade_out, cuts):
    frame = 0.03  # a cut on the clip's first frame, or just after its last, is the clip's own edge
    inside = cuts[(cuts > clip.start + frame) & (cuts < clip.end - frame)]
    return int(((inside - clip.start < max(FLASH, clip.crossfade)) | (clip.end - inside < max(FLASH, fade_out))).sum())
