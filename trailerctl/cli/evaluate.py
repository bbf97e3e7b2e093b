"""`trailerctl eval`."""

import typer

commands = typer.Typer(help="Measure the networks and the aligners.", no_args_is_help=True)
