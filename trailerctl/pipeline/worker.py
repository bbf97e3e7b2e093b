"""The process in which a batch makes its trailers, one after another, so that the encoders load once.

It reads a Job on each line of stdin, and writes Messages on stdout. It ends when stdin closes, even in mid-film, so it
never outlives its batch.
"""

import json
import logging
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec

from trailerctl.errors import TrailerError
from trailerctl.options import Options
from trailerctl.pipeline.failures import cause_of
from trailerctl.progress import Advance, log, show_progress
from trailerctl.settings import with_values

HEARTBEAT = 0.5  # seconds between reports of progress, at least


class Job(msgspec.Struct, frozen=True):
    film: str
    output: str
    settings: dict[str, Any]  # keyed by their flags
    replace: bool = False  # the output, if it is one of our trailers
    preview: bool = False
    report: bool = False
    exports: Sequence[str] = ()


class Message(msgspec.Struct, frozen=True):
    kind: Literal["progress", "warning", "made", "failed"]
    text: str = ""


def make_one(job: Job) -> None:
    from trailerctl.pipeline.companions import Companions, write_files
    from trailerctl.pipeline.making import make
    from trailerctl.rendering.tag import read_tag, tag_for

    output = Path(job.output)
    # Hours may have passed since the plan. A cluster also repeats a job whose worker died just after writing it.
    tag = read_tag(output)
    replaceable = tag is not None and (job.replace or tag == tag_for(job.settings))
    if os.path.lexists(output) and not replaceable:
        raise TrailerError(f"{output}: appeared during the run, and is left as it is")
    output.parent.mkdir(parents=True, exist_ok=True)
    options = with_values(Options(), job.settings)
    cut = make(job.film, options, output, preview=job.preview, force=replaceable).cut
    for kind, path in Companions(job.report, job.exports).beside(output).items():
        if path.exists():  # it has no tag, and someone may have worked on it
            log.warning("%s is from an earlier run, and was kept", path.name)
        else:
            write_files({kind: path}, cut, job.film, options, force=False)


def _report_to(send: Callable[[Message], None]) -> None:
    class Warnings(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            send(Message("warning", record.getMessage()))

    @contextmanager
    def display(label: str, _total: float) -> Iterator[Advance]:
        last = 0.0

        def advance(_amount: float) -> None:
            nonlocal last
            if time.monotonic() - last > HEARTBEAT:
                last = time.monotonic()
                send(Message("progress", label))

        advance(0)
        yield advance

    log.addHandler(Warnings(logging.WARNING))
    show_progress(display)


def main() -> None:
    # The pipes move to private descriptors, where nothing that a library prints or reads can disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()

    def listen() -> None:
        for line in requests:
            jobs.put(Job(**json.loads(line)))
        os._exit(0)

    def send(message: Message) -> None:
        replies.write(as_line(message))
        replies.flush()

    threading.Thread(target=listen, daemon=True).start()
    _report_to(send)
    while True:
        job = jobs.get()
        try:
            make_one(job)
        except Exception as error:  # whatever one film raises, the next gets its turn
            known = isinstance(error, TrailerError | OSError)
            send(Message("failed", cause_of(error) if known else f"{type(error).__name__}: {error}"))
        else:
            send(Message("made"))


def as_line(record: Job | Message) -> bytes:
    """The standard library's JSON, because it can carry a file name that is not valid UTF-8."""
    return json.dumps(msgspec.structs.asdict(record)).encode() + b"\n"


if __name__ == "__main__":
    main()
