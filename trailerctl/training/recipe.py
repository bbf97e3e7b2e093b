"""What can be chosen about a training run. Nothing here imports torch, so that `--help` stays quick."""

from dataclasses import dataclass
from enum import StrEnum

from trailerctl.errors import UsageError
from trailerctl.model.config import SHIPPED_SIZES, Sizes

STEPS = 500  # of one film each
MAX_EPOCHS = 40  # a handful of films would otherwise be learned by heart


class Regime(StrEnum):
    VIDEO = "video"  # the video network alone
    ASYNCHRONOUS = "asynchronous"  # the screenplay network first, then frozen as a teacher
    JOINT = "joint"  # both at once


@dataclass(frozen=True)
class Schedule:
    epochs: int | None = None  # None: as many as make STEPS
    learning_rate: float = 2e-3
    weight_decay: float = 0.1
    seed: int = 0

    def epochs_over(self, films: int) -> int:
        return self.epochs or min(max(round(STEPS / films), 1), MAX_EPOCHS)


@dataclass(frozen=True)
class Recipe:
    """The defaults made the bundled weights."""

    regime: Regime = Regime.JOINT
    prediction: float = 10.0  # a in Eq. 8
    representation: float = 0.03  # b in Eq. 8
    pretrain_epochs: int = 1
    pretrain_screenplays: int = 1000  # at most
    sizes: Sizes = SHIPPED_SIZES
    schedule: Schedule = Schedule()

    def __post_init__(self) -> None:
        if self.sizes.width % self.sizes.heads:
            raise UsageError(f"--width {self.sizes.width} is not a multiple of the {self.sizes.heads} attention heads")

    @property
    def pretrains(self) -> bool:
        return self.pretrain_epochs > 0 and self.regime is not Regime.VIDEO and self.sizes.graph
