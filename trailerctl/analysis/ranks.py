"""Putting unlike measures on one scale."""

import numpy as np


def ranks(values: np.ndarray) -> np.ndarray:
    """Each value's place among them all, 0 to 1. Equal values share a place."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, side="right")) / (
        2 * max(1, len(values))
    )
