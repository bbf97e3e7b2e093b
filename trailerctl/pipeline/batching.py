"""`batch`: one trailer for each title of a library that lacks one."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Literal

from msgspec import structs

from trailerctl.errors import TrailerError, UsageError
from trailerctl.files import user_path
from trailerctl.options import ABOUT, Options, flag_of
from trailerctl.pipeline.failures import cause_of
from trailerctl.pipeline.library import Passed, Title, find_titles
from trailerctl.pipeline.outputs import DRAFTS, hidden_folder, trailer_path
from trailerctl.pipeline.worker import Job
from trailerctl.progress import log, step
from trailerctl.settings import changed_values, load_options

PATIENCE = 900.0  # seconds without progress after which a film has hung: a sleeping disk or a slow step takes far less


@dataclass(frozen=True)
class Result:
    film: Path
    status: Literal["made", "planned", "waiting", "skipped", "unreadable", "failed"]
    """A dry run leaves films "planned", and a limit leaves them "waiting"."""
    output: Path | None = None
    reason: str = ""
    seconds: float = 0.0
    warnings: tuple[str, ...] = ()


def batch(
    paths: Iterable[str | PathLike[str]],
    options: Options | None = None,
    *,
    output_dir: str | PathLike[str] | None = None,
    preview: bool = False,
    report: bool = False,
    exports: Sequence[str] = (),
    force: bool = False,
    refresh: bool = False,
    dry_run: bool = False,
    limit: int | None = None,
    jobs: int = 1,
    timeout: float = PATIENCE,
    scheduler: str | None = None,
) -> list[Result]:
    """Make the trailers that these files and folders lack. A film that fails is a Result, not an exception.

    `force` replaces the trailers that trailerctl made, and `refresh` those of them that had other settings.
    Previews go to a mirror that media servers pass over, by default among the drafts.
    """
    options = options or Options()
    _check_shared(options)
    roots = [Path(os.path.abspath(user_path(path))) for path in paths]  # noqa: PTH100 - it also removes ".."
    output_dir = output_dir or (Path(DRAFTS, "batch") if preview else None)
    suffix = "preview" if preview else "trailer"
    mirror = _Mirror(_top(roots), user_path(output_dir).absolute(), suffix) if output_dir and roots else None
    results: dict[Path, Result] = {}
    todo: list[Job] = []
    for found in find_titles(roots):
        if isinstance(found, Passed):
            results[found.path] = Result(found.path, found.status, reason=found.reason)
            continue
        result, job = _decide(found, options, mirror, force, refresh)
        if job and limit is not None and len(todo) >= limit:
            result = replace(result, status="waiting", reason="past the limit")
        elif job:
            todo.append(structs.replace(job, preview=preview, report=report, exports=exports))
        results[result.film] = result
    if todo:
        from trailerctl.pipeline.companions import Companions
        from trailerctl.pipeline.making import check_options

        check_options(options)  # one mistake is one error, not a failure for each film
        Companions(report, exports)
    if todo and not dry_run:
        if mirror and preview:
            hidden_folder(mirror.root)
        results |= {result.film: result for result in _run(todo, jobs, timeout, scheduler)}
    return list(results.values())


def _check_shared(options: Options) -> None:
    if options.criteria:
        raise UsageError("a batch cannot send criteria of your own to its workers; call `make` for each film")
    for name, about in ABOUT.items():
        if about.one_film and flag_of(name) in changed_values(options):
            raise UsageError(f"`{flag_of(name)}` is about one film; put it in <film stem>.toml beside that film")


@dataclass(frozen=True)
class _Mirror:
    top: Path | None
    root: Path
    kind: str  # "trailer" or "preview", so that a preview never passes for a trailer

    def of(self, folder: Path, name: str) -> Path:
        if self.top is None:
            inner = Path(folder.drive.strip("\\/:"), *folder.parts[1:])
        else:
            inner = folder.relative_to(self.top) if folder.is_relative_to(self.top) else Path()
        return self.root / inner / f"{name}-{self.kind}.mp4"


def _top(roots: Sequence[Path]) -> Path | None:
    """The deepest folder that holds every path, or None if they are on different drives."""
    try:
        return Path(os.path.commonpath([root if os.path.isdir(root) else root.parent for root in roots]))  # noqa: PTH112
    except ValueError:
        return None


def _decide(
    title: Title, shared: Options, mirror: _Mirror | None, force: bool, refresh: bool
) -> tuple[Result, Job | None]:
    version = title.best
    film = version.parts[0]
    beside = trailer_path(title.folder / f"{version.name}{film.suffix}")
    output = mirror.of(title.folder, version.name) if mirror else beside
    try:
        own: Sequence[Path] = title.trailers
        others: Sequence[Path] = title.strays
        if mirror:  # nothing in the library itself is replaced
            mirrored = [mirror.of(title.folder, each.name) for each in title.versions]
            own, others = [path for path in mirrored if path.exists()], (*own, *others)
        existing = [*own, *others]
        if existing and not (force or refresh):
            return Result(film, "skipped", existing[0], "has a trailer"), None
        settings = changed_values(_own_options(title, shared))
        if not existing:
            return Result(film, "planned", output), Job(str(film), str(output), settings)

        from trailerctl.rendering.tag import read_tag, tag_for

        tags = {path: tag for path in existing if (tag := read_tag(path))}
        replaced = next((path for path in own if path in tags), None)
        if not tags or (replaced is None and output.exists()):
            return Result(film, "skipped", existing[0], "has a trailer that trailerctl did not make"), None
        if not force and tag_for(settings) in tags.values():
            return Result(film, "skipped", next(iter(tags)), "has a trailer with these settings"), None
        output = replaced or output
        reason = "replaces an earlier one" if replaced else ""
        return Result(film, "planned", output, reason), Job(str(film), str(output), settings, replace=True)
    except (TrailerError, OSError) as error:
        return Result(film, "failed", reason=cause_of(error)), None


def _own_options(title: Title, shared: Options) -> Options:
    version, options = title.best, shared
    if len(version.parts) > 1 and options.spoilers == "glimpses":
        options = replace(options, spoilers="all")  # the trailer comes from the first part, whose end is no ending
    for file in (version.parts[0].with_suffix(".toml"), title.folder / f"{version.name}.toml"):
        if file.is_file():
            return load_options(file, base=options)
    return options


def _run(todo: Sequence[Job], workers: int, timeout: float, scheduler: str | None) -> Iterator[Result]:
    from trailerctl.pipeline.cluster import run_on_cluster
    from trailerctl.pipeline.pool import run_here

    outcomes = run_on_cluster(todo, scheduler, timeout) if scheduler else run_here(todo, workers, timeout)
    with step("Making trailers", len(todo)) as advance, closing(outcomes):
        for number, (job, outcome) in enumerate(outcomes, 1):
            film, seconds = Path(job.film), round(outcome.seconds, 1)
            if outcome.error is None:
                log.info("[%d/%d] Wrote %s", number, len(todo), job.output)
                yield Result(film, "made", Path(job.output), seconds=seconds, warnings=outcome.warnings)
            else:
                reason = outcome.error.removeprefix(f"{film}: ")
                log.warning("[%d/%d] %s: %s", number, len(todo), film, reason)
                yield Result(film, "failed", None, reason, seconds, outcome.warnings)
            advance(1)
