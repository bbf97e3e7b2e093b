"""The library's Options as command-line options."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from trailerctl.options import ABOUT, Options, flag_of

Command = Callable[..., None]
# With `readable`, Typer would call a film without permission wrong usage.
FilmArgument = Annotated[Path, typer.Argument(help="The film.", metavar="FILM", readable=False)]
ForceFlag = Annotated[bool, typer.Option("--force", help="Replace an existing output. The film is never replaced.")]
PreviewFlag = Annotated[bool, typer.Option("--preview", help="A small, quick render of the same cut.")]
ReportFlag = Annotated[bool, typer.Option("--report", help="Also write an HTML storyboard, named like the output.")]
Exports = Annotated[
    list[str] | None,
    typer.Option("--export", metavar="otio|edl", help="Also write a timeline, named like the output. Repeatable."),
]

_REPEATABLE = {"weight", "pin", "ban", "card"}
_CONFIG = {
    "config": Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TOML file of defaults and presets, instead of the user's.")
    ],
    "preset": Annotated[str | None, typer.Option(metavar="NAME", help="A preset from that file.")],
}


def takes_options(*stages: str, leave_out: tuple[str, ...] = (), one_film: bool = True) -> Callable[[Command], Command]:
    """Replace a command's `options` parameter by the flags of these stages, layered over the preset file.

    A command that has a `given` parameter instead gets only the flags that were typed, keyed by their names.
    """
    names = [
        name
        for name, about in ABOUT.items()
        if about.stage in stages and name not in leave_out and (one_film or not about.one_film)
    ]

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        layered = "options" in signature.parameters

        @functools.wraps(command)
        def run(**values: Any) -> None:
            from trailerctl.settings import load_options, with_values

            typed = {flag_of(name): values.pop(name) for name in names}
            given = {flag: value for flag, value in typed.items() if value is not None and value is not False}
            if layered:
                command(options=with_values(load_options(values.pop("config"), values.pop("preset")), given), **values)
            else:
                command(given=given, **values)

        added = {**(_CONFIG if layered else {}), **{name: _annotation(name) for name in names}}
        parameters = [each for each in signature.parameters.values() if each.name not in ("options", "given")]
        parameters += [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in added.items()
        ]
        run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def formats(exports: list[str] | None) -> list[str]:
    return [name.strip().lower() for names in exports or () for name in names.split(",")]


def _annotation(name: str) -> Any:
    """Values stay text here, so that the command line and preset files share one parser and its messages."""
    about, kind, default = (
        ABOUT[name],
        next(item.type for item in fields(Options) if item.name == name),
        getattr(Options(), name),
    )
    metavar = "|".join(get_args(kind)) if get_origin(kind) is Literal else about.metavar
    shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
    text = f"{about.help} Default: {shown}." if shown else about.help
    option = typer.Option(
        f"--{flag_of(name)}", help=text, metavar=metavar, show_default=False, rich_help_panel=about.stage
    )
    return Annotated[(bool if kind is bool else list[str] if name in _REPEATABLE else str) | None, option]
