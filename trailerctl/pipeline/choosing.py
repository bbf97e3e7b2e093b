"""The paper's human in the loop: a walk that a person takes one step at a time."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from trailerctl.media.film import Span
from trailerctl.options import Options
from trailerctl.pipeline.editing import Editor
from trailerctl.pipeline.making import render
from trailerctl.pipeline.refining import look_at
from trailerctl.planning.cut import Clip, Cut
from trailerctl.planning.trim import take_of
from trailerctl.planning.walk import Pick
from trailerctl.rendering.sheet import Tile, write_sheet
from trailerctl.rendering.stills import Stills
from trailerctl.rendering.wording import clock

PAGE = 5  # offers at a time
STILLS = 4  # of each offer, on a sheet
SPARE = 4  # times as many picks as offers, for those that turn out to be blank or titles


@dataclass(frozen=True)
class Offer:
    pick: Pick
    shot: int
    span: Span
    dialogue: str
    pinned: bool


class Walk:
    """The choices so far, and what may come next. The planner finishes the walk from `opening`."""

    def __init__(self, editor: Editor, options: Options) -> None:
        self._editor, self._outline = editor, editor.outline()
        self._stills = Stills(editor.analysis, options)
        self.chosen: list[Offer] = []
        self.steps = sum(not slot.montage for slot in self._outline.slots)

    @property
    def opening(self) -> list[int]:
        return [offer.pick.moment for offer in self.chosen]

    def offers(self, count: int) -> list[Offer]:
        """The best next clips. Each is refined first, so that none is offered that the cut could not use."""
        editor = self._editor
        found: list[Offer] = []
        picks = editor.walker.offers(self._outline, self.opening, count * SPARE)
        while picks and len(found) < count:
            these, picks = picks[: count - len(found)], picks[count - len(found) :]
            moments = [editor.moments[pick.moment] for pick in these]
            seen = look_at(editor.analysis, [moment.window for moment in moments])
            for pick, moment, footage in zip(these, moments, seen, strict=True):
                if take := take_of(editor.analysis, moment, footage):
                    length = take.longest if take.fixed else min(take.longest, pick.slot.length)
                    words = "" if moment.line is None else editor.analysis.dialogue.lines[moment.line].text
                    start = take.best(length)
                    found.append(Offer(pick, moment.shot, (start, start + length), words, bool(moment.pin)))
        return found

    def still(self, offer: Offer) -> np.ndarray:
        return self._stills.across(offer.span, 1)[0]

    def write_sheet(self, offers: list[Offer], path: Path) -> None:
        """A row of stills for each offer."""
        tiles = []
        for number, offer in enumerate(offers, 1):
            first, *rest = self._stills.across(offer.span, STILLS)
            tiles += [Tile(first, f"{number}: shot {offer.shot} · {clock(offer.span[0])}", offer.dialogue)]
            tiles += map(Tile, rest)
        write_sheet(path, tiles, STILLS)

    def write_video(self, offers: list[Offer], path: Path) -> None:
        """A preview of some clips in a row, with their own sound."""
        film = self._editor.analysis.film
        track = film.audio.number if film.audio else None
        clips = tuple(Clip(start=offer.span[0], end=offer.span[1]) for offer in offers)
        render(Cut(film=film.path, audio_track=track, clips=clips), path, preview=True)
