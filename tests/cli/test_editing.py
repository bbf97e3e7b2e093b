import json
import re
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from PIL import Image

import trailerctl
from tests import samples
from tests.commands import place, run
from trailerctl.rendering.sheet import GAP, TILE_SIDE


def shots_of(cut):
    return [clip["shot"] for clip in cut["clips"]]


def picture_at(path, time):
    with av.open(str(path)) as container:
        frame = next(frame for frame in container.decode(video=0) if frame.time >= time)
        return frame.to_ndarray(width=16, height=9, format="rgb24", interpolation="AREA").astype(int)


def test_shots_lists_the_cuts_the_graph_and_the_scores(film, analyzed):
    shots = run("shots", film, "--no-sheet", "--json").json["shots"]
    assert [shot["start"] for shot in shots] == pytest.approx(samples.SCRIPT.cuts[:-1], abs=0.1)
    assert [shot["scores"]["intensity"] for shot in shots] == pytest.approx(analyzed.shots.intensity, abs=1e-3)
    assert sum(edge["probability"] for edge in shots[0]["neighbours"]) == pytest.approx(1, abs=0.01)
    assert all(edge["shot"] > shot["id"] for shot in shots for edge in shot["neighbours"])
    assert not Path("trailerctl-drafts").exists()


def test_find_gives_the_shot_of_a_line_and_its_picture(film):
    start, end, text = samples.LINES[1]
    found = run("shots", film, "--find", "FÉRRY,  sails", "--json").json
    (shot,) = found["shots"]
    assert shot["start"] <= (start + end) / 2 < shot["end"] and shot["dialogue"] == text
    tile = Image.open(found["sheets"][0]).crop((GAP, GAP, GAP + TILE_SIDE, GAP + TILE_SIDE * 9 // 16))
    tile = np.asarray(tile.resize((16, 9), Image.Resampling.BOX))
    own, next_one = (np.abs(tile - picture_at(film, shot[edge] + 0.05)).mean() for edge in ("start", "end"))
    assert own < next_one / 2
    assert "No shot has that dialogue" in run("shots", film, "--find", "submarine").out


def test_a_long_list_gets_numbered_sheets(film, analyzed, monkeypatch):
    monkeypatch.setattr("trailerctl.pipeline.listing.SHEET_ROWS", 1)
    sheets = run("shots", film, "-o", "s.jpg", "--json").json["sheets"]
    assert [Path(sheet).name for sheet in sheets] == [f"s-{n + 1}.jpg" for n in range(-(-len(analyzed.shots) // 8))]
    assert "s-1.jpg: already exists" in run("shots", film, "-o", "s.jpg", status=1).err


def test_the_walk_plans_around_pins_and_bans(film, analyzed):
    before = shots_of(run("plan", film, "--json").json)
    unused = next(shot for shot in range(len(analyzed.shots)) if shot not in before)
    cut = run(
        "plan", film, "--pin", unused, "--pin", "0:45-0:46.5", "--ban", before[0], "--ban", "30s-36s", "--json"
    ).json
    assert unused in shots_of(cut) and before[0] not in shots_of(cut)
    assert any((clip["start"], clip["end"]) == pytest.approx((45, 46.5), abs=0.05) for clip in cut["clips"])
    assert not any(clip["start"] < 36 and clip["end"] > 30 for clip in cut["clips"])
    assert "shot ids run from 0" in run("plan", film, "--pin", "999", status=2).err


def offered(prompts):
    """For each table of offers, the shot of each number."""
    tables = re.split(r"Clip \d+ of", prompts)[1:]
    return [{int(n): int(shot) for n, shot in re.findall(r"^ *(\d+) +(\d+) +\d:\d\d", t, re.MULTILINE)} for t in tables]


def test_a_person_opens_the_walk_and_can_undo(film):
    done = run("plan", film, "-i", "-o", "cut.json", "--json", stdin=b"2\n1\nu\nnonsense\n3\nf\n")
    first, second, _, again, _ = offered(done.err)
    assert again == second
    assert shots_of(done.json)[:2] == [first[2], second[3]]
    assert len(done.json["clips"]) > 2 and done.json["duration"] == pytest.approx(done.json["budget"], abs=1)
    assert shots_of(json.loads(Path("cut.json").read_text())) == shots_of(done.json)


def test_a_walk_taken_to_its_end_is_kept_even_without_an_output(film):
    done = run("plan", film, "-i", "--json", stdin=b"\n" * 20)
    chosen = [offers[1] for offers in offered(done.err)]
    assert "can go no further" in done.err and shots_of(done.json)[: len(chosen)] == chosen
    assert [clip.shot for clip in trailerctl.load_cut(done.json["files"]["cut"]).clips] == shots_of(done.json)


def test_offers_can_be_seen_and_played(film, monkeypatch):
    seen = []

    def view(path):
        with av.open(path) as container:
            seen.append((Path(path).suffix, sum(1 for _ in container.decode(video=0))))

    monkeypatch.setattr("typer.launch", view)
    done = run("plan", film, "-i", "-o", "cut.json", stdin=b"m\nv\nv2\nq\n", status=1)
    assert [len(offers) for offers in offered(done.err)] == [5, 10]
    assert seen[0] == (".jpg", 1) and seen[1][0] == ".mp4" and seen[1][1] > 16
    assert not Path("cut.json").exists()


def test_an_edited_cut_renders_as_edited_from_a_film_that_has_moved(film, here):
    run("plan", place(film, here / "old" / "f.mkv"), "-o", "cut.json")
    cut = json.loads(Path("cut.json").read_text())
    edits = {"clips": [{"start": 40, "end": 41}, {"start": 10, "end": 12, "sound": None}], "cards": [], "music": []}
    Path("cut.json").write_text(json.dumps(cut | edits))
    (here / "old").rename("new")
    assert "--film" in run("render", "cut.json", "-o", "t.mp4", status=1).err

    done = run("render", "cut.json", "--film", "new/f.mkv", "-o", "t.mp4", "--height", "90", "--json").json
    assert (done["duration"], done["film"]) == (3, str(here / "new" / "f.mkv"))
    for at, time in ((0.5, 40.5), (2.0, 11.0)):
        assert np.abs(picture_at("t.mp4", at) - picture_at(film, time)).mean() < 8
    assert "not the film" in run("render", "cut.json", "--film", "t.mp4", "-o", "u.mp4", status=1).err


@pytest.mark.parametrize(
    ("edit", "field"),
    [
        ({"clips": [{"start": 5, "end": 4}]}, "clips[0].end"),
        ({"clips": [{"start": "0:05", "end": 6}]}, "clips[0].start"),
        ({"clips": [{"start": 5, "end": 6, "crosfade": 1}]}, "crosfade"),
        ({"clips": [{"start": 5, "end": 600}]}, "clips[0].end"),
        ({"clips": [{"start": 5, "end": 6, "sound": {"start": 600, "end": 601}}]}, "clips[0].sound.end"),
        ({"cards": [{"image": "gone.png"}]}, "cards[0].image"),
        ({"music": [{"file": "gone.ogg", "start": 0, "end": 1}]}, "music[0].file"),
        ({"finish": {"quality": "best"}}, "finish.quality"),
    ],
)
def test_a_faulty_edit_is_named(film, edit, field):
    Path("cut.json").write_text(json.dumps({"film": str(film), "clips": [{"start": 5, "end": 6}]} | edit))
    message = run("render", "cut.json", "-o", "t.mp4", status=1).err
    assert f"`{field}`" in message and message.count("\n") == 1
    assert not Path("t.mp4").exists()


def test_a_slip_in_the_syntax_is_given_by_its_line():
    Path("cut.json").write_text('{\n"film": "f.mkv",\n"clips": [{"start": 1:05, "end": 70}]\n}')
    assert "line 3" in run("render", "cut.json", status=1).err


def test_what_json_prints_is_a_cut_file(film):
    done = run("plan", film, "--proposals", "2", "--export", "otio", "--json")
    Path("cut.json").write_text(done.out)
    assert [clip.shot for clip in trailerctl.load_cut("cut.json").clips] == shots_of(done.json)


CUT = {
    "film": "Léon.mkv",
    "clips": [{"start": 1, "end": 3}, {"start": 7, "end": 9, "crossfade": 0.5, "sound": {"start": 6, "end": 9}}],
    "cards": [{"text": "Cet été, à Besançon, une île disparaît", "before": 0}],
    "music": [{"start": 0, "end": 4}],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n\n"])
def test_a_cut_file_reads_the_same_however_it_was_saved(here, encoding, line_end):
    text = json.dumps(CUT, indent=2, ensure_ascii=False).replace("\n", line_end)
    Path("cut.json").write_bytes(text.encode(encoding))
    cut = trailerctl.load_cut("cut.json")
    assert (cut.film, cut.cards[0].text, cut.duration) == (str(here / "Léon.mkv"), CUT["cards"][0]["text"], 5.5)


@seed(6)
@settings(max_examples=200, deadline=None, database=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 400), st.integers(0, 4), st.sampled_from(["", ",", "-", "9", "null", '"', "[]", "1e99", "{}"]))
def test_any_slip_in_a_cut_file_gives_a_sound_cut_or_one_line(at, lost, added):
    text = json.dumps(CUT)
    at %= len(text)
    Path("cut.json").write_text(text[:at] + added + text[at + lost :])
    try:
        cut = trailerctl.load_cut("cut.json")
    except trailerctl.TrailerError as error:
        assert str(error).startswith("cut.json: ") and "\n" not in str(error)
    else:
        assert all(0 <= clip.at < clip.at + clip.length <= cut.duration + 1e-6 for clip in cut.clips)
