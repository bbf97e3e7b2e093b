"""Cuts as files, and the film that one was made from."""

import json
from os import PathLike
from pathlib import Path

from msgspec.structs import replace

from trailerctl.errors import TrailerError
from trailerctl.files import atomic, read_unicode
from trailerctl.media.film import Film
from trailerctl.pipeline.outputs import check_output
from trailerctl.planning.cut import Cut, checked, parse_cut

AnyPath = str | PathLike[str]
OVERRUN = 1.0  # seconds by which a container's stated duration may fall short of its last frame


def load_cut(path: AnyPath) -> Cut:
    """Read a cut file. The files that it names are relative to it."""
    text, folder = read_unicode(Path(path)), Path(path).absolute().parent
    try:
        json.loads(text)  # for its message alone: it gives a slip's line, where msgspec gives a byte
    except (ValueError, RecursionError) as error:
        raise TrailerError(f"{path}: not valid JSON: {error}") from None
    cut = parse_cut(text, str(path))
    return replace(
        cut,
        film=str(folder / cut.film),
        cards=tuple(replace(card, image=card.image and str(folder / card.image)) for card in cut.cards),
        music=tuple(replace(passage, file=passage.file and str(folder / passage.file)) for passage in cut.music),
        finish=replace(cut.finish, font=cut.finish.font and str(folder / cut.finish.font)),
    )


def save_cut(cut: Cut, path: AnyPath, *, force: bool = False) -> None:
    """Write a cut as JSON that a person can edit."""
    check_output(Path(path), force, files_of(cut).values())
    with atomic(Path(path)) as partial:
        partial.write_text(cut.to_json(), encoding="utf-8")


def files_of(cut: Cut) -> dict[str, Path]:
    """The files that a cut reads, by the fields that name them."""
    names = {
        "film": cut.film,
        "finish.font": cut.finish.font,
        **{f"cards[{number}].image": card.image for number, card in enumerate(cut.cards)},
        **{f"music[{number}].file": passage.file for number, passage in enumerate(cut.music)},
    }
    return {field: Path(name) for field, name in names.items() if name}


def located(cut: Cut | AnyPath, film: AnyPath | None = None) -> Cut:
    """A cut or cut file whose files are all there. `film` is where the film is now, if it has moved."""
    cut = checked(cut, "the cut") if isinstance(cut, Cut) else load_cut(cut)
    cut = replace(cut, film=str(Path(film or cut.film).absolute()))
    for field, path in files_of(cut).items():
        if not path.exists():
            hint = "; give its new place with --film" if field == "film" and not film else ""
            raise TrailerError(f"{path}: the cut's `{field}` is not there{hint}")
    return cut


def film_of(cut: Cut) -> Film:
    """The cut's film, once it is known to be the same one and to hold every span that the cut takes from it."""
    from trailerctl.media.probe import probe

    film = probe(Path(cut.film), cut.audio_track)
    if cut.fingerprint not in (None, film.fingerprint):
        raise TrailerError(
            f"{cut.film}: is not the film that the cut was made from; remove the cut's `fingerprint` to use it anyway"
        )
    ends = {f"music[{number}]": passage.end for number, passage in enumerate(cut.music) if not passage.file}
    for number, clip in enumerate(cut.clips):
        ends |= {f"clips[{number}]": clip.end, f"clips[{number}].sound": clip.sound.end if clip.sound else 0}
    for field, end in ends.items():
        if film.duration and end > film.duration + OVERRUN:
            raise TrailerError(f"`{field}.end` ({end:g}) is past the end of the film ({film.duration:.1f} s)")
    return film
