"""The files that go with a trailer: its cut, its storyboard, and timelines for an editor."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trailerctl.analysis.record import Analysis
from trailerctl.options import Options
from trailerctl.pipeline.analyzing import analyze
from trailerctl.pipeline.cut_files import AnyPath, files_of, film_of, located, save_cut
from trailerctl.pipeline.outputs import check_output
from trailerctl.pipeline.titles import title_of
from trailerctl.planning.cut import Cut
from trailerctl.rendering.exports import check_format, write_export
from trailerctl.settings import make_command

CUT, REPORT = "cut", "report"


@dataclass(frozen=True)
class Companions:
    report: bool = False
    exports: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in self.exports:
            check_format(name)

    def __bool__(self) -> bool:
        return self.report or bool(self.exports)

    def beside(self, path: Path) -> dict[str, Path]:
        """Each one's file, by its kind."""
        suffixes = ({REPORT: ".html"} if self.report else {}) | {name: f".{name}" for name in self.exports}
        return {kind: path.with_suffix(suffix) for kind, suffix in suffixes.items()}


def write_files(files: dict[str, Path], cut: Cut, source: Analysis | AnyPath, options: Options, force: bool) -> None:
    for kind, path in files.items():
        if kind == CUT:
            save_cut(cut, path, force=force)
        elif kind == REPORT:
            report(cut, source, path, options, force=force)
        else:
            export(cut, path, force=force)


def report(
    cut: Cut, film: Analysis | AnyPath, path: AnyPath, options: Options | None = None, *, force: bool = False
) -> None:
    """Write the storyboard of a cut that was planned from this film with these options, as one HTML file."""
    from trailerctl.rendering.stills import Stills
    from trailerctl.rendering.storyboard import write_storyboard

    check_output(Path(path), force, files_of(cut).values())
    options = options or Options()
    analysis = film if isinstance(film, Analysis) else analyze(film, options)
    command = make_command(Path(cut.film), options, names_only=True)
    title = options.title or title_of(analysis.film)
    write_storyboard(Path(path), cut, analysis, Stills(analysis, options), title, command)


def export(cut: Cut | AnyPath, path: AnyPath, *, film: AnyPath | None = None, force: bool = False) -> None:
    """Write a cut, or a cut file, as a timeline for an editor. The extension, .otio or .edl, gives the format."""
    cut = located(cut, film)
    check_output(Path(path), force, files_of(cut).values())
    write_export(Path(path), cut, film_of(cut))


def to_moviepy(cut: Cut | AnyPath, *, film: AnyPath | None = None) -> Any:
    """A cut, or a cut file, as a CompositeVideoClip with a layer for each clip and card, and the finished sound."""
    from trailerctl.rendering.scripting import moviepy_clip

    cut = located(cut, film)
    return moviepy_clip(cut, film_of(cut))
