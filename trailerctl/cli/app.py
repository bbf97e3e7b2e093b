"""The `trailerctl` command."""

import sys

import typer

from trailerctl.cli import align, evaluate, lettering, models, trailer, train
from trailerctl.cli.console import err, report_to_stderr
from trailerctl.errors import TrailerError, UsageError

app = typer.Typer(
    help="Turn a film into a trailer.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.add_typer(trailer.commands)
app.add_typer(align.commands)
app.add_typer(models.commands, name="models")
app.add_typer(train.commands, name="train")
app.add_typer(evaluate.commands, name="eval")
evaluate.commands.add_typer(align.evaluations)
train.commands.add_typer(lettering.commands)


def main() -> None:
    report_to_stderr()
    try:
        app()
    except (TrailerError, OSError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        err.print(f"error: {cause}", style="red")
        sys.exit(2 if isinstance(error, UsageError) else 1)
