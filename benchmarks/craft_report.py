"""The craft score of the default style, the paper's style and random shots, on each film, at several budgets and seeds.

python -m benchmarks.craft_report DATA FOLDER [FILM...]

Finished rows are kept in FOLDER/craft.json, so a stopped run resumes. Delete it to measure again.
"""

import json
import sys
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

import numpy as np
import pysubs2

import trailerctl
from benchmarks import craft, feature, generated
from trailerctl.media import ffmpeg
from trailerctl.planning.cut import Clip, Cut, timed
from trailerctl.planning.flows import FLOWS

SEEDS = (0, 1)
STYLES = ("trailer", "paper", "random")
SUBTITLE_SLACK = 0.35  # seconds; where subtitles are the only truth, they are not exact


@dataclass(frozen=True)
class Case:
    film: Path
    truth: craft.Truth
    budgets: tuple
    styles: tuple = ("trailer",)
    options: trailerctl.Options = field(default_factory=trailerctl.Options)


def _truth(film, rate, folder, **known):
    kept = folder / f"{film.stem}.study.npz"
    if not kept.exists():
        np.savez(kept, *craft.study(film, rate))
    cuts, energy = np.load(kept).values()
    return craft.Truth(**{"cuts": cuts, "energy": energy, **known})


def _agent(data, folder, variant=""):
    film = data / "films/agent-327/agent-327.mp4"
    subtitles = film.with_suffix(".en.vtt")
    lines = [(cue.start / 1000, cue.end / 1000) for cue in pysubs2.load(str(subtitles), encoding="utf-8-sig")]
    truth = _truth(film, 24, folder, story=(0, 205), titles=[(1.9, 4.4)], lines=lines, slack=SUBTITLE_SLACK)
    if not variant:
        return Case(film, truth, (15, 30, 60), STYLES)
    copy = folder / f"agent-{variant}.mkv"
    if not copy.exists():
        encode = {"vcodec": "libx264", "preset": "veryfast", "s": "640x360", "g": 48, "sc_threshold": 0}
        streams = [ffmpeg.Input(f"file:{film}", stream=kind) for kind in "va"]
        ffmpeg.run(streams, f"file:{copy}", {"c": "copy", **(encode if variant == "fixed-gop" else {})})
    return Case(
        copy, truth, (15, 30, 60), options=trailerctl.Options(subtitles=subtitles if variant == "fixed-gop" else None)
    )


def _bunny(data, folder, fixed_gop=False):
    film = data / "films/big-buck-bunny/big-buck-bunny.mp4"
    truth = _truth(film, 60, folder, story=(0, 494))
    if not fixed_gop:
        return Case(film, truth, (15, 30, 60), STYLES)
    copy = folder / "bunny-fixed-gop.mkv"  # long enough to be planned from its key frames alone
    if not copy.exists():
        encode = {
            "vcodec": "libx264",
            "preset": "veryfast",
            "s": "424x240",
            "g": 180,
            "sc_threshold": 0,
            "acodec": "copy",
        }
        ffmpeg.run([ffmpeg.Input(f"file:{film}", stream=kind) for kind in "va"], f"file:{copy}", encode)
    return Case(copy, truth, (15, 30, 60))


def _battle(data, folder):
    film = data / "films/tears-of-steel/battle.webm"
    return Case(film, _truth(film, 24, folder, story=(0, 70.6)), (10, 15, 20), STYLES)


def _feature(data, folder, subtitled=True):
    film = feature.build(data, folder / "feature")
    known = json.loads((film.parent / "truth.json").read_text())
    truth = _truth(
        film, 12, folder, story=known["story"], cuts=np.round(np.array(known["cuts"]) * 12) / 12, lines=known["lines"]
    )
    options = trailerctl.Options(subtitles=film.parent / "off.srt" if subtitled else None)
    return Case(film, truth, (60, 120), STYLES if subtitled else ("trailer",), options)


def _credits(folder, style):
    script = generated.Script(generated.random_cuts(24, start=5.0), 24, style, last_scene=5, seed=len(style))
    film = folder / f"credits-{style}.mkv"
    if not film.exists():
        generated.write(film, script, generated.tune(), acodec="flac")
    truth = _truth(film, script.rate, folder, story=(script.cuts[0], script.cuts[-1]), cuts=np.array(script.cuts))
    return Case(
        film, truth, (30,), options=trailerctl.Options(spoilers="all")
    )  # so that only the bounds keep credits out


