"""`make` and `plan` from end to end: the command line's contract, the cache, and the safety of files."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import trailerctl
from benchmarks import generated
from tests.media.tools import encode
from tests.samples import LINES, SCRIPT, subrip
from trailerctl import Options, TrailerError
from trailerctl.analysis.cache import film_folder


def run(*arguments, python=(), **environment):
    command = [sys.executable, *python, "-m", "trailerctl", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


@pytest.fixture
def copy(film, tmp_path):
    trailerctl.analyze(film)
    shutil.copy(film.with_suffix(".en.srt"), tmp_path)
    return tmp_path / shutil.copy(film, tmp_path)


def test_make_prints_one_document_and_writes_beside_the_film(copy):
    result = run("make", copy, "--duration", 15, "--json", "--save-cut", copy.with_name("cut.json"))
    document = json.loads(result.stdout)
    assert result.returncode == 0 and "Dialogue: subtitles (Generated.Film.2020.1080p.en.srt)" in result.stderr
    assert document["output"] == str(copy.with_name("Generated.Film.2020.1080p-trailer.mp4"))
    assert (document["version"], document["film"], document["duration"]) == (1, str(copy), pytest.approx(15, abs=0.1))
    assert document["cards"][0]["text"] == "Generated Film"
    assert json.loads(copy.with_name("cut.json").read_text())["clips"] == document["clips"]
    for clip in document["clips"]:
        assert {"semantic", "temporal", "narrative", "flow"} <= clip["terms"].keys()
        assert {"start", "end", "at", "turning_point", "sentiment", "dialogue"} <= clip.keys()
    spoken = {clip["dialogue"] for clip in document["clips"]} - {""}
    assert spoken and spoken <= {text for _, _, text in LINES[:-1]}


def test_a_repeated_plan_imports_no_network_or_decoder(film):
    trailerctl.plan(film)
    result = run("plan", film, python=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "Dialogue" in result.stdout and "numpy" in imported
    assert not imported & {"torch", "transformers", "av", "cv2", "scipy"}


def test_the_cache_never_changes_the_cut(film, tmp_path, monkeypatch):
    first, second = Options(lambdas=(30, 0, 0, 1)), Options(lambdas=(0, 5, 1, 30))
    earlier, warm = trailerctl.plan(film, first), trailerctl.plan(film, second)
    monkeypatch.setenv("TRAILERCTL_CACHE_DIR", str(tmp_path))
    assert trailerctl.plan(film, second) == warm and warm.clips != earlier.clips


def test_edited_subtitles_and_a_replaced_film_are_noticed(copy):
    copy.with_suffix(".en.srt").write_text(subrip([(9, 11, "Something else entirely.")]))
    assert [cue.text for cue in trailerctl.analyze(copy).cues] == ["Something else entirely."]
    assert trailerctl.analyze(copy).story == pytest.approx((3, SCRIPT.cuts[-1]), abs=0.05)
    generated.write(copy, generated.Script(generated.random_cuts(7, seed=1), seed=1))
    assert len(trailerctl.analyze(copy).shots) == 7


def test_music_is_not_transcribed_as_words(copy):
    copy.with_suffix(".en.srt").unlink()
    analysis = trailerctl.analyze(copy, Options(transcribe="all"))
    assert analysis.cues == () and analysis.dialogue.origin.startswith("none")


def test_an_existing_output_needs_force_and_the_film_is_never_replaced(copy, monkeypatch):
    output, link, content = copy.with_name("out.mp4"), copy.with_name("link.mp4"), copy.read_bytes()
    output.write_text("precious")
    link.symlink_to(copy)
    with monkeypatch.context() as patch:
        patch.setattr("trailerctl.pipeline.planner.analyze", lambda *_: pytest.fail("work began"))
        with pytest.raises(TrailerError, match="already exists; use --force"):
            trailerctl.make(copy, output=output)
        for target in (copy, link):
            with pytest.raises(TrailerError, match="never replaced"):
                trailerctl.make(copy, output=target, force=True)
        patch.setattr(os, "access", lambda *_: False)  # permissions do not bind a superuser
        with pytest.raises(TrailerError, match="read-only"):
            trailerctl.make(copy)
    assert output.read_text() == "precious" and copy.read_bytes() == content
    assert trailerctl.make(copy, Options(duration=5), output, force=True).output.stat().st_size > 10_000


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.mkv"], 1, "error: missing.mkv: No such file or directory\n"),
        (["FILM", "--lambda", "1,2"], 2, "error: --lambda takes four numbers of 0 or more, such as 1,5,10,10\n"),
        (["FILM", "--flow", "acton"], 2, "error: unknown flow 'acton'; did you mean 'action'?\n"),
    ],
)
def test_an_error_is_one_line(film, arguments, status, message):
    result = run("make", *(film if word == "FILM" else word for word in arguments))
    assert (result.returncode, result.stderr, result.stdout) == (status, message, "")


def test_missing_encoders_without_a_network_are_one_line(film, tmp_path):
    folders = {"HF_HUB_CACHE": str(tmp_path), "TRAILERCTL_CACHE_DIR": str(tmp_path)}
    result = run("plan", film, HF_HUB_OFFLINE="1", **folders)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "dinov2-small is missing" in result.stderr.splitlines()[-1] and "trailerctl models download" in result.stderr


def test_once_the_encoders_are_there_no_run_touches_the_network(film, tmp_path, monkeypatch):
    trailerctl.analyze(film)
    guard = (
        "import os, sys; sys.addaudithook(lambda e, _: e in ('socket.connect', 'socket.getaddrinfo') and os._exit(9))"
    )
    monkeypatch.setenv("TRAILERCTL_CACHE_DIR", str(tmp_path))
    assert (
        subprocess.run(
            [sys.executable, "-c", f"{guard}; import trailerctl; trailerctl.analyze(sys.argv[1])", film]
        ).returncode
        == 0
    )


def test_a_narrow_crop_is_centred_where_the_subject_is_in_the_clip(tmp_path):
    """In each shot a figure stands on the left at the key frame, and half a second later on the right."""
    frames = []
    for shot in range(8):
        figure = generated.painting(shot, (70, 110))
        for number in range(72):
            frames.append(np.full((180, 320, 3), 60 + 90 * (shot % 2), np.uint8))
            frames[-1][35:145, 30 if number < 12 else 210 :][:, :70] = figure
    film = encode(tmp_path / "film.mp4", frames, 24, "-force_key_frames", "expr:not(mod(n,72))", "-sc_threshold", 0)
    options = Options(duration=6, aspect="9:16")
    cut = trailerctl.plan(film, options)
    assert [clip.focus[0][1] for clip in cut.clips] == pytest.approx([245 / 320] * len(cut.clips), abs=0.12)
    for kept in film_folder(cut.fingerprint).iterdir():
        if kept.name.startswith(("proxy", "subject")):
            kept.write_bytes(b"damaged")
    assert trailerctl.plan(film, options) == cut
