"""Reading users' text files, and writing files that appear only when complete."""

import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trailerctl.errors import TrailerError

MAX_TEXT_BYTES = 50_000_000  # ten times the longest novels
# What editors really save. Among all that Python knows, a short text is too easily taken for an obscure one.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "gb18030", "big5"]
ENCODINGS += ["cp949", "cp874", *(f"cp{page}" for page in range(1250, 1257))]
CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\xad]")


def user_path(name: str | os.PathLike[str]) -> Path:
    """A path with its "~" expanded. Path's own method raises for a name such as "~draft.mkv"."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def read_text(path: Path) -> str:
    """The text of a file in whatever encoding it was saved, with plain line ends."""
    import chardet

    data = _text_bytes(path)
    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise TrailerError(f"{path}: not a text file")
    return printable(_plain(data.decode(encoding, errors="replace")))


def read_unicode(path: Path) -> str:
    """The same for TOML and JSON. A code page is refused: these files have too few words to tell which one it is."""
    data = _text_bytes(path)
    try:
        return _plain(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TrailerError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None


def printable(text: str) -> str:
    """Without soft hyphens, which split words, and control codes, which a terminal would obey."""
    return CONTROL.sub("", text)


def _text_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise TrailerError(f"{path}: larger than the limit of {MAX_TEXT_BYTES // 1_000_000} MB for text")
    return data


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a temporary path that becomes `path` if the block succeeds, and is removed if it does not.

    The name is hidden and has no video extension, so a media server never lists it.
    """
    partial = path.with_name(f".trailerctl-{secrets.token_hex(6)}.part")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def cache_dir() -> Path:
    """The folder for everything that can be rebuilt."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("TRAILERCTL_CACHE_DIR") or user_cache_path("trailerctl"))
