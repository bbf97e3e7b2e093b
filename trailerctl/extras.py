"""Importing the packages that only an extra installs."""

from importlib import import_module
from typing import Any

from trailerctl.errors import TrailerError


def extra(module: str, name: str) -> Any:
    """A module from the extra called `name`, or an error that says how to get it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise TrailerError(f"{module} could not be imported; run `pip install 'trailerctl[{name}]'`") from error
