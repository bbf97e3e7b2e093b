"""A text and a film in, an alignment out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from trailerctl.align import similarity as cues
from trailerctl.align.belonging import FEW_LINES, Resemblance, names_shared
from trailerctl.align.dtw import dtw3, match_lines
from trailerctl.align.ordered import align_synopsis
from trailerctl.align.path import build_graph, detours, shortest_path, weights
from trailerctl.align.scenes import Episode, FilmScene, film_scenes
from trailerctl.align.segments import Segment, fill
from trailerctl.align.similarity import Similarity
from trailerctl.align.text import Text
from trailerctl.align.words import Embed
from trailerctl.progress import log

Method = Literal["path", "dtw", "dtw3"]

# About a minute of one core. Past it, embeddings are used only if the words find nothing, as in a translation.
MAX_EMBEDDED_WORDS = 100_000
STRETCH_WORDS = 80  # of dialogue: about a minute of film, and the least that a synopsis sentence can be recognised in
MAX_STRETCHES = 1_000  # the path's cost grows with their square, so a whole season has longer ones


@dataclass(frozen=True)
class Alignment:
    segments: tuple[Segment, ...]  # cover every episode, in order
    spoken: tuple[Segment, ...]  # the film's scenes with dialogue, as aligned
    # Spoken scenes × units, from the shortest path only: how much longer the path gets if the scene is from a later
    # unit than this one, or is not in the text. It is 0 where that is so already.
    margins: np.ndarray
    anchors: np.ndarray  # a row for each line found in its scene's unit: episode, time, unit, passage
    resemblance: Resemblance


def align(text: Text, episodes: Sequence[Episode], embed: Embed | None = None, method: Method = "path") -> Alignment:
    """Align episodes, of which at least one has dialogue, with a text. Without `embed`, only words and names count."""
    scenes = film_scenes(episodes)
    if text.kind == "synopsis":
        return _align_sentences(text, episodes, scenes, embed)
    return align_by(similarities(text, scenes, embed), text, episodes, scenes, method)


def similarities(text: Text, scenes: Sequence[FilmScene], embed: Embed | None) -> dict[str, Similarity]:
    heard, written = cues.heard(scenes), cues.written(text)
    found = {"dialogue": cues.dialogue_similarity(heard, written), "identity": cues.identity_similarity(scenes, text)}
    size = sum(len(line.split()) for line in heard.text + written.text)
    if embed and size > MAX_EMBEDDED_WORDS and found["dialogue"].share >= FEW_LINES:
        log.info("Aligning by words and names alone, as %s words of dialogue are slow to embed", f"{size:,}")
        return found
    return found | {"embedding": cues.embedding_similarity(heard, written, embed)} if embed else found


def align_by(
    found: Mapping[str, Similarity],
    text: Text,
    episodes: Sequence[Episode],
    scenes: Sequence[FilmScene],
    method: Method = "path",
    *,
    priors: bool = True,
    extra_layer: bool = True,
) -> Alignment:
    """`align`, from similarities that are known already. Leaving one out, or a part of the graph, is an ablation."""
    count = len(text.units)
    margins = np.zeros((0, count))
    if method == "path":
        graph = build_graph(found, (len(scenes), count), priors=priors, extra_layer=extra_layer)
        units = shortest_path(graph)
        longer = detours(graph)
        later = np.c_[longer[:, 1:count], longer[:, count:].min(axis=1)]
        margins = np.minimum.accumulate(later[:, ::-1], axis=1)[:, ::-1]
        spoken = _spoken(scenes, units, count)
    elif method == "dtw3":
        spoken = _spoken(
            scenes, dtw3(np.sum([weights(found)[name] * cue.phi for name, cue in found.items()], axis=0)), count
        )
    else:
        timed = [(scene.episode, cue) for scene in scenes for cue in scene.cues]
        dialogue = [[speech for passage in unit.passages for speech in passage.said] for unit in text.units]
        matches = [(*timed[match.cue], match.scene) for match in match_lines(dialogue, [cue for _, cue in timed])]
        spoken = [Segment(episode, cue.start, cue.end, unit) for episode, cue, unit in matches]

    lines = np.vstack([np.zeros((0, 5)), *(cue.anchors for cue in found.values())])
    anchors = np.c_[[scenes[int(at)].episode for at in lines[:, 0]], lines[:, 1:4]][lines[:, 4] >= 0.5]
    shares = {name: cue.share for name, cue in found.items()}
    resemblance = Resemblance(names_shared(text, scenes), shares.get("dialogue", 0.0), shares.get("embedding", 0.0))
    return Alignment(
        tuple(fill(spoken, text, episodes)), tuple(spoken), margins.astype(np.float32), anchors, resemblance
    )


def _spoken(scenes: Sequence[FilmScene], nodes: np.ndarray, units: int) -> list[Segment]:
    return [
        Segment(scene.episode, scene.start, scene.end, int(node) if node < units else None)
        for scene, node in zip(scenes, nodes, strict=True)
    ]


def _align_sentences(
    text: Text, episodes: Sequence[Episode], scenes: Sequence[FilmScene], embed: Embed | None
) -> Alignment:
    stretches = _stretches(scenes, len(text.units))
    said = [" ".join(f"{cue.speaker or ''} {cue.text}".strip() for cue in stretch.cues) for stretch in stretches]
    placement = align_synopsis([unit.title for unit in text.units], said, embed)
    spoken = []
    for at, stretch in enumerate(stretches):
        told = np.flatnonzero(placement.scenes == at).tolist()  # sentences that land together share the stretch
        edges = np.linspace(stretch.start, stretch.end, len(told) + 1).tolist()
        spoken += [Segment(stretch.episode, edges[n], edges[n + 1], unit) for n, unit in enumerate(told)]
    resemblance = Resemblance(names_shared(text, scenes), order=placement.fit)
    nothing = np.zeros((0, len(text.units)), np.float32)
    return Alignment(tuple(fill(spoken, text, episodes)), tuple(spoken), nothing, np.zeros((0, 4)), resemblance)


def _stretches(scenes: Sequence[FilmScene], sentences: int) -> list[FilmScene]:
    """Scenes joined until they say enough; in a short film, less, so that each sentence has a choice."""
    sizes = [sum(len(cue.text.split()) for cue in scene.cues) for scene in scenes]
    enough = max(min(STRETCH_WORDS, sum(sizes) / (3 * sentences)), sum(sizes) / MAX_STRETCHES)
    stretches: list[FilmScene] = []
    size = 0
    for scene, more in zip(scenes, sizes, strict=True):
        if stretches and size < enough and stretches[-1].episode == scene.episode:
            stretches[-1] = FilmScene(scene.episode, stretches[-1].cues + scene.cues)
            size += more
        else:
            stretches.append(scene)
            size = more
    return stretches
