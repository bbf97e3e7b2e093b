"""A flow and a criterion of your own: open loud, sink into silence, and favour lines that ask a question.

python examples/custom.py film.mkv
"""

import sys

import trailerctl


def is_question(analysis: trailerctl.Analysis, moment: trailerctl.Moment) -> float | None:
    """From 0 to 1, or None for a moment that the criterion says nothing about."""
    if moment.line is None:
        return None
    return float(analysis.dialogue.lines[moment.line].text.endswith("?"))


options = trailerctl.Options(
    flow=trailerctl.Flow(intensity=(1.0, 0.7, 0.3, 0.0), pace=(3.0, 4.0, 5.5), talk=1.5),
    criteria=[trailerctl.Criterion("question", 20, is_question)],
)
trailer = trailerctl.make(sys.argv[1], options, preview=True)

for clip in trailer.cut.clips:
    print(f"{clip.at:5.1f} s  shot {clip.shot}  question {clip.terms.get('question', '-')}  {clip.dialogue}")
print(trailer.output)
