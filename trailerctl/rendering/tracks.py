"""A cut as an editor's tracks: whole frames, with a dissolve wherever two pieces of one track overlap."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from trailerctl.media.film import Film, Span
from trailerctl.planning.cut import Clip, Cut

PICTURE = "Picture"


@dataclass(frozen=True)
class Piece:
    name: str
    file: str | None  # None for a card of text
    source: int  # its first frame, counted from the start of the file
    start: int  # in the trailer
    end: int
    fade_in: int = 0
    fade_out: int = 0


@dataclass(frozen=True)
class Track:
    name: str
    pieces: list[Piece]


def tracks_of(cut: Cut, film: Film) -> list[Track]:
    """The picture, and then those of dialogue, music and effects that have anything in them."""
    rate = film.rate

    def name(clip: Clip) -> str:
        return f"Clip {cut.clips.index(clip) + 1}" + ("" if clip.shot is None else f" (shot {clip.shot})")

    picture = [
        _piece(name(clip), cut.film, (clip.start, clip.end), clip.at, rate, clip.fade_in, clip.fade_out)
        for clip in cut.clips
    ]
    picture += [
        _piece(card.text or Path(card.image or "Card").name, card.image, (0, card.duration), card.at, rate)
        for card in cut.cards
    ]
    music = [
        _piece("Music", part.file or cut.film, (part.start, part.end), part.at, rate, part.fade_in, part.fade_out)
        for part in cut.music
        if part.file or film.audio
    ]
    dialogue, effects = [], []
    for clip in cut.clips:
        if clip.heard and film.audio:
            at = clip.heard[0] + clip.sound_shift
            if clip.mix in ("dialogue", "solo") or clip.captions:
                dialogue.append(_piece(clip.dialogue or name(clip), cut.film, clip.heard, at, rate))
            else:
                effects.append(_piece(name(clip), cut.film, clip.heard, at, rate, clip.fade_in, clip.fade_out))
    return [
        Track(PICTURE, _in_order(picture)),
        *_laid_out("Dialogue", dialogue, dissolves=False),  # a dissolve would fade words
        *_laid_out("Music", music, dissolves=True),
        *_laid_out("Effects", effects, dissolves=True),
    ]


def _piece(name: str, file: str | None, span: Span, at: float, rate: Fraction, *fades: float) -> Piece:
    times = (span[0], at, at + span[1] - span[0], *fades)
    return Piece(" ".join(name.split()), file, *(round(time * rate) for time in times))


def _in_order(pieces: Iterable[Piece]) -> list[Piece]:
    return sorted((piece for piece in pieces if piece.end > piece.start), key=lambda piece: piece.start)


def _laid_out(name: str, pieces: list[Piece], dissolves: bool) -> list[Track]:
    """A piece that overlaps more than a dissolve allows goes on a further track."""

    def fits(lane: list[Piece], piece: Piece) -> bool:
        clear = lane[-2].end if len(lane) > 1 else lane[-1].start + 1
        return piece.start >= lane[-1].end or (dissolves and piece.start >= clear and piece.end >= lane[-1].end)

    lanes: list[list[Piece]] = []
    for piece in _in_order(pieces):
        if lane := next((lane for lane in lanes if fits(lane, piece)), None):
            lane.append(piece)
        else:
            lanes.append([piece])
    return [Track(f"{name} {number}" if number > 1 else name, lane) for number, lane in enumerate(lanes, 1)]
