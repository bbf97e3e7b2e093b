"""The pretrained encoders' files: downloaded once, at pinned commits, into Hugging Face's cache."""

from dataclasses import dataclass
from pathlib import Path

from trailerctl.errors import TrailerError
from trailerctl.progress import log


@dataclass(frozen=True)
class Pinned:
    """A model repository at one commit, and the files of it that we load."""

    repo: str
    commit: str
    megabytes: int
    files: tuple[str, ...]

    def folder(self) -> Path:
        """Where the files are. Only a call that finds one missing touches the network."""
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        paths = [try_to_load_from_cache(self.repo, name, revision=self.commit) for name in self.files]
        if not all(isinstance(path, str) for path in paths):
            log.info("Downloading %s (%d MB, once)", self.repo, self.megabytes)
            try:
                paths = [hf_hub_download(self.repo, name, revision=self.commit) for name in self.files]
            except Exception as error:  # the hub's client, its HTTP library and the disk each raise their own
                raise TrailerError(
                    f"the model {self.repo} is missing and could not be downloaded ({type(error).__name__}); "
                    "run `trailerctl models download` with a network connection"
                ) from error
        return Path(str(paths[0])).parent


_WEIGHTS = ("config.json", "model.safetensors")
TEXT = Pinned(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    480,
    (*_WEIGHTS, "tokenizer.json"),
)
PICTURE = Pinned("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056", 88, _WEIGHTS)
SPEECH = Pinned(
    "openai/whisper-base",
    "e37978b90ca9030d5170a5c07aadb050351a65bb",
    295,
    (*_WEIGHTS, "generation_config.json", "preprocessor_config.json", "tokenizer.json"),
)
ALL = (TEXT, PICTURE, SPEECH)
