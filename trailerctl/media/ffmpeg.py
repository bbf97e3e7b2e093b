"""Running the bundled FFmpeg. The only module that uses ffmpeg-python, which escapes every filter's arguments."""

import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import IO, Any

import ffmpeg
from imageio_ffmpeg import get_ffmpeg_exe

from trailerctl.errors import TrailerError

Settings = Mapping[str, Any]
Filter = tuple[str, Settings]


@dataclass(frozen=True)
class Input:
    """One stream of a file or of stdin ("pipe:"), and the filters that it passes through."""

    url: str
    settings: Settings = field(default_factory=dict)
    stream: str = "0"
    filters: Sequence[Filter] = ()


def _command(inputs: Sequence[Input], target: str, settings: Settings) -> list[str]:
    streams = []
    for source in inputs:
        stream = ffmpeg.input(source.url, protocol_whitelist="file,pipe", **source.settings)[source.stream]
        for name, arguments in source.filters:
            stream = stream.filter(name, **arguments)
        streams.append(stream)
    arguments = ffmpeg.output(*streams, target, **settings).get_args()
    return [get_ffmpeg_exe(), "-nostdin", "-y", "-v", "error", *arguments]


@contextmanager
def running(inputs: Sequence[Input], target: str, settings: Settings) -> Iterator[IO[bytes]]:
    """Run FFmpeg, giving its stdout if `target` is "pipe:" and otherwise its stdin. It never outlives the block."""
    reading = target == "pipe:"
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            _command(inputs, target, settings),
            stdin=subprocess.DEVNULL if reading else subprocess.PIPE,
            stdout=subprocess.PIPE if reading else subprocess.DEVNULL,
            stderr=errors,
        )
        pipe = process.stdout or process.stdin
        assert pipe is not None
        try:
            with suppress(BrokenPipeError):  # FFmpeg stopped first; its own message says why
                yield pipe
                pipe.close()
            process.wait()
        finally:
            process.kill()
            process.wait()
            with suppress(BrokenPipeError):
                pipe.close()
        if process.returncode:
            errors.seek(0)
            lines = errors.read().decode(errors="replace").strip().splitlines() or [f"status {process.returncode}"]
            raise TrailerError(f"FFmpeg failed: {lines[0].rpartition('] ')[2]}")


def run(inputs: Sequence[Input], target: str, settings: Settings, data: bytes = b"") -> None:
    """Write the file `target`, with `data` on stdin."""
    with running(inputs, target, settings) as stdin:
        stdin.write(data)


def output_of(inputs: Sequence[Input], settings: Settings) -> bytes:
    with running(inputs, "pipe:", settings) as stdout:
        return stdout.read()
