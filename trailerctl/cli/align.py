"""`trailerctl align` and `trailerctl eval alignment`."""

import typer

commands = typer.Typer()
evaluations = typer.Typer()
