"""The default style's walk: the path through the story that is best as a whole, and then the closing montage."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from trailerctl.analysis.record import Analysis
from trailerctl.options import Options
from trailerctl.planning.moments import Moment
from trailerctl.planning.outline import Outline, Slot
from trailerctl.planning.scoring import Knowledge, Scorer
from trailerctl.planning.search import EMPTY, best_path

REACH = 0.13  # share of the story on either side of its place from which a slot may draw
RESERVED = 5.0  # the cost of a moment that the montage wants: a short film has few intense ones
EMPTY_SLOT = 8.0  # its neighbours stretch to fill it, so a good line may take the place of two clips
CHOSEN = 1e5  # what a person asked for outweighs every score
COLD_OPEN = 6.0  # the cost of a line before any picture has set the scene
SHORTLIST = 32  # for each slot: of its wordless moments, of its lines, and of the neighbours of the slot before


@dataclass(frozen=True)
class Pick:
    moment: int
    slot: Slot
    terms: dict[str, float]
    score: float
    runners_up: tuple[tuple[int, float], ...] = ()  # shot ids and their scores
    chosen: bool = False  # by a person, so it is never dropped


class Walker:
    """Chooses moments for an outline's slots. `avoid` are the shots of earlier proposals."""

    def __init__(
        self, analysis: Analysis, moments: Sequence[Moment], options: Options, avoid: Collection[int] = ()
    ) -> None:
        self.scorer = Scorer(analysis, moments, options, avoid)
        self._graph = analysis.graph
        self._pins = [number for number, moment in enumerate(moments) if moment.pin]

    def walk(self, outline: Outline, known: Knowledge, opening: Sequence[int] = ()) -> list[Pick]:
        """The picks in the trailer's order. It begins with the moments in `opening`, which a person chose."""
        scorer, slots = self.scorer, [slot for slot in outline.slots if not slot.montage]
        fixed = self._fixed(len(slots), opening)
        places = self._places(len(slots), fixed)
        free = self._free(outline, known, list(fixed.values())) & ~scorer.late
        worth = [
            scorer.worth(outline, slot, known, place, self._reach(slots))
            for slot, place in zip(slots, places, strict=True)
        ]
        wanted_later = [pick.moment for pick in self._montage(outline, known, list(fixed.values()))]
        for values in worth:
            values[wanted_later] -= RESERVED
        worth[0][scorer.is_line] -= COLD_OPEN
        candidates: list[np.ndarray] = []
        for number, place in enumerate(places):
            after = max((moment for slot, moment in fixed.items() if slot < number), default=-1)
            before = min((moment for slot, moment in fixed.items() if slot > number), default=len(free))
            near = np.flatnonzero(free & (np.abs(scorer.position - place) <= self._reach(slots)))
            near = near[(near > after) & (near < before)]
            if number in fixed:
                candidates.append(np.array([fixed[number]]))
            else:
                candidates.append(self._shortlist(near, worth[number], candidates[-1] if candidates else near[:0]))

        def gain(number: int, before: np.ndarray, after: np.ndarray) -> np.ndarray:
            step = scorer.step(before, after, len(slots)) + worth[number][after]
            if number in fixed:
                return step + CHOSEN
            # A line's sound may overhang its picture, so a wordless clip keeps two lines apart.
            speaking = (before != EMPTY)[:, None] & scorer.is_line[before, None] & scorer.is_line[after]
            return np.where(speaking | (after <= before[:, None]), -np.inf, step)

        max_lines = [
            len(slots)
            if number in fixed
            else min(outline.lines, math.ceil(outline.lines * (number + 1) / len(slots)) + 1)
            for number in range(len(slots))
        ]
        spoken_for = np.isin(np.arange(len(free)), list(fixed.values()))
        path = best_path(
            candidates,
            gain,
            lambda a, b: scorer.clash(a, b) & ~spoken_for[b],
            scorer.is_line,
            max_lines,
            EMPTY_SLOT if outline.budget else CHOSEN,
        )
        picks: list[Pick] = []
        for number, moment in enumerate(path):
            if moment != EMPTY:
                before = picks[-1].moment if picks else EMPTY
                scores = gain(number, np.array([before]), candidates[number])[0] - CHOSEN * (number in fixed)
                pick = self._pick(outline, slots[number], before, moment, candidates[number], scores)
                picks.append(replace(pick, chosen=number in fixed))
        return picks + self._montage(outline, known, [pick.moment for pick in picks])

    def offers(self, outline: Outline, opening: Sequence[int], count: int) -> list[Pick]:
        """The best next moments after `opening`, for a person to choose from."""
        scorer, slots = self.scorer, [slot for slot in outline.slots if not slot.montage]
        if len(opening) + len(set(self._pins) - set(opening)) >= len(slots):
            return []
        known, before, slot = Knowledge(), opening[-1] if opening else EMPTY, slots[len(opening)]
        place = self._places(len(slots), dict(enumerate(opening)))[len(opening)]
        later = np.flatnonzero(self._free(outline, known, opening) & ~scorer.late)
        later = later[
            (later > before) & (later <= min((pin for pin in self._pins if pin > before), default=len(scorer.late)))
        ]
        if opening and scorer.is_line[before]:
            later = later[~scorer.is_line[later]]
        scores = (
            scorer.step(np.array([before]), later, len(slots))[0]
            + scorer.worth(outline, slot, known, place, self._reach(slots))[later]
        )
        return [self._pick(outline, slot, before, int(later[n]), later, scores) for n in np.argsort(-scores)[:count]]

    def _reach(self, slots: Sequence[Slot]) -> float:
        return max(REACH, 1.2 / len(slots))

    def _fixed(self, count: int, opening: Sequence[int]) -> dict[int, int]:
        """The slots that are spoken for: the opening, and for each pin the free slot nearest its place."""
        fixed = dict(enumerate(opening))
        pins = [pin for pin in self._pins if pin not in opening]
        for done, pin in enumerate(pins):
            wanted = int(self.scorer.position[pin] * count)
            fixed[min(max(wanted, max(fixed, default=-1) + 1), count - len(pins) + done)] = pin
        return fixed

    def _places(self, count: int, fixed: dict[int, int]) -> np.ndarray:
        """Where in the story each slot should be: evenly spread between the fixed ones."""
        slots = sorted(fixed)
        return np.interp(
            np.arange(count),
            [-0.25, *slots, max(count - 0.5, 2)],
            [0, *self.scorer.position[[fixed[slot] for slot in slots]], 1],
        )

    def _free(self, outline: Outline, known: Knowledge, taken: Sequence[int]) -> np.ndarray:
        scorer = self.scorer
        free = scorer.clash(np.array(taken, int)).sum(axis=0) == 0
        free[list(known.rejected)] = False
        return free & ~(scorer.is_line & (scorer.room > max(3.2, outline.seconds / 6)))

    def _shortlist(self, near: np.ndarray, worth: np.ndarray, previous: np.ndarray) -> np.ndarray:
        scorer = self.scorer
        ranked = near[np.argsort(-worth[near], kind="stable")]
        follows = np.isin(scorer.shot[ranked], self._graph.neighbours[scorer.shot[previous]])
        kinds = (scorer.is_line[ranked], ~scorer.is_line[ranked], follows)
        return np.unique(np.concatenate([ranked[kind][:SHORTLIST] for kind in kinds]))

    def _montage(self, outline: Outline, known: Knowledge, taken: list[int]) -> list[Pick]:
        """Intense wordless moments from anywhere allowed, each more intense than the last."""
        scorer, slots = self.scorer, [slot for slot in outline.slots if slot.montage]
        free = self._free(outline, known, taken) & ~scorer.is_line
        chosen = []
        for slot in reversed(slots):  # the peak chooses first
            left = np.flatnonzero(free)
            if len(left):
                scores = scorer.worth(outline, slot, known)[left]
                chosen.append((int(left[scores.argmax()]), left, scores))
                free &= ~scorer.clash(np.array([chosen[-1][0]]))[0]
        chosen.sort(key=lambda choice: scorer.intensity[choice[0]])
        return [self._pick(outline, slot, EMPTY, *choice) for slot, choice in zip(slots, chosen, strict=False)]

    def _pick(
        self, outline: Outline, slot: Slot, before: int, moment: int, rivals: np.ndarray, scores: np.ndarray
    ) -> Pick:
        shot = self.scorer.shot
        best: dict[int, float] = {}  # a shot may be a rival twice, with a line and without
        for n in np.argsort(-scores)[:10]:
            if shot[rivals[n]] != shot[moment] and np.isfinite(scores[n]):
                best.setdefault(int(shot[rivals[n]]), round(float(scores[n]), 2))
        runners_up = tuple(best.items())[:3]
        return Pick(
            moment,
            slot,
            self.scorer.explain(outline, slot, before, moment),
            float(scores[rivals == moment][0]),
            runners_up,
        )
