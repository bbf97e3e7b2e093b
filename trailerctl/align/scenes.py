"""The film's side of an alignment: its scenes, as groups of shots or, where there is no picture, of cues."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from trailerctl.media.subtitles import Cue

PAUSE = 2.0  # seconds without speech in which the story may have moved on
MAX_CUES = 4  # scenes often change without a pause; small groups let the path find where


@dataclass(frozen=True)
class Episode:
    """One file: a film, an episode, or the subtitles of either."""

    start: float
    end: float
    cues: tuple[Cue, ...]
    cuts: tuple[float, ...] = ()  # where each shot starts
    scene_cuts: tuple[float, ...] = ()  # those of them that start a group of like shots


@dataclass(frozen=True)
class FilmScene:
    """Part of an episode in which somebody speaks."""

    episode: int
    cues: tuple[Cue, ...]

    @property
    def start(self) -> float:
        return self.cues[0].start

    @property
    def end(self) -> float:
        return max(cue.end for cue in self.cues)


def from_cues(cues: Sequence[Cue]) -> Episode:
    return Episode(0.0, max((cue.end for cue in cues), default=0.0), tuple(cues))


def film_scenes(episodes: Sequence[Episode]) -> list[FilmScene]:
    """The dialogue of each group of shots, with long groups cut again at a change of shot."""
    scenes = []
    for index, episode in enumerate(episodes):
        groups = [[cue] for cue in episode.cues[:1]]
        for last, cue in pairwise(episode.cues):
            may_change = not episode.cuts or _crosses(episode.cuts, last, cue)
            due = cue.start - last.end >= PAUSE or len(groups[-1]) >= MAX_CUES
            if _crosses(episode.scene_cuts, last, cue) or (may_change and due):
                groups.append([])
            groups[-1].append(cue)
        scenes += [FilmScene(index, tuple(group)) for group in groups]
    return scenes


def _crosses(cuts: Sequence[float], last: Cue, cue: Cue) -> bool:
    return bisect_right(cuts, (last.start + last.end) / 2) != bisect_right(cuts, (cue.start + cue.end) / 2)
