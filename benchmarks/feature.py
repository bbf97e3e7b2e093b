"""A stand-in for a feature film: Forrest Gump's shot times and dialogue, with a generated picture and voice.

python -m benchmarks.feature DATA FOLDER
"""

import csv
import json
import re
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pysubs2

from benchmarks import generated
from trailerctl.cores import CORES
from trailerctl.media.audio import read_music
from trailerctl.media.ffmpeg import Input

RATE = 22_050  # the voice's
VOICE = "en/en_US/john/medium/en_US-john-medium.onnx"
CREDITS = 180
SUBTITLE_LETTERS = 84
MAX_OFFSET = 0.5  # seconds by which each subtitle is off
MUSIC_LEVELS = (0, 0.03, 0.06, 0.12, 0.25)  # one for each scene; the voice peaks at 0.5


def build(data: Path, folder: Path) -> Path:
    """Write the film, its subtitles (`off.srt`, which is no sidecar) and the true times, unless they exist."""
    film, source = folder / "Forrest Gump.mkv", data / "data" / "forrest-gump"
    if (folder / "truth.json").exists():
        return film
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    starts, scenes = (
        np.array([float(row["start"]) for row in _rows(source / name)]) for name in ("shots.csv", "scenes.csv")
    )
    dialogue = _rows(source / "english_dialog.csv")
    end = max(starts[-1], float(dialogue[-1]["end"])) + 20
    cuts = [8.0, *starts[starts > 9].tolist(), end]
    # A scene returns to a few camera set-ups.
    set_ups = [int(10 * np.searchsorted(scenes, start + 0.1) + number % 4) for number, start in enumerate(cuts[:-1])]
    script = generated.Script(cuts, CREDITS, set_ups=set_ups, rate=12)

    tracks = [read_music(path, (0, 80), RATE).mean(axis=1) for path in sorted((data / "films" / "music").glob("*.ogg"))]
    sound = np.resize(np.concatenate(tracks), round(script.duration * RATE))
    edges = np.round(np.r_[0, scenes[scenes < end], end, script.duration] * RATE).astype(int)
    sound *= np.repeat(np.r_[random.choice(MUSIC_LEVELS, len(edges) - 2), 0.5].astype(np.float32), np.diff(edges))
    lines = _speak(dialogue, sound, random)
    _subtitles(lines, random).save(str(folder / "off.srt"))
    (sound.clip(-1, 1) * 32767).astype(np.int16).tofile(folder / "sound.raw")
    generated.write(film, script, Input(f"file:{folder / 'sound.raw'}", {"f": "s16le", "ar": RATE}), acodec="flac")
    (folder / "sound.raw").unlink()
    (folder / "truth.json").write_text(json.dumps({"story": [cuts[0], end], "cuts": cuts, "lines": lines}))
    return film


def _rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _speak(dialogue, sound, random):
    """Add each sentence to the sound, no sooner than the film has it. Returns their starts, ends and words."""
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    model, config = (hf_hub_download("rhasspy/piper-voices", name) for name in (VOICE, f"{VOICE}.json"))
    voice, threads = PiperVoice.load(model, config), onnxruntime.SessionOptions()
    threads.intra_op_num_threads = CORES
    voice.session = onnxruntime.InferenceSession(model, threads)
    lines, free = [], 0.0
    for row in dialogue:
        sentences = re.split(
            r"(?<!\bMr\.)(?<!\bMrs\.)(?<!\bLt\.)(?<!\bDr\.)(?<=[.!?])\s+(?=[A-Z\"])", row["text"].strip()
        )
        spoken = [
            (text, np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text)]))
            for text in sentences
            if re.search("[a-zA-Z]", text)
        ]
        spoken = [(text, samples[slice(*np.flatnonzero(np.abs(samples) > 0.02)[[0, -1]])]) for text, samples in spoken]
        spare = float(row["end"]) - float(row["start"]) - sum(len(samples) for _, samples in spoken) / RATE
        free = max(free, float(row["start"]))
        for text, samples in spoken:
            sound[round(free * RATE) :][: len(samples)] += 0.5 * samples
            lines.append((round(free, 3), round(free + len(samples) / RATE, 3), text))
            free = lines[-1][1] + max(spare / len(spoken), random.uniform(0.2, 0.6))
    return lines


def _subtitles(lines, random):
    """A cue for each sentence, or several for a long one."""
    subtitles = pysubs2.SSAFile()
    for start, end, text in lines:
        parts = np.array_split(text.split(), len(text) // SUBTITLE_LETTERS + 1)
        edges = np.linspace(start, end, len(parts) + 1) + random.uniform(-MAX_OFFSET, MAX_OFFSET)
        for number, words in enumerate(parts):
            subtitles.append(
                pysubs2.SSAEvent(round(1000 * edges[number]), round(1000 * edges[number + 1]), " ".join(words))
            )
    return subtitles


if __name__ == "__main__":
    print(build(Path(sys.argv[1]), Path(sys.argv[2])))
