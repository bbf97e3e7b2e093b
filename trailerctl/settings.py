"""Options as people type them, on the command line or in TOML files, and back."""

import tomllib
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Literal, get_origin

import msgspec

from trailerctl.errors import UsageError
from trailerctl.files import read_text
from trailerctl.options import ABOUT, Options, flag_of, unknown

_TYPES = {item.name: item.type for item in fields(Options)}
_NAMES = {flag_of(name): name for name in ABOUT}
_MAY_BE_FILES = ("music", "end_card")


def with_values(options: Options, values: Mapping[str, Any], folder: Path = Path()) -> Options:
    """`options` changed by values that are keyed by their flags. Files are relative to `folder`."""
    changes = {}
    for key, value in values.items():
        name = _NAMES.get(key.strip().lower().replace("_", "-"))
        if name is None:
            raise unknown("option", key, _NAMES)
        try:
            changes[name] = _parse(name, value, folder)
        except (ValueError, TypeError, msgspec.ValidationError):
            raise UsageError(
                f"--{flag_of(name)} takes {ABOUT[name].metavar or 'true or false'}, not {value!r}"
            ) from None
    # A later layer's budget replaces an earlier one's, in whichever unit.
    budget = {"duration": None, "shots": None} if changes.keys() & {"duration", "shots"} else {}
    weights = {"weight": {**options.weight, **changes.get("weight", {})}}
    return replace(options, **{**budget, **changes, **weights})


def _parse(name: str, value: Any, folder: Path) -> Any:
    kind = _TYPES[name]
    if name == "lambdas" or (name == "flow" and not (isinstance(value, str) and value.strip()[:1].isalpha())):
        return tuple(map(float, value.replace(",", " ").split() if isinstance(value, str) else value))
    if name == "weight":
        pairs = value.items() if isinstance(value, dict) else [pair.split("=") for pair in _listed(value)]
        return {key.strip().lower(): float(number) for key, number in pairs}
    if name in ("pin", "ban", "card"):
        return tuple(map(str, _listed(value)))
    if name == "flow" or get_origin(kind) is Literal:
        return str(value).strip().lower()
    if kind == Path | None:
        return folder / Path(value).expanduser()
    if name in _MAY_BE_FILES and folder != Path() and str(value) in {file.name for file in folder.iterdir()}:
        return str(folder / value)
    return str(value) if name == "title" else msgspec.convert(value, kind, strict=False)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def changed_values(options: Options) -> dict[str, Any]:
    """The options that differ from the defaults, keyed by their flags, as `with_values` takes them."""
    default = Options()
    changed = {
        flag_of(name): getattr(options, name) for name in ABOUT if getattr(options, name) != getattr(default, name)
    }
    return msgspec.json.decode(msgspec.json.encode(changed, enc_hook=lambda value: str(value.absolute())))


def arguments(values: Mapping[str, Any]) -> list[str]:
    """The command-line arguments for `changed_values`."""
    words = []
    for flag, value in values.items():
        if value is True:
            words.append(f"--{flag}")
            continue
        if flag == "weight":
            items = [f"{name}={number:g}" for name, number in value.items()]
        elif flag in ("lambda", "flow") and not isinstance(value, str):
            items = [",".join(f"{number:g}" for number in (value["intensity"] if isinstance(value, dict) else value))]
        else:
            items = [f"{item:.10g}" if isinstance(item, float) else str(item) for item in _listed(value)]
        words += [word for item in items for word in (f"--{flag}", item)]
    return words


def user_config() -> Path:
    from platformdirs import user_config_path

    return user_config_path("trailerctl") / "config.toml"


def load_options(config: Path | None = None, preset: str | None = None, base: Options | None = None) -> Options:
    """The defaults of a TOML file, and then one of its presets, on top of `base`. By default the file is the user's."""
    options, path = base or Options(), config or user_config()
    try:
        values = tomllib.loads(read_text(path)) if config or path.exists() else {}
        presets = values.pop("presets", {})
        if not isinstance(presets, dict) or not all(isinstance(table, dict) for table in presets.values()):
            raise UsageError("each preset is a table, such as [presets.social]")
        options = with_values(options, values, path.absolute().parent)
        checked = {name: with_values(options, table, path.absolute().parent) for name, table in presets.items()}
        if preset is not None and preset not in checked:
            raise unknown("preset", preset, checked)
    except (UsageError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"{path}: {error}") from None
    return options if preset is None else checked[preset]
