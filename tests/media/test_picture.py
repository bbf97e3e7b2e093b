"""Shape, colour and fields: a circle, colour bars and a moving bar come out as they should look."""

import av
import cv2
import numpy as np
import pytest

from tests.media.tools import encode, ffmpeg, frames_of, rendered
from trailerctl.media.tonemap import tone_map
from trailerctl.planning.cut import Clip, Finish

BARS = np.array(
    [
        (150, 150, 150),
        (170, 170, 40),
        (40, 170, 170),
        (40, 170, 40),
        (170, 40, 170),
        (170, 40, 40),
        (40, 40, 170),
        (20, 20, 20),
    ]
)
HDR = "zscale=tin=709:pin=709:min=709:t={}:p=2020:m=2020_ncl:npl=203,format=yuv420p10le"


def circle(width=320, height=180, x=None):
    """A white circle, with a red mark at the top left."""
    frame = np.full((height, width, 3), 40, np.uint8)
    frame[: height // 6, : width // 6] = (255, 0, 0)
    return [cv2.circle(frame, (x or width // 2, height // 2), 40, (255, 255, 255), -1)] * 24


def assert_upright_and_round(frame):
    rows, columns = np.nonzero(frame.min(axis=2) > 150)
    assert np.ptp(columns) == pytest.approx(np.ptp(rows), abs=2)
    assert frame[5, 5, 0] > 200 > 60 > frame[5, 5, 1]


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.parametrize(
    ("filters", "rotation"),
    [
        ("scale=240:180,setsar=4/3", 0),
        ("setsar=0", 0),
        ("transpose=clock", 90),
        ("transpose=cclock", 270),
        ("hflip,vflip", 180),
        ("scale=320:90,transpose=clock,setsar=2", 90),
        ("pad=321:181", 0),
    ],
)
def test_the_picture_is_upright_with_square_pixels_and_even_sides(tmp_path, filters, rotation, preview):
    stored = encode(tmp_path / "stored.mp4", circle(), 24, "-vf", f"{filters},format=yuv444p")
    film = ffmpeg(tmp_path / "film.mp4", "-display_rotation", rotation, "-i", stored, "-c", "copy")
    output = rendered(film, (0, 0.5), preview=preview)
    assert frames_of(output)[3].shape == (180, 320, 3)
    assert_upright_and_round(frames_of(output)[3])
    with av.open(str(output)) as container:
        assert container.streams.video[0].sample_aspect_ratio == 1 and next(container.decode(video=0)).rotation == 0


def test_a_size_change_in_mid_stream_is_not_stretched(tmp_path):
    parts = [
        encode(tmp_path / f"{n}.ts", circle(*size), 24, "-output_ts_offset", n, "-bf", 0)
        for n, size in enumerate([(320, 180), (480, 360)])
    ]
    film = tmp_path / "film.ts"
    film.write_bytes(b"".join(part.read_bytes() for part in parts))
    frames = frames_of(rendered(film, (0.5, 1.75)))
    assert_upright_and_round(frames[0])
    assert frames[-1][:, :38].max() < 20
    assert_upright_and_round(frames[-1][:, 40:280])


@pytest.mark.parametrize(
    ("size", "height", "expected"),
    [((2560, 1080), None, (1920, 810)), ((320, 180), 720, (320, 180)), ((640, 360), 180, (320, 180))],
)
def test_the_size_is_the_films_up_to_1080p(tmp_path, size, height, expected):
    film = encode(tmp_path / "film.mp4", circle(*size)[:4], 24, "-preset", "ultrafast")
    assert frames_of(rendered(film, (0, 0.125), finish=Finish(height=height)))[0].shape[1::-1] == expected


@pytest.mark.parametrize(("aspect", "size"), [("9:16", (102, 180)), ("1:1", (180, 180))])
def test_a_narrow_aspect_drops_the_bars_and_centres_the_subject(tmp_path, aspect, size):
    film = encode(tmp_path / "film.mp4", circle(x=220), 24, "-vf", "pad=320:240:0:30,format=yuv420p")
    clip = Clip(start=0, end=0.5, focus=((0, 220 / 320),))
    frame = frames_of(rendered(film, clip, area=(0, 0.125, 1, 0.875), finish=Finish(aspect=aspect)))[0]
    assert frame.shape[1::-1] == size and frame[[0, -1]].min() > 25
    assert np.nonzero(frame.min(axis=2) > 150)[1].mean() == pytest.approx(size[0] / 2, abs=3)


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.parametrize(
    ("filters", "within"),
    [
        ("scale=out_color_matrix=bt709", 4),
        ("scale=out_color_matrix=bt601", 7),
        ("scale=out_color_matrix=bt601,setparams=colorspace=unknown", 7),
        ("scale=out_color_matrix=bt709:out_range=pc", 4),
        ("scale=out_color_matrix=bt709,format=yuv444p," + HDR.format("smpte2084"), 22),
        (
            "scale=out_color_matrix=bt709,format=yuv444p," + HDR.format("arib-std-b67"),
            32,
        ),  # zscale's HLG gamma is by channel
    ],
    ids=["bt709", "bt601", "untagged", "full range", "hdr10", "hlg"],
)
def test_colours_come_out_as_bt709(tmp_path, filters, within, preview):
    bars = np.repeat(BARS, 40, axis=0)[None].repeat(180, axis=0)
    film = encode(
        tmp_path / "film.mkv",
        [bars] * 12,
        24,
        "-vf",
        filters,
        "-preset",
        "ultrafast",
        "-crf",
        5,
        "-pix_fmt",
        "yuv420p10le" if "zscale" in filters else "yuv420p",
    )
    output = rendered(film, (0, 0.25), preview=preview)
    error = np.abs(frames_of(output)[2][90, 20::40] - BARS)
    assert error.max() <= within and error.mean() < within / 2
    with av.open(str(output)) as container:
        video = container.streams.video[0].codec_context
        assert (video.pix_fmt, video.colorspace, video.color_primaries, video.color_trc, video.color_range) == (
            "yuv420p",
            1,
            1,
            1,
            1,
        )


def test_hdr_highlights_are_compressed_not_clipped():
    greys = tone_map(np.array([[0.58] * 3, [0.65] * 3, [0.75] * 3, [1.0] * 3]), "pq")[
        :, 0
    ]  # 203, 400, 1,000 and 10,000 nits
    assert 0.85 < greys[0] < greys[1] < greys[2] < greys[3] <= 1


@pytest.mark.parametrize(("rate", "filters"), [(50, "interlace=lowpass=0"), ("24000/1001", "telecine,setfield=tff")])
def test_interlaced_and_telecined_film_comes_out_progressive(tmp_path, rate, filters):
    frames = np.zeros((60, 192, 320, 3), np.uint8)
    for number, frame in enumerate(frames):
        frame[:, 12 * number % 280 :][:, :40] = 255
    film = encode(
        tmp_path / "film.mkv", frames, rate, "-vf", filters, "-flags", "+ilme+ildct", "-c:v", "mpeg2video", "-q:v", 2
    )

    def combing(path):
        return max(np.abs(np.diff(frame[8:-8].astype(int), axis=0)).mean() for frame in frames_of(path))

    assert combing(film) > 10 and combing(rendered(film, (0.2, 1))) < 1.5
