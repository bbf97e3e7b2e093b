"""Training the lettering detector on made-up titles and credits, drawn over photographs and shapes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont
from safetensors.numpy import save_file
from torch import nn

from trailerctl.errors import UsageError
from trailerctl.files import atomic
from trailerctl.model.lettering import FILE, LAYERS, SURE
from trailerctl.progress import step

SIZE = (160, 96)  # of a training picture, in pixels
BATCH = 32
CELL = 8
LATIN = "eeeeeettttaaaaooooiiiinnnnssshhhrrrddlllccuummwffggyyppbvkjxqz"
# Fonts for another script are known by a word in their name; the values are ranges of its letters.
SCRIPTS = {
    "CJK": (0x4E00, 0x7FFF),
    "Arabic": (0x0627, 0x063A),
    "Devanagari": (0x0915, 0x0939),
    "Thai": (0x0E01, 0x0E2E),
}
_font = lru_cache(maxsize=512)(ImageFont.truetype)


@dataclass(frozen=True)
class _Maker:
    """Draws examples."""

    photographs: Sequence[np.ndarray]
    fonts: Sequence[Path]
    random: np.random.Generator

    def example(self) -> tuple[np.ndarray, np.ndarray]:
        """A picture, and the share of each cell that lies in a line of text."""
        random = self.random
        picture = self._background()
        ink, boxes = Image.new("L", SIZE), np.zeros(SIZE[::-1], np.float32)
        if random.random() < 0.5:
            self._write(ImageDraw.Draw(ink), boxes)
            behind = picture[boxes > 0].mean() if boxes.any() else 0
            lighter = behind < 60 or (behind < 195 and random.random() < 0.8)
            colour = random.uniform(behind + 55, 255) if lighter else random.uniform(0, behind - 55)
            alpha = np.asarray(ink, np.float32) / 255
            if random.random() < 0.25:  # a drop shadow
                picture *= 1 - 0.7 * cv2.GaussianBlur(np.roll(alpha, (1, 1), (0, 1)), (0, 0), 1)
            picture += (colour - picture) * alpha
        picture = cv2.GaussianBlur(picture, (0, 0), random.uniform(0.2, 0.7))
        picture = picture + random.normal(0, random.uniform(0, 3), picture.shape)
        cells = cv2.resize(boxes, (SIZE[0] // CELL, SIZE[1] // CELL), interpolation=cv2.INTER_AREA)
        return picture.clip(0, 255) / 127.5 - 1, np.minimum(1, 1.6 * cells)

    def _background(self) -> np.ndarray:
        random = self.random
        picture = cv2.resize(random.uniform(0, 255) ** 2 / 255 + random.normal(0, 8, (2, 2)), SIZE).astype(np.float32)
        if random.random() < 0.75:
            photograph = self.photographs[int(random.integers(len(self.photographs)))]
            photograph = photograph.T if random.random() < 0.3 else photograph
            scale = min(photograph.shape[1] / SIZE[0], photograph.shape[0] / SIZE[1]) * random.uniform(0.2, 1)
            width, height = int(SIZE[0] * scale), int(SIZE[1] * scale)
            x, y = random.integers(photograph.shape[1] - width + 1), random.integers(photograph.shape[0] - height + 1)
            crop = cv2.resize(photograph[y : y + height, x : x + width], SIZE, interpolation=cv2.INTER_AREA)
            crop = crop[:, :: random.choice([1, -1])].astype(np.float32)
            picture = (crop - crop.mean()) * random.uniform(0.5, 2.2) + random.uniform(25, 170)
        for _ in range(random.integers(1, 14) if random.random() < 0.5 else 0):
            self._scatter(picture)
        return picture.clip(0, 255)

    def _scatter(self, picture: np.ndarray) -> None:
        """Shapes, alone or in rows: eyes, teeth, windows, fences and lamps are what is mistaken for text."""
        random = self.random
        place, shade = random.uniform((0, 0), SIZE), random.uniform(0, 255)
        axes = np.exp(random.uniform(0, 3.4, 2))
        stride = np.array([axes[0] * random.uniform(2.2, 4), random.normal(0, 1.5)])
        kind, outline = random.integers(3), int(random.choice([-1, -1, -1, 1, 2]))
        for _ in range(random.choice([1, 1, 1, 2, 2, 5, 12])):
            (x, y), (a, b) = place.astype(int).tolist(), axes.astype(int).tolist()
            if kind == 0:
                cv2.ellipse(picture, (x, y), (a, b), 0, 0, 360, shade, outline)
            elif kind == 1:
                cv2.rectangle(picture, (x - a, y - b), (x + a, y + b), shade, outline)
            else:
                cv2.line(picture, (x, y), (x + int(random.normal(0, a)), y + 3 * b), shade, abs(outline))
            place += stride

    def _write(self, draw: ImageDraw.ImageDraw, boxes: np.ndarray) -> None:
        random = self.random
        path = self.fonts[int(random.integers(len(self.fonts)))]
        size = int(np.exp(random.uniform(np.log(6), np.log(60))))
        script = next((letters for word, letters in SCRIPTS.items() if word in path.name), None)
        style = str.title if random.integers(2) else str.upper
        spacing = " " if random.random() < 0.12 else ""
        x, y = random.uniform(0.25, 0.75) * SIZE[0], random.uniform(0.05, 0.7) * SIZE[1]
        for _ in range(random.choice([1, 1, 2, 4, 8])):
            words = []
            for length in random.integers(3, 9, random.integers(1, 4)):
                letters = map(chr, random.integers(*script, length)) if script else random.choice(list(LATIN), length)
                words.append("".join(letters))
            text = spacing.join(style(" ".join(words)))
            draw.text((x, y), text, 255, _font(path, size), "mm")
            left, top, right, bottom = (
                max(0, round(edge)) for edge in draw.textbbox((x, y), text, _font(path, size), "mm")
            )
            boxes[top:bottom, left:right] = 1
            y += size * random.uniform(1.1, 2)


def _files(folders: Sequence[Path], suffixes: set[str]) -> list[Path]:
    found = {file.resolve() for folder in folders for file in folder.rglob("*") if file.suffix.lower() in suffixes}
    if not found:
        raise UsageError(f"no {' or '.join(sorted(suffixes))} file in {', '.join(map(str, folders))}")
    return sorted(found)


def _photograph(path: Path) -> np.ndarray:
    with Image.open(path) as image:
        image.thumbnail((960, 960))
        return np.asarray(image.convert("L"))


def train_lettering(pictures: Sequence[Path], fonts: Sequence[Path], output: Path, steps: int) -> dict[str, float]:
    """Write the detector into the folder `output`, and score it on examples from held-out photographs and fonts.

    `pictures` are folders of photographs without text, and `fonts` folders of fonts.
    """
    torch.manual_seed(0)
    photographs = [_photograph(path) for path in _files(pictures, {".jpg", ".jpeg"})]
    faces = _files(fonts, {".ttf", ".otf", ".ttc"})
    taught = [[item for number, item in enumerate(items) if number % 8 != 7] for items in (photographs, faces)]
    maker = _Maker(taught[0], taught[1], np.random.default_rng(0))  # type: ignore[arg-type]
    widths = [1, *(channels for channels, _, _ in LAYERS)]
    blocks = [
        nn.Sequential(nn.Conv2d(width, channels, 3, stride, dilation, dilation), nn.BatchNorm2d(channels))
        for width, (channels, stride, dilation) in zip(widths, LAYERS, strict=False)
    ]
    network = nn.Sequential(*[part for block in blocks for part in (block, nn.ReLU())][:-1])
    optimiser = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1.5e-2, total_steps=steps, pct_start=0.1)
    with step("Training the lettering detector", steps) as advance:
        for _ in range(steps):
            examples, truth = _batch(maker, BATCH)
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(network(examples), truth).backward()
            optimiser.step()
            schedule.step()
            advance(1)
    network.eval()
    _save(blocks, output)
    examples, truth = _batch(_Maker(photographs[7::8] or photographs, faces[7::8] or faces, maker.random), 1000)
    with torch.inference_mode():
        found, present = (network(examples) > SURE).flatten(1).sum(1) >= 4, truth.flatten(1).sum(1) >= 4
    return {"recall": found[present].float().mean().item(), "false_alarms": found[~present].float().mean().item()}


def _batch(maker: _Maker, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    examples, truth = (
        torch.tensor(np.stack(part), dtype=torch.float32)[:, None]
        for part in zip(*(maker.example() for _ in range(count)), strict=True)
    )
    return examples, truth


def _save(blocks: Sequence[Any], output: Path) -> None:
    tensors = {}
    for number, (convolution, norm) in enumerate(blocks):
        fused = nn.utils.fuse_conv_bn_eval(convolution, norm)
        tensors[f"{number}.weight"] = fused.weight.detach().permute(2, 3, 1, 0).flatten(0, 2).contiguous().numpy()
        tensors[f"{number}.bias"] = fused.bias.detach().numpy()
    output.mkdir(parents=True, exist_ok=True)
    with atomic(output / FILE) as partial:
        save_file(tensors, partial)
