"""Refining the walk's picks, side by side and through the cache."""

from collections.abc import Sequence

from trailerctl.analysis.cache import entry, load, store
from trailerctl.analysis.footage import Footage
from trailerctl.analysis.record import Analysis
from trailerctl.cores import thread_pool
from trailerctl.media.film import Span
from trailerctl.progress import log, step


def look_at(analysis: Analysis, spans: Sequence[Span], wary: bool = True) -> list[Footage]:
    """The footage of each span. It depends on the film and the span alone, never on what else is cached."""
    overlay = analysis.overlay.tobytes().hex()
    paths = {span: entry(analysis.film.fingerprint, "footage", (span, wary, analysis.area, overlay)) for span in spans}
    found = {span: footage for span, path in paths.items() if (footage := load(path, Footage))}
    missing = [span for span in paths if span not in found]
    if missing:
        from trailerctl.analysis.refine import refine
        from trailerctl.media.frames import decoders

        missing.sort(key=lambda span: span[0] - span[1])  # the longest first, so that the cores finish together
        with (
            thread_pool(decoders(analysis.film)) as pool,
            step("Looking closely at the picks", len(missing)) as advance,
        ):
            jobs = pool.map(lambda span: store(paths[span], refine(analysis, span, wary), Footage), missing)
            for span, footage in zip(missing, jobs, strict=True):
                found[span] = footage
                advance(1)
    if (damaged := sum(footage.damaged for footage in found.values())) > 0.1:
        log.warning("Left out %.1f s of damaged picture among the picks", damaged)
    return [found[span] for span in spans]
