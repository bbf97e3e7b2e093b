"""Finding the beats of a piece of music, by the dynamic programming of Ellis (2007).

librosa has the same method, but compiles it on first use, which takes longer than making a trailer.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

RATE = 12_000  # samples a second; drums lie well below its limit
WINDOW, HOP = 512, 120  # samples; a step is 10 ms
PERIODS = np.arange(28, 121)  # steps a beat: 214 to 50 beats a minute
USUAL_PERIOD = 50  # steps; listeners tap at about 120 beats a minute, give or take an octave
STEADINESS = 100.0  # the cost of a beat that is early or late, against onsets of unit deviation


def find_beats(sound: np.ndarray) -> np.ndarray:
    """The times of the beats in mono sound of at least a few seconds."""
    onsets = _onsets(sound)
    echoes = np.array([onsets[period:] @ onsets[:-period] for period in PERIODS])
    period = PERIODS[np.argmax(echoes * np.exp(-0.5 * np.log2(PERIODS / USUAL_PERIOD) ** 2))]
    gaps = np.arange(period // 2, 2 * period + 1)
    cost = STEADINESS * np.log(gaps / period) ** 2
    total, previous = onsets.copy(), np.full(len(onsets), -1)
    for step in range(period, len(onsets)):
        options = np.where(gaps <= step, total[np.maximum(step - gaps, 0)] - cost, -np.inf)
        total[step] += options.max()
        previous[step] = step - gaps[options.argmax()]
    beats = [len(total) - period + int(total[-period:].argmax())]
    while previous[beats[-1]] >= 0:
        beats.append(previous[beats[-1]])
    return np.array(beats[::-1]) * HOP / RATE


def _onsets(sound: np.ndarray) -> np.ndarray:
    """How much louder the spectrum gets at each step. A window ends just after its step, where it first hears a hit."""
    frames = sliding_window_view(np.pad(sound, (WINDOW - HOP, 0)), WINDOW)[::HOP]
    spectrum = np.log1p(20 * np.abs(np.fft.rfft(frames * np.hanning(WINDOW).astype(np.float32))))
    rises = np.maximum(np.diff(spectrum, axis=0, prepend=spectrum[:1]), 0) @ (
        1 / np.sqrt(np.arange(WINDOW // 2 + 1) + 4)
    )
    smooth = np.convolve(rises, np.hanning(7), "same")
    return (smooth - smooth.mean()) / (smooth.std() + 1e-9)
