"""The page on which several versions of a trailer play side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from trailerctl.planning.cut import Cut
from trailerctl.rendering.charts import flow_chart
from trailerctl.rendering.pages import data_url, write_page
from trailerctl.rendering.stills import Stills

MAX_COLUMNS = 3


@dataclass(frozen=True)
class Variant:
    label: str
    cut: Cut
    output: Path  # in the page's folder
    command: str  # that makes it in full


def write_comparison(path: Path, title: str, variants: Sequence[Variant], stills: Stills) -> None:
    shown = []
    for variant in variants:
        clips = variant.cut.clips
        elsewhere = {clip.shot for other in variants if other is not variant for clip in other.cut.clips}
        unique = [clip for clip in clips if clip.shot not in elsewhere]
        poster = (unique or clips)[0]  # a trailer opens on black, which tells no two versions apart
        shown.append(
            vars(variant)
            | {
                "url": quote(variant.output.name),
                "poster": data_url(stills.across((poster.start, poster.end), 1)[0]),
                "flow": flow_chart(variant.cut),
                "unique": len(unique),
            }
        )
    columns = 2 if len(variants) == 4 else min(len(variants), MAX_COLUMNS)
    longest = max(variant.cut.duration for variant in variants)
    write_page(path, "comparison.html", title=title, variants=shown, columns=columns, longest=longest)
