"""What the readers share: limits, safe XML, and one-line refusals."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from trailerctl.errors import TrailerError

MAX_DOCUMENT_BYTES = 500_000_000  # PDFs and EPUBs carry pictures, which are never unpacked


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise TrailerError(f"{path}: larger than the limit of {MAX_DOCUMENT_BYTES // 1_000_000} MB for a document")


@contextmanager
def refusing(path: Path, form: str) -> Iterator[None]:
    """Turn a format library's failure into one line. On damaged files they raise exceptions of any class."""
    try:
        yield
    except (TrailerError, PermissionError, IsADirectoryError):
        raise
    except DefusedXmlException as error:
        raise TrailerError(f"{path}: declares XML entities, which are refused") from error
    except Exception as error:
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        raise TrailerError(f"{path}: cannot be read as {form} ({cause})") from error


def parse_xml(source: str | bytes, path: Path, form: str) -> Element:
    with refusing(path, form):
        return ElementTree.fromstring(source.strip())
