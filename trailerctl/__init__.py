"""Turn a film into a trailer.

    import trailerctl

    trailerctl.make("movie.mkv", trailerctl.Options(duration=60, flow="action"))

`make` is `analyze`, `plan` and `render` in one.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from trailerctl.errors import TrailerError, UsageError
from trailerctl.options import Options

if TYPE_CHECKING:
    from trailerctl.analysis.record import Analysis
    from trailerctl.pipeline.analyzing import analyze
    from trailerctl.pipeline.batching import batch
    from trailerctl.pipeline.companions import export, report, to_moviepy
    from trailerctl.pipeline.comparing import compare
    from trailerctl.pipeline.cut_files import load_cut, save_cut
    from trailerctl.pipeline.listing import list_shots
    from trailerctl.pipeline.making import Trailer, make, render
    from trailerctl.pipeline.planner import plan, proposals
    from trailerctl.planning.criteria import Criterion
    from trailerctl.planning.cut import Cut
    from trailerctl.planning.flows import Flow
    from trailerctl.planning.moments import Moment
    from trailerctl.settings import load_options

__all__ = [
    "Analysis",
    "Criterion",
    "Cut",
    "Flow",
    "Moment",
    "Options",
    "Trailer",
    "TrailerError",
    "UsageError",
    "analyze",
    "batch",
    "compare",
    "export",
    "list_shots",
    "load_cut",
    "load_options",
    "make",
    "plan",
    "proposals",
    "render",
    "report",
    "save_cut",
    "to_moviepy",
]

# Imported on first use, so that `trailerctl --help` loads none of them.
_HOMES = {
    "analysis.record": ["Analysis"],
    "pipeline.analyzing": ["analyze"],
    "pipeline.batching": ["batch"],
    "pipeline.companions": ["export", "report", "to_moviepy"],
    "pipeline.comparing": ["compare"],
    "pipeline.cut_files": ["load_cut", "save_cut"],
    "pipeline.listing": ["list_shots"],
    "pipeline.making": ["Trailer", "make", "render"],
    "pipeline.planner": ["plan", "proposals"],
    "planning.criteria": ["Criterion"],
    "planning.cut": ["Cut"],
    "planning.flows": ["Flow"],
    "planning.moments": ["Moment"],
    "settings": ["load_options"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"trailerctl.{module}"), name)
        raise AttributeError(f"module 'trailerctl' has no attribute {name!r}")
