import numpy as np
import pytest

from trailerctl.analysis.listening import VOICE_STEP
from trailerctl.analysis.premise import stands_alone
from trailerctl.analysis.spans import gaps, merged
from trailerctl.analysis.speech import find_lines, in_step, utterances
from trailerctl.analysis.transcript import SAMPLE_SECONDS, sample
from trailerctl.media.subtitles import Cue


def voice(*spans, length=30):
    time = np.arange(0, length, VOICE_STEP)
    return np.any([(time >= start) & (time < end) for start, end in spans], axis=0) * 0.95


def spans(lines):
    return np.array([(line.start, line.end) for line in lines])


def test_spans():
    joined = merged(np.array([[5, 6], [1, 3], [2, 4.0]]))
    assert joined.tolist() == [[1, 4], [5, 6]]
    assert gaps(joined, (2, 8)) == [(4, 5), (6, 8)]
    assert gaps(joined, (1.5, 3)) == []


def test_a_breath_does_not_end_an_utterance():
    assert utterances(voice((1, 2), (2.2, 3), (4, 5))) == pytest.approx(np.array([[1, 3], [4, 5]]), abs=0.04)


def test_loose_subtitles_take_their_times_from_the_sound():
    lines, _ = find_lines(
        [Cue(1.5, 3.5, "I was late."), Cue(4.5, 6.5, "You always are.")], voice((1, 3), (5, 7)), False
    )
    assert spans(lines) == pytest.approx(np.array([[1, 3], [5, 7]]), abs=0.04)
    assert lines[0].clear == pytest.approx((0, 5), abs=0.04)


def test_a_sentence_over_two_cues_is_one_line():
    lines, _ = find_lines([Cue(1, 3, "If you leave,"), Cue(3.8, 5, "I leave too.")], voice((1, 3), (3.8, 5)), False)
    assert [line.text for line in lines] == ["If you leave, I leave too."]


def test_cues_without_a_pause_between_them_are_one_line():
    lines, _ = find_lines([Cue(1, 3, "Run."), Cue(3, 5, "Where to?")], voice((1, 5)), False)
    assert len(lines) == 1


def test_a_line_that_the_detector_half_missed_keeps_its_subtitles_span():
    (line,), speech = find_lines([Cue(10, 13, "Get out of there, the roof is coming down!")], voice((11, 11.6)), False)
    assert not line.heard and line.start < 10 and line.end > 13
    assert speech.tolist() == [[line.start, line.end]]


def test_subtitles_of_another_edition_are_moved_into_step():
    starts = np.cumsum(np.random.default_rng(0).uniform(3, 12, 30))
    heard = voice(*[(start, start + 2) for start in starts], length=400)
    assert [
        cue.start for cue in in_step([Cue(start + 6, start + 8, "Words.") for start in starts], heard)
    ] == pytest.approx(starts, abs=0.05)
    right = [Cue(start + 0.2, start + 2.2, "Words.") for start in starts]
    assert in_step(right, heard) == right


def test_the_transcribed_sample_spans_the_film():
    starts = np.arange(0, 7000, 5.0)
    chosen = sample(np.column_stack([starts, starts + 2.5]))
    assert np.diff(chosen).sum() == pytest.approx(SAMPLE_SECONDS, rel=0.02)
    assert np.ptp(np.histogram(chosen[:, 0], 5, (0, 7000))[0]) <= 2


@pytest.mark.parametrize(
    "needy",
    ["And he took them all with him.", "No.", "...to the bridge before the dawn,", "Get the fuck out of my house."],
)
def test_lines_that_need_their_scene_score_lower(needy):
    assert stands_alone(needy) < 0.5 * stands_alone("We have to reach the bridge before dawn.")
