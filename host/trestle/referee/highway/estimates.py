"""Uncertain weights and places. A place is a complex number of millimetres, x + iy.

A cost is a negative log-likelihood, so costs add, and a difference of 3 is odds of 20 to 1.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

from trestle.sensing.observation import Point
from trestle.sensing.rig import Pieces

# One measurement in fifty is three times worse than it claims to be.
_OUTLIERS, _OUTLIER_WIDTH = 0.02, 3.0
# How much one disc, stick or car differs from the next, and a set from its rig file.
_PIECE_SPREAD = (0.06, 0.08, 0.10)
_SET_SPREAD = 0.3
_ANYWHERE_MM = 200.0
ANYWHERE_MM2 = 8 * _ANYWHERE_MM**2

# (chance, distance in mm) that a hand leaves a column alone, shifts it, or moves it elsewhere.
Shifts = tuple[tuple[float, float], ...]
STEADY: Shifts = ((1.0, 0.0),)
HANDLED: Shifts = ((0.9, 0.0), (0.09, 10.0), (0.01, 60.0))
SLID: Shifts = ((0.85, 18.0), (0.15, 60.0))


def place(point: Point) -> complex:
    return complex(*point)


def as_json(at: complex) -> list[float]:
    return [round(at.real, 1), round(at.imag, 1)]


def direction(towards: complex) -> complex:
    return towards / abs(towards) if towards else 1 + 0j


def nearest_fraction(at: complex, start: complex, end: complex) -> float:
    """How far along a line its nearest point to `at` lies."""
    return min(max(((at - start) / (end - start)).real, 0.0), 1.0) if end != start else 0.0


def density(error: complex, variance: float, dimensions: int) -> float:
    squared = abs(error) ** 2 / variance
    usual = (1 - _OUTLIERS) * math.exp(-squared / 2)
    outlier = _OUTLIERS * math.exp(-squared / 2 / _OUTLIER_WIDTH**2) / _OUTLIER_WIDTH**dimensions
    return (usual + outlier) / math.pow(math.tau * variance, dimensions / 2) + 1e-200


def surprise(error: complex, variance: float, dimensions: int) -> float:
    return -math.log(density(error, variance, dimensions))


@dataclass(frozen=True, slots=True)
class Load:
    """A change of weight and of moment, with their variances."""

    g: float = 0.0
    g_mm: complex = 0j
    var_g: float = 0.0
    var_g_mm: float = 0.0

    def __add__(self, other: Self) -> "Load":
        return Load(
            self.g + other.g,
            self.g_mm + other.g_mm,
            self.var_g + other.var_g,
            self.var_g_mm + other.var_g_mm,
        )

    def __neg__(self) -> "Load":
        return Load(-self.g, -self.g_mm, self.var_g, self.var_g_mm)

    @classmethod
    def of_piece(cls, g: float, at: complex, sd_mm: float = 10.0) -> Self:
        """A piece that is on the map, rather than one that was weighed."""
        var_g = (_PIECE_SPREAD[1] * g) ** 2
        return cls(g, g * at, var_g, (g * sd_mm) ** 2 + var_g * abs(at) ** 2)

    @property
    def at(self) -> complex:
        return self.g_mm / self.g if self.g else 0j


@dataclass(frozen=True, slots=True)
class Step:
    """What the rig felt between two quiet moments."""

    load: Load
    pads: tuple[complex, ...] = ()  # the pads that felt it; empty on a plate
    unwatched: bool = False  # it spans a gap or a repair, so it may be many actions
    after_gap: bool = False  # weight arrived unwatched, and no road has been read since


@dataclass(frozen=True, slots=True)
class Spot:
    """Where something stands, with the variance along each axis."""

    at: complex = 0j
    var: float = _ANYWHERE_MM**2

    def weighed(
        self, g_mm: complex, var_g_mm: float, added_g: float, standing_g: float, shifts: Shifts
    ) -> tuple[float, "Spot"]:
        """The cost and the new estimate, if `added_g` put here changed the moment by `g_mm`.

        The `standing_g` already here may have been shifted too. This is a Kalman update for
        each kind of shift, blended by how well each fits.
        """
        error, moved_g = g_mm - added_g * self.at, added_g + standing_g
        outcomes = []
        for chance, shift_mm in shifts:
            variance = added_g**2 * self.var + (moved_g * shift_mm) ** 2 + var_g_mm
            shared = added_g * self.var + moved_g * shift_mm**2
            var = self.var + shift_mm**2 - shared**2 / variance
            outcomes.append((chance * density(error, variance, 2), error * shared / variance, var))
        total = sum(weight for weight, _, _ in outcomes)
        shift = sum(weight * by for weight, by, _ in outcomes) / total
        var = sum(w * (var + abs(by - shift) ** 2 / 2) for w, by, var in outcomes) / total
        return -math.log(total), Spot(self.at + shift, var)


class Pile(NamedTuple):
    """How many pieces came, or went if negative. A pad feels half of a ramp."""

    discs: float = 0
    sticks: float = 0
    cars: float = 0


@dataclass(frozen=True, slots=True)
class Weighing:
    """A step, taken to be a certain pile."""

    cost: float
    discs_g: float
    stick_g: float
    cars_g: float
    var_g: float
    masses: "Masses"  # having learnt from it


@dataclass(frozen=True, slots=True)
class Masses:
    """What this set's discs, sticks and cars weigh on average, as far as is known."""

    means: tuple[float, ...]
    variances: tuple[float, ...]

    @classmethod
    def of_set(cls, pieces: Pieces) -> Self:
        means = (pieces.disc.mass_g, pieces.stick.mass_g, pieces.car.mass_g)
        return cls(means, tuple((_SET_SPREAD * mean) ** 2 for mean in means))

    @property
    def disc_g(self) -> float:
        return self.means[0]

    @property
    def stick_g(self) -> float:
        return self.means[1]

    @property
    def car_g(self) -> float:
        return self.means[2]

    @property
    def lightest_g(self) -> float:
        """Of the pieces that a turn can begin with."""
        return min(self.disc_g, self.stick_g)

    def of(self, pile: Pile) -> float:
        return pile.discs * self.disc_g + pile.sticks * self.stick_g + pile.cars * self.car_g

    def weigh(self, pile: Pile, load: Load) -> Weighing:
        kinds = list(zip(pile, self.means, self.variances, _PIECE_SPREAD, strict=True))
        spreads = [n * n * var + abs(n) * (spread * mean) ** 2 for n, mean, var, spread in kinds]
        variance = sum(spreads) + load.var_g
        error = load.g - self.of(pile)
        # An outlier teaches no more than a step that is two deviations out.
        lesson = error / variance / max(abs(error) / math.sqrt(variance) / 2, 1)
        discs_g, stick_g, cars_g = (
            n * mean + spread * error / variance
            for (n, mean, _, _), spread in zip(kinds, spreads, strict=True)
        )
        learnt = Masses(
            tuple(max(mean + n * var * lesson, mean / 3) for n, mean, var, _ in kinds),
            tuple(var - (n * var) ** 2 / variance for n, _, var, _ in kinds),
        )
        var_g = sum(spreads) * load.var_g / variance
        return Weighing(surprise(error, variance, 1), discs_g, stick_g, cars_g, var_g, learnt)
