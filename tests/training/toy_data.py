"""Checkouts of the public datasets in their own layouts, holding generated stories whose turning points show."""

import csv

import numpy as np
import pytest

SCENES = 30
EVENTS = ["letter", "voyage", "wedding", "prison", "duel"]
THINGS = [
    *("kettle", "ladder", "bicycle", "curtain", "lantern", "pillow", "basket", "mirror", "hammer", "carpet"),
    *("saddle", "barrel", "candle", "drawer", "engine", "fiddle", "goblet", "helmet", "jacket", "kitten"),
    *("locket", "magnet", "napkin", "oyster", "parrot", "quiver", "ribbon", "shovel", "turnip", "violin"),
]
SMALL_TALK = ["Nice weather today.", "Pass the salt.", "Is it Tuesday?", "I think so.", "We need more milk."]
MOODS = {"negative": "I hate this awful", "neutral": "There is the", "positive": "I love this wonderful"}


def story(seed):
    """A screenplay, a synopsis with a sentence for each scene, and the five scenes of the turning points."""
    random = np.random.default_rng(seed)
    points = [6 * act + int(random.integers(6)) for act in range(5)]
    rows, synopsis = [], []
    for scene, thing in enumerate(random.permutation(THINGS)):
        said = list(random.choice(SMALL_TALK, 4))
        if scene in points:
            said = [f"The {EVENTS[points.index(scene)]} changes everything!"] * 4
        rows += [f"INT. ROOM {scene} - DAY", "", f"Ann picks up the {thing}.", ""]
        for number, line in enumerate([*said, f"Look at the {thing}."]):
            rows += [" " * 20 + ("ANN", "BOB")[number % 2], " " * 10 + line, ""]
        synopsis.append(f"Ann finds a {EVENTS[points.index(scene)] + ' and a ' if scene in points else ''}{thing}.")
    return "\n".join(rows), synopsis, points


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_table(path, rows):
    with write(path, "").open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def checkouts(root, train=6, test=2):
    """The options that `train prepare` takes."""
    names, annotations = [f"tp{point}" for point in range(1, 6)], root / "tripod/Synopses_and_annotations"
    tables = {split: [["movie_name", "synopsis_segmented", *names]] for split in ("train", "test")}
    gold = [["movie_name", *names]]
    for number in range(train + test):
        title, (screenplay, synopsis, points) = f"The Story {number} (film)", story(number)
        write(root / f"tripod/Screenplays_and_imdb_meta/{title}/{title}_script.txt", screenplay)
        segmented = " ".join(f"[STR_SENT] {sentence} [END_SENT]" for sentence in synopsis)
        if number < train:
            tables["train"] += [[f"{title}_{person}", segmented, *points] for person in range(1 + number % 2)]
        else:
            tables["test"].append([title, segmented, *points])
            gold.append([title, *([point] for point in points)])
    for split, rows in tables.items():
        write_table(annotations / f"TRIPOD_synopses_{split}.csv", rows)
    write_table(annotations / "TRIPOD_screenplays_test.csv", gold)

    for split, things in (("train", THINGS[:10]), ("dev", THINGS[10:12]), ("test", THINGS[12:15])):
        rows = [[f"{text} {thing}.", mood, talk] for talk, thing in enumerate(things) for mood, text in MOODS.items()]
        write_table(root / f"meld/data/MELD/{split}_sent_emo.csv", [["Utterance", "Sentiment", "Dialogue_ID"], *rows])
    films = ["forrest gump", *(f"film {number}" for number in range(12))]
    blocks = [f"{film}\nquote\n1 Life is a {x}.\n2 Get the {x}." for film, x in zip(films, THINGS, strict=False)]
    write(root / "quotes/moviequotes.memorable_nonmemorable_pairs.txt", "\n\n".join(blocks))
    for number, name in enumerate(["Other", "Another", "Story-0,-The", "Forrest-Gump"]):
        write(root / f"imsdb/scripts/{name}.txt", story(100 + number)[0])
    return [part for name in ("tripod", "meld", "quotes", "imsdb") for part in (f"--{name}", root / name)]


def _tensorflow():
    pytest.importorskip("tensorflow_hub", reason="needs the tfhub extra")
    return pytest.importorskip("tensorflow")


def small_use(folder):
    """A SavedModel with the Universal Sentence Encoder's signature, which counts hashed words."""
    tf = _tensorflow()

    class Encoder(tf.Module):
        @tf.function(input_signature=[tf.TensorSpec([None], tf.string)])
        def __call__(self, sentences):
            words = tf.strings.to_hash_bucket_fast(tf.strings.split(sentences), 512).to_tensor(-1)
            return tf.reduce_sum(tf.one_hot(words, 512), 1)

    tf.saved_model.save(Encoder(), str(folder / "use"))
    return str(folder / "use")


def small_yamnet(folder):
    """A SavedModel with YAMNet's signature, whose embedding is a spectrum."""
    tf = _tensorflow()

    class Encoder(tf.Module):
        @tf.function(input_signature=[tf.TensorSpec([None], tf.float32)])
        def __call__(self, waveform):
            spectrum = tf.math.log1p(tf.abs(tf.signal.stft(waveform, 2048, 7680)))
            return [spectrum[:, :521], spectrum[:, :1024], spectrum[:, :64]]

    tf.saved_model.save(Encoder(), str(folder / "yamnet"))
    return str(folder / "yamnet")
