"""One pass over the soundtrack: speech, level, spectrum and how much it sounds like music."""

from dataclasses import dataclass
from importlib.metadata import distribution

import cv2
import numpy as np
import onnxruntime

from trailerctl.analysis.record import SOUND_STEP, Soundtrack
from trailerctl.media.audio import SPEECH_RATE, stream_sound
from trailerctl.media.film import Film
from trailerctl.progress import step

VOICE_HOP = 512  # samples: Silero's frame
VOICE_CONTEXT = 64  # samples of the previous frame that it also takes
VOICE_STEP = VOICE_HOP / SPEECH_RATE
HOP = round(SOUND_STEP * SPEECH_RATE)
BLOCK = 256 * HOP
BANDS = 32
PARTIALS = slice(10, 330)  # bins from 80 Hz to 2.6 kHz, where notes are
DRONE_LAG = 24  # steps, 3 s: a spectrum that has not changed by then is a hum, not a tune

_MEL = np.linspace(np.log1p(40 / 700), np.log1p(SPEECH_RATE / 2 / 700), BANDS + 1)[:-1]
_BAND_EDGES = np.round(700 * np.expm1(_MEL) * HOP / SPEECH_RATE).astype(int)


@dataclass(frozen=True)
class Heard:
    voice: np.ndarray  # the probability of speech, for every VOICE_STEP
    bands: np.ndarray  # (steps, BANDS) log-mel energies
    track: Soundtrack


class _VoiceDetector:
    """Silero VAD over a stream. Its package is not imported: that sets torch to one thread for the whole process."""

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        model = distribution("silero-vad").locate_file("silero_vad/data/silero_vad_16k_sequence.onnx")
        self._session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
        self._state = [np.zeros((1, 1, 128), np.float32)] * 2
        self._context = np.zeros((1, VOICE_CONTEXT), np.float32)

    def __call__(self, samples: np.ndarray) -> np.ndarray:
        frames = samples.reshape(-1, VOICE_HOP)
        contexts = np.vstack([self._context, frames[:, -VOICE_CONTEXT:]])
        self._context = contexts[-1:]
        feed = {"input": np.hstack([contexts[:-1], frames]), "h": self._state[0], "c": self._state[1]}
        probabilities, *self._state = self._session.run(["speech_probs", "hn", "cn"], feed)
        return probabilities


def listen(film: Film) -> Heard:
    voice, bands, level, music = [np.zeros(0)], [np.zeros((0, BANDS), np.float16)], [np.zeros(0)], [np.zeros(0)]
    if film.audio:
        detect = _VoiceDetector()
        window = np.hanning(HOP).astype(np.float32)
        earlier = np.zeros((DRONE_LAG, PARTIALS.stop - PARTIALS.start), np.float32)
        with step("Listening", film.duration) as advance:
            for block in stream_sound(film, BLOCK):
                frames = np.pad(block, (0, -len(block) % HOP)).reshape(-1, HOP)
                power = np.abs(np.fft.rfft(frames * window)) ** 2
                peaks = np.vstack([earlier, _peaks(power)])
                now, earlier = peaks[DRONE_LAG:], peaks[-DRONE_LAG:]
                held, droning = (now * peaks[DRONE_LAG - 1 : -1]).sum(1), (now * peaks[:-DRONE_LAG]).sum(1)
                music.append(held - np.maximum(droning, 0) ** 2)
                voice.append(detect(frames))
                bands.append(np.log10(np.add.reduceat(power, _BAND_EDGES, axis=1) + 1e-6).astype(np.float16))
                level.append(10 * np.log10((frames**2).mean(axis=1) + 1e-9))
                advance(len(block) / SPEECH_RATE)
    voices, levels, musics = (np.concatenate(series).astype(np.float32) for series in (voice, level, music))
    track = Soundtrack(levels, musics, voices.reshape(-1, HOP // VOICE_HOP).max(axis=1))
    return Heard(voices, np.concatenate(bands), track)


def _peaks(power: np.ndarray) -> np.ndarray:
    """Unit vectors of each spectrum's fine structure. Notes hold it from step to step; noise and speech do not."""
    spectrum = np.log(power[:, PARTIALS] + 1e-6).astype(np.float32)
    peaks = np.maximum(spectrum - cv2.blur(spectrum, (25, 1)), 0)
    peaks -= peaks.mean(axis=1, keepdims=True)
    return peaks / (np.linalg.norm(peaks, axis=1, keepdims=True) + 1e-3)


def sound_features(heard: Heard, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each shot's level in dB, and the mean and deviation of its log-mel bands, for shots between `bounds`."""
    levels, features = np.full(len(bounds) - 1, -90.0), np.zeros((len(bounds) - 1, 2 * BANDS), np.float32)
    steps = (bounds / SOUND_STEP).astype(int)
    for shot in range(len(levels)):
        span = slice(steps[shot], max(steps[shot + 1], steps[shot] + 1))
        if len(bands := heard.bands[span].astype(np.float32)):
            levels[shot] = heard.track.level[span].mean()
            features[shot] = np.concatenate([bands.mean(axis=0) / 2, bands.std(axis=0)])
    return levels, features
