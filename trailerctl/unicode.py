"""Reading TOML and JSON files, which are Unicode by definition."""

import json
from pathlib import Path

from trailerctl.errors import TrailerError
from trailerctl.files import MAX_TEXT_BYTES


def read_unicode(path: Path) -> str:
    """The text with plain line ends. A code page is refused: these files have too few words to tell which one it is."""
    with path.open("rb") as file:
        data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise TrailerError(f"{path}: larger than the limit of {MAX_TEXT_BYTES // 1_000_000} MB for text")
    try:
        return data.decode(json.detect_encoding(data)).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TrailerError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None
