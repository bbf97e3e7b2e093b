"""What the text encoder knows about single words, without running it.

A screenplay has three times the words of its dialogue, and pre-training reads hundreds of them. Averaging the
encoder's word table is a few hundred times quicker than the encoder.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer

from trailerctl.model import hub

WORD_SIZE = 384
COMMON_RANK = 300  # pieces commoner than about this rank ("the", ",") say little, and count for less in an average


@cache
def tokenizer() -> Tokenizer:
    """The text encoder's tokenizer, with no padding and no limit on length."""
    loaded = Tokenizer.from_file(str(hub.TEXT.folder() / "tokenizer.json"))
    loaded.no_padding()
    loaded.no_truncation()
    return loaded


def piece_ranks(sentences: Sequence[str]) -> list[list[int]]:
    """Each sentence's word pieces. The vocabulary is sorted by frequency, so an id is also a rank."""
    if not sentences:
        return []  # a film without dialogue need not wait for the tokenizer
    return [item.ids for item in tokenizer().encode_batch_fast(list(sentences), add_special_tokens=False)]


@cache
def _table() -> torch.Tensor:
    with safe_open(hub.TEXT.folder() / "model.safetensors", "pt") as tensors:
        return tensors.get_tensor("embeddings.word_embeddings.weight")


def average_words(sentences: Sequence[str]) -> np.ndarray:
    """One unit vector for each sentence: the mean of its word pieces, the rare ones counting most."""
    pieces = piece_ranks([sentence.lower() for sentence in sentences])  # screenplays shout names and sounds
    ids = torch.tensor([piece for sentence in pieces for piece in sentence], dtype=torch.long)
    starts = torch.from_numpy(np.cumsum([0, *map(len, pieces)])[:-1])
    sums = torch.nn.functional.embedding_bag(
        ids, _table(), starts, mode="sum", per_sample_weights=ids / (ids + COMMON_RANK)
    )
    return torch.nn.functional.normalize(sums).numpy()
