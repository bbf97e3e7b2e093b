"""The storyboard: one HTML file that shows what a cut took from its film, and why."""

from pathlib import Path

import cv2
import numpy as np

from trailerctl.analysis.record import Analysis
from trailerctl.planning.cut import Clip, Cut
from trailerctl.rendering.charts import TURNING_POINTS, film_chart, flow_chart
from trailerctl.rendering.pages import data_url, write_page
from trailerctl.rendering.stills import Stills

RIVAL_WIDTH = 160  # pixels of a runner-up's picture
# Each term's name for a reader, and whether more of it is better.
TERM_NAMES = {
    "semantic": ("Follows on", True),
    "temporal": ("Leap in time", False),
    "narrative": ("From turning point", False),
    "flow": ("Off the flow", False),
    "picture": ("Picture", True),
    "people": ("People", True),
    "trailer": ("Like your trailers", True),
    "quote": ("Quotable", True),
    "premise": ("Premise", True),
}


def write_storyboard(path: Path, cut: Cut, analysis: Analysis, stills: Stills, title: str, command: str) -> None:
    clips = [
        {
            "clip": clip,
            "number": number,
            "picture": data_url(stills.across((clip.start, clip.end), 1)[0]),
            "terms": _terms(clip),
            "rivals": [(shot, score, data_url(_small(stills.of_shot(shot)))) for shot, score in clip.runners_up],
        }
        for number, clip in enumerate(cut.clips, 1)
    ]
    order = [(clip.at, entry) for clip, entry in zip(cut.clips, clips, strict=True)]
    order += [(card.at, {"card": card, "text": card.text or Path(card.image or "").name}) for card in cut.cards]
    flow = cut.settings.get("flow", "three-act")
    write_page(
        path,
        "storyboard.html",
        title=title,
        command=command,
        cut=cut,
        analysis=analysis,
        flow_name=flow if isinstance(flow, str) else "custom",
        clips=clips,
        entries=[entry for _, entry in sorted(order, key=lambda pair: pair[0])],
        film=film_chart(analysis, cut),
        flow=flow_chart(cut),
        turning_points=TURNING_POINTS,
    )


def _terms(clip: Clip) -> list[tuple[str, bool, float]]:
    return [(*TERM_NAMES.get(name, (name, True)), value) for name, value in clip.terms.items()]


def _small(picture: np.ndarray) -> np.ndarray:
    height, width = picture.shape[:2]
    return cv2.resize(picture, (RIVAL_WIDTH, max(1, RIVAL_WIDTH * height // width)), interpolation=cv2.INTER_AREA)
