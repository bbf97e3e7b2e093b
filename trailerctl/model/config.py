"""What a weights folder says about itself: its encoders and the sizes of its networks."""

from dataclasses import dataclass

TURNING_POINTS = 5
SENTIMENTS = ("negative", "neutral", "positive")
FORMAT = 1

MINILM = "minilm"
DINOV2 = "dinov2"
LOG_MEL = "log-mel"


@dataclass(frozen=True)
class Encoders:
    """What turns each modality into vectors. Any name but the built-in one is a TensorFlow Hub handle or folder."""

    text: str = MINILM
    picture: str = DINOV2
    sound: str = LOG_MEL


@dataclass(frozen=True)
class Sizes:
    """The sizes of both networks."""

    width: int = 32
    heads: int = 2
    layers: int = 1  # of the transformer over the whole film
    feed_forward: int = 64
    scene_layers: int = 1  # of the transformer over a scene's sentences
    scene_feed_forward: int = 64
    dropout: float = 0.3
    graph: bool = True  # False is Table 2's "Transformer"


SHIPPED_SIZES = Sizes()
PAPER_SIZES = Sizes(width=128, heads=8, layers=3, feed_forward=2048, scene_layers=4, scene_feed_forward=1024)


@dataclass(frozen=True)
class Inputs:
    """The length of each modality's vectors. A tower whose length is 0 was not trained, and is not built."""

    text: int = 384
    picture: int = 0
    sound: int = 0


@dataclass(frozen=True)
class Config:
    sizes: Sizes = SHIPPED_SIZES
    inputs: Inputs = Inputs()
    encoders: Encoders = Encoders()
    supervised: bool = False  # the video network has a head that was trained on real trailers
    format: int = FORMAT
