"""HDR to SDR, as a colour cube that FFmpeg applies. Transfer functions and constants are those of ITU-R BT.2100."""

from pathlib import Path

import numpy as np

from trailerctl.files import atomic, cache_dir

CUBE_SIDE = 33
WHITE_NITS = 203  # HDR's reference white (ITU-R BT.2408)
KNEE = 0.5  # of reference white; below it light is kept as it is, above it highlights are compressed
BT2020_LUMA = np.array([0.2627, 0.6780, 0.0593])
BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


def _pq_nits(signal: np.ndarray) -> np.ndarray:
    power = signal ** (1 / 78.84375)
    return 10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)


def _hlg_nits(signal: np.ndarray) -> np.ndarray:
    """On the nominal 1,000-nit display."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return 1000 * scene * (scene @ BT2020_LUMA)[:, None] ** 0.2


def tone_map(signal: np.ndarray, transfer: str) -> np.ndarray:
    """(N, 3) BT.2020 R'G'B' values in "pq" or "hlg", as BT.709 values."""
    nits = _pq_nits(signal) if transfer == "pq" else _hlg_nits(signal)
    light = np.maximum(nits @ BT2020_TO_BT709.T, 0) / WHITE_NITS
    peak = np.maximum(light.max(axis=1, keepdims=True), KNEE)  # one gain for all three channels keeps the hue
    excess = (peak - KNEE) / (1 - KNEE)
    return (light * (KNEE + (1 - KNEE) * excess / (1 + excess)) / peak) ** (1 / 2.4)


def tone_map_file(transfer: str) -> Path:
    path = cache_dir() / f"{transfer}-to-bt709-v1.cube"
    if not path.exists():
        grid = np.indices((CUBE_SIDE,) * 3).reshape(3, -1).T[:, ::-1] / (CUBE_SIDE - 1)  # red changes fastest
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic(path) as partial:
            np.savetxt(partial, tone_map(grid, transfer), "%.5f", header=f"LUT_3D_SIZE {CUBE_SIDE}", comments="")
    return path
