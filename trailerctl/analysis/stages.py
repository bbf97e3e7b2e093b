"""The slow passes over a film. Each is cached by itself, so a stopped run resumes and new subtitles cost no scan."""

from trailerctl.analysis.cache import cached
from trailerctl.analysis.listening import Heard, listen
from trailerctl.analysis.scan import Scan, scan
from trailerctl.media.film import Film
from trailerctl.options import Options


def cached_scan(film: Film, options: Options) -> Scan:
    return cached(film.fingerprint, "scan", options.scan, Scan, lambda: scan(film, options.scan == "full"))


def cached_sound(film: Film) -> Heard:
    return cached(film.fingerprint, "sound", film.audio, Heard, lambda: listen(film))
