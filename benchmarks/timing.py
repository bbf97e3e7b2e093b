"""Timing a command, and watching the memory of all that it starts."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_EVERY = 0.1  # seconds


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float  # the peak of the whole process tree
    cores: float  # that it kept busy, on average
    output: str
    steps: dict[str, float]  # the second at which each step of its progress first began


def resident(process: psutil.Process) -> int:
    """The bytes that a process and all its descendants hold."""
    with suppress(psutil.Error):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    return 0


def timed(*command, cache: Path | None = None, cwd: Path | None = None) -> Timing:
    environment = os.environ | ({"TRAILERCTL_CACHE_DIR": str(cache)} if cache else {})
    with tempfile.TemporaryFile("w+") as output, ThreadPoolExecutor(1) as pool:
        began, before = time.perf_counter(), _cpu_seconds()
        process = psutil.Popen(
            list(map(str, command)), env=environment, cwd=cwd, stdout=output, stderr=subprocess.PIPE, text=True
        )
        peak = pool.submit(_peak, process)
        lines = [(time.perf_counter() - began, line.strip()) for line in process.stderr]
        if process.wait():
            raise RuntimeError("\n".join(line for _, line in lines))
        seconds = time.perf_counter() - began
        steps = {}
        for at, line in lines:
            if line.endswith("..."):
                steps.setdefault(line.removesuffix("..."), at)
        output.seek(0)
        return Timing(seconds, peak.result() / 1e9, (_cpu_seconds() - before) / seconds, output.read(), steps)


def timed_trailerctl(*arguments, cache: Path, cwd: Path | None = None) -> Timing:
    return timed(sys.executable, "-m", "trailerctl", *arguments, cache=cache, cwd=cwd)


def _cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def _peak(process: psutil.Process) -> int:
    peak = 0
    while process.is_running():
        peak = max(peak, resident(process))
        time.sleep(SAMPLE_EVERY)
    return peak
