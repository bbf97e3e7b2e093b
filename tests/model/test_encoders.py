"""TensorFlow Hub's encoders, on small SavedModels with the signatures of USE and YAMNet."""

import sys

import numpy as np
import pytest

from tests.training.toy_data import small_use, small_yamnet
from trailerctl.errors import TrailerError
from trailerctl.model.encoders import YAMNET_RATE, embed_sound, text_encoder
from trailerctl.model.words import average_words


def test_word_averages_put_like_sentences_together():
    dog, puppy, tax, nothing = average_words(["The DOG barks.", "A puppy is barking.", "The tax is due.", ""])
    assert dog @ puppy > dog @ tax + 0.1
    assert not nothing.any()


def test_without_tensorflow_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow_hub", None)
    with pytest.raises(TrailerError, match=r"trailerctl\[tfhub\]"):
        text_encoder("some/folder", "cpu")(["Hello."])


@pytest.mark.slow
def test_a_sentence_encoder_gives_unit_vectors(tmp_path):
    embed = text_encoder(small_use(tmp_path), "cpu")
    vectors = embed(["one two", "two one", "three"] * 100)
    assert vectors.shape == (300, 512) and embed([]).shape == (0, 512)
    assert vectors[0] @ vectors[298] == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[2] < 0.5


@pytest.mark.slow
def test_a_sound_encoder_hears_each_shot_s_own_sound(tmp_path):
    time = np.arange(2 * YAMNET_RATE) / YAMNET_RATE
    wave = np.concatenate([np.sin(2 * np.pi * pitch * time) for pitch in (250, 500, 1000)]).astype(np.float32)
    vectors = embed_sound(small_yamnet(tmp_path), np.array_split(wave, 7), np.array([2, 4, 4.5, 6, 9]))
    assert vectors.shape == (4, 1024)
    assert vectors[:3].argmax(1).tolist() == [64, 128, 128]  # bins of 7.8 Hz
    assert not vectors[3].any()  # past the end of the sound


@pytest.mark.slow
def test_a_wrong_folder_or_the_wrong_kind_of_model_is_refused(tmp_path):
    yamnet = small_yamnet(tmp_path)
    with pytest.raises(TrailerError, match="does not take the input"):
        text_encoder(yamnet, "cpu")(["Hello."])
    with pytest.raises(TrailerError, match="could not be loaded"):
        text_encoder(str(tmp_path / "nothing"), "cpu")(["Hello."])
