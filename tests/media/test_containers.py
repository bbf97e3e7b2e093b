"""Each container and codec gives a trailer whose frames are the film's."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from string import ascii_uppercase

import av
import numpy as np
import pytest

import trailerctl
from benchmarks import generated
from tests.commands import PROGRAM, run
from tests.media.tools import assert_frames_are_the_films, encode, ffmpeg, frames_of, number_of, numbered, rendered
from trailerctl import Options, TrailerError

SCRIPT = generated.Script(generated.random_cuts(10, mean=2.2), size=(192, 112))
SHORT = Options(duration=6, no_title=True, transcribe="off")
X265 = "-c:v libx265 -preset ultrafast -x265-params log-level=none"
KINDS = {
    "h264.mp4": "-c:v libx264 -preset veryfast -c:a aac",
    "open-gop.mkv": "-c:v libx264 -preset veryfast -x264-params open-gop=1:keyint=30 -c:a flac",
    "no-index.mkv": "-c:v libx264 -preset veryfast -live 1",
    "hevc-10-bit.mkv": f"{X265} -pix_fmt yuv420p10le -c:a eac3",
    "av1.mkv": "-c:v libsvtav1 -preset 12 -crf 10 -svtav1-params lp=1:enable-tf=0",
    "vp8.webm": "-c:v libvpx -deadline realtime -b:v 500k",
    "vp9.webm": "-c:v libvpx-vp9 -deadline realtime -cpu-used 8",
    "prores.mov": "-c:v prores -profile:v 0 -c:a pcm_s16le",
    "mpeg4.avi": "-c:v mpeg4 -q:v 3 -bf 2 -c:a mp3",
    "h264.ts": "-c:v libx264 -preset veryfast -output_ts_offset 600",
    "h264.m2ts": "-c:v libx264 -preset veryfast -g 24 -c:a ac3",
    "mpeg2.mpg": "-c:v mpeg2video -q:v 3 -bf 2 -f vob",
}


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    frames = [numbered(frame, number) for number, frame in enumerate(generated.frames(SCRIPT))]
    tone = ["-f", "lavfi", "-i", "sine=r=48000", "-t", SCRIPT.duration]
    return encode(
        tmp_path_factory.mktemp("master") / "master.mkv", frames, 24, *tone, "-preset", "veryfast", "-crf", 16
    )


@pytest.mark.parametrize("name", KINDS)
def test_a_trailer_from(master, tmp_path, name):
    film = ffmpeg(tmp_path / name, "-i", master, *KINDS[name].split())
    trailer = trailerctl.make(film, SHORT)
    assert trailer.cut.duration == pytest.approx(6, abs=0.1)
    # An audio codec's lead-in, or AVI's want of timestamps, starts the picture a frame or so after 0.
    with av.open(str(film)) as container:
        late = (
            next(container.decode(video=0)).best_effort_timestamp * container.streams.video[0].time_base
            - (container.start_time or 0) / 1e6
        )
    for output in (trailer.output, trailerctl.render(trailer.cut, tmp_path / "preview.mp4", preview=True)):
        assert_frames_are_the_films(trailer.cut, output, slack=round(late * 24 + 0.3))
    frames = [number_of(frame) for frame in frames_of(trailer.output)]
    for clip in trailer.cut.clips:
        middle = round((clip.at + clip.length / 2) * 24)
        assert np.diff(frames[middle - 3 : middle + 3]).tolist() == [1] * 5
        assert not any(clip.start < cut + late < clip.end for cut in SCRIPT.cuts)


@pytest.mark.slow
def test_a_batch_takes_every_kind(master, tmp_path):
    films = [
        ffmpeg(tmp_path / f"Film {letter}{Path(name).suffix}", "-i", master, *arguments.split())
        for letter, (name, arguments) in zip(ascii_uppercase, KINDS.items(), strict=False)
    ]
    run("batch", tmp_path, "--duration", 6, "--no-title", "--transcribe", "off")
    for film in films:
        assert_frames_are_the_films(trailerctl.plan(film, SHORT), film.with_name(f"{film.stem}-trailer.mp4"), slack=2)


def test_cover_art_and_attachments_are_ignored(master, tmp_path):
    cover = ffmpeg(tmp_path / "cover.jpg", "-f", "lavfi", "-i", "color=red:s=600x600", "-frames:v", 1)
    attach = [
        "-attach",
        cover,
        "-metadata:s:t:0",
        "mimetype=image/jpeg",
        "-attach",
        __file__,
        "-metadata:s:t:1",
        "mimetype=font/ttf",
    ]
    film = ffmpeg(tmp_path / "film.mkv", "-i", master, "-c", "copy", *attach)
    frames = frames_of(rendered(film, (2, 3)))
    assert frames[0].shape == (112, 192, 3) and number_of(frames[0]) == 48


@pytest.mark.parametrize(
    "name", ["Alien: it's 100% [é].mkv", "-dash; $(x) `y`.mkv", "千と千尋 फ़िल्म.mkv", "concat:a|b.mkv", "~draft.mkv"]
)
def test_awkward_names(master, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(master, name)
    trailer = trailerctl.make(name, Options(duration=6, transcribe="off"))
    assert trailer.output == Path(name[:-4] + "-trailer.mp4")
    assert frames_of(trailer.output)[-15].max() > 200  # the title is drawn


def test_tags_that_are_not_utf8(master, tmp_path):
    film = ffmpeg(tmp_path / "Clean Name.avi", "-i", master, "-metadata", "title=caf\udce9")
    assert trailerctl.plan(film, Options(duration=6, transcribe="off")).cards[0].text == "Clean Name"


def test_a_cut_off_download_gives_a_trailer_of_what_is_there(master, tmp_path, caplog):
    film = tmp_path / "film.mkv"
    film.write_bytes(master.read_bytes()[: master.stat().st_size * 7 // 10])
    trailer = trailerctl.make(film, SHORT)
    assert_frames_are_the_films(trailer.cut, trailer.output)
    assert "Only 15 s of the film's 23 s could be read" in caplog.text


def test_damaged_packets_are_left_out_and_reported(master, tmp_path, caplog):
    noise = "noise=amount='if(between(n,90,190),2,0)'"
    film = ffmpeg(tmp_path / "film.mkv", "-i", master, "-c", "copy", "-bsf:v", noise)
    trailer = trailerctl.make(film, SHORT)
    assert_frames_are_the_films(trailer.cut, trailer.output)
    assert not any(clip.start < 190 / 24 and clip.end > 105 / 24 for clip in trailer.cut.clips)
    assert "damaged" in caplog.text


def test_one_single_shot_gives_a_shorter_trailer(tmp_path, caplog):
    film = generated.write(tmp_path / "film.mp4", generated.Script([0, 20]))
    assert 3 < trailerctl.make(film).cut.duration < 14
    assert "short of its 15 s" in caplog.text


def test_a_blank_film_names_the_cause(tmp_path):
    film = ffmpeg(tmp_path / "film.mp4", "-f", "lavfi", "-i", "color=black:s=160x90:d=20")
    with pytest.raises(TrailerError, match="blank"):
        trailerctl.make(film)


def _playlist(path, master):
    path.write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:30\n#EXTINF:22,\n{master}\n#EXT-X-ENDLIST\n")


def _concat(path, master):
    shutil.copy(master, path.with_name("other.mkv"))
    path.write_text("ffconcat version 1.0\nfile other.mkv\n")


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path, _: path.write_text("just words\n" * 99), "not a media file"),
        (lambda path, _: path.touch(), "empty"),
        (lambda path, _: path.mkdir(), "a folder"),
        (lambda path, master: ffmpeg(path, "-i", master, "-vn"), "has no video"),
        (_playlist, "playlists are not followed"),
        (_concat, "playlists are not followed"),
        (lambda path, _: ffmpeg(path, "-f", "lavfi", "-i", "color=s=32x32:r=1/3600:d=90000"), "past the limit of 13"),
        (
            lambda path, _: ffmpeg(path, "-f", "lavfi", "-i", "color=s=8400x4400", "-frames:v", 1, "-c:v", "mjpeg"),
            "limit of 8K",
        ),
    ],
)
def test_what_is_no_film_is_refused_by_name(master, tmp_path, write, cause):
    film = tmp_path / "film.mkv"
    write(film, master)
    before = set(tmp_path.iterdir())
    with pytest.raises(TrailerError, match=f"film.mkv: .*{cause}"):
        trailerctl.make(film)
    assert set(tmp_path.iterdir()) == before


def test_a_name_that_is_not_utf8_names_the_cause(master, tmp_path):
    with pytest.raises(TrailerError, match="not valid UTF-8; rename"):
        trailerctl.make(shutil.copy(master, tmp_path / "caf\udce9.mkv"))


@pytest.mark.skipif(not shutil.which("setpriv"), reason="needs Linux, to bind a superuser by permissions")
def test_a_film_without_permission_is_one_line(master, tmp_path):
    film = Path(shutil.copy(master, tmp_path))
    film.chmod(0)
    bound = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    done = subprocess.run([*bound, *PROGRAM, "make", film], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, f"error: {film}: Permission denied\n")
    assert list(tmp_path.iterdir()) == [film]


@pytest.mark.parametrize("base_layer", [False, True])
def test_dolby_vision_needs_a_base_layer(master, tmp_path, base_layer):
    """Each picture is followed by a Dolby Vision unit that holds no metadata."""
    hdr10 = "setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"
    tags = hdr10 if base_layer else "setparams=color_trc=unknown"
    stream = ffmpeg(tmp_path / "film.hevc", "-i", master, "-t", 1, "-vf", tags, *f"{X265}:bframes=0".split())
    unit = bytes.fromhex("000001 7c01 19 04 11111111 80")
    picture = rb"\x00\x00\x01[\x00-\x2b].*?(?=\x00?\x00\x00\x01|\Z)"
    stream.write_bytes(re.sub(picture, lambda found: found[0] + unit, stream.read_bytes(), flags=re.DOTALL))
    film = ffmpeg(tmp_path / "film.mp4", "-r", 24, "-i", stream, "-c", "copy")
    if base_layer:
        assert number_of(frames_of(rendered(film, (0.5, 0.9)))[0]) == 12
    else:
        with pytest.raises(TrailerError, match="Dolby Vision profile 5"):
            trailerctl.make(film)
