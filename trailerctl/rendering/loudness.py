"""Measuring loudness (ITU-R BS.1770), and mastering with one measured gain and a true-peak limiter."""

import numpy as np
import pyloudnorm
from scipy.ndimage import minimum_filter1d, uniform_filter1d
from scipy.signal import resample_poly

from trailerctl.media.audio import MIX_RATE

CEILING = -2.2  # dBTP; AAC adds up to a decibel to peaks, and the result must stay under -1
BLOCK = 96  # samples, 2 ms: the limiter's resolution
LOOK_AHEAD = 4  # blocks
RELEASE = 0.08  # dB a block, 40 dB a second: slow enough not to distort bass
SILENT = -70.0  # LUFS: the standard's absolute gate


def amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def loudness(sound: np.ndarray) -> float:
    """Integrated loudness in LUFS, or SILENT."""
    if len(sound) < MIX_RATE // 2:  # the meter needs one whole block
        sound = np.resize(sound, (MIX_RATE // 2, 2))
    return max(SILENT, float(pyloudnorm.Meter(MIX_RATE).integrated_loudness(sound))) if sound.any() else SILENT


def master(mix: np.ndarray, target: float) -> np.ndarray:
    """The mix at `target` LUFS with its true peaks under CEILING."""
    measured = loudness(mix)
    if measured <= SILENT:
        return mix
    gain = target - measured
    peaks = _peaks(mix, amplitude(CEILING - gain - 9))
    for _ in range(5):  # limiting takes away a little loudness, which more gain gives back
        curve = np.interp(np.arange(len(mix)), (np.arange(len(peaks)) + 0.5) * BLOCK, _limited(peaks, gain))
        result = mix * curve.astype(np.float32)[:, None]
        short = target - loudness(result) if peaks.max() + gain > CEILING + 1 else 0
        if short < 0.25:
            break
        gain = min(gain + 1.2 * short, target - measured + 6)
    return result


def _peaks(mix: np.ndarray, harmless: float) -> np.ndarray:
    """Each block's true peak in dB. Seconds that stay under `harmless` are not worth oversampling."""
    padded = np.pad(mix, ((BLOCK, BLOCK + -len(mix) % MIX_RATE), (0, 0)))
    peaks = []
    for first in range(0, len(mix), MIX_RATE):
        second = padded[first : first + MIX_RATE + 2 * BLOCK]
        fine = resample_poly(second, 4, 1) if np.abs(second).max() > harmless else second
        peaks.append(np.abs(fine).reshape(MIX_RATE // BLOCK + 2, -1).max(axis=1)[1:-1])
    return 20 * np.log10(np.concatenate(peaks) + 1e-9)


def _limited(peaks: np.ndarray, gain: float) -> np.ndarray:
    """Each block's amplification: `gain`, less what brings its peak under the ceiling, eased in and out."""
    needed = minimum_filter1d(np.minimum(0, CEILING - peaks - gain), 2 * LOOK_AHEAD + 3)
    ramp = RELEASE * np.arange(len(needed))
    released = np.minimum.accumulate(needed - ramp) + ramp
    return 10 ** ((gain + uniform_filter1d(released, 2 * LOOK_AHEAD + 1)) / 20)
