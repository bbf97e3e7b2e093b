"""Refining the walk's picks, side by side and through the cache."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from trailerctl.analysis.cache import entry, load, store
from trailerctl.analysis.footage import Footage
from trailerctl.analysis.record import Analysis
from trailerctl.cores import CORES
from trailerctl.media.film import Span
from trailerctl.progress import log, step

MAX_DECODERS = 8  # each holds a film's reference frames: 200 MB in 4K


def look_at(analysis: Analysis, spans: Sequence[Span], wary: bool = True) -> list[Footage]:
    """The footage of each span. It depends on the film and the span alone, never on what else is cached."""
    overlay = analysis.overlay.tobytes().hex()
    paths = {span: entry(analysis.film.fingerprint, "footage", (span, wary, analysis.area, overlay)) for span in spans}
    found = {span: footage for span, path in paths.items() if (footage := load(path, Footage))}
    missing = [span for span in paths if span not in found]
    if missing:
        from trailerctl.analysis.refine import refine

        pool = ThreadPoolExecutor(min(CORES, MAX_DECODERS))
        try:
            with step("Looking closely at the picks", len(missing)) as advance:
                jobs = pool.map(lambda span: store(paths[span], refine(analysis, span, wary), Footage), missing)
                for span, footage in zip(missing, jobs, strict=True):
                    found[span] = footage
                    advance(1)
        finally:
            pool.shutdown(cancel_futures=True)
    if (damaged := sum(footage.damaged for footage in found.values())) > 0.1:
        log.warning("Left out %.1f s of damaged picture among the picks", damaged)
    return [found[span] for span in spans]
