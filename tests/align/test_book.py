import textwrap
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trailerctl.align.book import character_names, quotation_finder, read_book
from trailerctl.align.chapters import parse_chapters
from trailerctl.align.synopsis import parse_synopsis, read_synopsis
from trailerctl.align.text import read
from trailerctl.errors import TrailerError

BODIES = [
    (
        f"On day {n} the ferry left Ada in Westmere, where she had never meant to stay for more than a single night.",
        "“We shan’t be long,” said Bruno, who had been saying so since the spring, “and then we’ll go home.”",
    )
    for n in range(3)
]
TITLES = [
    ["Chapter 1", "Chapter 2", "Chapter 3"],
    ["CHAPTER I. The Ferry", "CHAPTER II. The Inn", "CHAPTER III. Home"],
    ["Chapter One", "Chapter Two", "Chapter Three"],
    ["Chapter 1", "Chapter 2", "Chapter 1"],  # a second volume starts again
    ["Глава 1", "Глава 2", "Глава 3"],
    ["I", "II", "III"],
    ["1.", "2.", "3."],
    ["## The Ferry", "## The Inn", "## Home"],
    ["ADA", "BRUNO", "ADA"],
]
PREFACE = "This edition follows the first, apart from a few misprints that the author herself marked in her own copy."
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


@seeded
@given(st.sampled_from(TITLES), st.sampled_from([40, 70, 1000]), st.integers(2, 4), st.booleans(), st.booleans())
def test_every_layout_gives_the_same_chapters(titles, width, newlines, contents, licence):
    blocks = ["Contents", *titles, PREFACE] if contents else []
    blocks += [block for title, body in zip(titles, BODIES, strict=True) for block in (title, *body)]
    text = ("\n" * newlines).join(textwrap.fill(block, width) for block in blocks)
    if licence:
        text = f"{PREFACE}\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n\n{text}\n\n"
        text += f"*** END OF THE PROJECT GUTENBERG EBOOK ***\n{PREFACE}"
    assert [(chapter.number, chapter.paragraphs) for chapter in parse_chapters(text)] == list(enumerate(BODIES, 1))


@seeded
@given(st.lists(st.text(max_size=12) | st.sampled_from(["\n", "\n\n", "Chapter 1", "II", "Prologue", PREFACE, "“"])))
def test_any_text_gives_full_chapters_in_order(parts):
    chapters = parse_chapters("".join(parts))
    numbers = [chapter.number or 0 for chapter in chapters]
    assert numbers == sorted(numbers)
    assert all(chapter.paragraphs and all(chapter.paragraphs) for chapter in chapters)


def test_a_prologue_is_not_chapter_one_and_an_epilogue_is_past_the_last():
    titles = ["Preface", "Prologue", "Chapter 1", "Chapter 2", "Epilogue", "Acknowledgements"]
    chapters = parse_chapters("\n\n".join(f"{title}\n\n{PREFACE}" for title in titles))
    assert [(chapter.title, chapter.number) for chapter in chapters] == list(zip(titles[1:5], range(4), strict=True))


def test_a_book_without_headings_is_cut_into_unnumbered_parts():
    chapters = parse_chapters("\n\n".join([PREFACE] * 400))
    assert [chapter.number for chapter in chapters] == [None] * 3
    assert sum(len(chapter.paragraphs) for chapter in chapters) == 400


@pytest.mark.parametrize("marks", ['""', "“”", "‘’", "''", "«»", "„“", "»«", "「」"])
def test_quotation_styles(marks):
    paragraph = "{0}We shan’t be long,{1} said Ada’s brother. {0}Wait here.{1}".format(*marks)
    assert quotation_finder([paragraph])(paragraph) == ["We shan’t be long,", "Wait here."]


def test_dialogue_after_dashes():
    paragraph = "— Мы ненадолго, — сказал Бруно. — Жди здесь."
    assert quotation_finder([paragraph])(paragraph) == ["Мы ненадолго,", "Жди здесь."]


def test_names_are_people_and_not_places_or_first_words():
    assert character_names(paragraph for body in BODIES for paragraph in body) == ["Ada", "Bruno"]


