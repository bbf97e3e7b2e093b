"""The criteria that the default style adds to Equation 2. Add one here, or pass your own in `Options.criteria`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from trailerctl.analysis.record import Analysis
from trailerctl.options import Options, unknown
from trailerctl.planning.moments import Moment

COVERAGE = "coverage"  # depends on the clip's place in the trailer, so the walk works it out
COVERAGE_WEIGHT = 4.0


@dataclass(frozen=True)
class Criterion:
    """`measure` gives 0 to 1 for a moment, or None where it does not apply. A clip gains `weight` times that."""

    name: str
    weight: float
    measure: Callable[[Analysis, Moment], float | None]


def _picture(analysis: Analysis, moment: Moment) -> float:
    return float(analysis.shots.quality[moment.shot])


def _people(analysis: Analysis, moment: Moment) -> float:
    return float(analysis.shots.people[moment.shot])


def _trailer(analysis: Analysis, moment: Moment) -> float | None:
    return None if analysis.shots.trailer is None else float(analysis.shots.trailer[moment.shot])


def _quote(analysis: Analysis, moment: Moment) -> float | None:
    return None if moment.line is None else float(analysis.dialogue.quotability[moment.line])


def _premise(analysis: Analysis, moment: Moment) -> float | None:
    return None if moment.line is None else float(analysis.dialogue.premise[moment.line])


# On the scale of the default λ. A line is worth more than its picture, so its criteria weigh most.
CRITERIA = (
    Criterion("picture", 10.0, _picture),
    Criterion("people", 5.0, _people),
    Criterion("trailer", 10.0, _trailer),
    Criterion("quote", 10.0, _quote),
    Criterion("premise", 40.0, _premise),
)


def criteria_of(options: Options) -> list[Criterion]:
    """The built-in criteria and the user's own, with the weights that the options give."""
    criteria = {criterion.name: criterion for criterion in (*CRITERIA, *options.criteria)}
    for name in options.weight.keys() - {*criteria, COVERAGE}:
        raise unknown("criterion", name, [*criteria, COVERAGE])
    return [replace(item, weight=options.weight.get(name, item.weight)) for name, item in criteria.items()]
