import av
import numpy as np
import pytest
from PIL import Image

from tests.media.tools import ffmpeg, frames_of, rendered
from trailerctl.planning.cut import Caption, Card, Clip, Finish
from trailerctl.rendering.fonts import font_runs

LINE = Clip(start=0.5, end=2, captions=(Caption(1, 1.5, "Who goes there?"),))


@pytest.fixture(scope="module")
def black(tmp_path_factory):
    return ffmpeg(tmp_path_factory.mktemp("black") / "film.mkv", "-f", "lavfi", "-i", "color=black:s=480x270:r=12:d=3")


def ink(black, text):
    return (
        frames_of(rendered(black, (0, 0.25), cards=(Card(text=text, style="title", duration=1),)))[8].min(axis=2) > 128
    )


@pytest.mark.parametrize("text", ["Amélie", "Сталкер", "七人の侍", "기생충", "وجدة", "शोले", "A Very Long Title " * 5])
def test_a_title_in_any_script_is_drawn_centred_within_the_frame(black, text):
    assert all(letter in font.advances for font, run in font_runs(text, None, True) for letter in run)
    rows, columns = np.nonzero(ink(black, text))
    assert 20 < columns.min() < 235 < 245 < columns.max() < 460
    assert (rows.min() + rows.max()) / 2 == pytest.approx(135, abs=15)


@pytest.mark.parametrize("text", [r"{\alpha&HFF&}A", r"A\NB", "%{pts}:'a',b;[c]"])
def test_a_title_is_text_and_never_markup(black, text):
    rows, columns = np.nonzero(ink(black, text))
    assert np.ptp(rows) < 55 and np.ptp(columns) > 15 * len(text)


def test_an_image_card_keeps_its_shape(black, tmp_path):
    Image.new("RGB", (100, 100), "red").save(tmp_path / "poster.png")
    frame = frames_of(rendered(black, (0, 0.25), cards=(Card(image=str(tmp_path / "poster.png"), duration=1.5),)))[11]
    assert np.ptp(np.nonzero(frame[..., 0] > 200), axis=1) == pytest.approx([269, 269], abs=3)


def test_captions_are_retimed_into_a_track_or_burnt_in(black):
    soft = rendered(black, (2, 3), LINE)
    with av.open(str(soft)) as container:
        (packet,) = [packet for packet in container.demux(subtitles=0) if b"Who goes there?" in bytes(packet)]
        assert packet.pts * packet.time_base == pytest.approx(1.5)
    assert max(frame.max() for frame in frames_of(soft)) < 10
    burnt = frames_of(rendered(black, (2, 3), LINE, finish=Finish(captions="burn")))
    assert [bool(burnt[index][200:].max() > 128) for index in (16, 20, 29)] == [False, True, False]
