"""A small convolutional network that finds lettering in a picture: titles, logos and credits.

It runs in NumPy, because refinement uses it and a plan does not import torch.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from safetensors.numpy import load_file

from trailerctl.model.weights import weights_folder

FILE = "lettering.safetensors"
SURE = 2.0  # log-odds. Half of the training pictures had lettering, and far fewer of a film's frames do.
LAYERS = ((8, 2, 1), (16, 2, 1), (24, 1, 1), (32, 2, 1), (32, 1, 2), (32, 1, 3), (1, 1, 1))
"""Channels, stride and dilation of each 3×3 convolution. An output cell covers 8×8 pixels and sees 119×119."""


@cache
def _weights() -> dict[str, np.ndarray]:
    return load_file(weights_folder(None) / FILE)


def find_lettering(grey: np.ndarray) -> np.ndarray:
    """For each 8×8 cell of a grey picture about 240 pixels high, whether it holds lettering."""
    features = grey[..., None].astype(np.float32) / 127.5 - 1
    for number, (channels, stride, dilation) in enumerate(LAYERS):
        if number:
            features = np.maximum(features, 0)
        padded = np.pad(features, ((dilation, dilation), (dilation, dilation), (0, 0)))
        reach = 2 * dilation + 1
        windows = sliding_window_view(padded, (reach, reach), axis=(0, 1))
        patches = windows[::stride, ::stride, :, ::dilation, ::dilation].transpose(0, 1, 3, 4, 2)
        rows, columns = patches.shape[:2]
        mixed = patches.reshape(rows * columns, -1) @ _weights()[f"{number}.weight"] + _weights()[f"{number}.bias"]
        features = mixed.reshape(rows, columns, channels)
    return features[..., 0] > SURE
