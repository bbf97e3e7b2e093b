"""Aligning films or subtitle files with a text, and what `make` asks of an alignment."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import Any

import numpy as np

from trailerctl.align import uses
from trailerctl.align.aligner import Alignment, Method, align
from trailerctl.align.belonging import verdict
from trailerctl.align.documents import check_size
from trailerctl.align.scenes import Episode, film_scenes, from_cues
from trailerctl.align.segments import Segment, units_of_shots
from trailerctl.align.text import Kind, Text, read
from trailerctl.analysis.cache import cached, digest
from trailerctl.analysis.record import Analysis
from trailerctl.errors import TrailerError, UsageError
from trailerctl.media.sidecars import EXTENSIONS
from trailerctl.media.subtitles import read_cues
from trailerctl.progress import log


@dataclass(frozen=True)
class Aligned:
    """A text, the files that it was aligned with, and the result."""

    source: Path
    text: Text
    files: tuple[Path, ...]
    episodes: tuple[Episode, ...]
    alignment: Alignment

    def description(self, episode: int, span: tuple[float, float]) -> str | None:
        return uses.description(self.alignment, self.text, self.episodes, episode, span)

    def first_words(self, segment: Segment) -> str:
        """How a segment's dialogue begins, by which a person can recognise it."""
        cues = self.episodes[segment.episode].cues
        return shorten(
            " ".join(cue.text for cue in cues if segment.start <= cue.start < segment.end), 100, placeholder="…"
        )

    def document(self) -> dict[str, Any]:
        """What `align --json` prints."""
        segments = self.alignment.segments
        rows = [
            {
                "file": segment.episode,
                "start": segment.start,
                "end": segment.end,
                "unit": segment.unit,
                "description": self.description(segment.episode, (segment.start, segment.end)),
            }
            for segment in segments
        ]
        files = [
            {
                "path": str(path),
                "shots": [
                    {"start": round(start, 3), "unit": unit}
                    for start, unit in zip(
                        episode.cuts, units_of_shots([s for s in segments if s.episode == at], episode), strict=True
                    )
                ],
            }
            for at, (path, episode) in enumerate(zip(self.files, self.episodes, strict=True))
        ]
        return {
            "text": str(self.source),
            "kind": self.text.kind,
            "segments": rows,
            "not_in_text": [at for at, segment in enumerate(segments) if segment.unit is None],
            "not_filmed": uses.not_filmed(self.alignment, self.text),
            "units": [{"label": self.text.label(at), "title": unit.title} for at, unit in enumerate(self.text.units)],
            "files": files,
        }


def align_files(
    files: Sequence[Path],
    source: Path,
    kind: Kind,
    *,
    method: Method = "path",
    embeddings: bool = True,
    subtitles: Path | None = None,
    language: str | None = None,
    device: str = "auto",
) -> Aligned:
    """Align one film, or a season's files in order, with a text. Each file is a film or its subtitles."""
    if subtitles and (len(files) > 1 or _is_subtitles(files[0])):
        raise UsageError("--subtitles goes with a single film")
    if kind == "synopsis" and method != "path":
        raise UsageError(f"--method {method} needs dialogue, which a synopsis does not have")
    text = read(source, kind)  # before any film, so that a bad text is refused at once
    episodes = [
        from_cues(read_cues(path)) if _is_subtitles(path) else _episode(_analyze(path, subtitles, language, device))
        for path in files
    ]
    alignment = _aligned(source, text, files, episodes, method, device if embeddings else None)
    return Aligned(source, text, tuple(files), tuple(episodes), alignment)


def describe(
    analysis: Analysis,
    spans: Sequence[tuple[float, float]],
    *,
    screenplay: Path | None,
    book: Path | None,
    synopsis: Path | None,
    device: str = "auto",
) -> list[str | None]:
    """The passage that best describes each span, from the most detailed of the texts that has one."""
    found: list[str | None] = [None] * len(spans)
    sources: tuple[tuple[Path | None, Kind], ...] = ((screenplay, "screenplay"), (book, "book"), (synopsis, "synopsis"))
    for source, kind in sources:
        if source and not analysis.cues:
            log.warning("%s cannot describe the clips, because the film has no dialogue to align it by", source)
        elif source:
            aligned = _with_film(analysis, source, _read_cached(analysis, source, kind), device)
            found = [known or aligned.description(0, span) for known, span in zip(found, spans, strict=True)]
    return found


