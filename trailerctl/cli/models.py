"""`trailerctl models`."""

import typer

from trailerctl.cli.console import JsonFlag, out, print_json

commands = typer.Typer(help="The pretrained encoders.", no_args_is_help=True)


@commands.command()
def download(json: JsonFlag = False) -> None:
    """Download the encoders now, so that no later run needs a network."""
    from trailerctl.model import hub

    folders = {model.repo: model.folder() for model in hub.ALL}
    if json:
        print_json(folders)
    else:
        out.print("\n".join(f"{repo} is in {folder}" for repo, folder in folders.items()), soft_wrap=True)
