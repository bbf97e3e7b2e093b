"""`compare`: every combination of some flows and weights, from one analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from trailerctl.errors import TrailerError, UsageError
from trailerctl.files import user_path
from trailerctl.options import Options
from trailerctl.pipeline.analyzing import analyze
from trailerctl.pipeline.cut_files import AnyPath
from trailerctl.pipeline.making import check_options, identity_of, inputs_of, render
from trailerctl.pipeline.outputs import check_output, draft_path, hidden_folder
from trailerctl.pipeline.planner import plan
from trailerctl.pipeline.titles import title_of
from trailerctl.planning.flows import Flow
from trailerctl.rendering.comparison import Variant, write_comparison
from trailerctl.rendering.stills import Stills
from trailerctl.settings import make_command, typed_series

MAX_VARIANTS = 36  # a browser plays no more at once


@dataclass(frozen=True)
class Comparison:
    page: Path
    variants: tuple[Variant, ...]


def compare(
    film: AnyPath,
    options: Options | None = None,
    folder: AnyPath | None = None,
    *,
    flows: Sequence[str | Sequence[float] | Flow] = (),
    lambdas: Sequence[Sequence[float]] = (),
    preview: bool = True,
    force: bool = False,
) -> Comparison:
    """Render each flow with each set of weights, and a page that plays them together. By default among the drafts."""
    path, options = user_path(film), options or Options()
    path.stat()
    pairs = product(flows or [options.flow], lambdas or [options.lambdas])
    every = [replace(options, flow=flow, lambdas=tuple(weights)) for flow, weights in pairs]
    settings = [each for number, each in enumerate(every) if each not in every[:number]]
    if len(settings) > MAX_VARIANTS:
        raise UsageError(f"{len(settings)} combinations are past the limit of {MAX_VARIANTS}")
    for each in settings:
        check_options(each)
    if folder is None:
        identity = {"variants": [identity_of(each) for each in settings], "preview": preview}
        folder, force = draft_path(path, "compare", identity, suffix=""), True
    page = Path(folder).absolute() / "index.html"
    if page.parent.is_file():
        raise TrailerError(f"{folder}: is a file; give a folder")
    hidden_folder(page.parent)
    videos = [page.with_name(_file_name(number, each)) for number, each in enumerate(settings, 1)]
    for target in (page, *videos):
        check_output(target, force, inputs_of(path, options))

    analysis = analyze(path, options)
    variants = []
    for each, video in zip(settings, videos, strict=True):
        cut = plan(analysis, each)
        render(cut, video, preview=preview, force=force)
        label = f"{typed_series(each.flow)} · λ {typed_series(each.lambdas)}"
        variants.append(Variant(label, cut, video, make_command(path.absolute(), each, always=("flow", "lambda"))))
    write_comparison(page, options.title or title_of(analysis.film), variants, Stills(analysis, options))
    return Comparison(page, tuple(variants))


def _file_name(number: int, options: Options) -> str:
    flow = options.flow if isinstance(options.flow, str) else "custom"
    return f"{number}-{flow}-{typed_series(options.lambdas).replace(',', '_')}.mp4"
