"""Every setting, declared once for the library, the command line and preset files."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

from trailerctl.errors import UsageError
from trailerctl.files import user_path

if TYPE_CHECKING:
    from trailerctl.planning.criteria import Criterion
    from trailerctl.planning.flows import Flow

ANALYSIS, PLAN, FINISH = "Analysis", "Plan", "Finish"


@dataclass(frozen=True)
class About:
    """What the command line and preset files need to know of an option."""

    stage: str
    help: str
    metavar: str | None = None
    limits: tuple[float, float] | None = None
    one_film: bool = False  # it makes no sense for a whole library
    flag: str | None = None  # where it is not the field's name


def _option(default: Any, stage: str, help: str, metavar: str | None = None, **about: Any) -> Any:
    metadata = {"about": About(stage, help, metavar, **about)}
    return field(default_factory=lambda: default, metadata=metadata)


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to analyze a film, plan its trailer and finish it. `trailerctl make --help` describes each field."""

    subtitles: Path | None = _option(
        None, ANALYSIS, "Subtitles to use, instead of a sidecar or an embedded track.", "FILE", one_film=True
    )
    language: str | None = _option(
        None, ANALYSIS, "The language of the audio and subtitles to take, such as en.", "CODE"
    )
    audio_track: int | None = _option(
        None, ANALYSIS, "The audio track to take, from 0.", "N", limits=(0, 999), one_film=True
    )
    scan: Literal["fast", "full"] = _option("fast", ANALYSIS, "Find shots from key frames, or from every frame.")
    transcribe: Literal["sample", "all", "off"] = _option(
        "sample", ANALYSIS, "Without text subtitles, transcribe about 8 minutes of speech, all of it, or none."
    )
    screenplay: Path | None = _option(
        None, ANALYSIS, "The film's screenplay, for turning points and clip descriptions.", "FILE", one_film=True
    )
    synopsis: Path | None = _option(
        None, ANALYSIS, "The film's synopsis, for turning points and clip descriptions.", "FILE", one_film=True
    )
    weights: Path | None = _option(
        None, ANALYSIS, "A folder from `trailerctl train`, instead of the bundled weights.", "DIR"
    )
    device: str = _option("auto", ANALYSIS, "Where the networks run: auto, cpu, cuda or mps.", "NAME")

    duration: float | None = _option(
        None,
        PLAN,
        "The trailer's length, cards included. By default an eighth of the story, from 15 to 120 s.",
        "SECONDS",
        limits=(3, 1200),
    )
    shots: int | None = _option(None, PLAN, "The number of clips, instead of a length.", "N", limits=(1, 400))
    flow: "str | Sequence[float] | Flow" = _option(
        "three-act", PLAN, "A preset from `trailerctl flows`, or intensities from 0 to 1.", "NAME|V1,V2,..."
    )
    lambdas: Sequence[float] = _option(
        (1, 5, 10, 10),
        PLAN,
        "Weights of similarity, nearness in time, turning points and flow.",
        "L1,L2,L3,L4",
        flag="lambda",
    )
    weight: Mapping[str, float] = _option(
        {},
        PLAN,
        "The weight of a further criterion: picture, people, trailer, quote, premise or coverage. Repeatable.",
        "NAME=VALUE",
    )
    style: Literal["trailer", "paper"] = _option(
        "trailer", PLAN, "Cut like an editor, or join whole shots as the GraphTrailer paper does."
    )
    seed: int = _option(0, PLAN, "Another seed gives another cut.", "N", limits=(0, 2**63))
    spoilers: Literal["glimpses", "none", "all"] = _option(
        "glimpses", PLAN, "What the last fifth of the story may give: wordless flashes, nothing or anything."
    )
    pin: Sequence[str] = _option(
        (),
        PLAN,
        "A shot id, time or range that must appear: 12, 1:23.5, 1:20-1:24. Repeatable.",
        "WHERE",
        one_film=True,
    )
    ban: Sequence[str] = _option(
        (), PLAN, "A shot id, time or range that must not appear. Repeatable.", "WHERE", one_film=True
    )
    book: Path | None = _option(
        None, PLAN, "The book that the film adapts, for clip descriptions.", "FILE", one_film=True
    )
    through_chapter: int | None = _option(
        None, PLAN, "With --book, use only scenes from this chapter or earlier.", "N", limits=(1, 9999), one_film=True
    )
    crossfade: float = _option(
        0.4, PLAN, "The crossfade between long clips; it shortens with the pace.", "SECONDS", limits=(0, 5)
    )
    music: str = _option("film", PLAN, "The music bed: from the film's soundtrack, none, or a file.", "film|none|FILE")
    music_start: float = _option(0.0, PLAN, "Where in the music file to start.", "SECONDS", limits=(0, 86400))
    title: str | None = _option(
        None, PLAN, "The closing title. By default from the film's tags or file name.", "TEXT", one_film=True
    )
    no_title: bool = _option(False, PLAN, "Leave out the closing title.")
    card: Sequence[str] = _option((), PLAN, "A card to show between acts. Repeatable.", "TEXT")
    end_card: str | None = _option(None, PLAN, "A last card, after the title.", "TEXT|IMAGE")
    criteria: "Sequence[Criterion]" = ()
    """Further criteria of your own, for the library only."""

    aspect: Literal["source", "9:16", "1:1"] = _option(
        "source", FINISH, "Remove black bars and crop each clip around its subject."
    )
    height: int | None = _option(
        None,
        FINISH,
        "The picture's height, never above the film's. By default up to 1080p.",
        "PIXELS",
        limits=(64, 4320),
    )
    quality: Literal["draft", "standard", "high"] = _option(
        "standard", FINISH, "Trades encoding time against picture quality."
    )
    captions: Literal["soft", "burn", "off"] = _option(
        "soft", FINISH, "The dialogue as a subtitle track, drawn on the picture, or not at all."
    )
    loudness: float = _option(-16.0, FINISH, "Integrated loudness.", "LUFS", limits=(-40, -9))
    font: Path | None = _option(None, FINISH, "A font for cards and burnt-in captions.", "FILE")

    def __post_init__(self) -> None:
        for item in fields(self):
            value = getattr(self, item.name)
            if value is None or item.name not in ABOUT:
                continue
            flag, limits = f"--{flag_of(item.name)}", ABOUT[item.name].limits
            if get_origin(item.type) is Literal and value not in get_args(item.type):
                raise unknown(f"{flag} value", value, get_args(item.type))
            if limits and not limits[0] <= value <= limits[1]:
                raise UsageError(f"{flag} must be from {limits[0]:g} to {limits[1]:g}, not {value:g}")
            if item.type == Path | None:
                object.__setattr__(self, item.name, user_path(value))
        if self.duration is not None and self.shots is not None:
            raise UsageError("give --duration or --shots, not both")
        if len(self.lambdas) != 4 or not all(0 <= value < math.inf for value in self.lambdas):
            raise UsageError("--lambda takes four numbers of 0 or more, such as 1,5,10,10")
        if not all(map(math.isfinite, self.weight.values())):
            raise UsageError("--weight takes finite numbers")
        if self.through_chapter and not self.book:
            raise UsageError("--through-chapter needs --book")


ABOUT: dict[str, About] = {item.name: item.metadata["about"] for item in fields(Options) if item.metadata}


def flag_of(name: str) -> str:
    """A field's name on the command line, without the dashes, and in preset files."""
    return ABOUT[name].flag or name.replace("_", "-")


def unknown(what: str, given: str, known: Iterable[str]) -> UsageError:
    """The error for a misspelt name, with a suggestion."""
    names = list(known)
    close = get_close_matches(str(given).lower(), names, n=1)
    return UsageError(
        f"unknown {what} {given!r}; "
        + (f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(names) or 'none'}")
    )
