"""The value network's weights, which `run.py train computer` makes."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..rules.state import Setup
from .codes import Floats

FOLDER = Path(__file__).parent / "trained"


class Weights(NamedTuple):
    rows: Floats  # by feature
    heads: Floats  # by rounds left. The first is all 0, so that a finished board is worth its score


def is_variant(setup: Setup) -> bool:
    return setup.challenge or setup.expansion.die is not None


def weights_for(setup: Setup) -> Weights:
    return _trained("variants" if is_variant(setup) else "base")


@cache
def _trained(name: str) -> Weights:
    return load(FOLDER / f"{name}.npz")


def load(path: Path) -> Weights:
    with np.load(path) as stored:
        return Weights(stored["rows"] * stored["steps"], stored["heads"])


def save(weights: Weights, path: Path) -> None:
    """A byte for each weight of a row, in steps that suit the row."""
    steps = np.maximum(abs(weights.rows).max(axis=1, keepdims=True) / 127, np.float32(0.001))
    rows = np.round(weights.rows / steps).astype(np.int8)
    np.savez_compressed(path, rows=rows, steps=steps, heads=weights.heads)
