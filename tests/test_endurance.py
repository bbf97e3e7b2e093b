"""Kills, a full disk, and the largest films. All are slow."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import psutil
import pytest

import trailerctl
from benchmarks import generated
from benchmarks.timing import timed_trailerctl
from tests.media.tools import ffmpeg, frames_of
from trailerctl.planning.cut import Clip, Cut

pytestmark = pytest.mark.slow


def start(*arguments, cache):
    command = [sys.executable, "-m", "trailerctl", *map(str, arguments), "--json"]
    environment = os.environ | {"TRAILERCTL_CACHE_DIR": str(cache)}
    return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment)


def finish(process):
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return json.loads(output), errors


def test_runs_killed_at_random_lose_nothing(film, tmp_path):
    output, cache, content = tmp_path / "trailer.mp4", tmp_path / "cache", film.read_bytes()
    arguments = ("make", film, "-o", output, "--duration", 20, "--force")
    began = time.monotonic()
    expected, _ = finish(start(*arguments, cache=tmp_path / "undisturbed"))
    cold, frames = time.monotonic() - began, len(frames_of(output))
    random, killed = np.random.default_rng(0), 0
    while killed < 30:
        output.unlink(missing_ok=True)
        process = start(*arguments, cache=cache)
        # A run with its analysis cached is short, so it is cut short sooner.
        with suppress(psutil.TimeoutExpired):
            process.wait(random.uniform(0, cold / 4 if any(cache.rglob("analysis-*")) else cold))
        if process.poll() is None:
            children = process.children(recursive=True)
            process.kill()
            killed += 1
            assert not [child for child in psutil.wait_procs(children, 10)[1] if child.status() != psutil.STATUS_ZOMBIE]
        process.communicate()
        assert not output.exists() or len(frames_of(output)) == frames
        if killed % 10 == 0:
            assert finish(start(*arguments, cache=cache))[0] == expected
            shutil.rmtree(cache)
    assert film.read_bytes() == content


def test_a_killed_analysis_resumes_from_its_finished_stages(film, tmp_path):
    process = start("analyze", film, cache=tmp_path)
    while not (any(tmp_path.rglob("bounds-*")) and any(tmp_path.rglob("sound-*"))):
        time.sleep(0.05)
    process.kill()
    assert "Scanning" in process.communicate()[1]
    _, progress = finish(start("analyze", film, cache=tmp_path))
    assert "Looking at the shots" in progress and "Scanning" not in progress and "Listening" not in progress


@pytest.mark.parametrize("full", ["output", "cache"])
def test_a_full_disk(film, tmp_path, full):
    disk = tmp_path / full
    for name in ("output", "cache"):
        (tmp_path / name).mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs a superuser on Linux")
    arguments = ("make", film, "-o", tmp_path / "output" / "trailer.mp4")
    try:
        process = start(*arguments, cache=tmp_path / "cache")
        errors = process.communicate()[1]
        assert process.returncode == 1 and "No space left" in errors.splitlines()[-1] and "Traceback" not in errors
        assert not list((tmp_path / "output").iterdir()) and not list(disk.rglob("*.part"))
        subprocess.run(["mount", "-o", "remount,size=200m", disk], check=True)
        assert (
            finish(start(*arguments, cache=tmp_path / "cache"))[0]["clips"]
            == json.loads(trailerctl.plan(film).to_json())["clips"]
        )
    finally:
        subprocess.run(["umount", disk], check=True)


def test_two_runs_at_once(film, tmp_path):
    runs = [start("make", film, "-o", tmp_path / "trailer.mp4", "--force", cache=tmp_path / "cache") for _ in range(2)]
    first, second = (finish(run)[0] for run in runs)
    assert first == second and len(frames_of(tmp_path / "trailer.mp4")) == round(first["duration"] * 24)


def test_4k_hdr_renders_in_under_3_gb(tmp_path):
    hdr = "format=yuv420p10le,setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"
    source = ["-f", "lavfi", "-i", "testsrc2=s=3840x2160:r=24:d=1", "-vf", hdr]
    film = ffmpeg(
        tmp_path / "film.mkv", *source, "-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "log-level=none"
    )
    trailerctl.save_cut(Cut(film=str(film), clips=(Clip(start=0, end=1, crossfade=0.4),) * 6), tmp_path / "cut.json")
    run = timed_trailerctl("render", tmp_path / "cut.json", cache=tmp_path)
    print(f"4K HDR: {run.gigabytes:.2f} GB")
    assert 0 < run.gigabytes < 3 and frames_of(tmp_path / "film-trailer.mp4")[0].shape == (1080, 1920, 3)


def test_twelve_hours_and_20000_shots_take_under_3_gb(tmp_path):
    """An hour's reel, and the same twelve times. Run with -s to see that the time is in proportion."""
    script = generated.Script(generated.random_cuts(1670, mean=2.15), size=(96, 54), rate=8)
    hour = generated.write(tmp_path / "hour.mkv", script, generated.tune(), acodec="flac", ar=8000, keyint_min=4)
    twelve = ffmpeg(tmp_path / "twelve.mkv", "-stream_loop", 11, "-i", hour, "-c", "copy")
    for film, hours in ((hour, 1), (twelve, 12)):
        run = timed_trailerctl("make", film, "--json", cache=tmp_path)
        shots = finish(start("analyze", film, cache=tmp_path))[0]["shots"]
        print(f"{hours} h, {shots} shots: {run.seconds:.0f} s, {run.gigabytes:.2f} GB")
        assert shots > 1600 * hours and 0 < run.gigabytes < 3
        assert json.loads(run.output)["duration"] == pytest.approx(120, abs=1)
