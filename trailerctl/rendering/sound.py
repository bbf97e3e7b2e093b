"""The trailer's sound: clips levelled against one another, over a bed that makes way for dialogue."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from trailerctl.cores import CORES
from trailerctl.media.audio import MIX_RATE, read_music, read_sound
from trailerctl.media.film import Film
from trailerctl.planning.cut import Clip, Cut, Passage
from trailerctl.rendering.loudness import SILENT, amplitude, held, loudness, master, per_sample, smoothed

# LUFS before mastering. Only their differences matter.
DIALOGUE, BED, OWN, EFFECTS = -18.0, -20.0, -20.5, -22.0
MAX_BOOST = 24.0  # dB; more would turn a faint sound's hiss into its content
OWN_BOOST = 14.0  # dB; a quiet clip should still sound quiet
DUCK = -12.0  # dB of bed under a line
DUCK_RAMP = (0.3, 0.5)  # seconds before and after it
CLICK = 0.02  # seconds: the shortest fade at an edge
STANDS_OUT = (3.0, 8.0)  # dB over a clip's background at which an effect starts to pass, and passes whole
FAINT_EFFECT = -42.0  # dBFS: a rustle, not an effect
STEP = 480  # samples, 10 ms: the resolution of gain curves


def mix_sound(film: Film, cut: Cut, duration: float) -> np.ndarray:
    """(samples, 2) at 48 kHz, at the cut's loudness."""
    mix = np.zeros((round(duration * MIX_RATE), 2), np.float32)
    fade_outs = [*(clip.crossfade for clip in cut.clips[1:]), 0.0]
    with ThreadPoolExecutor(CORES) as pool:
        for passage, sound in zip(cut.music, pool.map(lambda passage: _passage(film, passage), cut.music), strict=True):
            _add(mix, sound, passage.at)
        if cut.music:
            mix *= per_sample(_ducking(cut, len(mix)), STEP, len(mix))
        for clip, sound in zip(
            cut.clips, pool.map(lambda clip, fade: _clip(film, clip, fade), cut.clips, fade_outs), strict=True
        ):
            _add(mix, sound, (clip.heard or (0, 0))[0] + clip.sound_shift)
    return master(_faded(mix, 0, CLICK), cut.finish.loudness)


def _add(mix: np.ndarray, sound: np.ndarray, at: float) -> None:
    part = mix[max(0, round(at * MIX_RATE)) :][: len(sound)]
    part += sound[: len(part)]


def _faded(sound: np.ndarray, fade_in: float, fade_out: float) -> np.ndarray:
    """Equal-power fades, in place."""
    for edge, seconds in ((sound, fade_in), (sound[::-1], fade_out)):
        count = min(len(sound), round(seconds * MIX_RATE))
        edge[:count] *= np.sin(np.linspace(0, np.pi / 2, count, dtype=np.float32))[:, None]
    return sound


def _levelled(sound: np.ndarray, target: float, boost: float) -> np.ndarray:
    measured = loudness(sound)
    return sound * amplitude(min(target - measured, boost)) if measured > SILENT else sound


def _passage(film: Film, passage: Passage) -> np.ndarray:
    span = (passage.start, passage.end)
    sound = read_music(Path(passage.file), span) if passage.file else read_sound(film, span)
    return _faded(
        _levelled(sound, BED, MAX_BOOST) * amplitude(passage.gain),
        max(CLICK, passage.fade_in),
        max(CLICK, passage.fade_out),
    )


def _spoken(clip: Clip) -> tuple[float, float]:
    """The part of a clip's sound in which its line is spoken, in the film."""
    start, end = clip.heard or (clip.start, clip.end)
    if not clip.captions:
        return start, end
    first, last = min(each.start for each in clip.captions), max(each.end for each in clip.captions)
    return min(max(start, first), end), max(min(end, last), start)


def _ducking(cut: Cut, samples: int) -> np.ndarray:
    times = (np.arange(samples // STEP + 1) + 0.5) * STEP / MIX_RATE
    curve = np.ones(len(times))
    for clip in cut.clips:
        if clip.heard and clip.mix in ("dialogue", "solo"):
            start, end = np.array(_spoken(clip)) + clip.sound_shift
            low = amplitude(DUCK) if clip.mix == "dialogue" else 0
            curve = np.minimum(
                curve, np.interp(times, (start - DUCK_RAMP[0], start, end, end + DUCK_RAMP[1]), (1, low, low, 1))
            )
    return curve


def _clip(film: Film, clip: Clip, crossfade_out: float) -> np.ndarray:
    if clip.heard is None:
        return np.zeros((0, 2), np.float32)
    start, end = clip.heard
    fade_in, fade_out = max(clip.crossfade, clip.fade_in), max(crossfade_out, clip.fade_out)
    sound = read_sound(film, clip.heard, centre_only=clip.mix == "dialogue")
    if clip.mix == "dialogue" and film.audio and film.audio.has_centre and loudness(sound) < -55:
        sound = read_sound(film, clip.heard)  # stereo that was only padded to 5.1 has nothing in the centre
    if clip.mix in ("dialogue", "solo"):
        # The fades use the room around the line, whatever the picture does, so that they never touch a word.
        first, last = _spoken(clip)
        fade_in, fade_out = min(0.3, first - start - 0.08), min(0.4, end - last - 0.05)
        sound = _levelled(sound, DIALOGUE, MAX_BOOST)
    elif clip.mix == "effects":
        sound = _levelled(_loud_effects(sound), EFFECTS, 3)
    else:
        sound = _levelled(sound, OWN, OWN_BOOST)
    return _faded(sound, max(CLICK, fade_in), max(CLICK, fade_out))


def _loud_effects(sound: np.ndarray) -> np.ndarray:
    """Only what stands out from the clip's background: hits and bangs, without the score behind them."""
    steps = len(sound) // STEP
    if not steps:
        return np.zeros_like(sound)
    power = (sound[: steps * STEP] ** 2).reshape(steps, -1).mean(axis=1)
    level = 10 * np.log10(np.maximum(smoothed(power, 2), 1e-10))
    passes = np.interp(level - np.percentile(level, 35), STANDS_OUT, (0, 1)) * (level > FAINT_EFFECT)
    gate = held(passes, 21, 3)  # opens 30 ms before a hit, and stays for its decay
    return sound * per_sample(smoothed(gate, 3), STEP, len(sound))
