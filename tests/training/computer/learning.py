"""Fits the value network to what happened one round later, by temporal differences.

Examples come in families: turns that the same dice allowed, each followed by the same next roll.
A player only ever compares such turns, and the roll's luck cancels between them, so the
differences within a family count for more than its mean.
"""

import numba
import numpy as np

from trestle.games.railroad.computer.features import FEATURES, NO_FEATURE
from trestle.games.railroad.computer.value import BENT, BIAS, CONSTANT, HEAD_ROWS, STRAIGHT
from trestle.games.railroad.computer.weights import Weights

WIDTH = 32
FAMILY = 4
FAMILIES_A_BATCH = 64
MEAN_WEIGHT = 0.15
DECAY = 0.12
AVERAGED_BATCHES = 300
HEADS = 7

EXAMPLE = np.dtype(
    [
        ("rounds_left", np.int64),
        ("gain", np.float64),  # in score, over the next round
        ("start", np.int64),  # where its features begin in `Examples.features`
        ("middle", np.int64),  # and those of the position a round later
        ("stop", np.int64),
    ]
)


class Examples:
    def __init__(self, most):
        self.table = np.zeros(most, EXAMPLE)
        self.features = np.zeros(most * 500, np.int16)
        self.count = self._used = 0

    def add(self, rounds_left, gain, before, after):
        start, middle = self._used, self._used + len(before)
        self._used = middle + len(after)
        self.features[start:middle], self.features[middle : self._used] = before, after
        self.table[self.count] = rounds_left, gain, start, middle, self._used
        self.count += 1


def untrained(random):
    rows = random.normal(0, 0.01, (FEATURES, WIDTH)).astype(np.float32)
    heads = np.zeros((HEADS, len(HEAD_ROWS), WIDTH), np.float32)
    heads[1:, BENT] = random.normal(0, 0.3, WIDTH)
    heads[1:, STRAIGHT] = random.normal(0, 0.1, WIDTH)
    heads[:, CONSTANT] = 8 * np.arange(HEADS)[:, None] / WIDTH
    rows[NO_FEATURE] = 0
    return Weights(rows, heads)


class Learner:
    """Adam. `weights` is a running average of its steps, which plays and gives the targets."""

    def __init__(self, weights, random):
        self.weights, self._random = weights, random
        self._rows, self._heads = (np.stack([w, 0 * w, 0 * w, 0 * w]) for w in weights)

    def learn(self, examples, oldest, batches, rate):
        for _ in range(batches):
            families = self._random.integers(
                oldest // FAMILY, examples.count // FAMILY, FAMILIES_A_BATCH
            )
            stored = examples.table, examples.features
            _gradient(*stored, families, *self.weights, self._rows, self._heads)
            for own, average in zip((self._rows, self._heads), self.weights, strict=True):
                # The padding's row and the finished board's head come first, and stay 0.
                _step(*own[:, 1:].reshape(4, -1), average[1:].reshape(-1), np.float32(rate))


@numba.njit(fastmath=True, error_model="numpy")
def _forward(features, rows, head, sums):
    for unit in range(len(sums)):
        sums[unit] = head[BIAS, unit]
    for feature in features:
        for unit in range(len(sums)):
            sums[unit] += rows[feature, unit]
    total = 0.0
    for unit in range(len(sums)):
        slope = head[STRAIGHT, unit] + head[BENT, unit] * (sums[unit] > 0)
        total += slope * sums[unit] + head[CONSTANT, unit]
    return total


@numba.njit(fastmath=True, error_model="numpy")
def _gradient(table, features, families, target_rows, target_heads, rows, heads):
    """`rows` and `heads` each hold the weights, their gradient and Adam's two moments."""
    width = rows.shape[2]
    sums, pull = np.empty((FAMILY, width), np.float32), np.empty(width, np.float32)
    misses = np.empty(FAMILY)
    for family in families:
        mean = 0.0
        for member in range(FAMILY):
            example = table[FAMILY * family + member]
            left = example.rounds_left
            before, after = (
                features[example.start : example.middle],
                features[example.middle : example.stop],
            )
            target = example.gain + _forward(after, target_rows, target_heads[left - 1], pull)
            misses[member] = _forward(before, rows[0], heads[0, left], sums[member]) - target
            mean += misses[member] / FAMILY
        for member in range(FAMILY):
            example = table[FAMILY * family + member]
            miss = (misses[member] - (1 - MEAN_WEIGHT) * mean) / len(families)
            head, change = heads[0, example.rounds_left], heads[1, example.rounds_left]
            for unit in range(width):
                total = sums[member, unit]
                pull[unit] = miss * (head[STRAIGHT, unit] + head[BENT, unit] * (total > 0))
                change[BIAS, unit] += pull[unit]
                change[BENT, unit] += miss * max(total, 0)
                change[STRAIGHT, unit] += miss * total
                change[CONSTANT, unit] += miss
            for feature in features[example.start : example.middle]:
                for unit in range(width):
                    rows[1, feature, unit] += pull[unit]


@numba.njit(fastmath=True, error_model="numpy")
def _step(weights, gradient, mean, square, average, rate):
    tiny = np.float32(1e-12)  # keeps the moments of unused features from turning subnormal
    for n in range(len(weights)):
        mean[n] += np.float32(0.1) * (gradient[n] + tiny - mean[n])
        square[n] += np.float32(0.005) * (gradient[n] * gradient[n] + tiny - square[n])
        weights[n] -= rate * (
            mean[n] / (np.sqrt(square[n]) + np.float32(0.01)) + np.float32(DECAY) * weights[n]
        )
        average[n] += (weights[n] - average[n]) * np.float32(1 / AVERAGED_BATCHES)
        gradient[n] = 0
