"""Running the encoders and the video network over a story's shots."""

from collections.abc import Sequence

import numpy as np

from trailerctl.analysis.graph import build_graph, find_people, find_scenes
from trailerctl.analysis.listening import Heard, sound_features
from trailerctl.analysis.looking import Looked
from trailerctl.analysis.premise import SMALL_TALK, TELLING, premise_scores
from trailerctl.analysis.ranks import ranks
from trailerctl.analysis.record import WHOLE_SHOT_FRAMES, Analysis, Dialogue, Line, Shots
from trailerctl.analysis.scan import Scan
from trailerctl.analysis.speech import find_lines
from trailerctl.media.film import Film
from trailerctl.media.subtitles import Cue
from trailerctl.model.encoders import sound_vectors
from trailerctl.model.story import FilmView, read_story
from trailerctl.model.text import TEXT_SIZE, embed_text
from trailerctl.model.weights import read_config
from trailerctl.options import Options

# Shares of a shot's intensity. Sentiment alone, as in the paper, says nothing of a film without dialogue.
LOUDNESS, MOTION, CUTTING, FEELING = 0.35, 0.25, 0.2, 0.2


def read_film(
    film: Film, looked: Looked, heard: Heard, cues: list[Cue], origin: str, by_ear: bool, options: Options
) -> Analysis:
    seen, bounds = looked.scan, looked.bounds
    first, last = bounds.story
    edges, samples, sights = looked.edges, looked.samples, looked.sights
    lines, speech = find_lines(cues, heard.voice, by_ear)
    lines = [line for line in lines if first <= line.start < last]
    level, log_mel = sound_features(heard, edges)
    sound = sound_vectors(read_config(options.weights).encoders.sound, film, edges, log_mel)
    view = film_view(seen, edges, lines, sights.whole, sound)
    reading = read_story(view, options.weights, options.device)
    kinds = embed_text(TELLING + SMALL_TALK, options.device) if lines else np.zeros((0, TEXT_SIZE))

    turning_points = reading.turning_points
    if options.screenplay or options.synopsis:
        from trailerctl.analysis.texts import with_texts

        spans = np.column_stack([edges[:-1], edges[1:]])
        turning_points = with_texts(
            turning_points, spans, cues, options.screenplay, options.synopsis, options.weights, options.device
        )

    scene = find_scenes(sights.whole)
    valence = reading.sentiment[:, 2] - reading.sentiment[:, 0]
    talk = _share_covered(speech, edges)
    cutting = ranks(-np.convolve(np.pad(np.log(np.diff(edges)), 2, mode="edge"), np.ones(5), "valid"))
    feeling = np.where(np.isin(np.arange(len(samples)), view.line_shot), ranks(-reading.sentiment[:, 1]), 0.5)
    shots = Shots(
        start=edges[:-1],
        end=edges[1:],
        scene=scene,
        seen_at=seen.times[samples],
        picture=sights.whole.astype(np.float16),
        subject_x=sights.subject_x,
        quality=bounds.quality[samples],
        people=find_people(sights.subject, scene, talk),
        intensity=ranks(LOUDNESS * ranks(level) + MOTION * view.motion + CUTTING * cutting + FEELING * feeling),
        sentiment=(valence - np.median(valence)).clip(-1, 1),  # the network leans negative, even for a silent shot
        turning_points=turning_points,
        trailer=reading.trailer,
    )
    graph, whole_graph = (
        build_graph(reading.source, reading.target, reading.degree, sights.whole, usable)
        for usable in (shots.quality > 0, np.diff(edges) * float(film.rate) >= WHOLE_SHOT_FRAMES)
    )
    premise = premise_scores(view.lines, reading.line_vectors, kinds)
    vectors = reading.line_vectors.astype(np.float16)
    dialogue = Dialogue(origin, tuple(lines), speech, vectors, ranks(reading.quotability), premise)
    duration = float(seen.bounds[-1])
    return Analysis(
        film,
        duration,
        bounds.story,
        seen.area,
        bounds.overlay,
        shots,
        graph,
        whole_graph,
        tuple(cues),
        dialogue,
        heard.track,
        seen.damaged,
    )


def film_view(seen: Scan, edges: np.ndarray, lines: Sequence[Line], picture: np.ndarray, sound: np.ndarray) -> FilmView:
    """What the network is shown of the shots between `edges`."""
    middles = (edges[:-1] + edges[1:]) / 2
    return FilmView(
        position=(middles - edges[0]) / (edges[-1] - edges[0]),
        lines=[line.text for line in lines],
        line_shot=np.searchsorted(edges[1:-1], [(line.start + line.end) / 2 for line in lines]),
        picture=picture,
        sound=sound,
        motion=ranks(seen.motion[np.searchsorted(seen.bounds, middles) - 1]),
    )


def _share_covered(spans: np.ndarray, edges: np.ndarray) -> np.ndarray:
    totals = np.repeat(np.r_[0, np.cumsum(np.diff(spans))], 2)[1:-1]
    return np.diff(np.interp(edges, np.r_[-1, spans.ravel()], np.r_[0, totals])) / np.diff(edges)
