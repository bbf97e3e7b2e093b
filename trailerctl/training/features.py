"""Sentence vectors, kept on disk so that each sentence is embedded once however often training is run."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from trailerctl.model.encoders import Embed

CHUNK = 4096  # sentences between commits: what an interrupted run loses


def cached(embed: Embed, path: Path) -> Embed:
    """`embed`, with its results stored in the database at `path`, and given, at half precision."""

    def lookup(sentences: Sequence[str]) -> np.ndarray:
        if not sentences:
            return embed([]).astype(np.float16)
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
            query = "SELECT vector FROM vectors WHERE text = ?"
            found = {text: row[0] for text in set(sentences) if (row := store.execute(query, (text,)).fetchone())}
            missing = sorted(set(sentences) - found.keys(), key=lambda text: (len(text), text))
            for first in range(0, len(missing), CHUNK):
                texts = missing[first : first + CHUNK]
                new = dict(zip(texts, (row.tobytes() for row in embed(texts).astype(np.float16)), strict=True))
                with store:
                    store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
                found |= new
        return np.stack([np.frombuffer(found[text], np.float16) for text in sentences])

    return lookup
