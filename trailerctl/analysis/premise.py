"""How well a line stands alone and tells a stranger what the film is about."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

# The kinds of thing that trailers say. The encoder is multilingual, so they serve for every language.
TELLING = (
    "My name is John, and this is the story of my life.",
    "I am not like other people.",
    "All my life I have dreamed of being someone else.",
    "This is your mission: find him and bring him back.",
    "If we fail, everyone we love will die.",
    "We have only three days to save the city.",
    "Something terrible is coming, and nobody can stop it.",
    "They took my daughter, and I will get her back.",
    "There is a secret that you were never meant to know.",
    "I have loved you since the day we met.",
    "You can be anything that you want to be.",
    "From now on, nothing will ever be the same.",
    "We are going to war.",
    "Promise me that you will never give up.",
    "Welcome to your new home.",
    "Who are you, and what do you want from me?",
)
SMALL_TALK = (
    "Yes, okay, all right.",
    "Thank you very much.",
    "Hello, how are you?",
    "Come on, let's go.",
    "Put it over there.",
    "Would you like something to drink?",
    "I don't know.",
    "Oh my God!",
)

# English only; lines in other languages pass these tests.
_CONTINUES = re.compile(r"(and|but|so|or|because|'cause|then|also|yes|yeah|no|nope|well|anyway|which|that)\b", re.I)
_POINTS_AWAY = re.compile(r"\b(he|she|him|her|his|they|them|their|those|that one)\b|\b(it|that)\W*$", re.I)
_COARSE = re.compile(r"\b(\w*fuck\w*|\w*shit\w*|cunts?|bitch\w*|nigg\w+|fag\w*|assholes?|coons?)\b", re.I)
_NAME = re.compile(r"(?<=[^\W\d][ ,]) ?([^\W\d]{3,})")


def premise_scores(texts: Sequence[str], vectors: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """0 to 1 for each line. `kinds` are the vectors of TELLING and then SMALL_TALK."""
    if not texts:
        return np.zeros(0)
    likeness = vectors @ kinds.T
    telling = likeness[:, : len(TELLING)].max(axis=1) - 0.5 * likeness[:, len(TELLING) :].max(axis=1)
    # Not a rank: a trailer takes one line in a hundred, and ranks would make the best tenth look alike.
    standing = np.clip(0.35 + 0.18 * (telling - telling.mean()) / (telling.std() + 1e-3), 0, 1)
    content = 0.85 * standing + 0.15 * _names_the_leads(texts)
    return (0.25 + 0.75 * content) * np.array([stands_alone(text) for text in texts])


def stands_alone(text: str) -> float:
    """1 for a complete, clean thought of a good length; less for each way in which it needs its scene."""
    words = max(len(text.split()), sum(ord(letter) > 0x2E80 for letter in text) / 2)
    score = float(np.interp(words, (1, 3, 5, 16, 30), (0.15, 0.6, 1, 1, 0.5)))
    faults = (
        (not text[0].isalnum() and text[0] not in '"“¿¡«') or text[0].islower(),
        text.endswith((",", "-", "—", ":", "...", "…")),
        text.count('"') % 2,
        len(re.findall(r"[.!?] ", text)) > 1,  # an exchange, not one thought
        _CONTINUES.match(text),
        _POINTS_AWAY.search(text),
    )
    return score * 0.6 ** sum(map(bool, faults)) * (0.05 if _COARSE.search(text) else 1)


def _names_the_leads(texts: Sequence[str]) -> np.ndarray:
    """0 to 1 by how often the film repeats the commonest name in each line."""
    names = [[word for word in _NAME.findall(text) if word.istitle()] for text in texts]
    counts = Counter(name for line in names for name in line)
    mentions = np.log([max((counts[name] for name in line), default=1) for line in names])
    return mentions / max(mentions.max(), 1)
