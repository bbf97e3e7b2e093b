import textwrap
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from trailerctl.align.layout import parse_lines
from trailerctl.align.screenplay import parse_screenplay, read_screenplay
from trailerctl.align.script import speaker_name
from trailerctl.errors import TrailerError

SCENE = [
    ("action", "Rain hammers the tin roof of the shed while two figures drag a rowing boat out of the storm."),
    ("ADA", "I told you that the tide would turn before we had got the boat halfway up the beach."),
    ("BRUNO", "You tell me a great many things, and most of them come too late to be of use."),
    ("action", "She wrings out her hat and hangs it on an oar, then looks for something dry to burn."),
    ("ADA", "Matches?"),
    ("BRUNO", "In the sea, with the café’s bread."),
]
HEADINGS = [f"{side}. BOAT SHED - NIGHT" for side in ("INT", "EXT", "INT")]
EXPECTED = [(heading, SCENE) for heading in HEADINGS]


def summary(scenes):
    return [(scene.heading, [(line.speaker or line.kind, line.text) for line in scene.lines]) for scene in scenes]


def typed(margin=0, inset=10, blank=1, numbered=False, cue="{}", glued=False):
    rows = [" " * 30 + "THE SHED", "", " " * 26 + "a second draft", "", ""]
    for number, heading in enumerate(HEADINGS, 1):
        rows += [" " * margin + (f"{number}   {heading}   {number}" if numbered else heading), *[""] * blank]
        for who, text in SCENE:
            if who == "action":
                rows = rows[:-blank] if glued else rows
                rows += [" " * margin + row for row in textwrap.wrap(text, 60)]
            else:
                rows += [" " * (margin + 2 * inset) + cue.format(who), " " * (margin + inset * 3 // 2) + "(drily)"]
                rows += [" " * (margin + inset) + row for row in textwrap.wrap(text, 35)]
            rows += [""] * blank
        rows += [" " * 50 + "CUT TO:", "", " " * 50 + "(CONTINUED)", "", " " * 60 + f"{number}.", ""]
    return "\n".join(rows)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    margin=st.integers(0, 15),
    inset=st.sampled_from([0, 5, 10]),
    blank=st.integers(1, 3),
    numbered=st.booleans(),
    cue=st.sampled_from(["{}", "{} (V.O.)", "{} (CONT'D)", "{}:", "{}'S VOICE", "{}   *"]),
    glued=st.booleans(),
    trailing=st.sampled_from(["", "  ", "\t"]),
)
def test_every_layout_reads_the_same(trailing, **layout):
    assert summary(parse_screenplay(typed(**layout).replace("\n", trailing + "\n"))) == EXPECTED


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.text(max_size=12) | st.sampled_from(["\n", "\n\n", "INT. ", "ADA", "(", ":", "     ", "-"])))
def test_any_text_gives_lines_in_order(parts):
    lines = parse_lines("".join(parts))
    assert [line.row for line in lines] == sorted({line.row for line in lines})
    assert all(line.text and (line.speaker is None) == (line.kind != "dialogue") for line in lines)


def test_speakers_may_label_their_rows():
    body = "\n\n".join(text if who == "action" else f"{who.title()}: {text}" for who, text in SCENE)
    assert summary(parse_screenplay("\n\n".join(f"{heading}\n\n{body}" for heading in HEADINGS))) == EXPECTED


def test_scenes_without_int_or_ext_are_found_by_their_time_of_day():
    text = "\n".join([typed().partition("draft")[2]] * 12).replace("INT. ", "").replace("EXT. ", "")
    assert [scene.heading for scene in parse_screenplay(text)] == ["BOAT SHED - NIGHT"] * 36


@pytest.mark.parametrize("cue", ["Ada (V.O.)", "ADA O.S.", "VOICE OF ADA", "ADA. (CONT'D)", "ADA ^"])
def test_extensions_are_not_part_of_a_name(cue):
    assert speaker_name(cue) == "ADA"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends(tmp_path, encoding):
    (path := tmp_path / "shed.txt").write_text(typed(), encoding, newline="\r\n")
    assert summary(read_screenplay(path)) == EXPECTED


def test_control_codes_are_dropped(tmp_path):
    (path := tmp_path / "shed.txt").write_text(typed().replace("Matches?", "\x1b[32mMat\xadches?\x1b[0m"), "utf-8")
    assert summary(read_screenplay(path)) == EXPECTED


def test_fountain(tmp_path):
    body = "\n\n".join(text if who == "action" else f"@{who.title()}\n(drily)\n{text}" for who, text in SCENE)
    body = body.replace("Matches?", "*Matches?*[[louder]]").replace("@Bruno", "BRUNO ^")
    text = "Title: The Shed\n\n/* INT. CUT - DAY */\n\n" + "\n\n".join(
        f"{h} #1#\n\n{body}\n\nCUT TO:" for h in HEADINGS
    )
    (path := tmp_path / "shed.fountain").write_text(text, "utf-8")
    assert summary(read_screenplay(path)) == EXPECTED


def test_final_draft(tmp_path):
    def paragraph(kind, text):
        return f'<Paragraph Type="{kind}"><Text>{escape(text[:4])}</Text><Text>{escape(text[4:])}</Text></Paragraph>'

    parts = [
        paragraph("Action", text) if who == "action" else paragraph("Character", who) + paragraph("Dialogue", text)
        for who, text in SCENE
    ]
    body = "".join(parts[:4]) + f"<Paragraph><DualDialogue>{''.join(parts[4:])}</DualDialogue></Paragraph>"
    content = "".join(paragraph("Scene Heading", heading.lower()) + body for heading in HEADINGS)
    (path := tmp_path / "shed.FDX").write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><FinalDraft><Content>{content}</Content></FinalDraft>', "utf-8"
    )
    assert summary(read_screenplay(path)) == EXPECTED


def write_pdf(path, rows):
    canvas = Canvas(str(path))
    for first in range(0, len(rows), 30):
        canvas.setFont("Courier", 12)
        for at, row in enumerate(rows[first : first + 30]):
            canvas.drawString(72 + 7.2 * (len(row) - len(row.lstrip())), 780 - 12 * at, row.strip())
        canvas.showPage()
    canvas.save()
    return path


def test_pdf(tmp_path):
    assert summary(read_screenplay(write_pdf(tmp_path / "shed.pdf", typed().split("\n")))) == EXPECTED


def test_a_scan_is_refused(tmp_path):
    with pytest.raises(TrailerError, match="OCR"):
        read_screenplay(write_pdf(tmp_path / "scan.pdf", [""]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "no character names"),
        ("a.txt", b"It was a dark night, and nobody in the village said a word.", "no character names"),
        ("a.pdf", b"%PDF-1.4 cut off", "cannot be read as PDF"),
        ("a.fdx", b"<FinalDraft><Content>", "cannot be read as Final Draft"),
        ("a.fdx", b'<!DOCTYPE a [<!ENTITY b "ha">]><FinalDraft>&b;</FinalDraft>', "entities"),
        ("a.fountain", b"ha " * 10_000, "limit"),
        ("a.fountain", b"[[ ha\n" * 10_000, "never closed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, name, content, cause):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(TrailerError, match=f"{name}: .*{cause}"):
        read_screenplay(path)
