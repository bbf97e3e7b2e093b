"""The default style's loop: walk, refine the picks, and walk again if one is unusable or the budget is not filled."""

from collections.abc import Collection, Sequence

import numpy as np

from trailerctl.analysis.record import Analysis
from trailerctl.errors import TrailerError
from trailerctl.options import Options
from trailerctl.pipeline.refining import look_at
from trailerctl.planning.assemble import Edit, Shown, assemble
from trailerctl.planning.moments import Moment
from trailerctl.planning.outline import Outline, outline
from trailerctl.planning.scoring import Knowledge
from trailerctl.planning.trim import Take, repeats, take_of
from trailerctl.planning.walk import Walker

ROUNDS = 8
CLOSE_ENOUGH = 0.25  # seconds under the budget
LAST_STRETCH = 3.0  # of a clip beyond its slot, when nothing else fills the budget


class Editor:
    """Plans one cut. It knows only the refinements that it asked for itself, so the cache cannot change the result."""

    def __init__(
        self, analysis: Analysis, moments: Sequence[Moment], options: Options, title: str, avoid: Collection[int] = ()
    ) -> None:
        if not moments:
            raise TrailerError(
                f"{analysis.film.path}: no shot is left to choose: all are too short, blank, banned or spoilers"
            )
        self.analysis, self.moments, self._options, self._title = analysis, moments, options, title
        self.walker = Walker(analysis, moments, options, avoid)
        self._takes: dict[int, Take | None] = {}
        self._wary = True

    def outline(self, density: float = 1.0, opening: Sequence[int] = ()) -> Outline:
        spoken_for = {*opening, *(number for number, moment in enumerate(self.moments) if moment.pin)}
        return outline(self.analysis, self._options, self._title, density, max(1, len(spoken_for)))

    def edit(self, beats: np.ndarray | None = None, opening: Sequence[int] = ()) -> Edit:
        """The best edit that a few rounds find. It begins with the moments in `opening`."""
        known, density = Knowledge(), 1.0
        attempts = []
        for _ in range(ROUNDS):
            plan, rejected = self.outline(density, opening), len(known.rejected)
            picks = self.walker.walk(plan, known, opening)
            self._refine([pick.moment for pick in picks], known)
            shown = [
                Shown(pick, self.moments[pick.moment], take) for pick in picks if (take := self._takes[pick.moment])
            ]
            if not shown:
                continue
            edit = self._without_repeats(plan, shown, beats, known, None)
            attempts.append((plan, edit))
            if len(known.rejected) > rejected:
                continue
            if edit.shortfall <= CLOSE_ENOUGH:
                return edit
            if len(picks) < len(plan.slots) / 2:  # the film has no more to give
                break
            density *= min(1.5, 1.08 * plan.seconds / max(1.0, plan.seconds - edit.shortfall))
        if not attempts and self._wary:  # a film that flickers or jumps throughout
            self._wary, self._takes = False, {}
            return self.edit(beats, opening)
        if not attempts:
            raise TrailerError(f"{self.analysis.film.path}: no shot is usable: all are blank, titles or too short")
        plan, edit = min(attempts, key=lambda attempt: (round(attempt[1].shortfall, 1), -len(attempt[1].clips)))
        stretched = self._without_repeats(plan, edit.shown, beats, known, LAST_STRETCH)
        return stretched if stretched.shortfall < edit.shortfall else edit

    def _refine(self, chosen: list[int], known: Knowledge) -> None:
        new = [number for number in chosen if number not in self._takes]
        seen = look_at(self.analysis, [self.moments[number].window for number in new], self._wary)
        for number, footage in zip(new, seen, strict=True):
            self._takes[number] = take_of(self.analysis, self.moments[number], footage)
        for number in chosen:
            if take := self._takes[number]:
                known.room[number] = take.longest - (self.moments[number].line is not None)
            else:
                known.rejected.add(number)

    def _without_repeats(
        self,
        plan: Outline,
        shown: list[Shown],
        beats: np.ndarray | None,
        known: Knowledge,
        stretch: float | None,
    ) -> Edit:
        """Assemble the clips, rejecting the lesser of any two that share a picture, unless a person chose both."""
        while True:
            edit = assemble(
                self.analysis, plan, shown, self.walker.scorer.turning_points, self._options.crossfade, beats, stretch
            )
            shown = edit.shown
            free = [not item.pick.chosen for item in shown]
            pairs = repeats(
                [(item.take.footage, (clip.start, clip.end)) for item, clip in zip(shown, edit.clips, strict=True)]
            )
            pair = next((pair for pair in pairs if free[pair[0]] or free[pair[1]]), None)
            if pair is None:
                return edit
            lesser = min(
                (n for n in pair if free[n]), key=lambda n: (shown[n].moment.line is not None, shown[n].pick.score)
            )
            known.rejected.add(shown.pop(lesser).pick.moment)
