"""`make`, `plan` and `render` with their files. Every target is checked before any work."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from trailerctl.errors import UsageError
from trailerctl.files import user_path
from trailerctl.options import Options
from trailerctl.pipeline.analyzing import analyze
from trailerctl.pipeline.companions import CUT, Companions, write_files
from trailerctl.pipeline.cut_files import AnyPath, files_of, film_of, located
from trailerctl.pipeline.outputs import check_output, draft_path, numbered, trailer_path
from trailerctl.pipeline.planner import Chooser, finish_of, proposals
from trailerctl.pipeline.upkeep import note_use
from trailerctl.planning.criteria import criteria_of
from trailerctl.planning.cut import Cut
from trailerctl.planning.flows import flow_of
from trailerctl.planning.outline import is_image
from trailerctl.settings import changed_values, with_values

ALONE = Companions()


@dataclass(frozen=True)
class Trailer:
    cut: Cut
    output: Path
    files: dict[str, Path] = field(default_factory=dict)  # its companions, by their kinds


def render(
    cut: Cut | AnyPath,
    output: AnyPath | None = None,
    *,
    film: AnyPath | None = None,
    preview: bool = False,
    force: bool = False,
) -> Path:
    """Write a cut, or a cut file, as an MP4, and return its path. `film` is where the film is now, if it has moved."""
    return render_with(ALONE, located(cut, film), output, preview=preview, force=force).output


def render_with(companions: Companions, cut: Cut, output: AnyPath | None, *, preview: bool, force: bool) -> Trailer:
    from trailerctl.rendering.video import write_trailer

    if output is None and preview:
        output, force = draft_path(Path(cut.film), "preview", {"cut": cut.to_json()}), True
    target = Path(output or trailer_path(Path(cut.film)))
    files = companions.beside(target)
    _check_targets([target, *files.values()], force, list(files_of(cut).values()))
    film = film_of(cut)
    write_files(files, cut, cut.film, Options(), force)
    write_trailer(film, cut, target, preview)
    note_use(film.fingerprint)
    return Trailer(cut, target, files)


def make(
    film: AnyPath,
    options: Options | None = None,
    output: AnyPath | None = None,
    *,
    preview: bool = False,
    force: bool = False,
) -> Trailer:
    """Analyze a film, plan its trailer and render it: by default as `<film stem>-trailer.mp4` beside the film."""
    return make_proposals(film, 1, options, output, preview=preview, force=force)[0]


def make_proposals(
    film: AnyPath,
    count: int,
    options: Options | None = None,
    output: AnyPath | None = None,
    *,
    preview: bool = False,
    force: bool = False,
    cut_file: Path | None = None,
    companions: Companions = ALONE,
) -> list[Trailer]:
    """Make several different trailers, numbered after `output`, or by default in the folder of drafts."""
    path, options = user_path(film), options or Options()
    path.stat()  # a missing film is the first thing to report
    check_options(options)
    inputs = inputs_of(path, options)
    cut_files = numbered(cut_file, count) if cut_file else []
    _check_targets(cut_files, force, inputs)  # before a draft lifts the need for --force
    if output is None and (preview or count > 1):
        output, force = draft_path(path, "preview" if preview else "proposal", identity_of(options)), True
    targets = numbered(Path(output or trailer_path(path)), count)
    files = [companions.beside(target) for target in targets]
    for each, saved in zip(files, cut_files, strict=False):
        each[CUT] = saved
    _check_targets([*targets, *(file for each in files for file in each.values())], force, inputs)
    source = analyze(path, options) if companions.report else path
    trailers = []
    for cut, target, each in zip(proposals(source, count, options), targets, files, strict=True):
        render(cut, target, preview=preview, force=force)
        write_files(each, cut, source, options, force)
        trailers.append(Trailer(cut, target, each))
    return trailers


def plan_proposals(
    film: Path,
    count: int,
    options: Options,
    output: Path | None,
    *,
    force: bool,
    companions: Companions = ALONE,
    choose: Chooser | None = None,
) -> list[tuple[Cut, dict[str, Path]]]:
    """Cuts and their files. Without `output`, companions go to the drafts, as does a cut that a person chose."""
    if choose and (count > 1 or options.style == "paper"):
        raise UsageError("--interactive gives one cut in the trailer style; leave out --proposals and --style paper")
    film.stat()
    check_options(options, artwork=False)

    def files_at(path: Path) -> dict[str, Path]:
        return ({CUT: path} if output or choose else {}) | companions.beside(path)

    named = [files_at(path) for path in numbered(output, count)] if output else []
    _check_targets([file for each in named for file in each.values()], force, inputs_of(film, options))
    source = analyze(film, options) if companions.report else film
    planned = []
    for number, cut in enumerate(proposals(source, count, options, choose)):
        files = named[number] if output else {}
        if not output and (companions or choose):
            files = files_at(draft_path(film, "plan", {"cut": cut.to_json()}, ".json"))
            if choose and files[CUT].exists():  # the same choices again: that file may have been edited since
                del files[CUT]
        write_files(files, cut, source, options, force or not output)
        planned.append((cut, files))
    if used := planned[0][0].fingerprint:
        note_use(used)
    return planned


def refinished(cut: Cut, values: Mapping[str, Any]) -> Cut:
    """The cut with other finishing options, keyed by their flags."""
    finish = finish_of(with_values(Options(), values))
    changes = {name: getattr(finish, name) for name in values}
    return replace(cut, finish=replace(cut.finish, **changes), settings=cut.settings | changes)


def inputs_of(film: Path, options: Options) -> list[Path | None]:
    texts = [options.subtitles, options.screenplay, options.synopsis, options.book]
    card = Path(options.end_card) if options.end_card and is_image(options.end_card) else None
    return [film, *texts, options.font, Path(options.music), card]


def identity_of(options: Options) -> dict[str, Any]:
    """What tells one draft of a film from another."""
    return changed_values(options) | {"criteria": [(each.name, each.weight) for each in options.criteria]}


def check_options(options: Options, artwork: bool = True) -> None:
    """Find the mistakes that would otherwise show only after the analysis."""
    flow_of(options.flow), criteria_of(options)
    if artwork and options.font:
        from trailerctl.rendering.fonts import load_font

        load_font(options.font)
    if artwork and options.end_card and is_image(options.end_card):
        from trailerctl.rendering.picture import read_image

        read_image(user_path(options.end_card))


def _check_targets(targets: Iterable[Path], force: bool, inputs: Sequence[Path | None]) -> None:
    seen = set()
    for target in targets:
        if target.resolve() in seen:
            raise UsageError(f"{target}: two of the outputs would have this name")
        seen.add(target.resolve())
        check_output(target, force, inputs)
