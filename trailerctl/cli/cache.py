"""`trailerctl cache`."""

import typer

from trailerctl.cli.console import JsonFlag, out, print_json

commands = typer.Typer(help="The analyses and previews' copies that later runs reuse.", no_args_is_help=True)


@commands.command()
def info(json: JsonFlag = False) -> None:
    """Show where the cache is, how much it holds, and its cap."""
    from rich.filesize import decimal

    from trailerctl.files import cache_dir
    from trailerctl.pipeline.upkeep import CAP_VARIABLE, cap, kept_films

    films = kept_films()
    size = sum(film.bytes for film in films)
    if json:
        print_json({"folder": cache_dir(), "films": len(films), "bytes": size, "cap": cap()})
    else:
        out.print(f"Folder: {cache_dir()}\nFilms: {len(films)}", soft_wrap=True)
        out.print(f"Size: {decimal(size)} of at most {decimal(cap())} (set {CAP_VARIABLE} to change it)")


@commands.command()
def clear(json: JsonFlag = False) -> None:
    """Drop every film from the cache. The downloaded encoders stay."""
    from rich.filesize import decimal

    from trailerctl.pipeline import upkeep

    films = upkeep.clear()
    size = sum(film.bytes for film in films)
    if json:
        print_json({"films": len(films), "bytes": size})
    else:
        out.print(f"Freed {decimal(size)}")
