import numpy as np
import pytest

from tests.media.tools import encode, frames_of, rendered
from trailerctl import TrailerError
from trailerctl.planning.cut import Clip


@pytest.fixture
def greys(tmp_path):
    """A second of grey 200, then one of grey 50."""
    return encode(tmp_path / "film.mkv", np.repeat([200, 50], 12)[:, None, None, None] * np.ones((36, 64, 3)), 12)


def test_a_crossfade_blends_evenly_and_a_dip_goes_through_black(greys):
    blended = frames_of(rendered(greys, (0, 0.5), Clip(start=1, end=1.5, crossfade=2 / 12)))
    assert [frame.mean() for frame in blended] == pytest.approx([200] * 4 + [150, 100] + [50] * 4, abs=4)
    dipped = frames_of(
        rendered(greys, Clip(start=0, end=0.5, fade_out=0.25), Clip(start=0.5, end=0.75, fade_in=1 / 12))
    )
    assert [frame.mean() for frame in dipped] == pytest.approx([200, 200, 200, 150, 100, 50, 100, 200, 200], abs=4)


def test_the_index_comes_first(greys):
    data = rendered(greys, (0, 1)).read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_a_failed_render_leaves_the_earlier_output_and_nothing_else(greys, monkeypatch):
    earlier = rendered(greys, (0, 1)).read_bytes()
    monkeypatch.setattr("trailerctl.rendering.video.X264", {"standard": ("no such preset", 21)})
    with pytest.raises(TrailerError, match="FFmpeg failed"):
        rendered(greys, (1, 2))
    assert {path.name: path.read_bytes() == earlier for path in greys.parent.iterdir()} == {
        "film.mkv": False,
        "out.mp4": True,
    }
