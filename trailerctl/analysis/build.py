"""Film to Analysis."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from trailerctl.analysis.cache import cached
from trailerctl.analysis.listening import Heard
from trailerctl.analysis.record import Analysis
from trailerctl.analysis.speech import in_step
from trailerctl.analysis.stages import cached_scan, cached_sound
from trailerctl.analysis.transcript import transcribe_film
from trailerctl.errors import TrailerError
from trailerctl.media.film import Film, Span
from trailerctl.media.languages import language_of
from trailerctl.media.probe import probe
from trailerctl.media.sidecars import find_dialogue
from trailerctl.media.subtitles import Cue, read_cues
from trailerctl.model import hub
from trailerctl.options import Options


def build(path: Path, options: Options) -> Analysis:
    language = language_of(options.language)
    film = probe(path, options.audio_track, language)
    given = read_cues(options.subtitles, float(film.rate)) if options.subtitles else None
    if given == []:
        raise TrailerError(f"{options.subtitles}: has no dialogue")
    hub.PICTURE.folder(), hub.TEXT.folder()  # a missing download should stop the run before the scan, not after
    with ThreadPoolExecutor(2) as pool:
        hearing = pool.submit(cached_sound, film)
        finding = None if options.subtitles else pool.submit(find_dialogue, film, language)
        seen = cached_scan(film, options)
        from trailerctl.analysis.looking import look  # torch takes seconds to import: let a bad film fail first
        from trailerctl.analysis.reading import read_film

        looked = look(film, seen, options)
        heard = hearing.result()
        cues, origin = (
            finding.result() if finding else (given or [], options.subtitles.name if options.subtitles else "")
        )
    by_ear = not cues
    if by_ear:
        cues, origin = _transcribed(film, heard, looked.bounds.story, language, options)
    else:
        cues, origin = in_step(cues, heard.voice), f"subtitles ({origin})"
    return read_film(film, looked, heard, cues, origin, by_ear, options)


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
