"""`trailerctl train`."""

import typer

commands = typer.Typer(help="Train the networks.")
