"""HTML pages from the templates. Every value is escaped, and a page loads nothing from a network."""

import base64
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from trailerctl.analysis.pictures import jpeg
from trailerctl.files import atomic
from trailerctl.rendering.wording import clock


def data_url(picture: np.ndarray) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(jpeg(picture).tobytes()).decode()


def write_page(path: Path, template: str, **values: Any) -> None:
    pages = Environment(
        loader=PackageLoader("trailerctl.rendering"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["clock"] = clock
    with atomic(path) as partial:
        partial.write_text(pages.get_template(template).render(values), encoding="utf-8", errors="replace")
