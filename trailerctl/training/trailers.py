"""§5's shot accuracy against real trailers, its baselines, and Appendix B's search for λ."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from trailerctl.analysis.build import build
from trailerctl.analysis.graph import build_graph
from trailerctl.analysis.record import WHOLE_SHOT_FRAMES, Analysis, Graph
from trailerctl.errors import TrailerError
from trailerctl.model.selection import select_turning_points
from trailerctl.options import Options
from trailerctl.planning.equation import TURNING_POINT_SHOTS
from trailerctl.planning.paper import SHOTS, three_sections, traverse
from trailerctl.progress import step
from trailerctl.training.manifest import OwnFilm
from trailerctl.training.matching import trailer_labels

LAMBDA_VALUES = (0, 1, 5, 10, 15, 20, 25, 30)
PROPOSALS = TURNING_POINT_SHOTS  # one from each shot of the first turning point
RANDOM_RUNS = 200
DAMPING = 0.85  # TextRank's
GENERIC_DEGREE = 12

Proposals = list[list[int]]


@dataclass(frozen=True)
class Case:
    """A film with its trailers' labels."""

    analysis: Analysis
    labels: np.ndarray  # (M,) whether each shot is in a real trailer
    usable: np.ndarray  # (M,) whether it may be picked
    graph: Graph
    turning_points: list[list[int]]


@dataclass(frozen=True)
class Accuracy:
    """The percentage of the budget of ten shots that went to shots of the real trailer."""

    one: float  # the mean over the proposals
    best: float  # the best of them, as the paper reports


@dataclass(frozen=True)
class Search:
    lambdas: tuple[float, ...]
    accuracy: float  # of the best proposal, on the films that chose them
    held_out: float  # on each film, with the λ that the others chose


@dataclass(frozen=True)
class Report:
    trailer_shots: list[list[tuple[float, float]]]  # of each film: the spans that were found in its trailers
    systems: dict[str, Accuracy]
    search: Search | None


def evaluate(films: Sequence[OwnFilm], weights: Path | None, device: str) -> Report:
    """Score the films that have a trailer. With several, also search for λ."""
    cases = [case_of(film, weights, device) for film in films if film.trailers]
    if not cases:
        raise TrailerError("none of the films has a trailer to compare with")
    scored = [systems(case, Options().lambdas) for case in cases]
    means = {name: np.mean([film[name] for film in scored], axis=0).round(1).tolist() for name in scored[0]}
    spans = [np.column_stack([case.analysis.shots.start, case.analysis.shots.end])[case.labels] for case in cases]
    return Report(
        trailer_shots=[found.round(2).tolist() for found in spans],
        systems={name: Accuracy(*values) for name, values in means.items()},
        search=search(cases) if len(cases) > 1 else None,
    )


def case_of(film: OwnFilm, weights: Path | None, device: str) -> Case:
    options = Options(subtitles=film.subtitles, weights=weights, device=device)
    analysis = build(film.film, options)
    shots = analysis.shots
    usable, graph = (shots.end - shots.start) * float(analysis.film.rate) >= WHOLE_SHOT_FRAMES, analysis.whole_graph
    if usable.sum() < 2 * SHOTS:  # a short or fast film has too few of the paper's long shots to choose among
        usable, graph = shots.quality > 0, analysis.graph
    ids = np.flatnonzero(usable)
    points = [ids[picks].tolist() for picks in select_turning_points(shots.turning_points[ids], PROPOSALS)]
    return Case(analysis, trailer_labels(analysis, film.trailers, device), usable, graph, points)


def accuracy(proposals: Proposals, labels: np.ndarray) -> tuple[float, float]:
    """`Accuracy`'s two figures. A walk that ends early loses the shots that it did not take."""
    each = [100 * labels[shots].sum() / SHOTS for shots in proposals]
    return float(np.mean(each)), float(np.max(each))


