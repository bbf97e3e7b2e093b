"""Film to Analysis. Each slow stage is cached by itself, so a stopped run resumes and new subtitles cost no scan."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from trailerctl.analysis.bounds import Bounds, find_bounds
from trailerctl.analysis.cache import cached
from trailerctl.analysis.graph import build_graph, find_people, find_scenes
from trailerctl.analysis.listening import Heard, listen, sound_features
from trailerctl.analysis.pictures import inside
from trailerctl.analysis.premise import SMALL_TALK, TELLING, premise_scores
from trailerctl.analysis.ranks import ranks
from trailerctl.analysis.record import WHOLE_SHOT_FRAMES, Analysis, Dialogue, Shots
from trailerctl.analysis.scan import Scan, scan
from trailerctl.analysis.speech import find_lines, in_step
from trailerctl.analysis.transcript import transcribe_film
from trailerctl.errors import TrailerError
from trailerctl.media.film import Film, Span
from trailerctl.media.languages import language_of
from trailerctl.media.probe import probe
from trailerctl.media.sidecars import find_dialogue
from trailerctl.media.subtitles import Cue, read_cues
from trailerctl.model import hub
from trailerctl.options import Options

# Shares of a shot's intensity. Sentiment alone, as in the paper, says nothing of a film without dialogue.
LOUDNESS, MOTION, CUTTING, FEELING = 0.35, 0.25, 0.2, 0.2


def build(path: Path, options: Options) -> Analysis:
    language = language_of(options.language)
    film = probe(path, options.audio_track, language)
    given = read_cues(options.subtitles, float(film.rate)) if options.subtitles else None
    if given == []:
        raise TrailerError(f"{options.subtitles}: has no dialogue")
    hub.PICTURE.folder(), hub.TEXT.folder()  # a missing download should stop the run before the scan, not after
    with ThreadPoolExecutor(2) as pool:
        hearing = pool.submit(cached, film.fingerprint, "sound", film.audio, Heard, lambda: listen(film))
        finding = None if options.subtitles else pool.submit(find_dialogue, film, language)
        seen = cached_scan(film, options)
        bounds = cached(film.fingerprint, "bounds", options.scan, Bounds, lambda: find_bounds(film, seen))
        heard = hearing.result()
        cues, origin = (
            finding.result() if finding else (given or [], options.subtitles.name if options.subtitles else "")
        )
    by_ear = not cues
    if by_ear:
        cues, origin = _transcribed(film, heard, bounds.story, language, options)
    else:
        cues, origin = in_step(cues, heard.voice), f"subtitles ({origin})"
    return _read(film, seen, bounds, heard, cues, origin, by_ear, options)


def cached_scan(film: Film, options: Options) -> Scan:
    return cached(film.fingerprint, "scan", options.scan, Scan, lambda: scan(film, options.scan == "full"))


def _transcribed(
    film: Film, heard: Heard, story: Span, language: str | None, options: Options
) -> tuple[list[Cue], str]:
    if film.audio is None:
        return [], "none (no subtitles and no sound)"
    if options.transcribe == "off":
        return [], "none (no text subtitles, and transcription is off)"
    everything, language = options.transcribe == "all", film.audio.language or language
    key = (film.audio, story, everything, language)
    cues = cached(
        film.fingerprint,
        "transcript",
        key,
        list[Cue],
        lambda: transcribe_film(film, heard.voice, story, everything, language, options.device),
    )
    if not cues:
        return [], "none (no text subtitles, and no speech heard)"
    return cues, f"Whisper ({sum(cue.end - cue.start for cue in cues):.0f} s of speech; no text subtitles)"


def _read(
    film: Film, seen: Scan, bounds: Bounds, heard: Heard, cues: list[Cue], origin: str, by_ear: bool, options: Options
) -> Analysis:
    """Run the encoders and the video network over the story's shots."""
    from trailerctl.model.picture import Sights, embed_pictures
    from trailerctl.model.story import FilmView, read_story
    from trailerctl.model.text import TEXT_SIZE, embed_text

    first, last = bounds.story
    edges = np.r_[first, seen.bounds[(seen.bounds > first + 0.1) & (seen.bounds < last - 0.1)], last]
    middles = (edges[:-1] + edges[1:]) / 2
    samples = _key_frames(seen, bounds, edges)
    sights = cached(
        film.fingerprint,
        "sights",
        options.scan,
        Sights,
        lambda: embed_pictures(
            len(samples), lambda n: inside(seen.album.picture(samples[n]), seen.area), options.device
        ),
    )
    lines, speech = find_lines(cues, heard.voice, by_ear)
    lines = [line for line in lines if first <= line.start < last]
    texts = [line.text for line in lines]
    level, sound = sound_features(heard, edges)
    motion = ranks(seen.motion[np.searchsorted(seen.bounds, middles) - 1])
    line_shot = np.searchsorted(edges[1:-1], [(line.start + line.end) / 2 for line in lines])
    view = FilmView((middles - first) / (last - first), texts, line_shot, sights.whole, sound, motion)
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
    talk = _share_covered(speech, edges)
    cutting = ranks(-np.convolve(np.pad(np.log(np.diff(edges)), 2, mode="edge"), np.ones(5), "valid"))
    feeling = np.where(np.isin(np.arange(len(middles)), line_shot), ranks(-reading.sentiment[:, 1]), 0.5)
    shots = Shots(
        start=edges[:-1],
        end=edges[1:],
        scene=scene,
        seen_at=seen.times[samples],
        picture=sights.whole.astype(np.float16),
        subject_x=sights.subject_x,
        quality=bounds.quality[samples],
        people=find_people(sights.subject, scene, talk),
        intensity=ranks(LOUDNESS * ranks(level) + MOTION * motion + CUTTING * cutting + FEELING * feeling),
        sentiment=reading.sentiment[:, 2] - reading.sentiment[:, 0],
        turning_points=turning_points,
    )
    graph, whole_graph = (
        build_graph(reading.source, reading.target, reading.degree, sights.whole, usable)
        for usable in (shots.quality > 0, np.diff(edges) * float(film.rate) >= WHOLE_SHOT_FRAMES)
    )
    premise = premise_scores(texts, reading.line_vectors, kinds)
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


def _key_frames(seen: Scan, bounds: Bounds, edges: np.ndarray) -> np.ndarray:
    """For each shot, its best sample, or the nearest if it has none."""
    firsts = np.searchsorted(seen.times, edges - 1e-3)
    nearest = np.interp((edges[:-1] + edges[1:]) / 2, seen.times, np.arange(len(seen.times))).round().astype(int)
    return np.array(
        [
            first + bounds.quality[first:stop].argmax() if stop > first else fallback
            for first, stop, fallback in zip(firsts[:-1], firsts[1:], nearest, strict=True)
        ]
    )


def _share_covered(spans: np.ndarray, edges: np.ndarray) -> np.ndarray:
    totals = np.repeat(np.r_[0, np.cumsum(np.diff(spans))], 2)[1:-1]
    return np.diff(np.interp(edges, np.r_[-1, spans.ravel()], np.r_[0, totals])) / np.diff(edges)
