"""`analyze`: a film's Analysis, from the cache if nothing that it depends on has changed."""

import hashlib
from dataclasses import replace
from os import PathLike
from pathlib import Path

from trailerctl.analysis.cache import cached
from trailerctl.analysis.record import Analysis
from trailerctl.files import user_path
from trailerctl.media.film import fingerprint
from trailerctl.media.sidecars import sidecars
from trailerctl.model.weights import weights_digest
from trailerctl.options import Options
from trailerctl.pipeline.upkeep import note_use
from trailerctl.progress import log


def analyze(film: str | PathLike[str], options: Options | None = None) -> Analysis:
    """Find a film's shots, dialogue and story. It is slow the first time, and then cached by the film's content."""
    path, settings = user_path(film).absolute(), options or Options()
    identity = fingerprint(path)
    subtitles = [settings.subtitles] if settings.subtitles else [file for file in sidecars(path) if file.is_file()]
    key = (
        [(file.name, file_digest(file)) for file in subtitles],
        [file and file_digest(file) for file in (settings.subtitles, settings.screenplay, settings.synopsis)],
        weights_digest(settings.weights),
        (settings.language, settings.audio_track, settings.scan, settings.transcribe),
    )

    def compute() -> Analysis:
        from trailerctl.analysis.build import build  # only a new analysis pays for importing the networks

        return build(path, settings)

    analysis = cached(identity, "analysis", key, Analysis, compute)
    note_use(identity)
    log.info("Dialogue: %s", analysis.dialogue.origin)
    if analysis.film.duration - analysis.duration > max(2, 0.02 * analysis.duration):
        log.warning("Only %.0f s of the film's %.0f s could be read", analysis.duration, analysis.film.duration)
    if analysis.damaged:
        log.warning("At least %.1f s of the picture is damaged, and is left out", analysis.damaged)
    return replace(analysis, film=replace(analysis.film, path=str(path)))


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
