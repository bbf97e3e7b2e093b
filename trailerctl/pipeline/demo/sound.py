"""The demo film's sound: a tune that follows the story's energy, thunder, and characters who speak in hums."""

import numpy as np

from trailerctl.pipeline.demo.story import CREDITS, LINE_DELAY, SHOTS, STARTS

RATE = 48_000
BEAT = 0.25  # seconds
CHORDS = ((0, 3, 7, 12), (-4, 0, 3, 8), (3, 7, 10, 15), (-2, 2, 5, 10))  # semitones from A
VOICES = {"k": 170.0, "o": 300.0, "s": 85.0, "l": 220.0}  # Hz


def soundtrack() -> np.ndarray:
    """Mono samples."""
    random = np.random.default_rng(0)
    length = STARTS[-1] + CREDITS
    sound = np.zeros(round((length + 3) * RATE), np.float32)

    def play(at: float, samples: np.ndarray) -> None:
        sound[round(at * RATE) :][: len(samples)] += samples

    for beat, at in enumerate(np.arange(0, length - 1, BEAT)):
        energy = float(np.interp(at, STARTS, [*(shot.energy for shot in SHOTS), 0.7]))
        chord = CHORDS[beat // 8 % len(CHORDS)]
        play(at, (0.02 + 0.07 * energy) * _note(440 * 2 ** (chord[(0, 2, 1, 3, 2, 1, 3, 2)[beat % 8]] / 12), 0.9))
        if beat % 4 == 0:
            play(at, (0.03 + 0.12 * energy) * _note(110 * 2 ** (chord[0] / 12), 1.6))
    for shot, start in zip(SHOTS, STARTS, strict=False):
        if "s" in shot.cast and shot.energy > 0.7:
            rumble = np.convolve(random.normal(size=RATE * 3 // 2), np.hanning(90) / 20, "same")
            play(start + 0.8, 0.5 * rumble * np.exp(-4 * np.arange(len(rumble)) / RATE))
        if shot.line:
            syllables = np.arange(0, shot.line_seconds - 0.1, 0.19)
            for at, pitch in zip(syllables, random.uniform(0.85, 1.25, len(syllables)), strict=True):
                play(start + LINE_DELAY + at, 0.3 * _hum(VOICES[shot.cast[0]] * pitch, random.uniform(400, 900)))
    return sound[: round(length * RATE)].clip(-1, 1)


def _note(pitch: float, seconds: float) -> np.ndarray:
    time = np.arange(round(seconds * RATE)) / RATE
    tone = np.sum([np.sin(2 * np.pi * pitch * partial * time) / partial**1.5 for partial in (1, 2, 3, 4)], axis=0)
    return tone * np.minimum(1, time / 0.005) * (1 - time / seconds) ** 3


def _hum(pitch: float, vowel: float) -> np.ndarray:
    time = np.arange(round(0.17 * RATE)) / RATE
    partials = np.arange(1, 16)[:, None] * pitch
    strength = np.exp(-(((partials - vowel) / 250) ** 2)) + 0.3 * np.exp(-(((partials - 2.4 * vowel) / 300) ** 2))
    return (strength / strength.sum() * np.sin(2 * np.pi * partials * (time - 0.4 * time**2))).sum(axis=0) * np.hanning(
        len(time)
    )
