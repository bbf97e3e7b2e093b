"""Finding a film's dialogue among its sidecar files and embedded tracks."""

from dataclasses import dataclass
from pathlib import Path

from trailerctl.errors import TrailerError
from trailerctl.media.film import Film
from trailerctl.media.subtitles import Cue, parse_cues, read_cues
from trailerctl.progress import log

EXTENSIONS = {".srt", ".vtt", ".ass", ".ssa", ".sub"}
FOLDERS = {"subs", "subtitles"}
FLAGS = {"forced", "foreign", "sdh", "cc", "default"}


@dataclass(frozen=True)
class _Source:
    language: str | None
    for_the_deaf: bool
    place: Path | int  # a sidecar, or an embedded stream's index


def sidecars(film: Path) -> list[Path]:
    """The text subtitle files named after the film, beside it or in a `Subs` folder."""
    beside = list(film.parent.iterdir())
    inside = [
        file for folder in beside if folder.name.lower() in FOLDERS and folder.is_dir() for file in folder.iterdir()
    ]
    prefix = f"{film.stem.casefold()}."
    named = [file for file in beside + inside if file.name.casefold().startswith(prefix)]
    bitmaps = {file.stem for file in named if file.suffix.lower() == ".idx"}  # VobSub's .sub holds pictures
    return sorted(
        file
        for file in named
        if file.suffix.lower() in EXTENSIONS and not (file.suffix.lower() == ".sub" and file.stem in bitmaps)
    )


def find_dialogue(film: Film, language: str | None) -> tuple[list[Cue], str]:
    """The cues of the best full subtitles, and where they came from. No cues if there are none."""
    path = Path(film.path)
    sources = [source for file in sidecars(path) if (source := _describe(file, path.stem))]
    sources += [_Source(track.language, track.for_the_deaf, track.stream) for track in film.subtitles]
    spoken = language or (film.audio.language if film.audio else None)
    preferred = [spoken, None, "en"]  # the networks were trained on English

    def rank(source: _Source) -> tuple[int, bool]:
        return preferred.index(source.language) if source.language in preferred else 3, source.for_the_deaf

    for source in sorted(sources, key=rank):
        try:
            cues, origin = _read(film, source.place)
        except (TrailerError, OSError) as error:
            log.warning("Skipped subtitles: %s", error)
            continue
        if cues:
            return cues, origin
    return [], ""


def _read(film: Film, place: Path | int) -> tuple[list[Cue], str]:
    if isinstance(place, Path):
        return read_cues(place, float(film.rate)), place.name
    from trailerctl.media.ffmpeg import Input, output_of

    track = Input(f"file:{film.path}", {"copyts": None}, stream=str(place))
    text = output_of([track], {"f": "srt", "output_ts_offset": -film.start}).decode(errors="replace")
    name = f"embedded subtitle stream {place}"
    return (parse_cues(text, name) if text.strip() else []), name


def _describe(file: Path, stem: str) -> _Source | None:
    """What `stem.en.sdh.srt` says of itself; None if it is forced, or another film's, as `stem.2.srt` is."""
    from trailerctl.media.languages import language_of

    words = file.stem[len(stem) :].lower().split(".")[1:]
    tags = [word for word in words if word not in FLAGS]
    language = language_of(tags[0]) if tags else None  # "hi" is Hindi here, and "hearing impaired" after a language
    if {"forced", "foreign", "commentary"} & set(words) or (tags and language is None and tags[0] != "und"):
        return None
    return _Source(language, bool({"sdh", "cc"} & set(words)) or "hi" in tags[1:], file)
