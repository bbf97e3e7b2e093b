"""Made-up analyses and footage, so that planning is tested without a film or a network."""

import numpy as np

from trailerctl.analysis.footage import Footage
from trailerctl.analysis.graph import build_graph
from trailerctl.analysis.record import SOUND_STEP, Analysis, Dialogue, Line, Shots, Soundtrack
from trailerctl.media.film import AudioTrack, Film
from trailerctl.media.subtitles import Cue

RATE = 24


def _unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def analysis(seed=0, count=400, talk=0.3):
    """A film with 10 s of titles, `count` shots and a minute of credits with music. Every tenth shot repeats one."""
    random = np.random.default_rng(seed)
    edges = 10 + np.r_[0, np.cumsum(random.integers(20, 220, count))] / RATE
    picture = _unit(random.normal(size=(count, 48)))
    picture[10::10] = picture[8:-2:10]
    place = (np.arange(count)[:, None] + 0.5) / count
    points = (
        np.exp(-(((place - [0.13, 0.36, 0.7, 0.89, 0.98]) / 0.04) ** 2)) * random.uniform(0.1, 1, (count, 5)) + 1e-9
    )
    shots = Shots(
        start=edges[:-1],
        end=edges[1:],
        scene=np.arange(count) // 8,
        seen_at=edges[:-1],
        picture=picture,
        subject_x=random.random(count),
        quality=random.uniform(0.4, 0.9, count),
        people=random.random(count),
        intensity=random.permutation(count) / count,
        sentiment=random.uniform(-1, 1, count),
        turning_points=points / points.sum(axis=0),
    )
    starts = [at + random.random() for at in np.arange(11, edges[-1] - 6, 6) if random.random() < talk]
    speech = np.array([(start, start + random.uniform(1, 4)) for start in starts]).reshape(-1, 2)
    around = np.r_[0, speech.ravel(), edges[-1]]
    lines = tuple(
        Line((Cue(start, end, f"Line {n}."),), (around[2 * n], around[2 * n + 3]), True)
        for n, (start, end) in enumerate(speech.tolist())
    )
    dialogue = Dialogue(
        "made up", lines, speech, _unit(random.normal(size=(len(lines), 48))), *random.random((2, len(lines)))
    )
    duration = float(edges[-1] + 60)
    time = np.arange(0, duration, SOUND_STEP)
    sound = Soundtrack(random.normal(-25, 1, len(time)), np.where(time > edges[-1], 0.5, 0.05), np.zeros(len(time)))
    source, degree = random.normal(size=(count, 8)), random.integers(6, 13, count)
    graphs = [build_graph(source, source, degree, picture, np.diff(edges) * RATE >= frames) for frames in (0, 100)]
    film = Film(
        "/films/Fake.mkv",
        f"fake{seed}",
        0,
        duration,
        0,
        (1920, 1080),
        1,
        0,
        (RATE, 1),
        False,
        None,
        AudioTrack(0, "en", False, 0),
        (),
        (),
        "",
        "",
    )
    cues = tuple(line.cues[0] for line in lines)
    return Analysis(
        film,
        duration,
        (10.0, float(edges[-1])),
        (0, 0, 1, 1),
        np.zeros((1, 1), bool),
        shots,
        *graphs,
        cues,
        dialogue,
        sound,
    )


def look_at(found, spans, wary=True):
    """Every seventh shot turns out to be black."""
    footage = []
    for start, end in spans:
        time = np.arange(np.floor(start * RATE + 1e-3), np.ceil(end * RATE - 1e-3)) / RATE
        shot = np.searchsorted(found.shots.start, time + 1e-3) - 1
        thumbnails = {n: np.random.default_rng(n + 1).integers(0, 255, (18, 32), np.uint8) for n in set(shot.tolist())}
        quality = np.where((shot % 7 == 3) & wary, 0, 0.7)
        cut = np.diff(shot, prepend=shot[0]) > 0
        footage.append(
            Footage(time, cut, quality, time % 3 * 20, time * 0 + 0.5, np.array([thumbnails[n] for n in shot]))
        )
    return footage
