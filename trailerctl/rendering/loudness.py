"""Measuring loudness (ITU-R BS.1770), and mastering with one measured gain and a true-peak limiter.

The weighting is applied to spectra: importing SciPy's filters would take a tenth of a preview's time.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from trailerctl.media.audio import MIX_RATE

CEILING = -2.2  # dBTP; AAC adds up to a decibel to peaks, and the result must stay under -1
BLOCK = 96  # samples, 2 ms: the limiter's resolution
LOOK_AHEAD = 4  # blocks
RELEASE = 0.08  # dB a block, 40 dB a second: slow enough not to distort bass
SILENT = -70.0  # LUFS: the standard's absolute gate
TENTH = MIX_RATE // 10  # its gating blocks are four of these

_Z = np.exp(1j * np.linspace(0, np.pi, TENTH // 2 + 1))
_SHELF = np.polyval([1.53512486, -2.69169619, 1.19839281], _Z) / np.polyval([1, -1.69065929, 0.73248077], _Z)
_HIGH_PASS = np.polyval([1, -2, 1], _Z) / np.polyval([1, -1.99004745, 0.99007225], _Z)
_K_WEIGHTS = (np.abs(_SHELF * _HIGH_PASS) ** 2 * 2 / TENTH**2).astype(np.float32)
# Windowed sincs that give the wave a quarter, a half and three quarters of the way to the next sample.
_BETWEEN = np.array(
    [np.sinc(at) * np.cos(np.pi * at / 13) ** 2 for at in np.arange(-6, 6) + np.c_[[0.25, 0.5, 0.75]]], np.float32
)


def amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def loudness(sound: np.ndarray) -> float:
    """Integrated loudness in LUFS, or SILENT."""
    if len(sound) < 4 * TENTH:
        sound = np.resize(sound, (4 * TENTH, 2))
    tenths = sound[: len(sound) // TENTH * TENTH].T.reshape(2, -1, TENTH)
    parts = np.array_split(tenths, tenths.shape[1] // 100 + 1, axis=1)  # ten seconds at a time stay in the CPU's cache
    power = np.concatenate([(np.abs(np.fft.rfft(part)) ** 2 @ _K_WEIGHTS).sum(axis=0) for part in parts])
    blocks = np.convolve(power, np.full(4, 0.25 * 10**-0.0691), "valid")
    blocks = blocks[blocks > 10 ** (SILENT / 10)]
    return float(10 * np.log10(blocks[blocks > blocks.mean() / 10].mean())) if len(blocks) else SILENT


def held(values: np.ndarray, before: int, after: int) -> np.ndarray:
    """The greatest of each value and its neighbours."""
    return sliding_window_view(np.pad(values, (before, after), mode="edge"), before + after + 1).max(axis=1)


def smoothed(values: np.ndarray, reach: int) -> np.ndarray:
    return sliding_window_view(np.pad(values, reach, mode="edge"), 2 * reach + 1).mean(axis=1)


def per_sample(curve: np.ndarray, step: int, samples: int) -> np.ndarray:
    """A gain curve with a value for the middle of each `step` samples, as a column with one for each sample."""
    points = np.pad(curve, (1, 2), mode="edge").astype(np.float32)
    ramps = points[:-1, None] + np.diff(points)[:, None] * np.linspace(0, 1, step, endpoint=False, dtype=np.float32)
    return ramps.ravel()[step // 2 :][:samples, None]


def master(mix: np.ndarray, target: float) -> np.ndarray:
    """The mix at `target` LUFS with its true peaks under CEILING."""
    measured = loudness(mix)
    if measured <= SILENT:
        return mix
    gain, peaks = target - measured, _peaks(mix)
    for _ in range(5):  # limiting takes away a little loudness, which more gain gives back
        result = mix * per_sample(_limited(peaks, gain), BLOCK, len(mix))
        short = target - loudness(result) if peaks.max() + gain > CEILING + 1 else 0
        if short < 0.25:
            break
        gain = min(gain + 1.2 * short, target - measured + 6)
    return result


def _peaks(mix: np.ndarray) -> np.ndarray:
    """Each block's true peak in dB. Only blocks within 18 dB of the highest sample can matter, and are oversampled."""
    channels = np.pad(mix.T, ((0, 0), (6, 5 + -len(mix) % BLOCK)))
    blocks = sliding_window_view(channels, BLOCK + 11, axis=1)[:, ::BLOCK]
    peaks = np.abs(channels[:, 6:-5]).reshape(2, -1, BLOCK).max(axis=(0, 2))
    interpolate = np.hstack([np.pad(_BETWEEN.T, ((at, BLOCK - 1 - at), (0, 0))) for at in range(BLOCK)])
    loud = np.flatnonzero(peaks > peaks.max() / 8)
    for part in np.array_split(loud, len(loud) // 1000 + 1):
        peaks[part] = np.maximum(peaks[part], np.abs(blocks[:, part] @ interpolate).max(axis=(0, 2)))
    return 20 * np.log10(peaks + 1e-9)


def _limited(peaks: np.ndarray, gain: float) -> np.ndarray:
    """Each block's amplification: `gain`, less what brings its peak under the ceiling, eased in and out."""
    excess = held(np.maximum(0, peaks + gain - CEILING), LOOK_AHEAD + 1, LOOK_AHEAD + 1)
    ramp = RELEASE * np.arange(len(excess))
    return 10 ** ((gain - smoothed(np.maximum.accumulate(excess + ramp) - ramp, LOOK_AHEAD)) / 20)
