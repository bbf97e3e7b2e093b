"""`render` and `make`, and cuts as files."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from trailerctl.errors import TrailerError
from trailerctl.files import atomic, read_text
from trailerctl.options import Options
from trailerctl.pipeline.outputs import check_output, draft_path, hidden_from_media_servers, trailer_path
from trailerctl.pipeline.planner import finish_of, proposals
from trailerctl.planning.cut import Cut, checked, parse_cut
from trailerctl.planning.outline import is_image
from trailerctl.settings import changed_values, with_values

AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Trailer:
    cut: Cut
    output: Path


def load_cut(path: AnyPath) -> Cut:
    """Read a cut file. The files that it names are relative to it."""
    cut, folder = parse_cut(read_text(Path(path)), str(path)), Path(path).absolute().parent
    return replace(
        cut,
        film=str(folder / cut.film),
        cards=tuple(replace(card, image=card.image and str(folder / card.image)) for card in cut.cards),
        music=tuple(replace(passage, file=passage.file and str(folder / passage.file)) for passage in cut.music),
        finish=replace(cut.finish, font=cut.finish.font and str(folder / cut.finish.font)),
    )


def save_cut(cut: Cut, path: AnyPath, *, force: bool = False) -> None:
    check_output(Path(path), force, _files_of(cut))
    with atomic(Path(path)) as partial:
        partial.write_text(cut.to_json(), encoding="utf-8")


def render(
    cut: Cut | AnyPath,
    output: AnyPath | None = None,
    *,
    film: AnyPath | None = None,
    preview: bool = False,
    force: bool = False,
) -> Path:
    """Write a cut, or a cut file, as an MP4, and return its path. `film` is where the film is now, if it has moved."""
    from trailerctl.media.probe import probe
    from trailerctl.rendering.video import write_trailer

    cut = checked(cut, "the cut") if isinstance(cut, Cut) else load_cut(cut)
    cut = replace(cut, film=str(Path(film or cut.film).absolute()))
    if not Path(cut.film).exists():
        raise TrailerError(f"{cut.film}: the cut's film is not there; give its new place with --film")
    if output is None and preview:
        output, force = _draft(Path(cut.film), "preview", {"cut": cut.to_json()}), True
    target = Path(output or trailer_path(Path(cut.film)))
    check_output(target, force, _files_of(cut))
    source = probe(Path(cut.film), cut.audio_track)
    if cut.fingerprint not in (None, source.fingerprint):
        raise TrailerError(
            f"{cut.film}: is not the film that the cut was made from; remove the cut's `fingerprint` to use it anyway"
        )
    for number, clip in enumerate(cut.clips):
        if source.duration and clip.end > source.duration + 1:
            raise TrailerError(
                f"`clips[{number}].end` ({clip.end:g}) is past the end of the film ({source.duration:.1f} s)"
            )
    write_trailer(source, cut, target, preview)
    return target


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
) -> list[Trailer]:
    """Make several different trailers, numbered after `output`, or by default in a folder of drafts."""
    path, options = Path(film).expanduser(), options or Options()
    path.stat()  # a missing film is the first thing to report
    _check_artwork(options)
    if output is None and (preview or count > 1):
        output, force = _draft(path, "preview" if preview else "proposal", changed_values(options)), True
    targets = checked_targets(Path(output or trailer_path(path)), count, force, path, options)
    cuts = proposals(path, count, options)
    return [
        Trailer(cut, render(cut, target, preview=preview, force=force))
        for cut, target in zip(cuts, targets, strict=True)
    ]


def checked_targets(path: Path | None, count: int, force: bool, film: Path, options: Options) -> list[Path]:
    """`path`, numbered if there are several proposals, once it is known that they may be written."""
    if path is None:
        return []
    targets = [path] if count == 1 else [path.with_stem(f"{path.stem}-{number + 1}") for number in range(count)]
    inputs = [
        film,
        options.subtitles,
        options.screenplay,
        options.synopsis,
        options.book,
        options.font,
        Path(options.music),
    ]
    for target in targets:
        check_output(target, force, inputs)
    return targets


def refinished(cut: Cut, values: Mapping[str, Any]) -> Cut:
    """The cut with other finishing options, keyed by their flags."""
    finish = finish_of(with_values(Options(), values))
    changes = {name: getattr(finish, name) for name in values}
    return replace(cut, finish=replace(cut.finish, **changes), settings=cut.settings | changes)


def _files_of(cut: Cut) -> list[Path]:
    names = [cut.film, cut.finish.font, *(card.image for card in cut.cards), *(passage.file for passage in cut.music)]
    return [Path(name) for name in names if name]


def _draft(film: Path, kind: str, settings: dict[str, object]) -> Path:
    """A draft's name follows from its settings, so one that is replaced is an earlier render of the same thing."""
    path = draft_path(film, kind, settings)
    hidden_from_media_servers(path.parent)
    return path


def _check_artwork(options: Options) -> None:
    if options.font:
        from trailerctl.rendering.fonts import load_font

        load_font(options.font)
    if options.end_card and is_image(options.end_card):
        from trailerctl.rendering.picture import read_image

        read_image(Path(options.end_card).expanduser())
