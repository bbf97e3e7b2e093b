"""The encoders that a weights folder names: the built-in ones, or the paper's through TensorFlow Hub."""

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from trailerctl.errors import TrailerError
from trailerctl.model.config import MINILM

Embed = Callable[[Sequence[str]], np.ndarray]

YAMNET_RATE = 16_000  # Hz
BATCH = 256  # sentences


def text_encoder(name: str, device: str) -> Embed:
    """A function that gives one unit vector for each sentence."""
    if name == MINILM:
        from trailerctl.model.text import embed_text

        return partial(embed_text, device=device)
    return partial(_embed_with_hub, name)


def _embed_with_hub(handle: str, sentences: Sequence[str]) -> np.ndarray:
    """The Universal Sentence Encoder's signature: a batch of strings to a matrix."""
    padded = [*sentences] or [""]  # so that even an empty result has its width
    vectors = np.concatenate([_call(handle, padded[at : at + BATCH]) for at in range(0, len(padded), BATCH)])
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))[: len(sentences)].astype(np.float32)


def embed_sound(handle: str, samples: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """A vector for each span of seconds, from mono `samples` in -1..1 at YAMNET_RATE.

    The model has YAMNet's signature: a waveform to scores, embeddings and a spectrogram, each with a row per frame.
    """
    vectors = []
    for start, end in (np.asarray(spans) * YAMNET_RATE).astype(int):
        wave = samples[start:end].astype(np.float32)
        _, frames, _ = _call(handle, np.pad(wave, (0, max(YAMNET_RATE - len(wave), 0))))  # a frame is 0.96 s
        vectors.append(np.mean(frames, axis=0))
    return np.array(vectors, np.float32)


def _call(handle: str, argument: Any) -> Any:
    model = _load(handle)
    try:
        return model(argument)
    except (TypeError, ValueError) as error:
        raise TrailerError(f"{handle}: does not take the input that this kind of encoder is given") from error


@cache
def _load(handle: str) -> Any:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    try:
        import tensorflow_hub
    except ImportError as error:
        raise TrailerError(f"the encoder {handle} needs TensorFlow: pip install 'trailerctl[tfhub]'") from error
    try:
        return tensorflow_hub.load(handle)
    except Exception as error:  # the resolver, urllib and TensorFlow each raise their own
        raise TrailerError(f"{handle}: could not be loaded as a SavedModel ({type(error).__name__})") from error
