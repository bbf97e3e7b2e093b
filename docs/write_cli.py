"""Prints cli.md from the commands themselves: `make docs`."""

from collections import defaultdict

from typer import Context
from typer.main import get_command

from trailerctl.cli.app import app
from trailerctl.options import ANALYSIS, FINISH, PLAN

STAGES = (ANALYSIS, PLAN, FINISH)


def commands(group, path):
    for name, command in group.commands.items():
        if not hasattr(command, "commands") or command.invoke_without_command:
            yield f"{path} {name}", command
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")


def row(parameter, context):
    name, text = parameter.get_help_record(context)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in (f"`{name}`", text.replace("<", "&lt;"))) + " |"


def table(rows):
    return "\n".join(["| Option | Meaning |", "|---|---|", *rows])


def reference():
    shared, parts = defaultdict(dict), ["# Command line", "`make docs` writes this page from the code."]
    for path, command in commands(get_command(app), "trailerctl"):
        rows = {each: row(each, Context(command)) for each in command.params}
        stages = [stage for stage in STAGES if any(each.rich_help_panel == stage for each in command.params)]
        for each in command.params:
            shared[each.rich_help_panel][each.name] = rows[each]
        own = [text for each, text in rows.items() if each.rich_help_panel not in STAGES]
        links = ", ".join(f"[{stage.lower()}](#{stage.lower()}-options)" for stage in stages)
        takes = f" It takes the options for {links}." if links else ""
        parts += [f"## {path}", " ".join(command.help.split()) + takes, table(own)]
    for stage in STAGES:
        parts += [f"## {stage} options", table(shared[stage].values())]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
