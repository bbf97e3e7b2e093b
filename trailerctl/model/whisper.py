"""Whisper, run over utterances that the voice detector has already timed.

Whisper always listens to 30 seconds, and its own timestamps wander, so the utterances are laid end to end and each
word goes to the utterance that the decoder was attending to when it wrote it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

from trailerctl.model import hub
from trailerctl.model.runtime import load_pretrained
from trailerctl.progress import step

RATE = 16_000
WINDOW = 30 * RATE
FRAME = 320  # samples in one of the encoder's frames
PAUSE = RATE // 2  # of silence between utterances
TOKENS_PER_SECOND = 7  # twice ordinary speech; past it, the decoder is looping
BATCH = 6


@dataclass(frozen=True)
class Words:
    text: str
    confidence: float  # the mean log-probability of its tokens


@cache
def _whisper(device: str) -> tuple[Any, Any, Tokenizer]:
    folder = hub.SPEECH.folder()
    model = load_pretrained(WhisperForConditionalGeneration, hub.SPEECH, device, attn_implementation="eager")
    return model, WhisperFeatureExtractor.from_pretrained(folder), Tokenizer.from_file(str(folder / "tokenizer.json"))


@torch.inference_mode()
def transcribe(utterances: Sequence[np.ndarray], language: str | None, device: str) -> list[Words]:
    """The words of each utterance, which is mono at 16 kHz and under 30 seconds long."""
    model, extractor, tokenizer = _whisper(device)
    languages = model.generation_config.lang_to_id
    language_token = languages.get(f"<|{language}|>")
    windows = _pack(utterances)
    words = []
    with step("Transcribing", len(windows)) as advance:
        for first in range(0, len(windows), BATCH):
            batch = windows[first : first + BATCH]
            features = extractor([np.concatenate(window) for window in batch], sampling_rate=RATE, return_tensors="pt")
            # One at a time: a batch's attention maps would take a gigabyte.
            mels = features.input_features.to(model.device, model.dtype).split(1)
            heard = torch.cat([model.model.encoder(mel).last_hidden_state for mel in mels])
            language_token = language_token or _likeliest(model, heard, list(languages.values()))
            limit = round(TOKENS_PER_SECOND * max(sum(map(len, window)) for window in batch) / RATE) + 4
            for window, written in zip(batch, _decode(model, heard, language_token, limit), strict=True):
                words += _share_out(tokenizer, window, *written)
            advance(len(batch))
    return words


def _pack(utterances: Sequence[np.ndarray]) -> list[list[np.ndarray]]:
    windows: list[list[np.ndarray]] = []
    for utterance in utterances:
        padded = np.pad(utterance * (0.5 / max(0.01, np.abs(utterance).max())), PAUSE // 2)[:WINDOW]
        if not windows or sum(map(len, windows[-1])) + len(padded) > WINDOW:
            windows.append([])
        windows[-1].append(padded)
    return windows


def _likeliest(model: Any, heard: torch.Tensor, languages: list[int]) -> int:
    start = torch.full((len(heard), 1), model.generation_config.decoder_start_token_id, device=model.device)
    logits = model(encoder_outputs=(heard,), decoder_input_ids=start).logits[:, 0, languages].float()
    return languages[int(logits.softmax(dim=1).sum(dim=0).argmax())]


def _decode(model: Any, heard: torch.Tensor, language: int, limit: int) -> list[tuple[np.ndarray, ...]]:
    """Greedy decoding. For each window: its tokens, their log-probabilities, and their attention over the sound."""
    config = model.generation_config
    prompt = [config.decoder_start_token_id, language, config.task_to_id["transcribe"], config.no_timestamps_token_id]
    tokens = torch.tensor([prompt] * len(heard), device=model.device)
    ended = torch.zeros(len(heard), dtype=torch.bool, device=model.device)
    past, steps = None, []
    for _ in range(limit):
        result = model(
            encoder_outputs=(heard,),
            decoder_input_ids=tokens,
            cache=past,
            use_cache=True,
            output_attentions=True,
        )
        past, logits = result.cache, result.logits[:, -1].float()
        logits[:, config.suppress_tokens] = logits[:, config.eos_token_id + 1 :] = -torch.inf
        confidence, chosen = logits.log_softmax(dim=1).max(dim=1)
        ended |= chosen == config.eos_token_id
        heads = [result.cross_attentions[layer][:, head, -1] for layer, head in config.alignment_heads]
        steps.append((chosen, confidence, torch.stack(heads).float().mean(dim=0), ended.clone()))
        if ended.all():
            break
        tokens = chosen[:, None]
    *columns, over = (torch.stack(column, dim=1).cpu().numpy() for column in zip(*steps, strict=True))
    return [tuple(column[row][~over[row]] for column in columns) for row in range(len(heard))]


def _share_out(tokenizer: Tokenizer, window: list[np.ndarray], *written: np.ndarray) -> list[Words]:
    """Give each token to an utterance, in order, so that the most attention falls inside them."""
    tokens, confidence, attention = written
    starts = np.cumsum([0, *map(len, window[:-1])]) // FRAME
    inside = np.add.reduceat(attention, starts, axis=1)
    pieces = [tokenizer.decode([token]) for token in tokens]
    # Punctuation and the rest of a word stay with the token before them.
    may_begin = [piece.startswith(" ") or (piece.isalpha() and ord(piece[0]) > 0x2E80) for piece in pieces]
    totals = np.zeros((len(tokens) + 1, len(window)))
    for number, begins in enumerate(may_begin):
        totals[number + 1] = (np.maximum.accumulate(totals[number]) + inside[number]) if begins else totals[number]
    owner, current = np.zeros(len(tokens), int), int(totals[-1].argmax())
    for number in reversed(range(len(tokens))):
        owner[number] = current
        if may_begin[number]:
            current = int(totals[number, : current + 1].argmax())
    return [
        Words(tokenizer.decode(tokens[own].tolist()).strip(), float(confidence[own].mean()) if own.any() else -np.inf)
        for own in (owner == number for number in range(len(window)))
    ]
