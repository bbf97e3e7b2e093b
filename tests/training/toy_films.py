"""Generated films in which a few shots stand out, only in the picture or only in the sound."""

import subprocess
import wave

import cv2
import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe

SHOTS, SECONDS, RATE, SIZE = 25, 2, 12, (192, 108)
SAMPLE_RATE = 16_000
PITCHES = (150, 400, 900, 2000, 4500)  # Hz, of the five turning points


def ffmpeg(*arguments, **settings):
    subprocess.run([get_ffmpeg_exe(), "-v", "error", "-y", *map(str, arguments)], check=True, **settings)


def scenery(random):
    """Coloured shapes that no other shot has."""
    picture = cv2.resize(random.integers(50, 220, (3, 4, 3), np.uint8), SIZE, interpolation=cv2.INTER_CUBIC)
    for _ in range(5):
        corners = random.integers(0, SIZE, (random.integers(3, 6), 2))
        cv2.fillPoly(picture, [corners], random.integers(0, 256, 3).tolist())
    return picture


def pattern(kind, random):
    """Bars, a chequerboard, rings, dots or rays, in any two colours."""
    y, x = np.mgrid[: SIZE[1], : SIZE[0]] - random.integers(40, 70, (2, 1, 1))
    marked = [
        x // 16 % 2,
        (x // 22 + y // 22) % 2,
        np.hypot(x, y) // 12 % 2,
        np.hypot(x % 36 - 18, y % 36 - 18) < 11,
        np.arctan2(y, x) * 8 // np.pi % 2,
    ][kind]
    return np.where(marked[..., None], random.integers(150, 256, 3), random.integers(30, 110, 3)).astype(np.uint8)


def write_film(path, seed, sense):
    """Write the film, and give its turning points' shots: one anywhere in each fifth. `sense` is where they show."""
    random = np.random.default_rng(seed)
    points = [5 * act + int(random.integers(5)) for act in range(5)]
    pictures, sounds, time = [], [], np.arange(SECONDS * SAMPLE_RATE) / SAMPLE_RATE
    for shot in range(SHOTS):
        marked = shot in points
        pictures.append(pattern(points.index(shot), random) if marked and sense == "picture" else scenery(random))
        tone = np.sin(2 * np.pi * PITCHES[points.index(shot)] * time) if marked and sense == "sound" else 0
        sounds.append(0.2 * tone + random.normal(0, random.uniform(0.01, 0.04), len(time)))
    with wave.open(str(path.with_suffix(".wav")), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((np.concatenate(sounds) * 32767).astype("<i2").tobytes())
    frames = [np.roll(picture, frame, 1) for picture in pictures for frame in range(SECONDS * RATE)]
    source = ["-f", "rawvideo", "-pix_fmt", "bgr24", "-s", "{}x{}".format(*SIZE), "-r", RATE, "-i", "-"]
    sound = ["-i", path.with_suffix(".wav"), "-c:a", "flac"] if sense != "silent" else []
    ffmpeg(*source, *sound, "-preset", "veryfast", "-pix_fmt", "yuv420p", path, input=np.array(frames).tobytes())
    return points


def middle(shot):
    return (shot + 0.5) * SECONDS


def write_trailer(path, film, spans):
    """The spans, cropped, graded, scaled and re-encoded, with a card before and after."""
    look = "crop=iw*0.85:ih*0.85,eq=contrast=1.1:saturation=1.2,scale=426:240,setsar=1,fps=25"
    inputs = [part for start, end in spans for part in ("-ss", start, "-t", end - start, "-i", film)]
    card = ["-f", "lavfi", "-t", 1.5, "-i", "smptebars"]
    chains = "".join(f"[{number}:v]{look}[v{number}];" for number in range(len(spans) + 2))
    joined = "".join(f"[v{number}]" for number in range(len(spans) + 2)) + f"concat={len(spans) + 2}"
    ffmpeg(*card, *inputs, *card, "-filter_complex", chains + joined, "-an", "-preset", "veryfast", "-crf", 30, path)
    return path