def through_chapter(analysis: Analysis, book: Path, chapter: int, device: str = "auto") -> list[tuple[float, float]]:
    """The spans of film that are confidently aligned to a chapter, counted from 1, or to an earlier one."""
    text = _read_cached(analysis, book, "book")
    numbers = [unit.number for unit in text.units if unit.number is not None]
    if not numbers:
        raise TrailerError(f"{book}: found no chapter headings, so --through-chapter cannot be used")
    if not 1 <= chapter <= numbers[-1]:
        raise UsageError(f"--through-chapter {chapter}: {book} has chapters 1 to {numbers[-1]}")
    last = max(at for at, number in enumerate(numbers) if number <= chapter)
    aligned = _with_film(analysis, book, text, device)
    spans = uses.confidently_through(aligned.alignment, last, aligned.episodes)
    if not spans:
        raise TrailerError(f"{book}: no scene of the film is confidently from chapter {chapter} or earlier")
    return [(span.start, span.end) for span in spans]


def embed(sentences: Sequence[str], device: str = "auto") -> np.ndarray:
    """Sentence embeddings, each distinct sentence once. Torch is imported here, so never for a cached alignment."""
    from trailerctl.model.text import embed_text

    rows = {sentence: row for row, sentence in enumerate(dict.fromkeys(sentences))}
    return embed_text(list(rows), device)[[rows[sentence] for sentence in sentences]]


def _is_subtitles(path: Path) -> bool:
    return path.suffix.lower() in EXTENSIONS


def _analyze(film: Path, subtitles: Path | None, language: str | None, device: str) -> Analysis:
    from trailerctl.options import Options
    from trailerctl.pipeline.analyzing import analyze

    return analyze(film, Options(subtitles=subtitles, language=language, device=device))


def _episode(analysis: Analysis) -> Episode:
    shots = analysis.shots
    start, end = float(shots.start[0]), float(shots.end[-1])
    cues = tuple(cue for cue in analysis.cues if cue.end > start and cue.start < end)
    scene_cuts = shots.start[np.diff(shots.scene, prepend=-1) != 0]
    return Episode(start, end, cues, tuple(shots.start.tolist()), tuple(scene_cuts.tolist()))


def _read_cached(analysis: Analysis, source: Path, kind: Kind) -> Text:
    check_size(source)
    with source.open("rb") as file:
        key = (kind, source.suffix.lower(), hashlib.file_digest(file, "sha256").hexdigest())
    return cached(analysis.film.fingerprint, "text", key, Text, lambda: read(source, kind))


def _with_film(analysis: Analysis, source: Path, text: Text, device: str) -> Aligned:
    files, episodes = (Path(analysis.film.path),), (_episode(analysis),)
    alignment = _aligned(source, text, files, episodes, "path", device, analysis.film.fingerprint)
    return Aligned(source, text, files, episodes, alignment)


def _aligned(
    source: Path,
    text: Text,
    files: Sequence[Path],
    episodes: Sequence[Episode],
    method: Method,
    device: str | None,  # None for no embeddings
    fingerprint: str | None = None,
) -> Alignment:
    """The alignment, from the cache if it is there, or a refusal if the text is not this film's."""
    film = files[0].name if len(files) == 1 else "these files"
    if not any(episode.cues for episode in episodes):
        raise TrailerError(f"found no dialogue in {film}, and a {text.kind} is aligned by what is said")
    compute = partial(align, text, episodes, partial(embed, device=device) if device else None, method)
    key = (text, episodes, method, device is not None)
    alignment = cached(fingerprint or digest(episodes), "alignment", key, Alignment, compute)
    shared = {"screenplay": "lines", "book": "names and lines", "synopsis": "names"}[text.kind]
    judged = verdict(text, alignment.resemblance, len(film_scenes(episodes)))
    if judged == "foreign":
        hint = "" if device else " (in two languages, they need the embeddings)"
        raise TrailerError(f"{source}: seems to belong to another film than {film}: they share too few {shared}{hint}")
    if judged == "doubtful":
        log.warning("%s may belong to another film than %s: they share few %s", source, film, shared)
    if not alignment.spoken:
        raise TrailerError(f"{source}: DTW found none of its lines in {film}; try --method path")
    return alignment
