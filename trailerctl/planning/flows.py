"""Flows: the shape that a trailer should have over its running time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trailerctl.errors import UsageError
from trailerctl.options import unknown

CALM_CLIP, INTENSE_CLIP = 4.4, 1.3  # seconds, at intensities 0 and 1, for a flow that states no pace


@dataclass(frozen=True)
class Flow:
    """Each series is spread evenly over the trailer, with straight lines between its values."""

    intensity: Sequence[float]
    """From 0, the film's calmest shot, to 1, its most intense."""
    pace: Sequence[float] = ()
    """Seconds a clip, in a two-minute trailer. By default clips shorten as the intensity rises."""
    valence: Sequence[float] = ()
    """From -1, grim, to 1, cheerful. By default either will do."""
    talk: float = 1.0
    """The amount of dialogue, where 1 is a line about every 13 seconds."""
    montage: float = 0.0
    """The share of the trailer, at its end, that leaves the film's order."""
    about: str = ""

    def __post_init__(self) -> None:
        if not len(self.intensity) or not all(0 <= value <= 1 for value in self.intensity):
            raise UsageError("--flow takes intensities from 0 to 1, such as 0.6,0.2,1")
        if not all(0.5 <= value <= 30 for value in self.pace) or not 0 <= self.montage < 1:
            raise UsageError("a flow's pace is from 0.5 to 30 seconds a clip, and its montage a share below 1")

    def intensity_at(self, progress: float) -> float:
        return _at(self.intensity, progress)

    def pace_at(self, progress: float) -> float:
        return _at(self.pace, progress) if self.pace else _at((CALM_CLIP, INTENSE_CLIP), self.intensity_at(progress))

    def valence_at(self, progress: float) -> float | None:
        return _at(self.valence, progress) if self.valence else None


def _at(values: Sequence[float], progress: float) -> float:
    return float(np.interp(progress, np.linspace(0, 1, len(values)), values))


FLOWS = {
    "three-act": Flow(
        (0.55, 0.6, 0.55, 0.25, 0.25, 0.4, 0.7, 0.85, 1.0),
        pace=(4.6, 4.4, 4.4, 4.2, 3.2, 1.9, 1.1),
        montage=0.14,
        about="A hook, a lull that explains, then a rise to the end",
    ),
    "action": Flow(
        (0.9, 0.55, 0.8, 0.9, 0.65, 0.95, 1.0),
        pace=(2.2, 3.0, 2.2, 1.8, 1.9, 1.1, 0.9),
        talk=0.7,
        montage=0.28,
        about="Loud from the start, with two breaths and a long montage",
    ),
    "slow-burn": Flow(
        (0.05, 0.1, 0.2, 0.35, 0.55, 0.95),
        pace=(5.6, 5.4, 5.0, 4.2, 3.0, 1.3),
        valence=(0.0, -0.3, -0.8),
        talk=0.8,
        montage=0.09,
        about="Long, quiet clips that darken and tighten late",
    ),
    "comedy": Flow(
        (0.35, 0.75, 0.3, 0.8, 0.35, 0.85, 0.4, 0.9),
        pace=(3.2, 2.8, 2.8, 2.4, 1.7),
        valence=(0.7,),
        talk=1.4,
        montage=0.08,
        about="Cheerful and talkative, in waves of set-up and pay-off",
    ),
    "teaser": Flow(
        (0.15, 0.1, 0.15, 0.2, 1.0, 1.0),
        pace=(5.5, 5.5, 5.0, 4.0, 1.0, 0.9),
        talk=0.3,
        montage=0.2,
        about="Stillness and hardly a word, then a burst",
    ),
    "drama": Flow(
        (0.25, 0.35, 0.5, 0.75, 0.9, 0.25),
        pace=(4.6, 4.2, 3.6, 2.6, 2.2, 4.4),
        talk=1.25,
        about="Swells on dialogue, and ends on a quiet note",
    ),
}


def flow_of(flow: str | Sequence[float] | Flow) -> Flow:
    """The flow that a name or a list of intensities stands for."""
    if isinstance(flow, Flow):
        return flow
    if isinstance(flow, str):
        if flow not in FLOWS:
            raise unknown("flow", flow, FLOWS)
        return FLOWS[flow]
    ends_high = len(flow) > 0 and flow[-1] >= max(0.7, *flow)
    return Flow(tuple(flow), montage=0.15 if ends_high else 0.0)
