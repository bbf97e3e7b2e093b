"""The ways of training the two networks that the paper's Table 2 compares."""

import math
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from trailerctl.model.config import Config
from trailerctl.model.screenplay import Scenes, ScreenplayNetwork
from trailerctl.model.store import load_network, save_model
from trailerctl.model.trunk import Output
from trailerctl.model.video import VideoNetwork
from trailerctl.training import losses
from trailerctl.training.lessons import Lesson
from trailerctl.training.loop import digest, optimise
from trailerctl.training.prior import fit_prior
from trailerctl.training.recipe import Recipe, Regime

SENTIMENT_WEIGHT = 20.0  # its KL is about 0.05 a shot, beside about 15 for the five turning points
TRAILER_WEIGHT = 10.0  # likewise, for a cross-entropy of about 1


@dataclass(frozen=True)
class Networks:
    video: VideoNetwork
    screenplay: ScreenplayNetwork | None


def pretrain(screenplays: Callable[[], Sequence[Scenes]], recipe: Recipe, work: Path, key: str) -> ScreenplayNetwork:
    """§3.4: contrastive predictive coding. `screenplays` is only called if there is work left to do."""
    schedule = replace(recipe.schedule, epochs=recipe.pretrain_epochs, seed=0)  # one run serves every seed
    torch.manual_seed(schedule.seed)
    network = ScreenplayNetwork(recipe.sizes)
    name = f"pretrained-{digest(key, recipe.sizes, schedule)}"
    if (finished := work / f"{name}.safetensors").exists():
        return load_network(network, finished)

    def loss_of(scenes: Scenes, _random: np.random.Generator) -> Tensor:
        output = network(scenes)
        return losses.predictive_loss(output.local, output.graph)

    # With the position encoded, the near future can be told without reading anything.
    place = network.trunk.place.weight
    initial = place.detach().clone()
    place.requires_grad_(False).zero_()
    optimise("Pre-training", network, screenplays(), loss_of, schedule, work / f"{name}.checkpoint")
    place.copy_(initial).requires_grad_(True)
    save_model(network, finished)
    return network


def fit(
    lessons: Sequence[Lesson],
    config: Config,
    recipe: Recipe,
    work: Path | None = None,
    start: Networks | ScreenplayNetwork | None = None,
    device: torch.device | str = "cpu",
) -> Networks:
    """Train on `lessons`, from scratch, from a pre-trained screenplay network, or from both networks."""
    video, screenplay = _initial(lessons, config, recipe, start)
    video.to(device)
    screenplay.to(device)

    def run(label: str, network: nn.Module, items: Sequence[Lesson], loss_of: Callable[..., Tensor]) -> None:
        # A teacher that trains alone is the same whatever it will teach, so its checkpoint is shared.
        alone = network is screenplay
        involved = [
            part for each in ([screenplay] if alone else [video, screenplay]) for part in each.state_dict().values()
        ]
        key = digest(config, recipe.schedule if alone else recipe, [item.key for item in items], *involved)
        optimise(label, network, items, loss_of, recipe.schedule, work and work / f"{key}.checkpoint")

    written = [lesson for lesson in lessons if lesson.scenes is not None]
    if isinstance(start, Networks) and start.screenplay is None:
        written = [lesson for lesson in written if lesson.turning_points is not None]  # a new teacher needs labels
    if recipe.regime is Regime.VIDEO or not written:
        run("Training the video network", video, lessons, partial(_loss, video, None, recipe))
        return Networks(video, start.screenplay if isinstance(start, Networks) else None)
    if recipe.regime is Regime.ASYNCHRONOUS:
        run("Training the screenplay network", screenplay, written, partial(_screenplay_loss, screenplay))
        screenplay.requires_grad_(False)
        run("Training the video network", video, lessons, partial(_loss, video, screenplay, recipe))
    else:
        both = nn.ModuleList([video, screenplay])
        run("Training both networks", both, lessons, partial(_loss, video, screenplay, recipe))
    return Networks(video, screenplay)


def _initial(
    lessons: Sequence[Lesson], config: Config, recipe: Recipe, start: Networks | ScreenplayNetwork | None
) -> tuple[VideoNetwork, ScreenplayNetwork]:
    torch.manual_seed(recipe.schedule.seed)
    video, screenplay = VideoNetwork(config), ScreenplayNetwork(config.sizes)
    prior = fit_prior(lessons)
    if isinstance(start, Networks):
        video.inherit(start.video)
        screenplay = deepcopy(start.screenplay or screenplay).requires_grad_(True)
        # Half of each: a user's films may be built differently, but are too few to settle the prior alone.
        prior = torch.logaddexp(prior, video.trunk.prior) - math.log(2) if prior.any() else video.trunk.prior
    elif start is not None:
        screenplay = deepcopy(start)
    video.trunk.prior.copy_(prior)
    screenplay.trunk.prior.copy_(prior)
    return video, screenplay


def _screenplay_loss(screenplay: ScreenplayNetwork, lesson: Lesson, _random: np.random.Generator) -> Tensor:
    output = screenplay(lesson.scenes)
    return _own_loss(output.turning_points, output.sentiment, lesson.turning_points, lesson.sentiment)


def _own_loss(points: Tensor, sentiment: Tensor, point_labels: np.ndarray | None, mood_labels: np.ndarray) -> Tensor:
    loss = SENTIMENT_WEIGHT * losses.sentiment_loss(sentiment, sentiment.new_tensor(mood_labels))
    return loss if point_labels is None else loss + losses.label_loss(points, points.new_tensor(point_labels))


def _loss(
    video: VideoNetwork,
    screenplay: ScreenplayNetwork | None,
    recipe: Recipe,
    lesson: Lesson,
    random: np.random.Generator,
) -> Tensor:
    """Eq. 8 for one film, for turning points and sentiment alike; V alone where there is no screenplay."""
    shown = lesson.show(random)
    seen: Output = video(shown.shots)
    members = shown.members.to(seen.local.device)
    points = members.max_pool(seen.turning_points)
    v = _own_loss(points, seen.sentiment, lesson.turning_points, lesson.sentiment[shown.shot_scene])
    if lesson.trailer is not None and (logits := video.trailer_logits(seen)) is not None:
        labels = logits.new_tensor(lesson.trailer)
        rarity = (1 - labels).sum() / labels.sum().clamp(min=1)
        v = v + TRAILER_WEIGHT * F.binary_cross_entropy_with_logits(logits, labels, pos_weight=rarity)
    if screenplay is None or lesson.scenes is None:
        return v

    read: Output = screenplay(lesson.scenes)
    s = _own_loss(read.turning_points, read.sentiment, lesson.turning_points, lesson.sentiment)
    mood = members.mean_pool(seen.sentiment.exp()).log()
    # With no label to hold it, the teacher would meet its pupil halfway.
    taught = read.turning_points.detach() if lesson.turning_points is None else read.turning_points
    p = losses.prediction_consistency(points, taught)
    p = p + losses.prediction_consistency(mood.T, read.sentiment.T)
    r = losses.representation_consistency(members.mean_pool(seen.local), read.local)
    return losses.joint_loss(s, v, p, r, recipe.prediction, recipe.representation)
