"""Where the networks run, and at what precision."""

from typing import Any

import torch
from transformers.utils import logging

from trailerctl.errors import UsageError
from trailerctl.model.hub import Pinned


def pick_device(name: str) -> torch.device:
    """The device called `name`. "auto" is CUDA or MPS where there is one, and otherwise the CPU."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(kind for kind, found in present.items() if found)
    if not present.get(name.partition(":")[0]):
        raise UsageError(f"--device {name}: this machine has {', '.join(kind for kind in present if present[kind])}")
    return torch.device(name)


def encoder_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it: up to three times faster there, and much slower elsewhere."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def load_pretrained(architecture: Any, pinned: Pinned, device: str, **settings: Any) -> Any:
    """A transformers model of class `architecture`, ready for inference."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    where = pick_device(device)
    return architecture.from_pretrained(pinned.folder(), dtype=encoder_dtype(where), **settings).to(where).eval()
