"""Where the subject of a clip is, for a narrow crop. By then it has often left its place in the shot's key frame."""

import numpy as np

from trailerctl.analysis.cache import cached, load
from trailerctl.analysis.record import Analysis
from trailerctl.media.film import Span

LOOKS = 3  # pictures across a span; their median ignores one in which something else catches the eye


def find_subject(analysis: Analysis, window: Span, span: Span, device: str) -> float:
    """From 0 (left) to 1, for a span of one shot within a window that has been refined."""
    key = (window, span, analysis.area)
    return cached(analysis.film.fingerprint, "subject", key, float, lambda: _look(analysis, window, span, device))


def _look(analysis: Analysis, window: Span, span: Span, device: str) -> float:
    from trailerctl.analysis.pictures import inside
    from trailerctl.analysis.proxies import Proxy, proxy_path
    from trailerctl.analysis.refine import refine
    from trailerctl.model.picture import see

    path = proxy_path(analysis.film, window)
    if (proxy := load(path, Proxy)) is None:
        refine(analysis, window, wary=True)  # which writes it again
        proxy = load(path, Proxy)
    assert proxy is not None
    times = span[0] + (np.arange(LOOKS) + 0.5) / LOOKS * (span[1] - span[0])
    pictures = [inside(proxy.picture_at(time), analysis.area) for time in times]
    return round(float(np.median(see(pictures, device).subject_x)), 3)
