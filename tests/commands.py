"""Running the command line, as the tests of several commands do."""

import io
import json
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from trailerctl import progress
from trailerctl.cli.app import main

PROGRAM = [sys.executable, "-m", "trailerctl"]
USER_CONFIG = Path("user.toml")  # in the current folder, so that no test reads the real one


@dataclass(frozen=True)
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(*arguments, stdin=b"", status=0):
    """In this process, where the encoders are already loaded. It fails unless the exit status is `status`."""
    out, err = io.StringIO(), io.StringIO()
    with (
        patch.multiple(sys, argv=["trailerctl", *map(str, arguments)], stdin=io.TextIOWrapper(io.BytesIO(stdin))),
        patch.object(progress, "_display", progress._display),
        patch.object(progress.log, "handlers", []),
        patch("trailerctl.settings.user_config", lambda: USER_CONFIG.absolute()),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
            code = 0
        except SystemExit as ended:
            code = ended.code
    assert code == status, err.getvalue()
    return Run(code, out.getvalue(), err.getvalue())


def place(film, path):
    """A copy of a film and its subtitles. The cache knows a film by its content, so little is analyzed again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(film, path)
    shutil.copyfile(film.with_suffix(".en.srt"), path.with_suffix(".en.srt"))
    return path
