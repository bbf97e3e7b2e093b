"""The comment by which our MP4s are told from a studio's, and which records their settings."""

import json
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

from trailerctl.errors import TrailerError

PREFIX = "trailerctl "


def tag_for(settings: Mapping[str, Any]) -> str:
    """Files appear by name only: a trailer gets posted, and folders say who made it."""
    named = {
        flag: PurePath(value).name if isinstance(value, str) and PurePath(value).is_absolute() else value
        for flag, value in settings.items()
    }
    return PREFIX + json.dumps(named, sort_keys=True)


def read_tag(path: Path) -> str | None:
    """The tag of a trailer that we made, or None for any other file."""
    from trailerctl.media.probe import opened

    try:
        with opened(path) as container:
            comment = container.metadata.get("comment", "")
    except (TrailerError, OSError):
        return None
    return comment if comment.startswith(PREFIX + "{") else None
