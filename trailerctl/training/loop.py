"""The optimisation loop: seeded, and resumed from its last finished epoch."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from trailerctl.errors import TrailerError
from trailerctl.files import atomic
from trailerctl.progress import step
from trailerctl.training.recipe import Schedule

Item = TypeVar("Item")

WARM_UP = 0.1  # share of the steps over which the rate rises; it then falls to 0
MAX_GRADIENT = 1.0  # one film with wrong labels must not undo the others


def digest(*parts: object) -> str:
    """A name for whatever is computed from `parts`: arrays, tensors and things with a full repr."""
    total = hashlib.sha256()
    for part in parts:
        array = part.detach().cpu().numpy() if isinstance(part, Tensor) else part
        total.update(array.tobytes() if isinstance(array, np.ndarray) else repr(array).encode())
    return total.hexdigest()[:20]


def optimise(
    label: str,
    network: nn.Module,
    items: Sequence[Item],
    loss_of: Callable[[Item, np.random.Generator], Tensor],
    schedule: Schedule,
    checkpoint: Path | None,
) -> None:
    """Train `network` on one item a step, and leave it ready for inference.

    Each epoch draws its randomness from the seed and its own number, so a resumed run ends with the same weights.
    """
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=schedule.weight_decay, fused=True)
    done = _resume(checkpoint, network, optimiser) if checkpoint and checkpoint.exists() else 0
    epochs = schedule.epochs_over(len(items))
    steps = epochs * len(items)
    network.train()
    with step(label, steps - done * len(items)) as advance:
        for epoch in range(done, epochs):
            random = np.random.default_rng([schedule.seed, epoch])
            torch.manual_seed(int(random.integers(2**31)))
            for number, index in enumerate(random.permutation(len(items)), epoch * len(items)):
                share = (number + 0.5) / steps
                rate = schedule.learning_rate * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
                optimiser.param_groups[0]["lr"] = rate
                optimiser.zero_grad()
                loss_of(items[index], random).backward()
                if not nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT, foreach=True).isfinite():
                    raise TrailerError(f"{label}: the gradient is no longer finite; try a lower --learning-rate")
                optimiser.step()
                advance(1)
            if checkpoint:
                _save(checkpoint, network, optimiser, epoch + 1)
    network.eval()


def _save(path: Path, network: nn.Module, optimiser: torch.optim.Optimizer, done: int) -> None:
    tensors = {f"network.{name}": value for name, value in network.state_dict().items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}.{name}": value for name, value in state.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as partial:
        partial.write_bytes(safetensors.torch.save({"epochs.done": torch.tensor(done), **tensors}))


def _resume(path: Path, network: nn.Module, optimiser: torch.optim.Optimizer) -> int:
    groups: dict[str, dict[str, Tensor]] = {}
    for key, value in safetensors.torch.load(path.read_bytes()).items():
        group, _, name = key.partition(".")
        groups.setdefault(group, {})[name] = value.clone()
    network.load_state_dict(groups["network"])
    state = {int(group): values for group, values in groups.items() if group.isdigit()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return int(groups["epochs"]["done"])