def systems(case: Case, lambdas: Sequence[float]) -> dict[str, tuple[float, float]]:
    """The rows of the paper's Table 3."""
    random, ids = np.random.default_rng(0), np.flatnonzero(case.usable)
    generic = generic_vectors(case.analysis)
    alike = build_graph(generic, generic, np.full(len(generic), GENERIC_DEGREE), generic[:, :1] * 0, case.usable)

    def drawn(pool: np.ndarray) -> tuple[float, float]:
        runs = [[random.permutation(pool)[:SHOTS].tolist() for _ in range(PROPOSALS)] for _ in range(RANDOM_RUNS)]
        one, best = np.mean([accuracy(run, case.labels) for run in runs], axis=0)
        return one, best

    def top(scores: np.ndarray) -> tuple[float, float]:
        return accuracy([ids[np.argsort(-scores, kind="stable")[:SHOTS]].tolist()], case.labels)

    starts = random.permutation(ids[: max(len(ids) // 5, PROPOSALS)])[:PROPOSALS]
    aimless = walks(case, alike, [starts.tolist(), [int(ids[-1])]], (*lambdas[:2], 0, 0))
    rows = {
        "random": drawn(ids),
        "random_among_turning_points": drawn(np.unique(case.turning_points)),
        "textrank": top(textrank(generic[ids])),
        "walk_without_turning_points": accuracy(aimless, case.labels),
        "walk": accuracy(walks(case, case.graph, case.turning_points, lambdas), case.labels),
    }
    supervised = case.analysis.shots.trailer
    return rows if supervised is None else rows | {"supervised": top(supervised[ids])}


def walks(case: Case, graph: Graph, points: list[list[int]], lambdas: Sequence[float]) -> Proposals:
    """Algorithm 1 from each shot of the first turning point."""
    intensity, cost = case.analysis.shots.intensity, np.where(case.usable, 1, np.inf)
    paths = (traverse(graph, intensity, points, at, three_sections(SHOTS), lambdas, cost, SHOTS) for at in points[0])
    return [[taken.shot for taken in path] for path in paths]


def generic_vectors(analysis: Analysis) -> np.ndarray:
    """Each shot's picture and dialogue side by side, with nothing learned from turning points."""
    said = np.zeros((len(analysis.shots), analysis.dialogue.vectors.shape[1]), np.float32)
    for line, vector in zip(analysis.dialogue.lines, analysis.dialogue.vectors, strict=True):
        said[analysis.shots.at((line.start + line.end) / 2)] += vector
    said /= np.linalg.norm(said, axis=1, keepdims=True).clip(1e-6)
    return np.hstack([analysis.shots.picture, said], dtype=np.float32)


def textrank(vectors: np.ndarray) -> np.ndarray:
    """PageRank on the fully connected graph of similarities."""
    edges = (vectors @ vectors.T).clip(1e-9)
    np.fill_diagonal(edges, 1e-9)
    moves = edges / edges.sum(1, keepdims=True)
    return np.linalg.solve(np.eye(len(moves)) - DAMPING * moves.T, np.full(len(moves), 1 - DAMPING))


def search(cases: Sequence[Case], values: Sequence[float] = LAMBDA_VALUES) -> Search:
    """Appendix B's grid. Among equals, the λ nearest to the paper's wins."""
    default = np.array(Options().lambdas)
    grid = sorted(filter(any, product(values, repeat=4)), key=lambda x: abs(x - default).sum())
    table = np.zeros((len(grid), len(cases)))
    with step("Searching for λ", len(grid)) as advance:
        for row, lambdas in enumerate(grid):
            table[row] = [accuracy(walks(x, x.graph, x.turning_points, lambdas), x.labels)[1] for x in cases]
            advance(1)
    total = table.sum(1, keepdims=True)
    held_out = table[(total - table).argmax(0), np.arange(len(cases))]
    return Search(grid[total.argmax()], round(float(total.max()) / len(cases), 1), round(float(held_out.mean()), 1))
