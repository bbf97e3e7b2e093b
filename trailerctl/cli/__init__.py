"""Typer commands and Rich output. Commands import the library when they run, so that --help stays quick."""
