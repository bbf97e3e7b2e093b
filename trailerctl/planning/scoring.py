"""What each moment is worth in a slot, and each step between two: Equation 2 and the further criteria."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from trailerctl.analysis.record import NEAR_DUPLICATE, Analysis
from trailerctl.options import Options
from trailerctl.planning.criteria import COVERAGE, COVERAGE_WEIGHT, criteria_of
from trailerctl.planning.equation import Terms, narrative_distance, transition, turning_point_shots
from trailerctl.planning.moments import GLIMPSE, Moment
from trailerctl.planning.outline import Outline, Slot
from trailerctl.planning.search import EMPTY

# Fixed gains and costs, on the scale of the default λ.
BRIDGE = 1.0  # a step that is no edge of the graph. Bridges give a path for any film, pins and bans.
LINE = 10.0  # what a line's own criteria must earn to beat a wordless clip
UNHEARD = 8.0  # a line whose times the sound did not confirm
TALKING = 4.0  # lips that move without a voice
TOO_SHORT = 10.0  # for a shot that could fill none of its slot
REFINED = 2.5  # a moment that is known to be good, so that a second walk changes little and decodes less
PROPOSED = 5.0  # a shot of an earlier proposal
CHANCE = 0.8  # the scale of the seed's Gumbel noise
SAME_WORDS = 0.75  # the similarity from which two lines say the same thing
VALENCE_SHARE = 0.35  # of the flow term, for a flow that has a valence
_NONE = np.zeros(1)


@dataclass
class Knowledge:
    """What refinement has shown in this run."""

    room: dict[int, float] = field(default_factory=dict)  # seconds of clean picture in a moment
    rejected: set[int] = field(default_factory=set)


class Scorer:
    """Moments are known by their index, and arrays run over all of them."""

    def __init__(self, analysis: Analysis, moments: Sequence[Moment], options: Options, avoid: Collection[int]) -> None:
        self._analysis, self._lambdas = analysis, options.lambdas
        self._coverage = options.weight.get(COVERAGE, COVERAGE_WEIGHT)
        lines = [None if moment.line is None else analysis.dialogue.lines[moment.line] for moment in moments]
        self.shot = np.array([moment.shot for moment in moments])
        self.late = np.array([moment.late for moment in moments])
        self.is_line = np.array([line is not None for line in lines])
        self.intensity = analysis.shots.intensity[self.shot]
        self._span = np.array(
            [
                (line.start - 0.5, line.end + 0.5) if line else moment.window
                for moment, line in zip(moments, lines, strict=True)
            ]
        )
        self._picture = analysis.shots.picture.astype(np.float32)[self.shot]
        self._words = np.zeros((len(moments), analysis.dialogue.vectors.shape[1]), np.float32)
        self._words[self.is_line] = analysis.dialogue.vectors[[each.line for each in moments if each.line is not None]]
        self.room = np.diff(self._span)[:, 0] - self.is_line
        # From 0 to 1 over the moments that the walk may use.
        middles = np.array([moment.middle for moment in moments])
        walked = [moment.middle for moment in moments if not moment.late and not moment.pin] or middles
        self.position = ((middles - min(walked)) / max(1.0, max(walked) - min(walked))).clip(0, 1)
        self.turning_points = turning_point_shots(analysis.shots)
        self._narrative = self._distances(self.shot[~self.late].max(initial=0))[self.shot]

        criteria = criteria_of(options)
        self._measures = {
            item.name: np.array([item.measure(analysis, moment) for moment in moments], float) for item in criteria
        }
        chance = np.random.default_rng(options.seed).gumbel(size=(len(analysis.shots), 2))
        self._base = (
            sum(item.weight * np.nan_to_num(self._measures[item.name]) for item in criteria)
            - LINE * self.is_line
            - UNHEARD * np.array([bool(line and not line.heard) for line in lines])
            - TALKING * (2 if options.music == "none" else 1) * np.array([moment.talking for moment in moments])
            - PROPOSED * np.isin(self.shot, list(avoid))
            + CHANCE * chance[self.shot, self.is_line.astype(int)]
        )

    def _distances(self, last_shot: int) -> np.ndarray:
        """d for each shot, to the next turning point that is no spoiler. Past the last, no shot is better placed."""
        distance = np.full(len(self._analysis.shots), 0.5)
        for picks in reversed(self.turning_points):
            if picks[0] <= last_shot:
                distance[: picks[0] + 1] = narrative_distance(self._analysis.graph, picks)[: picks[0] + 1]
        return distance

    def _flow(self, outline: Outline, slot: Slot) -> np.ndarray:
        miss = np.abs(self.intensity - outline.flow.intensity_at(slot.progress))
        valence = outline.flow.valence_at(slot.progress)
        if valence is None:
            return miss
        mood = np.minimum(np.abs(self._analysis.shots.sentiment[self.shot] - valence), 1)
        return (1 - VALENCE_SHARE) * miss + VALENCE_SHARE * mood

    def _between(self, before: np.ndarray, after: np.ndarray, steps: int) -> tuple[np.ndarray, np.ndarray]:
        """e and t for every pair.

        A path that spans the story always covers the same distance, so t saturates: λ2 then trades even strides
        for runs of nearby shots with leaps between them.
        """
        started = (before != EMPTY)[:, None]
        strides = np.abs(self.position[after] - self.position[before, None]) * steps
        return started * transition(self._analysis.graph, self.shot[before], self.shot[after]), started * strides / (
            strides + 1
        )

    def worth(
        self, outline: Outline, slot: Slot, known: Knowledge, place: float | None = None, reach: float = 1
    ) -> np.ndarray:
        """The part of each moment's score that does not depend on the clip before it. The montage has no `place`."""
        room, refined = self.room.copy(), np.zeros(len(self.room))
        room[list(known.room)], refined[list(known.room)] = list(known.room.values()), REFINED
        room[self.late] = np.minimum(room[self.late], GLIMPSE)
        worth = self._base + refined - TOO_SHORT * ~self.is_line * np.maximum(0, 1 - room / slot.length)
        narrative = _NONE if place is None else self._narrative
        worth += Terms(_NONE, _NONE, narrative, self._flow(outline, slot)).score(self._lambdas)
        return worth if place is None else worth - self._coverage * np.abs(self.position - place) / reach

    def step(self, before: np.ndarray, after: np.ndarray, steps: int) -> np.ndarray:
        """The rest of the score, for every pair, in a walk of so many `steps`."""
        semantic, temporal = self._between(before, after, steps)
        return Terms(semantic, temporal, _NONE, _NONE).score(self._lambdas) - BRIDGE * (semantic == 0)

    def clash(self, these: np.ndarray, those: np.ndarray | slice = slice(None)) -> np.ndarray:
        """For every pair, whether they share footage, show the same set-up or say the same thing."""
        same = self._picture[these] @ self._picture[those].T > NEAR_DUPLICATE
        starts, ends = self._span[those].T
        same |= (self._span[these, :1] < ends - 0.01) & (starts < self._span[these, 1:] - 0.01)
        if (speaking := self.is_line[these]).any():
            same[speaking] |= self._words[these[speaking]] @ self._words[those].T > SAME_WORDS
        return same

    def explain(self, outline: Outline, slot: Slot, before: int, moment: int) -> dict[str, float]:
        """The four terms of one step, and the further criteria that apply to its moment."""
        semantic, temporal = self._between(
            np.array([before]), np.array([moment]), sum(not each.montage for each in outline.slots)
        )
        terms = Terms(semantic, temporal, self._narrative[[moment]], self._flow(outline, slot)[[moment]])
        further = {
            name: round(float(values[moment]), 3)
            for name, values in self._measures.items()
            if not np.isnan(values[moment])
        }
        return terms.of(0) | further
