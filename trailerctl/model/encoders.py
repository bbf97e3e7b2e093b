"""The encoders that a weights folder names: the built-in ones, or the paper's through TensorFlow Hub."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from trailerctl.errors import TrailerError
from trailerctl.media.film import Film
from trailerctl.model.config import LOG_MEL, MINILM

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


def sound_vectors(name: str, film: Film, edges: np.ndarray, log_mel: np.ndarray) -> np.ndarray:
    """A vector for each shot between `edges`: `log_mel` as it is, unless the weights name another encoder."""
    if name == LOG_MEL:
        return log_mel
    from trailerctl.media.audio import stream_sound

    return embed_sound(name, stream_sound(film, YAMNET_RATE) if film.audio else (), edges)


def embed_sound(handle: str, stream: Iterable[np.ndarray], edges: np.ndarray) -> np.ndarray:
    """The mean embedding of each span between `edges`, from a stream of mono blocks at YAMNET_RATE.

    The model has YAMNet's signature: a waveform to scores, embeddings and a spectrogram, each with a row per frame.
    """
    blocks, vectors = iter(stream), []
    held, passed = np.zeros(0, np.float32), 0
    for start, end in pairwise((edges * YAMNET_RATE).astype(int)):
        while passed + len(held) < end and (block := next(blocks, None)) is not None:
            held = np.concatenate([held, block])
        wave = held[start - passed : end - passed]
        held, passed = held[end - passed :], end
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
