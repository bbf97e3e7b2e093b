"""Fit the synopsis aligner's weights on training films, without labels.

    python benchmarks/align_weights.py DATA [--films N]

Good weights make the sentences, each matched alone, fall in the order in which they were written. The fit maximises
that agreement, `Placement.fit`.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from trailerctl.align.ordered import Weights, place, scene_prior, scores, synopsis_cues
from trailerctl.model.config import MINILM
from trailerctl.training.corpus import read_entries, read_scenes
from trailerctl.training.workshop import cached_encoder, work_folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--films", type=int, default=16)
    arguments = parser.parse_args()
    folder, embed = arguments.data / "turning-points", cached_encoder(MINILM, work_folder(None), "auto")
    films = []
    for entry in read_entries(folder, "train")[: arguments.films]:
        scenes = [scene.text for scene in read_scenes(folder, entry)]
        films.append((synopsis_cues(entry.synopses[0].sentences, scenes, embed), scene_prior(scenes)))

    def misfit(values: np.ndarray) -> float:
        return -np.mean([place(scores(cues, Weights(*values)), prior).fit for cues, prior in films])

    for count in (2, 4):
        best = minimize(misfit, np.full(count, 0.5), method="L-BFGS-B", options={"maxiter": 15})
        print(Weights(*best.x.round(1).tolist()), f"{-best.fun:.2f} nats a sentence")


if __name__ == "__main__":
    main()
