"""The disposable cache: dataclasses of plain values and arrays, as npz with a JSON member. Nothing is pickled."""

import hashlib
import io
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from trailerctl.files import atomic, cache_dir

T = TypeVar("T")

VERSION = 5  # part of every key: raise it when anything cached would come out differently


def digest(*parts: Any) -> str:
    """A short digest of values that JSON can hold."""
    return hashlib.sha256(msgspec.json.encode((VERSION, parts), enc_hook=str)).hexdigest()[:20]


def film_folder(fingerprint: str) -> Path:
    return cache_dir() / "films" / fingerprint


def entry(fingerprint: str, name: str, key: Any) -> Path:
    """Where something about a film is kept. `key` holds everything else that it depends on."""
    return film_folder(fingerprint) / f"{name}-{digest(key)}.npz"


def cached(fingerprint: str, name: str, key: Any, kind: type[T], compute: Callable[[], T]) -> T:
    path = entry(fingerprint, name, key)
    found = load(path, kind)
    return store(path, compute(), kind) if found is None else found


def load(path: Path, kind: type[T]) -> T | None:
    """An entry, or None if it is missing or damaged."""
    with suppress(OSError, ValueError, KeyError, EOFError, RuntimeError, msgspec.MsgspecError, zipfile.BadZipFile):
        return _decode(path.read_bytes(), kind)
    return None


def store(path: Path, value: T, kind: type[T]) -> T:
    """Keep a value, and return it as it will load, so that the first run sees exactly what later runs do."""
    data = _encode(value)
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as partial:
        partial.write_bytes(data)
    return _decode(data, kind)


def _encode(value: Any) -> bytes:
    arrays: dict[str, Any] = {}

    def set_aside(item: Any) -> Any:
        if isinstance(item, np.generic):
            return item.item()
        name = f"array{len(arrays)}"
        arrays[name] = item
        return name

    document = np.frombuffer(msgspec.json.encode(value, enc_hook=set_aside), np.uint8)
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, document=document, **arrays)
    return buffer.getvalue()


def _decode(data: bytes, kind: type[T]) -> T:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        return msgspec.json.decode(arrays["document"].tobytes(), type=kind, dec_hook=lambda _, name: arrays[name])