def write_epub(path, contents="nav", extra=None):
    pages = [
        f'<h2 id="c{n}">Part<br/>{n}</h2>' + "".join(f"<p><b>{text[0]}</b>{text[1:]}</p>\n" for text in body)
        for n, body in enumerate(BODIES)
    ]
    links = [("front.xhtml", "Copyright"), ("a%20b.xhtml", "Ferry"), ("a%20b.xhtml#c1", "Inn"), ("c.xhtml#c2", "Home")]
    items = {
        "nav": '<item id="t" href="toc" properties="nav"/>',
        "ncx": '<item id="t" href="toc" media-type="application/x-dtbncx+xml"/>',
        "none": "",
    }
    point = '<navPoint><navLabel><text>{1}</text></navLabel><content src="{0}"/></navPoint>'
    entry = '<li><a href="{}">{}</a></li>' if contents == "nav" else point
    members = {
        "META-INF/container.xml": '<container xmlns="urn:c"><rootfile full-path="o/book.opf"/></container>',
        "o/book.opf": f'<package xmlns="urn:p"><manifest>{items[contents]}<item id="c" href="c.xhtml"/>'
        '<item id="a" href="a%20b.xhtml"/><item id="f" href="front.xhtml"/></manifest>'
        '<spine><itemref idref="f"/><itemref idref="a"/><itemref idref="c"/></spine></package>',
        "o/toc": f"<nav>{''.join(entry.format(*link) for link in links)}</nav>",
        "o/front.xhtml": f"<html><body><p>{PREFACE}</p></body></html>",
        "o/a b.xhtml": f"<html><head><title>Ferry</title></head><body>{pages[0]}{pages[1]}</body></html>",
        "o/c.xhtml": f"<html><body><div>{pages[2]}</div></body></html>",
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | (extra or {})).items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("contents", ["nav", "ncx", "none"])
def test_epub(tmp_path, contents):
    chapters = read_book(write_epub(tmp_path / "ferry.epub", contents))
    assert [(chapter.number, chapter.paragraphs) for chapter in chapters] == list(enumerate(BODIES, 1))
    assert chapters[1].title == ("Part 1" if contents == "none" else "Inn")


@pytest.mark.parametrize(
    ("member", "content", "cause"),
    [
        ("o/c.xhtml", lambda: " " * 50_000_001, "limit of 50 MB"),
        ("o/book.opf", lambda: '<!DOCTYPE a [<!ENTITY b "ha">]><package>&b;</package>', "entities"),
        ("META-INF/encryption.xml", lambda: '<e><CipherReference URI="o/c.xhtml"/></e>', "DRM"),
        ("META-INF/container.xml", lambda: "<container/>", "cannot be read as EPUB"),
    ],
)
def test_epub_refusals(tmp_path, member, content, cause):
    with pytest.raises(TrailerError, match=cause):
        read_book(write_epub(tmp_path / "ferry.epub", extra={member: content()}))


def test_limits_on_plain_text(tmp_path):
    with (path := tmp_path / "long.txt").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(TrailerError, match="limit of 50 MB"):
        read(path, "book")
    path.write_text("The ferry leaves. " * 2001)
    with pytest.raises(TrailerError, match="2,001 sentences"):
        read(path, "synopsis")
    path.write_text("The ferry leaves. " * 20_000)
    with pytest.raises(TrailerError, match="is it a book"):
        read(path, "synopsis")


SENTENCES = ["Dr. Okafor misses the ferry.", "She meets Ada & Bruno at the inn.", "They row home!"]


@seeded
@given(st.integers(12, 100), st.sampled_from(["\n", " \n", "\n\n"]), st.sampled_from([" ", "  ", "[12] ", "\n"]))
def test_a_synopsis_may_be_broken_anywhere(width, newline, between):
    text = between.join(textwrap.fill(sentence, width) for sentence in SENTENCES)
    assert parse_synopsis(f"Plot\n{text}".replace("\n", newline)) == SENTENCES


@pytest.mark.parametrize(
    "nfo",
    [
        '<?xml version="1.0" encoding="UTF-8"?>\n<movie><outline>No.</outline><plot>{} {} {}</plot></movie>',
        "<movie><plot/><outline>{}[CR]{} {}</outline></movie>\nhttps://example.org/film?a=1&b=2",
        "<episodedetails><plot>{} {}</plot></episodedetails><episodedetails><plot>{}</plot></episodedetails>",
    ],
)
def test_nfo(tmp_path, nfo):
    (path := tmp_path / "movie.nfo").write_text(nfo.format(*SENTENCES).replace(" & ", " &amp; "), "utf-8-sig")
    assert read_synopsis(path) == SENTENCES


@pytest.mark.parametrize(
    ("content", "cause"),
    [("Video: x264", "no <plot>"), ("<movie><plot/></movie>", "no plot"), ("<movie><plot>a</movie>", "cannot be read")],
)
def test_nfo_refusals(tmp_path, content, cause):
    (path := tmp_path / "movie.nfo").write_text(content)
    with pytest.raises(TrailerError, match=cause):
        read_synopsis(path)
