"""The cut: everything that rendering needs, as a JSON document that a person can edit."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from trailerctl.errors import TrailerError
from trailerctl.media.film import Span

VERSION = 1
MAX_SECONDS = 3600  # of a trailer: its sound is mixed in memory

Seconds = Annotated[float, Meta(ge=0, le=86_400)]
Share = Annotated[float, Meta(ge=0, le=1)]
Mix = Literal["own", "effects", "dialogue", "solo"]
"""A clip's sound: all of it; only its loud effects; a line, which the bed ducks under; or one that silences the bed."""


class _Record(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt field is an error, not a silently ignored edit."""


class Sound(_Record, frozen=True):
    start: Seconds
    end: Seconds


class Caption(_Record, frozen=True):
    start: Seconds
    end: Seconds
    text: str


class Clip(_Record, frozen=True, kw_only=True):
    start: Seconds
    end: Seconds
    at: float = 0.0
    crossfade: Seconds = 0.0  # the overlap with the clip before
    fade_in: Seconds = 0.0  # from black
    fade_out: Seconds = 0.0
    sound: Sound | UnsetType | None = UNSET  # by default that of its own span
    mix: Mix = "own"
    captions: tuple[Caption, ...] = ()
    focus: tuple[tuple[Seconds, Share], ...] = ()  # from each time on, where a narrower picture is centred
    # Why it was chosen. Rendering ignores the rest.
    shot: int | None = None
    part: Literal["walk", "montage"] = "walk"
    dialogue: str = ""
    turning_point: int | None = None
    sentiment: float = 0.0
    intensity: float = 0.0
    wanted_intensity: float = 0.0
    terms: dict[str, float] = {}
    score: float = 0.0
    runners_up: tuple[tuple[int, float], ...] = ()  # shot ids and their scores
    description: str | UnsetType = UNSET

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def heard(self) -> Span | None:
        """The span of the film whose sound it plays."""
        if self.sound is UNSET:
            return self.start, self.end
        return None if self.sound is None else (self.sound.start, self.sound.end)

    @property
    def sound_shift(self) -> float:
        """Trailer time less film time, for its sound: in sync if it overlaps the picture, or else from its start."""
        start, end = self.heard or (self.start, self.end)
        return self.at - (self.start if start < self.end and self.start < end else start)


class Card(_Record, frozen=True, kw_only=True):
    text: str = ""
    image: str | None = None
    style: Literal["title", "plain"] = "plain"
    duration: Annotated[float, Meta(gt=0, le=600)] = 2.0
    before: Annotated[int, Meta(ge=0)] | None = None  # the clip that follows it, from 0; null at the end
    at: float = 0.0


class Passage(_Record, frozen=True, kw_only=True):
    """A stretch of the music bed."""

    file: str | None = None  # null for the film's own soundtrack
    start: Seconds
    end: Seconds
    at: Seconds = 0.0
    fade_in: Seconds = 0.0
    fade_out: Seconds = 0.0
    gain: Annotated[float, Meta(ge=-60, le=20)] = 0.0  # dB, after levelling


class Finish(_Record, frozen=True, kw_only=True):
    """The options of the same names."""

    aspect: Literal["source", "9:16", "1:1"] = "source"
    height: Annotated[int, Meta(ge=64)] | None = None
    quality: Literal["draft", "standard", "high"] = "standard"
    captions: Literal["soft", "burn", "off"] = "soft"
    loudness: Annotated[float, Meta(ge=-40, le=-9)] = -16.0
    font: str | None = None


class Cut(_Record, frozen=True, kw_only=True):
    version: int = VERSION
    film: str
    fingerprint: str | None = None
    audio_track: int | None = None
    duration: float = 0.0
    budget: float | None = None
    clips: Annotated[tuple[Clip, ...], Meta(min_length=1)]
    cards: tuple[Card, ...] = ()
    music: tuple[Passage, ...] = ()
    area: tuple[Share, Share, Share, Share] = (0.0, 0.0, 1.0, 1.0)  # inside the black bars: left, top, right, bottom
    finish: Finish = Finish()
    settings: dict[str, Any] = {}
    # `--json` adds these, and that document is a cut too.
    output: Any = UNSET
    files: Any = UNSET
    proposals: Any = UNSET

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self), indent=2).decode() + "\n"


def timed(cut: Cut) -> Cut:
    """The cut with `at` and `duration` worked out from its clips and cards."""
    clips: list[Clip] = []
    cards: list[Card] = []
    now = 0.0

    def show_cards(before: int | None) -> bool:
        nonlocal now
        due = [
            card
            for card in cut.cards
            if card.before == before or (before is None and (card.before or 0) >= len(cut.clips))
        ]
        for card in due:
            cards.append(replace(card, at=round(now, 6)))
            now += card.duration
        return bool(due)

    for number, clip in enumerate(cut.clips):
        follows_clip = not show_cards(number) and number > 0
        clip = replace(clip, at=0.0, crossfade=clip.crossfade if follows_clip else 0.0)
        now = max(now - clip.crossfade, -_sound_at(clip)[0])  # a line that leads its picture starts on black
        clips.append(replace(clip, at=round(now, 6)))
        now += clip.length
    show_cards(None)
    duration = max(now, *(_sound_at(clip)[1] for clip in clips))
    return replace(cut, clips=tuple(clips), cards=tuple(cards), duration=round(duration, 6))


def _sound_at(clip: Clip) -> Span:
    start, end = clip.heard or (clip.start, clip.start)
    return start + clip.sound_shift, end + clip.sound_shift


def parse_cut(text: str, name: str) -> Cut:
    """The cut in a JSON document, or an error that names the field at fault."""
    try:
        document = msgspec.json.decode(text)
        if isinstance(document, dict) and document.get("version", VERSION) != VERSION:
            raise TrailerError(f"{name}: this trailerctl reads cuts of version {VERSION}, not {document['version']!r}")
        cut = msgspec.convert(document, Cut)
    except (msgspec.DecodeError, RecursionError) as error:
        raise TrailerError(f"{name}: {str(error).replace('`$.', '`')}") from None
    return checked(replace(cut, output=UNSET, files=UNSET, proposals=UNSET), name)


def checked(cut: Cut, name: str) -> Cut:
    """The cut, timed, once its fields are known to agree with one another."""
    cut = timed(cut)
    spans: list[tuple[str, Clip | Sound | Passage]] = [(f"music[{n}]", passage) for n, passage in enumerate(cut.music)]
    for number, clip in enumerate(cut.clips):
        spans += [(f"clips[{number}]", clip), *([(f"clips[{number}].sound", clip.sound)] if clip.sound else [])]
    for field, span in spans:
        if span.end <= span.start:
            raise TrailerError(f"{name}: `{field}.end` ({span.end:g}) must be after its `start` ({span.start:g})")
    for number, (before, clip) in enumerate(zip(cut.clips, cut.clips[1:], strict=False), 1):
        if clip.crossfade > min(clip.length, before.length - before.crossfade) + 1e-3:
            raise TrailerError(f"{name}: `clips[{number}].crossfade` is longer than the clips that it joins")
    if cut.area[0] >= cut.area[2] or cut.area[1] >= cut.area[3]:
        raise TrailerError(f"{name}: `area` must be left, top, right and bottom")
    if cut.duration > MAX_SECONDS:
        raise TrailerError(f"{name}: `clips` last {cut.duration:.0f} s, past the limit of {MAX_SECONDS} s")
    return cut
