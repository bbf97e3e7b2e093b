"""How long steps report. The library is silent, apart from its logger, until a display is installed."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[float], None]
Display = Callable[[str, float], AbstractContextManager[Advance]]

log = logging.getLogger("trailerctl")
"""What a run tells its user: which subtitles it took, what it had to leave out."""


@contextmanager
def _silent(_label: str, _total: float) -> Iterator[Advance]:
    yield lambda _amount: None


_display: Display = _silent


def show_progress(display: Display) -> None:
    """Send the progress of every later step to `display`."""
    global _display
    _display = display


def step(label: str, total: float) -> AbstractContextManager[Advance]:
    """Report a step of `total` units. The context gives a function to call with each amount done."""
    return _display(label, total)
