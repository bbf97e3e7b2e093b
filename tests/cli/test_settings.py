import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tests.commands import USER_CONFIG, run
from trailerctl import Flow, Options, TrailerError, UsageError, load_options
from trailerctl.options import ABOUT, flag_of
from trailerctl.planning.flows import FLOWS
from trailerctl.settings import arguments, changed_values, with_values

PRESETS = """duration = 12
card = ["Cet été, à Besançon, une île disparaît", "Bientôt près de chez vous"]

[presets.social]
shots = 3
aspect = "9:16"
lambda = [1, 2, 3, 4]
weight = { quote = 20 }
"""
SOCIAL = Options(
    shots=3,
    aspect="9:16",
    lambdas=(1, 2, 3, 4),
    weight={"quote": 20},
    card=("Cet été, à Besançon, une île disparaît", "Bientôt près de chez vous"),
)


@pytest.mark.parametrize(
    "data",
    [
        PRESETS.encode(),
        PRESETS.encode("utf-8-sig"),
        PRESETS.encode("utf-16"),
        PRESETS.replace("\n", "\r\n").encode(),
        PRESETS.replace("\n", "\r").encode(),
        PRESETS.replace("\n", " \t\n\n  ").encode(),
        PRESETS.replace("[1, 2, 3, 4]", '" 1, 2, 3, 4 "').replace("shots = 3", 'Shots = " 3 "').encode(),
    ],
    ids=["clean", "bom", "utf-16", "crlf", "cr", "spaces", "as-typed"],
)
def test_a_preset_file_reads_the_same_however_it_was_saved(here, data):
    (here / "c.toml").write_bytes(data)
    assert load_options(here / "c.toml", "social") == SOCIAL


def test_a_code_page_is_refused_rather_than_guessed(here):
    (here / "c.toml").write_bytes(PRESETS.encode("cp1252"))
    with pytest.raises(TrailerError, match="line 2 is not UTF-8"):
        load_options(here / "c.toml")


def test_flags_lie_over_a_preset_which_lies_over_the_users_defaults(film):
    USER_CONFIG.write_text('duration = 9\nseed = 2\ntitle = 1984\n[presets.calm]\nflow = "drama"\nseed = 3\n')
    cut = run("plan", film, "--preset", "calm", "--duration", "10", "--json").json
    assert cut["settings"] == {"duration": 10, "seed": 3, "flow": "drama", "title": "1984"}
    Path("other.toml").write_text("")
    assert run("plan", film, "--config", "other.toml", "--json").json["settings"] == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("durration = 5", "did you mean 'duration'"),
        ('quality = "hihg"', "did you mean 'high'"),
        ('flow = "acton"', "did you mean 'action'"),
        ("weight = { qoute = 3 }", "did you mean 'quote'"),
        ("[preset.a]\nseed = 1", "did you mean 'presets'"),
        ("[presets.unused]\nsede = 1", "did you mean 'seed'"),
        ("flow = { intensity = [0, 1], pase = [2] }", "did you mean 'pace'"),
        ('duration = "long"', "c.toml: --duration takes SECONDS, not 'long'"),
        ("seed = 1\nflow = action", "line 2"),
    ],
)
def test_a_mistake_is_named_before_the_film_is_read(text, message):
    Path("c.toml").write_text(text)
    Path("film.mkv").write_text("not a film")
    assert message in run("make", "film.mkv", "--config", "c.toml", status=2).err


def test_a_misspelt_preset_gets_a_suggestion(here):
    (here / "c.toml").write_text(PRESETS, encoding="utf-8")
    with pytest.raises(UsageError, match="did you mean 'social'"):
        load_options(here / "c.toml", "socail")


def test_files_are_relative_to_the_preset_file_and_text_stays_text(here):
    (here / "sets").mkdir()
    (here / "sets" / "c.toml").write_text('music = "beds/a.ogg"\nend-card = "c.toml"\n[presets.a]\nend-card = "l.png"')
    options = load_options(Path("sets/c.toml"))
    assert (options.music, options.end_card) == (str(here / "sets" / "beds" / "a.ogg"), "c.toml")
    assert load_options(Path("sets/c.toml"), "a").end_card == str(here / "sets" / "l.png")


def test_a_whole_flow_survives_the_trip_to_a_worker():
    options = Options(flow=Flow((0.0, 1.0), pace=(3.0, 1.0), talk=0.5))
    assert with_values(Options(), json.loads(json.dumps(changed_values(options)))) == options


def test_equal_settings_are_written_alike():
    typed = with_values(Options(), {"duration": "60", "lambda": "1,5,10,10"})
    assert json.dumps(changed_values(typed)) == json.dumps(changed_values(Options(duration=60))) == '{"duration": 60}'


ATOMS = st.none() | st.booleans() | st.integers(-(10**400), 10**400) | st.floats() | st.text(max_size=12)
VALUES = ATOMS | st.lists(ATOMS, max_size=5) | st.dictionaries(st.sampled_from(["intensity", "quote", "x"]), ATOMS)


@seed(6)
@settings(max_examples=600, deadline=None, database=None)
@given(st.sampled_from([flag_of(name) for name in ABOUT]), VALUES)
def test_any_value_is_taken_or_refused_in_one_line(flag, value):
    try:
        options = with_values(Options(), {flag: value})
    except TrailerError as error:
        assert "\n" not in str(error)
    else:
        assert changed_values(with_values(Options(), changed_values(options))) == changed_values(options)


@seed(6)
@settings(max_examples=100, deadline=None, database=None)
@given(
    st.tuples(*[st.floats(0, 1e6)] * 4),
    st.floats(3, 1200),
    st.text(min_size=1).map(str.strip).filter(bool),
    st.lists(st.floats(0, 1), min_size=1, max_size=4),
)
def test_printed_arguments_give_the_same_options(lambdas, duration, title, flow):
    options = replace(Options(), lambdas=lambdas, duration=duration, title=title, flow=tuple(flow))
    words = shlex.split(shlex.join(arguments(changed_values(options))))
    assert (
        with_values(Options(), {flag[2:]: value for flag, value in zip(words[::2], words[1::2], strict=True)})
        == options
    )


def test_flows_are_drawn_to_their_shape():
    lines = run("flows").out.splitlines()
    top = lines[lines.index(f"slow-burn: {FLOWS['slow-burn'].about}") + 1]
    assert top[:40].isspace() and top[47] in "▇█"
    assert run("flows", "--json").json["teaser"]["intensity"] == list(FLOWS["teaser"].intensity)
