from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.media.tools import ffmpeg
from tests.samples import subrip
from trailerctl import TrailerError
from trailerctl.media.probe import probe
from trailerctl.media.sidecars import find_dialogue
from trailerctl.media.subtitles import parse_cues, read_cues

FRENCH = [
    "Où étais-tu passé, hier à la fête ?",
    "Ça ne te regarde pas, chère sœur.",
    "Déjà vu, n'est-ce pas ? Très bien.",
]
RUSSIAN = ["Где ты был вчера вечером?", "Это тебя не касается, сестра.", "Мы опоздаем на последний паром."]
JAPANESE = ["昨日の夜はどこにいたの？", "あなたには関係ないでしょう。", "最後の船に間に合わないよ。"]


def timed(texts):
    return subrip([(2 * number + 1, 2 * number + 2, text) for number, text in enumerate(texts)])


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("texts", "encoding"),
    [
        (FRENCH, "utf-8"),
        (FRENCH, "utf-8-sig"),
        (FRENCH, "utf-16"),
        (FRENCH, "cp1252"),
        (RUSSIAN, "cp1251"),
        (JAPANESE, "shift_jis"),
    ],
)
def test_encodings_and_line_ends(tmp_path, texts, encoding, newline):
    path = tmp_path / "film.srt"
    path.write_text("\n" + timed(texts), encoding=encoding, newline=newline)
    assert [cue.text for cue in read_cues(path)] == texts


def test_only_the_spoken_words_are_kept_in_order():
    messy = [
        (9, 10, "{\\an8}<i>Not <b>yet</b>.</i>"),
        (1, 2, "Subtitles by someone at www.example.org"),
        (3, 5, "[door slams]\\N- KEEPER: (softly) Who's there?\\N- It's  me."),
        (4, 6, "♪ la la la ♪"),
        (4.5, 8, "\x1b[32mMeet me at 10:30.\x00 Listen: don't be late."),
        (11, 12, "(THUNDER)"),
    ]
    cues = parse_cues(subrip(messy), "messy")
    assert [cue.text for cue in cues] == [
        "Who's there? It's me.",
        "Meet me at 10:30. Listen: don't be late.",
        "Not yet.",
    ]
    assert cues[0].speaker == "KEEPER"


PIECES = [
    "WEBVTT\n",
    "1\n",
    "\n",
    "00:00:01,000 --> 00:00:02,000\n",
    "00:01.000 --> 00:02.000\n",
    "{1}{25}",
    "[Script Info]\nScriptType: v4.00+\n",
    "[V4+ Styles]\n",
    "[Events]\n",
    "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,",
    "Style: ",
    "<i>",
    "{\\p1}",
    "♪",
    "A: ",
    "[1][20]",
    '{"',
    "<SAMI>",
    "<tt ",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=14).map("".join))
def test_any_text_gives_clean_cues_or_one_line(text):
    with suppress(TrailerError):
        for cue in parse_cues(text, "fuzzed", 25):
            assert cue.start < cue.end and cue.text == " ".join(cue.text.split()) != ""


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    sources = ["-f", "lavfi", "-i", "testsrc2=s=96x54:d=3", "-f", "lavfi", "-i", "sine=d=3"]
    return ffmpeg(tmp_path_factory.mktemp("english") / "film.mkv", *sources, "-metadata:s:a", "language=eng")


@pytest.mark.parametrize(
    ("names", "language", "taken"),
    [
        (["Film.de.srt", "Film.eng.srt", "Film.srt"], None, "Film.eng.srt"),
        (["Film.en.forced.srt", "Film.de.srt"], None, "Film.de.srt"),
        (["Film.en.sdh.srt", "Film.English.default.srt"], None, "Film.English.default.srt"),
        (["Film.hi.srt", "Film.en.hi.srt"], None, "Film.en.hi.srt"),
        (["Film.hi.srt", "Film.en.hi.srt"], "hi", "Film.hi.srt"),
        (["Subs/FILM.EN.SRT", "Film.fr.srt"], None, "FILM.EN.SRT"),
        (["Film.2.srt", "Film.Returns.en.srt", "Film 2.srt", "Film.forced.srt"], None, ""),
        (["Film.sub", "Film.idx"], None, ""),
    ],
)
def test_the_full_sidecar_in_the_audios_language_is_taken(english, tmp_path, names, language, taken):
    (tmp_path / "Subs").mkdir()
    (tmp_path / "Film.mkv").symlink_to(english)
    for name in names:
        (tmp_path / name).write_text(timed(["Hello."]))
    assert find_dialogue(probe(tmp_path / "Film.mkv"), language)[1] == taken


def test_an_embedded_forced_track_is_passed_over(english, tmp_path):
    for name in ("Forced", "German", "Full"):
        (tmp_path / f"{name}.srt").write_text(timed([f"{name}."]))
    inputs = [part for name in ("Forced", "German", "Full") for part in ("-i", tmp_path / f"{name}.srt")]
    marks = [
        "-disposition:s:0",
        "forced+default",
        *(part for n, code in enumerate(["eng", "ger", "eng"]) for part in (f"-metadata:s:s:{n}", f"language={code}")),
    ]
    film = ffmpeg(
        tmp_path / "film.mkv",
        "-i",
        english,
        *inputs,
        *(part for n in range(4) for part in ("-map", n)),
        "-c",
        "copy",
        *marks,
    )
    assert [cue.text for cue in find_dialogue(probe(film), None)[0]] == ["Full."]
