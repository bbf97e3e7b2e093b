"""Dialogue for a film without text subtitles."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from trailerctl.analysis.listening import VOICE_STEP
from trailerctl.analysis.spans import merged
from trailerctl.analysis.speech import RUN_ON, utterances
from trailerctl.cores import CORES
from trailerctl.media.audio import SPEECH_RATE, read_sound
from trailerctl.media.film import Film, Span
from trailerctl.media.subtitles import Cue

SAMPLE_SECONDS = 480
GOOD_TURN = (1.2, 7.0)  # seconds: the length of a line that a trailer can use
LONGEST = 28.0  # seconds that fit in one of Whisper's windows
MARGIN = 0.12  # seconds around an utterance, for soft first and last sounds
# Whisper invents words for whatever it is given, so it gets only what is surely a voice, and must be sure in turn.
MIN_VOICE = 0.6
MIN_SECONDS = 0.4
MIN_CONFIDENCE = -0.8
MAX_LETTERS_PER_SECOND = 32


def transcribe_film(
    film: Film, voice: np.ndarray, story: Span, everything: bool, language: str | None, device: str
) -> list[Cue]:
    """A cue for each utterance in the story, or in a sample across it, that Whisper is confident of."""
    spoken = utterances(voice)
    spoken = spoken[(spoken[:, 0] >= story[0]) & (spoken[:, 1] <= story[1])]
    sure = [end - start >= MIN_SECONDS and _voiced(voice, start, end) >= MIN_VOICE for start, end in spoken]
    spoken = spoken[np.array(sure, bool)]
    spans = [part for span in (spoken if everything else sample(spoken)) for part in _split(voice, *span)]
    if not spans:
        return []
    from trailerctl.model.whisper import transcribe

    def read(span: Span) -> np.ndarray:
        wider = (span[0] - MARGIN, span[1] + MARGIN)
        return read_sound(film, wider, centre_only=True, rate=SPEECH_RATE).mean(axis=1)

    with ThreadPoolExecutor(CORES) as pool:
        sounds = list(pool.map(read, spans))
    return [
        Cue(start, end, words.text)
        for (start, end), words in zip(spans, transcribe(sounds, language, device), strict=True)
        if words.confidence >= MIN_CONFIDENCE and _plausible(words.text, end - start)
    ]


def sample(spoken: np.ndarray) -> np.ndarray:
    """About SAMPLE_SECONDS of the utterances, in whole turns, evenly through the speech."""
    if np.diff(spoken).sum() <= SAMPLE_SECONDS:
        return spoken
    turns = merged(spoken, RUN_ON)  # utterances this close may be one sentence
    lengths = np.diff(turns)[:, 0]
    good = (lengths >= GOOD_TURN[0]) & (lengths <= GOOD_TURN[1])
    if lengths[good].sum() < SAMPLE_SECONDS:
        turns, lengths = spoken, np.diff(spoken)[:, 0]
    else:
        turns, lengths = turns[good], lengths[good]
    chosen = turns[np.linspace(0, len(turns) - 1, round(SAMPLE_SECONDS / lengths.mean())).round().astype(int)]
    turn = np.searchsorted(chosen[:, 0], spoken[:, 0], side="right") - 1
    return spoken[(turn >= 0) & (spoken[:, 1] <= chosen[turn, 1])]


def _voiced(voice: np.ndarray, start: float, end: float) -> float:
    return float(voice[round(start / VOICE_STEP) : round(end / VOICE_STEP)].mean())


def _split(voice: np.ndarray, start: float, end: float) -> list[Span]:
    """A long utterance in pieces, divided where the voice is faintest."""
    pieces = []
    while end - start > LONGEST:
        first = round((start + LONGEST / 2) / VOICE_STEP)
        divide = (first + int(voice[first : first + round(LONGEST / 3 / VOICE_STEP)].argmin())) * VOICE_STEP
        pieces.append((float(start), divide))
        start = divide
    return [*pieces, (float(start), float(end))]


def _plausible(text: str, seconds: float) -> bool:
    words = text.lower().split()
    looping = len(words) > 5 and len(set(words)) < len(words) / 2.5
    grunt = len(set(filter(str.isalpha, text.lower()))) <= 3 and text.isascii()
    return any(map(str.isalpha, text)) and len(text) <= MAX_LETTERS_PER_SECOND * seconds and not (looping or grunt)
