"""Batches that really run: in worker processes, and on a Dask cluster."""

import json
import os
import signal
import stat
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

from tests.commands import PROGRAM, place, run
from trailerctl import TrailerError
from trailerctl.pipeline.worker import Job, make_one
from trailerctl.rendering.tag import read_tag

SHORT = ("--duration", "5")
WAIT = 120  # seconds for which a test waits on another process before it fails
needs_pipes = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="a named pipe holds a worker in mid-film")


@pytest.fixture
def shelve(film, analyzed):
    """Puts copies of the film in folders of the library. They keep its name, so their analysis is cached."""
    return lambda *folders: [place(film, Path("lib", folder, film.name).absolute()) for folder in folders]


def trailer_of(film):
    return film.with_name(f"{film.stem}-trailer.mp4")


def statuses(document):
    return {Path(result["film"]).parent.name: result["status"] for result in document["results"]}


def stall(film):
    """Make the film's subtitles a named pipe: reading them waits, as on a disk that has stopped answering."""
    film.with_suffix(".toml").write_text('subtitles = "stalled.srt"')
    os.mkfifo(film.with_name("stalled.srt"))
    return film.with_name("stalled.srt")


def until(attempt):
    deadline = time.monotonic() + WAIT
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := attempt():
                return result
        time.sleep(0.1)
    raise AssertionError("it never happened")


def reached(pipe):
    """Wait for a worker to open the pipe, and keep it waiting for data."""
    return os.fdopen(until(lambda: os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)), "wb")


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture
def start():
    with ExitStack() as stack:

        def launch(*arguments):
            process = stack.enter_context(psutil.Popen([*map(str, arguments)], stdout=subprocess.PIPE))
            stack.callback(lambda: process.poll() is None and process.kill())
            return process

        yield launch


def test_a_batch_resumes_refreshes_and_never_replaces_a_studios_trailer(shelve):
    plain, own, studio, broken, misspelt = shelve("plain", "own", "studio", "broken", "misspelt")
    own.with_suffix(".toml").write_text('duration = 6\ntitle = "Own"')
    misspelt.with_suffix(".toml").write_text("durration = 6")
    broken.write_text("not a film")
    trailer_of(studio).write_bytes(studio.read_bytes())
    failures = {"broken": "failed", "misspelt": "failed", "studio": "skipped"}

    previous = os.umask(0o027)
    try:
        first = run("batch", "lib", *SHORT, "--jobs", "2", "--json", status=1).json
    finally:
        os.umask(previous)
    assert statuses(first) == failures | {"plain": "made", "own": "made"}
    assert read_tag(trailer_of(own)) == 'trailerctl {"duration": 6, "title": "Own"}'
    assert os.name == "nt" or stat.S_IMODE(trailer_of(plain).stat().st_mode) == 0o640
    assert not list(Path("lib").rglob(".*"))

    table = run("batch", "lib", status=1).out
    assert "did you mean" in " ".join(table.split()) and "3 skipped, 2 failed" in table
    refreshed = run("batch", "lib", "--duration", "4", "--refresh", "--json", status=1).json
    assert statuses(refreshed) == failures | {"plain": "made", "own": "skipped"}
    assert read_tag(trailer_of(plain)) == 'trailerctl {"duration": 4}'

    kept = own.with_name("Trailers") / f"{own.stem}.mp4"
    kept.parent.mkdir()
    before = trailer_of(own).rename(kept).stat().st_mtime_ns
    forced = run("batch", own.parent, studio.parent, "--force", "--json").json
    assert statuses(forced) == {"own": "made", "studio": "skipped"}
    assert kept.stat().st_mtime_ns > before and not trailer_of(own).exists()
    assert trailer_of(studio).read_bytes() == studio.read_bytes()


def test_previews_and_their_companions_stay_out_of_the_library(shelve, here):
    pytest.importorskip("opentimelineio")
    (film,) = shelve("a")
    flags = ["batch", "lib", *SHORT, "--preview", "--report", "--export", "edl", "--json"]
    output = Path(run(*flags).json["results"][0]["output"])
    assert output == here / "trailerctl-drafts" / "batch" / "a" / f"{film.stem}-preview.mp4"
    assert "Clip by clip" in output.with_suffix(".html").read_text(encoding="utf-8")
    output.with_suffix(".edl").write_text("edited")
    assert len(run(*flags, "--force").json["results"][0]["warnings"]) == 2
    assert output.with_suffix(".edl").read_text() == "edited"
    assert statuses(run("batch", ".", "--dry-run", "--json").json) == {"a": "planned"}


