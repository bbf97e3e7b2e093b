"""Whether a text is this film's at all. The shortest path would align anything with anything."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from trailerctl.align.scenes import FilmScene
from trailerctl.align.similarity import name_counts
from trailerctl.align.text import Text

LEADS = 10  # the commonest names of a text, which are the ones that a film of it is sure to say
# Each mark lies between what true and mismatched pairs gave: see docs/alignment.md.
MANY_NAMES, FEW_NAMES = 0.4, 0.2
MANY_LINES, FEW_LINES = 0.1, 0.03  # stock phrases alone reach the lower mark
IN_ORDER = 0.2  # nats a sentence
MIN_NAMES, MIN_SCENES = 5, 50  # with fewer of either, the names that go unsaid prove nothing

Verdict = Literal["belongs", "doubtful", "foreign"]


@dataclass(frozen=True)
class Resemblance:
    names: float  # share of the text's leading characters that the film names
    quoted: float = 0.0  # share of long lines found on the other side by their words
    reworded: float = 0.0  # the same by their meaning
    order: float = 0.0  # a synopsis's nats a sentence over chance


def names_shared(text: Text, scenes: Sequence[FilmScene]) -> float:
    said = [f"{cue.speaker or ''} {cue.text}" for scene in scenes for cue in scene.cues]
    return float(np.mean(name_counts([said], text.names[:LEADS]) > 0)) if text.names else 0.0


def verdict(text: Text, resemblance: Resemblance, film_scenes: int) -> Verdict:
    """A screenplay must share lines, as another episode has the same names. A book may share only the names."""
    named = resemblance.names >= MANY_NAMES
    if text.kind == "synopsis":
        if named or resemblance.order >= IN_ORDER:
            return "belongs"
        enough = len(text.names) >= MIN_NAMES and film_scenes >= MIN_SCENES
        return "foreign" if enough and resemblance.names < FEW_NAMES else "doubtful"
    if max(resemblance.quoted, resemblance.reworded) >= MANY_LINES:
        return "belongs"
    if named and (text.kind == "book" or resemblance.quoted >= FEW_LINES):
        return "belongs"
    translated = resemblance.reworded >= max(FEW_LINES, 2 * resemblance.quoted)
    return "doubtful" if translated or (text.kind == "book" and resemblance.names >= FEW_NAMES) else "foreign"
