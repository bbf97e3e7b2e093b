"""The `trailerctl` command."""

import io
import sys

import typer

from trailerctl.cli import align, batch, cache, evaluate, explore, lettering, models, trailer, train
from trailerctl.cli.console import err, report_to_stderr
from trailerctl.errors import TrailerError, UsageError
from trailerctl.pipeline.failures import cause_of

app = typer.Typer(
    help="Turn a film into a trailer.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.add_typer(trailer.commands)
app.add_typer(explore.commands)
app.add_typer(batch.commands)
app.add_typer(align.commands)
app.add_typer(cache.commands, name="cache")
app.add_typer(models.commands, name="models")
app.add_typer(train.commands, name="train")
app.add_typer(evaluate.commands, name="eval")
evaluate.commands.add_typer(align.evaluations)
train.commands.add_typer(lettering.commands)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's encoding may lack a name's letters
        sys.stdout.reconfigure(errors="replace")
    report_to_stderr()
    try:
        app()
    except (TrailerError, OSError) as error:
        err.print(f"error: {cause_of(error)}", style="red")
        sys.exit(2 if isinstance(error, UsageError) else 1)
