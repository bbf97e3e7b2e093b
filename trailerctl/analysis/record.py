"""What analysis finds in a film: all that planning needs, as plain values and arrays."""

from dataclasses import dataclass

import numpy as np

from trailerctl.media.film import Film, Span
from trailerctl.media.subtitles import Cue

SOUND_STEP = 0.128  # seconds between the values of a Soundtrack
NEAR_DUPLICATE = 0.85  # the similarity of two shots' pictures from which they are one camera set-up
WHOLE_SHOT_FRAMES = 100  # the paper discards shorter shots

Area = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the picture's width and height."""


@dataclass(frozen=True)
class Shots:
    """The story's shots in order, a row each. A shot's id is its row."""

    start: np.ndarray
    end: np.ndarray
    scene: np.ndarray  # runs of shots that look alike, numbered from 0
    seen_at: np.ndarray  # the time of the key frame that stands for the shot; outside it if the scan saw none
    picture: np.ndarray  # (M, 384) unit vectors of the key frames
    subject_x: np.ndarray  # where the key frame's subject is, 0 (left) to 1
    quality: np.ndarray  # 0 (blank) to 1: sharp and well lit
    people: np.ndarray  # 0 to 1: shows someone who recurs
    intensity: np.ndarray  # 0 to 1, as a rank within the film
    sentiment: np.ndarray  # -1 (negative) to 1, where 0 is the film's usual
    turning_points: np.ndarray  # (M, 5) probabilities
    trailer: np.ndarray | None = None  # the probability of being in one, from weights that learned from real trailers

    def __len__(self) -> int:
        return len(self.start)

    def at(self, time: float) -> int:
        """The shot that is showing at a time, or the nearest one."""
        return max(0, int(np.searchsorted(self.start, time, side="right")) - 1)


@dataclass(frozen=True)
class Graph:
    """The sparse forward-only shot graph."""

    neighbours: np.ndarray  # (M, 12) later shots, likeliest first, padded with -1
    probability: np.ndarray  # (M, 12) of each transition; a row sums to 1


@dataclass(frozen=True)
class Line:
    """Whole sentences with a pause on either side: the least that a trailer may take of the dialogue."""

    cues: tuple[Cue, ...]  # with their times checked against the sound
    clear: Span  # the line and the pauses around it, in which nothing else is said
    heard: bool  # whether the sound confirms its times

    @property
    def start(self) -> float:
        return self.cues[0].start

    @property
    def end(self) -> float:
        return self.cues[-1].end

    @property
    def text(self) -> str:
        return " ".join(cue.text for cue in self.cues)


@dataclass(frozen=True)
class Dialogue:
    origin: str  # where the words came from, for the user
    lines: tuple[Line, ...]
    speech: np.ndarray  # (N, 2) every span in which someone may be speaking, with words or not
    vectors: np.ndarray  # (L, 384) of each line
    quotability: np.ndarray  # (L,) 0 to 1, as a rank within the film
    premise: np.ndarray  # (L,) 0 to 1: stands alone and tells what the film is about


@dataclass(frozen=True)
class Soundtrack:
    """The whole film's sound, a value for every SOUND_STEP."""

    level: np.ndarray  # dB below full scale
    music: np.ndarray  # about 0 for noise and silence, and 0.3 or more for music
    voice: np.ndarray  # the probability of speech


@dataclass(frozen=True)
class Analysis:
    film: Film
    duration: float  # of the part that could be read
    story: Span  # without opening logos, end credits and what follows them
    area: Area  # the picture inside any black bars
    overlay: np.ndarray  # the lettering detector's cells that a channel logo or burnt-in subtitles occupy
    shots: Shots
    graph: Graph
    whole_graph: Graph  # among the shots of WHOLE_SHOT_FRAMES or more, for the paper's style
    cues: tuple[Cue, ...]  # the dialogue as subtitled or transcribed
    dialogue: Dialogue
    sound: Soundtrack
    damaged: float = 0.0  # seconds of picture that the scan found it could not decode
