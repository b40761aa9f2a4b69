"""Where things stand: one Kalman filter over every column, ramp foot and loose thing.

A change's moment is a weighted sum of places. When it holds two unknown ones the filter keeps how
they depend on each other, so whatever later finds one finds the other too.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Weights = Mapping[int, float]  # the grams that a change put on each place


class NewPlace(Struct, frozen=True):
    """Expected at `at`, plus the place that it is `beside`."""

    id: int
    var: float
    at: complex = 0j
    beside: int = -1


class Shift(Struct, frozen=True):
    """A hand may have moved what stands at a place."""

    id: int
    standing_g: float
    var: float


class Places(Struct, frozen=True, eq=False):
    """Errors are the same in every direction, so one real matrix serves both axes."""

    rows: dict[int, int]
    means: list[complex]
    covariance: NDArray[np.float64]
    next_id: int

    @classmethod
    def none(cls) -> "Places":
        return cls({}, [], np.zeros((0, 0)), 0)

    def at(self, place_id: int) -> complex:
        return self.means[self.rows[place_id]]

    def var(self, place_id: int) -> float:
        row = self.rows[place_id]
        return self.covariance.item(row, row)

    def apart(self, a: int, b: int) -> tuple[float, float]:
        """The distance between two places, and its variance."""
        i, j, shared = self.rows[a], self.rows[b], self.covariance.item
        variance = shared(i, i) + shared(j, j) - 2 * shared(i, j)
        return abs(self.means[i] - self.means[j]), max(variance, 0.0)

    def moment(self, weights: Weights, new: Sequence[NewPlace]) -> tuple[complex, float]:
        """The moment to expect of these weights, and its variance."""
        mean, variance, on = 0j, 0.0, dict(weights)
        for place in reversed(new):
            g = on.pop(place.id, 0.0)
            mean += g * place.at
            variance += g * g * place.var
            if place.beside >= 0:
                on[place.beside] = on.get(place.beside, 0.0) + g
        known, shared = [(self.rows[key], g) for key, g in on.items()], self.covariance.item
        for i, g in known:
            mean += g * self.means[i]
            for j, other_g in known:
                variance += g * other_g * shared(i, j)
        return mean, max(variance, 0.0)

    def adding(self, new: Sequence[NewPlace]) -> "Places":
        if not new:
            return self
        rows, means, count = dict(self.rows), list(self.means), len(self.means)
        covariance = np.zeros((count + len(new),) * 2)
        covariance[:count, :count] = self.covariance
        for row, place in enumerate(new, count):
            rows[place.id], at, var = row, place.at, place.var
            if place.beside >= 0:
                other = rows[place.beside]
                covariance[row] = covariance[:, row] = covariance[other]
                at += means[other]
                var += covariance.item(other, other)
            means.append(at)
            covariance[row, row] = var
        return Places(rows, means, covariance, new[-1].id + 1)

    def weighed(
        self, weights: Weights, shift: Shift | None, error_g_mm: complex, variance: float
    ) -> "Places":
        """Having seen a moment that far from the one expected, with that variance in all."""
        variance = max(variance, abs(error_g_mm) ** 2 / 16)  # an outlier teaches little
        grams = np.zeros(len(self.means))
        for key, g in weights.items():
            grams[self.rows[key]] = g
        shared = self.covariance @ grams
        if shift:
            shared[self.rows[shift.id]] += shift.standing_g * shift.var
        gains = shared / variance
        covariance = self.covariance - gains[:, None] * shared
        if shift:
            covariance[self.rows[shift.id], self.rows[shift.id]] += shift.var
        means = [at + error_g_mm * k for at, k in zip(self.means, gains.tolist(), strict=True)]
        return Places(self.rows, means, covariance, self.next_id)

    def pinned(self, place_id: int, at: complex, var: float) -> "Places":
        """With that place known from elsewhere."""
        row, means, covariance = self.rows[place_id], list(self.means), self.covariance.copy()
        means[row] = at
        covariance[row] = covariance[:, row] = 0.0
        covariance[row, row] = var
        return Places(self.rows, means, covariance, self.next_id)

    def only(self, ids: Collection[int]) -> "Places":
        if len(ids) == len(self.rows):
            return self
        kept = [self.rows[key] for key in ids]
        rows, means = {key: row for row, key in enumerate(ids)}, [self.means[row] for row in kept]
        return Places(rows, means, self.covariance.take(kept, 0).take(kept, 1), self.next_id)