CASES = {
    "Agent 327": _agent,
    "Agent 327, fixed GOP": lambda data, folder: _agent(data, folder, "fixed-gop"),
    "Agent 327, no subtitles": lambda data, folder: _agent(data, folder, "no-subtitles"),
    "Big Buck Bunny": _bunny,
    "Big Buck Bunny, fixed GOP": lambda data, folder: _bunny(data, folder, fixed_gop=True),
    "Tears of Steel": _battle,
    "Feature": _feature,
    "Feature, no subtitles": lambda data, folder: _feature(data, folder, subtitled=False),
    **{
        f"Credits: {style}": lambda _, folder, style=style: _credits(folder, style) for style in generated.CREDIT_STYLES
    },
}


def random_shots(case, budget, seed):
    """Up to 3 s from the start of shots drawn from the whole file, in order."""
    edges = np.r_[0, case.truth.cuts, len(case.truth.energy)]
    spans, left = [], budget
    for shot in np.random.default_rng(seed).permutation(len(edges) - 1):
        length = min(3, left + 0.25, edges[shot + 1] - edges[shot])
        if length >= 0.75:
            spans.append((float(edges[shot]), float(edges[shot] + length)))
            left -= length - 0.25
    return timed(
        Cut(
            film=str(case.film), clips=tuple(Clip(start=start, end=end, crossfade=0.25) for start, end in sorted(spans))
        )
    )


def measure(case, style, budget, seed, output):
    """Previews are scored: they have the frames and the mix of the full render, at a fraction of its cost."""
    if style == "random":
        cut = random_shots(case, budget, seed)
    else:
        cut = trailerctl.plan(case.film, replace(case.options, style=style, duration=budget, seed=seed))
    trailerctl.save_cut(cut, output.with_suffix(".json"), force=True)
    trailerctl.render(cut, output, preview=True, force=True)
    return craft.score(cut, output, case.truth, FLOWS["three-act"].intensity_at)


def table(rows):
    print(
        "| Film | Style | Cuts | Credits or black | Lines cut | Flashes | Duplicates "
        "| Coverage | Pace (s) | Flow error | Of budget | LUFS | Peak |"
    )
    print("|---" * 13 + "|")
    for name, style in product(CASES, STYLES):
        if group := [row for row in rows.values() if (row["film"], row["style"]) == (name, style)]:
            column = {key: np.array([row[key] for row in group]) for key in group[0]}
            filled = column["duration"] / column["budget"]
            cells = [
                *(name, style, len(group), *(column[fault].sum() for fault in craft.FAULTS)),
                f"{column['coverage'].mean():.0%}",
                f"{column['opening_pace'].mean():.1f} → {column['closing_pace'].mean():.1f}",
                f"{column['flow_error'].mean():.2f}",
                f"{filled.min():.0%}–{filled.max():.0%}",
                f"{column['lufs'].min():.1f} to {column['lufs'].max():.1f}",
                f"{column['peak'].max():.1f}",
            ]
            print("| " + " | ".join(map(str, cells)) + " |")


def main(data, folder, names):
    (folder / "cuts").mkdir(parents=True, exist_ok=True)
    kept = folder / "craft.json"
    rows = json.loads(kept.read_text()) if kept.exists() else {}
    for name in names or CASES:
        case = CASES[name](data, folder)
        for style, budget, seed in product(case.styles, case.budgets, SEEDS):
            key = f"{name} {style} {budget} {seed}"
            # Whole shots need room, so the baselines are cut at the longest budget only.
            if key not in rows and (style == "trailer" or budget == case.budgets[-1]):
                scores = measure(case, style, budget, seed, folder / "cuts" / f"{key.replace(':', '')}.mp4")
                rows[key] = {"film": name, "style": style, "budget": budget, **scores}
                kept.write_text(json.dumps(rows, default=float))
                print(key, {fault: int(scores[fault]) for fault in craft.FAULTS}, scores["duration"], file=sys.stderr)
    table(rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute(), sys.argv[3:])
