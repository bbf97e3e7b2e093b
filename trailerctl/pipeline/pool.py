"""Running a batch's jobs in worker processes, which are replaced when they crash or hang."""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from trailerctl.cores import CORES
from trailerctl.model import hub
from trailerctl.pipeline.worker import Job, Message, as_line

KILL_WAIT = 10  # seconds


@dataclass(frozen=True)
class Outcome:
    error: str | None
    seconds: float = 0.0
    warnings: tuple[str, ...] = ()


def fetch_models(jobs: Sequence[Job]) -> None:
    """Before the first film, so that a missing download is one error, and workers do not each fetch it."""
    transcribes = any(job.settings.get("transcribe") != "off" for job in jobs)
    for model in hub.ALL:
        if transcribes or model != hub.SPEECH:
            model.folder()


class _Process:
    """One life of a worker. Its temporary files are in a folder of their own, so that a kill leaves none."""

    def __init__(self, cores: int) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="trailerctl-", ignore_cleanup_errors=True)
        self._errors = Path(self._scratch.name, "stderr.txt")
        with self._errors.open("wb") as errors:
            self._child = psutil.Popen(
                [sys.executable, "-P", "-m", "trailerctl.pipeline.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=os.environ | {"OMP_NUM_THREADS": str(cores), "TMPDIR": self._scratch.name},
            )
        self.messages: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[self._child.stdout], daemon=True).start()

    def _listen(self, replies: IO[bytes]) -> None:
        with replies, suppress(ValueError):  # a kill can cut a line short
            for line in replies:
                self.messages.put(Message(**json.loads(line)))
        self.messages.put(None)

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def send(self, job: Job) -> None:
        with suppress(OSError, ValueError):  # it has died, which its messages will show
            self._child.stdin.write(as_line(job))
            self._child.stdin.flush()

    def last_words(self) -> str:
        with suppress(OSError):
            return "".join(self._errors.read_text(errors="replace").strip().splitlines()[-1:])
        return ""

    def kill(self) -> int:
        """End it and any FFmpeg that it runs, and give its exit status."""
        with suppress(psutil.Error):
            for process in [self._child, *self._child.children(recursive=True)]:
                with suppress(psutil.Error):
                    process.kill()
        with suppress(OSError):
            self._child.stdin.close()
        with suppress(psutil.TimeoutExpired):  # even a killed process waits for a network disk that has gone
            self._child.wait(KILL_WAIT)
        self._scratch.cleanup()
        return int(self._child.returncode or 0)


class Worker:
    """Runs jobs one at a time, in a process that lasts until a film crashes it or stalls for `patience` seconds."""

    def __init__(self, cores: int) -> None:
        self._cores, self._closed = max(1, cores), False
        self._process: _Process | None = None
        self._lock = threading.Lock()

    def run(self, job: Job, patience: float) -> Outcome:
        with self._lock:
            if self._closed:
                return Outcome("the batch was stopped")
            if self._process and not self._process.alive:  # between two films, which is neither's fault
                self._process.kill()
                self._process = None
            process = self._process = self._process or _Process(self._cores)
        began, warnings, doing = time.monotonic(), [], "starting"
        process.send(job)
        try:
            while message := process.messages.get(timeout=patience):
                if message.kind == "progress":
                    doing = message.text.lower()
                elif message.kind == "warning":
                    warnings.append(message.text)
                else:
                    error = message.text if message.kind == "failed" else None
                    return Outcome(error, time.monotonic() - began, tuple(warnings))
            said = process.last_words()
            error = f"its worker crashed (status {process.kill()}; last step: {doing}) {said}".strip()
        except queue.Empty:
            process.kill()
            error = f"made no progress for {patience:g} s (last step: {doing})"
        self._process = None
        return Outcome(error, time.monotonic() - began, tuple(warnings))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if process := self._process:
                process.kill()


def run_here(jobs: Sequence[Job], count: int, patience: float) -> Generator[tuple[Job, Outcome], None, None]:
    """Each job as it ends, from `count` workers that share this machine's cores."""
    fetch_models(jobs)
    count = min(count, len(jobs))
    workers = [Worker((CORES + number) // count) for number in range(count)]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(job: Job) -> tuple[Job, Outcome]:
        worker = idle.get()
        try:
            return job, worker.run(job, patience)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    try:
        for future in as_completed([threads.submit(run, job) for job in jobs]):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
