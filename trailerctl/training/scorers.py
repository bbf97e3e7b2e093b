"""Fitting the three linear models: the sentiment teacher, quotability and the synopsis picker."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from trailerctl.model.config import TURNING_POINTS
from trailerctl.model.encoders import Embed
from trailerctl.model.lines import (
    Linear,
    Quotability,
    SentimentTeacher,
    dense_features,
    in_context,
    log_length,
    term_features,
    terms_of,
)
from trailerctl.model.synopsis import SynopsisPicker, synopsis_features
from trailerctl.training.corpus import QuotePairs, Synopsis, Utterances

# Inverse penalties, chosen by cross-validation on the training data, from a few values each.
SENTIMENT_C = 0.7
QUOTE_C = 3.0
SYNOPSIS_C = 1.0
FOLDS = 5
NEUTRAL_DISCOUNT = 0.15  # logits: half of MELD is neutral, and weighted F1 rewards leaning a little against that


def fit_sentiment(meld: Utterances, embed: Embed) -> SentimentTeacher:
    design, terms = _design(meld.texts, embed(meld.texts), least=2)
    model = LogisticRegression(C=SENTIMENT_C, solver="newton-cg")  # L-BFGS crawls: the features are not centred
    # The second stage must learn from scores as poor as those it will meet, so from held-out ones.
    folds = GroupKFold(FOLDS)
    logits = cross_val_predict(model, design, meld.labels, groups=meld.talk, cv=folds, method="decision_function")
    context = LogisticRegression(max_iter=300).fit(in_context(logits, meld.talk), meld.labels)
    line = _linear(model.fit(design, meld.labels), terms)
    return SentimentTeacher(line, context.coef_.T, context.intercept_ - [0, NEUTRAL_DISCOUNT, 0])


def fit_quotability(pairs: QuotePairs, ordinary: Sequence[str], embed: Embed) -> Quotability:
    """Learn to rank each pair, then remove what length alone does to the scores of `ordinary` dialogue."""
    design, terms = _design(pairs.texts, embed(pairs.texts), least=1)
    sign = np.resize([1.0, -1.0], len(pairs.films))  # a classifier needs both answers
    differences = sparse.diags_array(sign) @ (design[0::2] - design[1::2])
    line = _linear(LogisticRegression(C=QUOTE_C, fit_intercept=False, solver="newton-cg").fit(differences, sign), terms)
    scores, length = line(ordinary, embed(ordinary))[:, 0], log_length(ordinary)
    by_length = np.polyfit(length, scores, 2)
    return Quotability(line, by_length, np.std(scores - np.polyval(by_length, length), keepdims=True))


def quote_accuracy(pairs: QuotePairs, ordinary: Sequence[str], embed: Embed) -> dict[str, float]:
    """The percentage of pairs that are ranked right by models that have not seen their film. A tie is half right."""
    margins: dict[str, list[np.ndarray]] = {"accuracy": [], "before_length_correction": [], "longer_line": []}
    for seen, unseen in GroupKFold(2 * FOLDS).split(pairs.films, groups=pairs.films):
        known, texts = ([pairs.texts[2 * pair + side] for pair in part for side in (0, 1)] for part in (seen, unseen))
        model = fit_quotability(QuotePairs(known, [pairs.films[pair] for pair in seen]), ordinary, embed)
        vectors = embed(texts)
        scorings = model(texts, vectors), model.line(texts, vectors)[:, 0], log_length(texts)
        for found, scores in zip(margins.values(), scorings, strict=True):
            found.append(scores[0::2] - scores[1::2])
    return {name: round(50 + 50 * float(np.sign(np.concatenate(found)).mean()), 1) for name, found in margins.items()}


def fit_synopsis(films: Sequence[Sequence[Synopsis]], embed: Embed, c: float = SYNOPSIS_C) -> SynopsisPicker:
    """A softmax over each synopsis for each turning point. A film counts once, however many people labelled it."""
    examples = [
        (synopsis_features(item.sentences, embed(item.sentences)), item.turning_points, 1 / len(synopses))
        for synopses in films
        for item in synopses
    ]
    shape, points = (examples[0][0].shape[1], TURNING_POINTS), np.arange(TURNING_POINTS)

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(shape)
        loss, gradient = flat @ flat / (2 * c), weights / c
        for features, picked, share in examples:
            log_p = log_softmax(features @ weights, axis=0)
            loss -= share * log_p[picked, points].sum()
            gradient += share * (features.T @ np.exp(log_p) - features[picked].T)
        return loss, gradient.ravel()

    best = minimize(loss_and_gradient, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", tol=1e-6)
    return SynopsisPicker(best.x.reshape(shape).astype(np.float32))


def _design(texts: Sequence[str], vectors: np.ndarray, least: int) -> tuple[sparse.csr_array, np.ndarray]:
    """All features as one matrix, with the terms that occur in at least `least` texts."""
    counts = Counter(term for text in texts for term in terms_of(text))
    terms = np.array(sorted(term for term, count in counts.items() if count >= least), np.uint32)
    return sparse.hstack([sparse.csr_array(dense_features(texts, vectors)), term_features(texts, terms)], "csr"), terms


def _linear(model: LogisticRegression, terms: np.ndarray) -> Linear:
    weights = model.coef_.T.astype(np.float32)
    bias = np.broadcast_to(model.intercept_, weights.shape[1]).astype(np.float32)
    return Linear(weights[: -len(terms)], terms, weights[-len(terms) :], bias)
