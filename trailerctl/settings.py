"""Options as people type them, on the command line or in TOML files, and back."""

import os
import shlex
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Any, Literal, get_origin

import msgspec

from trailerctl.errors import UsageError
from trailerctl.files import read_unicode, user_path
from trailerctl.options import ABOUT, Options, flag_of, unknown

_TYPES = {item.name: item.type for item in fields(Options)}
_NAMES = {flag_of(name): name for name in ABOUT}
_TEXTS = ("title", "end_card")


def with_values(options: Options, values: Mapping[str, Any], folder: Path = Path()) -> Options:
    """`options` changed by values that are keyed by their flags. Files are relative to `folder`."""
    changes: dict[str, Any] = {}
    for key, value in values.items():
        name = _NAMES.get(key.strip().lower().replace("_", "-"))
        if name is None:
            raise unknown("option", key, [*_NAMES, "presets"])
        try:
            changes[name] = _parse(name, value, folder)
        except (ValueError, TypeError, OverflowError, RuntimeError, msgspec.ValidationError):
            wanted = ABOUT[name].metavar or "true or false"
            raise UsageError(f"--{flag_of(name)} takes {wanted}, not {value!r}") from None
    # A later layer's budget replaces an earlier one's, in whichever unit.
    budget: dict[str, Any] = {"duration": None, "shots": None} if changes.keys() & {"duration", "shots"} else {}
    changes["weight"] = {**options.weight, **changes.get("weight", {})}
    return replace(options, **(budget | changes))


def _parse(name: str, value: Any, folder: Path) -> Any:
    kind = _TYPES[name]
    if name == "flow" and isinstance(value, dict):
        return _flow(value)
    if isinstance(value, dict) and name != "weight":
        raise TypeError(name)
    if name == "lambdas" or (name == "flow" and not (isinstance(value, str) and value.strip()[:1].isalpha())):
        return tuple(map(float, value.replace(",", " ").split() if isinstance(value, str) else value))
    if name == "weight":
        pairs = value.items() if isinstance(value, dict) else [str(pair).split("=") for pair in _listed(value)]
        return {key.strip().lower(): float(number) for key, number in pairs}
    if name in ("pin", "ban", "card"):
        return tuple(map(str, _listed(value)))
    if name == "flow" or get_origin(kind) is Literal:
        return str(value).strip().lower()
    if kind == Path | None:
        return folder / user_path(value)
    if name in _TEXTS and not isinstance(value, str | list | bool):
        return str(value)  # a title may be a year
    parsed = msgspec.convert(value.strip() if isinstance(value, str) else value, kind, strict=False)
    if name in ("music", "end_card") and _names_a_file(name, parsed):
        return str((folder / user_path(parsed)).absolute())
    return float(parsed) if isinstance(parsed, int) and abs(parsed) > sys.maxsize else parsed


def _names_a_file(name: str, text: str) -> bool:
    from trailerctl.planning.outline import is_image

    return is_image(text) if name == "end_card" else text not in ("film", "none")


def _flow(table: dict[str, Any]) -> Any:
    from trailerctl.planning.flows import Flow

    known = [item.name for item in fields(Flow)]
    for key in table.keys() - known:
        raise unknown("part of a flow", key, known)
    try:
        flow = msgspec.convert(table, Flow)
    except msgspec.ValidationError as error:
        raise UsageError(f"flow: {str(error).replace('`$.', '`')}") from None
    return replace(flow, intensity=tuple(flow.intensity), pace=tuple(flow.pace), valence=tuple(flow.valence))


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def changed_values(options: Options, base: Options | None = None, always: Sequence[str] = ()) -> dict[str, Any]:
    """The options that differ from the defaults or from `base`, keyed by their flags, as `with_values` takes them."""
    others = [Options(), *([base] if base else [])]
    changed = {
        flag_of(name): getattr(options, name)
        for name in ABOUT
        if flag_of(name) in always or any(_plain(getattr(options, name)) != _plain(getattr(o, name)) for o in others)
    }
    return {flag: _plain(value) for flag, value in changed.items()}


def _plain(value: Any) -> Any:
    """A value as JSON holds it, with 10.0 as 10, so that equal settings give equal tags however they were given."""
    if is_dataclass(value):
        return _plain(vars(value))
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Path):
        return str(value.absolute())
    if isinstance(value, Real) and not isinstance(value, int):
        return int(float(value)) if float(value).is_integer() else float(value)
    return [_plain(item) for item in value] if isinstance(value, Iterable) and not isinstance(value, str) else value


def typed_series(value: Any) -> str:
    """A flow or the four weights as they are typed. Of a flow with more parts, only its intensities can be."""
    value = _plain(value)
    return (
        value
        if isinstance(value, str)
        else ",".join(map(str, value["intensity"] if isinstance(value, dict) else value))
    )


def arguments(values: Mapping[str, Any]) -> list[str]:
    """The command-line arguments for `changed_values`."""
    words = []
    for flag, value in values.items():
        if value is None or isinstance(value, bool):
            words += [f"--{flag}"] if value else []
            continue
        if flag == "weight":
            items = [f"{name}={number}" for name, number in value.items()]
        else:
            items = [typed_series(value)] if flag in ("lambda", "flow") else list(map(str, _listed(value)))
        words += [word for item in items for word in (f"--{flag}", item)]
    return words


def make_command(film: Path, options: Options, always: Sequence[str] = (), names_only: bool = False) -> str:
    """The `make` command for these options, quoted for this system's shell, whatever the user's defaults are.

    `names_only` leaves out folders, for a page that will be sent to someone else.
    """
    values = changed_values(options, load_options(), always)
    words = ["trailerctl", "make", str(film.absolute()), *arguments(values)]
    if names_only:
        words = [Path(word).name if Path(word).is_absolute() else word for word in words]
        words[2] = f"./{words[2]}" if words[2].startswith("-") else words[2]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def user_config() -> Path:
    from platformdirs import user_config_path

    return user_config_path("trailerctl", appauthor=False) / "config.toml"


def load_options(config: Path | None = None, preset: str | None = None, base: Options | None = None) -> Options:
    """The defaults of a TOML file, and then one of its presets, on top of `base`. By default the file is the user's."""
    options, path = base or Options(), config or user_config()
    try:
        values = tomllib.loads(read_unicode(path)) if config or path.exists() else {}
        presets = values.pop("presets", {})
        if not isinstance(presets, dict) or not all(isinstance(table, dict) for table in presets.values()):
            raise UsageError("each preset is a table, such as [presets.social]")
        options = with_values(options, values, path.absolute().parent)
        checked = {name: with_values(options, table, path.absolute().parent) for name, table in presets.items()}
        if preset is not None and preset not in checked:
            raise unknown("preset", preset, checked)
    except (UsageError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{path}: {error}") from None
    return options if preset is None else checked[preset]
