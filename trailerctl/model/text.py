"""Sentence embeddings, in 50 languages."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import BertModel

from trailerctl.model import hub
from trailerctl.model.runtime import load_pretrained
from trailerctl.progress import step

TEXT_SIZE = 384
MAX_TOKENS = 128  # the length that the encoder was trained at
BATCH = 64


@cache
def _encoder(device: str) -> tuple[Tokenizer, Any]:
    tokenizer = Tokenizer.from_file(str(hub.TEXT.folder() / "tokenizer.json"))
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.enable_padding(pad_id=tokenizer.token_to_id("<pad>"), pad_token="<pad>")
    return tokenizer, load_pretrained(BertModel, hub.TEXT, device, add_pooling_layer=False)


@torch.inference_mode()
def embed_text(sentences: Sequence[str], device: str = "auto") -> np.ndarray:
    """One unit vector for each sentence."""
    vectors = np.zeros((len(sentences), TEXT_SIZE), np.float32)
    if not sentences:
        return vectors
    tokenizer, model = _encoder(device)
    by_length = np.argsort([len(sentence) for sentence in sentences], kind="stable")  # little padding in a batch
    with step("Reading the text", len(sentences)) as advance:
        for first in range(0, len(sentences), BATCH):
            rows = by_length[first : first + BATCH]
            encoded = tokenizer.encode_batch([sentences[row] for row in rows])
            ids = torch.tensor([item.ids for item in encoded], device=model.device)
            mask = torch.tensor([item.attention_mask for item in encoded], device=model.device)
            tokens = model(input_ids=ids, attention_mask=mask).last_hidden_state.float()
            vectors[rows] = torch.nn.functional.normalize((tokens * mask[..., None]).sum(1)).cpu().numpy()
            advance(len(rows))
    return vectors
