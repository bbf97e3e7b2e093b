"""What every command shares: results on stdout; progress, notes and errors on stderr."""

import json
import logging
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console

from trailerctl.progress import Advance, log, show_progress

if TYPE_CHECKING:
    from rich.progress import Progress

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document on stdout.")]

# Markup is off because file names and dialogue are text, whatever brackets they hold.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

PLAIN_LINE_EVERY = 10.0  # seconds between progress lines in a log file
_last_step: list[str] = []


def print_json(document: Any) -> None:
    sys.stdout.write(json.dumps(document, indent=2, default=str) + "\n")


@cache
def _bars() -> "Progress":
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    return Progress(*columns, console=err, transient=True, redirect_stdout=False)


@contextmanager
def _bar(label: str, total: float) -> Iterator[Advance]:
    bars = _bars()
    task = bars.add_task(label, total=total)
    bars.start()
    try:
        yield lambda amount: bars.advance(task, amount)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()


@contextmanager
def _lines(label: str, total: float) -> Iterator[Advance]:
    if _last_step != [label]:  # refinement comes in rounds
        err.print(f"{label}...")
        _last_step[:] = [label]
    began = last = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, last
        done += amount
        now = time.monotonic()
        if now - last >= PLAIN_LINE_EVERY and 0 < done < total:
            last = now
            err.print(f"{label}: {done / total:.0%}, about {(now - began) * (total / done - 1):.0f} s left")

    yield advance


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        err.print(record.getMessage(), style="yellow" if record.levelno >= logging.WARNING else None)


def report_to_stderr() -> None:
    """Show the library's notes, and its progress as bars on a terminal or as plain lines elsewhere."""
    log.handlers[:] = [_Notes()]
    log.setLevel(logging.INFO)
    _last_step.clear()
    warnings.filterwarnings("ignore", module="pysubs2")  # of flaws in styles, which are not used
    show_progress(_bar if err.is_terminal else _lines)
