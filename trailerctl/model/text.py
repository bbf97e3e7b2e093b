"""Sentence embeddings, in 50 languages."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import BertModel

from trailerctl.model import hub
from trailerctl.model.runtime import load_pretrained
from trailerctl.model.words import tokenizer
from trailerctl.progress import step

TEXT_SIZE = 384
MAX_TOKENS = 128  # the length that the encoder was trained at
BATCH = 64
PADDING = 1  # the id of "<pad>"


@cache
def _encoder(device: str) -> Any:
    return load_pretrained(BertModel, hub.TEXT, device, add_pooling_layer=False)


@torch.inference_mode()
def embed_text(sentences: Sequence[str], device: str = "auto") -> np.ndarray:
    """One unit vector for each sentence."""
    vectors = np.zeros((len(sentences), TEXT_SIZE), np.float32)
    if not sentences:
        return vectors
    model = _encoder(device)
    encoded = [item.ids for item in tokenizer().encode_batch_fast(list(sentences))]
    by_length = np.argsort([len(ids) for ids in encoded], kind="stable")  # little padding in a batch
    with step("Reading the text", len(sentences)) as advance:
        for first in range(0, len(sentences), BATCH):
            rows = by_length[first : first + BATCH]
            clipped = [torch.tensor(encoded[row][:-1][: MAX_TOKENS - 1] + encoded[row][-1:]) for row in rows]
            ids = pad_sequence(clipped, batch_first=True, padding_value=PADDING).to(model.device)
            mask = ids.ne(PADDING)
            tokens = model(input_ids=ids, attention_mask=mask).last_hidden_state.float()
            vectors[rows] = torch.nn.functional.normalize((tokens * mask[..., None]).sum(1)).cpu().numpy()
            advance(len(rows))
    return vectors
