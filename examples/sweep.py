"""Sweep λ4, the weight of the flow, and preview the cut that follows the flow best.

python examples/sweep.py film.mkv
"""

import sys
from statistics import mean

import trailerctl


def miss(cut):
    return mean(abs(clip.intensity - clip.wanted_intensity) for clip in cut.clips)


analysis = trailerctl.analyze(sys.argv[1])
cuts = []
for weight in (0, 5, 20, 80):
    cuts.append(trailerctl.plan(analysis, trailerctl.Options(lambdas=(1, 5, 10, weight))))
    print(f"lambda4 = {weight}: {miss(cuts[-1]):.3f} from the flow, shots {[clip.shot for clip in cuts[-1].clips]}")

print(trailerctl.render(min(cuts, key=miss), preview=True))