def test_a_trailer_that_arrives_after_the_plan_is_kept(shelve):
    (film,) = shelve("a")
    trailer_of(film).write_text("a studio's")
    with pytest.raises(TrailerError, match="appeared during the run"):
        make_one(Job(str(film), str(trailer_of(film)), {}, replace=True))
    assert trailer_of(film).read_text() == "a studio's"


def test_a_missing_model_is_one_error_before_any_film(shelve):
    (film,) = shelve("a")
    offline = os.environ | {"HF_HUB_CACHE": str(Path("empty").absolute()), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run([*PROGRAM, "batch", "lib"], env=offline, capture_output=True, text=True)
    assert done.returncode == 1 and "trailerctl models download" in done.stderr.splitlines()[-1]
    assert not trailer_of(film).exists()


@needs_pipes
def test_a_crash_costs_one_film_and_one_worker_makes_the_rest(shelve, start):
    crashing, _, waiting = shelve("a", "b", "c")
    first, last = stall(crashing), stall(waiting)
    batch = start(*PROGRAM, "batch", "lib", *SHORT, "--output-dir", "out", "--json")
    with reached(first):
        (worker,) = batch.children()
        worker.kill()
    (successor,) = until(lambda: [child for child in batch.children() if child != worker])
    with reached(last):
        assert batch.children() == [successor]
        waiting.with_suffix(".en.srt").replace(last)
    document = json.loads(batch.communicate(timeout=WAIT)[0])
    assert batch.returncode == 1 and statuses(document) == {"a": "failed", "b": "made", "c": "made"}
    assert "crashed" in document["results"][0]["reason"]
    assert sorted(path.parent.name for path in Path("out").rglob("*.mp4")) == ["b", "c"]


@needs_pipes
def test_a_film_that_hangs_is_given_up(shelve):
    hanging, empty = shelve("a", "b")
    stall(hanging)
    empty.write_bytes(b"")
    results = run("batch", "lib", "--timeout", "8", "--json", status=1).json["results"]
    assert "no progress for 8 s" in results[0]["reason"] and results[1]["reason"] == "the file is empty"


@needs_pipes
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_its_batch(shelve, start, name):
    pipe = stall(shelve("a", "b")[0])
    batch = start(*PROGRAM, "batch", "lib")
    with reached(pipe):
        (worker,) = batch.children()
        batch.send_signal(getattr(signal, name))
        assert batch.wait(WAIT) != 0 and until(lambda: gone(worker))
    assert not list(Path("lib").rglob("*.mp4"))


@needs_pipes
def test_a_cluster_finishes_the_film_of_a_worker_that_is_killed(shelve, start):
    distributed = pytest.importorskip("distributed")
    held, _, broken = shelve("a", "b", "c")
    broken.write_text("not a film")
    pipe = stall(held)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=0, **loopback) as cluster:
        address = cluster.scheduler_address
        flags = ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
        flags += ["--dashboard-address", "127.0.0.1:0"]
        nodes = [start(sys.executable, "-m", "distributed.cli.dask_worker", address, *flags) for _ in range(2)]
        cluster.wait_for_workers(2, timeout=WAIT)
        batch = start(*PROGRAM, "batch", "lib", *SHORT, "--scheduler", address, "--json")
        with reached(pipe):
            processing = cluster.scheduler.workers.values()
            name = next(each.name for each in processing if any(task.priority[0] == 0 for task in each.processing))
            victim = next(node for node in nodes if node.pid == cluster.scheduler.workers[name].pid)
            (child,) = victim.children()
            held.with_suffix(".en.srt").replace(pipe)
            victim.kill()
            assert until(lambda: gone(child))
        document = json.loads(batch.communicate(timeout=WAIT)[0])
    assert statuses(document) == {"a": "made", "b": "made", "c": "failed"}
    assert "stalled.srt" in read_tag(trailer_of(held))
