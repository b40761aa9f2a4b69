"""Uncertain weights and lengths. A place is a complex number of millimetres, x + iy.

A cost is a negative log-likelihood, so costs add, and a difference of 3 is odds of 20 to 1.
"""

import math
from typing import NamedTuple, Self

from msgspec import Struct

from trestle.sensing.observation import Point
from trestle.sensing.rig import Pieces

# One measurement in fifty is three times worse than it claims to be.
_USUAL, _OUTLIER_WIDTH = 0.98, 3.0
_OUTLIER_PEAK, _OUTLIER_VAR = (1 - _USUAL) / _OUTLIER_WIDTH, _OUTLIER_WIDTH**2
# How much one disc, stick or car differs from the next.
PIECE_SPREAD = (0.08, 0.09, 0.13)
_SPREAD_PRIOR = 10  # weighings that it takes to doubt that
ANYWHERE_VAR = 200.0**2
ANYWHERE_MM2 = 8 * ANYWHERE_VAR
TAPPED_VAR = 12.0**2  # how well a finger places a road on the map


def place(point: Point) -> complex:
    return complex(*point)


def point(at: complex) -> tuple[float, float]:
    return round(at.real, 1), round(at.imag, 1)


def as_json(at: complex) -> list[float]:
    return list(point(at))


def direction(towards: complex) -> complex:
    return towards / abs(towards) if towards else 1 + 0j


def nearest_fraction(at: complex, start: complex, end: complex) -> float:
    """How far along a line its nearest point to `at` lies."""
    return min(max(((at - start) / (end - start)).real, 0.0), 1.0) if end != start else 0.0


def density(error: complex, variance: float, dimensions: int) -> float:
    """In one dimension or two."""
    size = abs(error)
    exponent, spread = -0.5 * size * size / variance, math.tau * variance
    usual = _USUAL * math.exp(exponent)
    outlier = _OUTLIER_PEAK * math.exp(exponent / _OUTLIER_VAR)
    if dimensions == 1:
        return (usual + outlier) / math.sqrt(spread) + 1e-200
    return (usual + outlier / _OUTLIER_WIDTH) / spread + 1e-200


def surprise(error: complex, variance: float, dimensions: int) -> float:
    return -math.log(density(error, variance, dimensions))


def ring_density(apart_mm: float, variance: float, radius_mm: float) -> float:
    """The mean density, round a circle, of an uncertain place that far from its centre.

    This is Rice's distribution, so it stays right for a place that is barely known.
    """
    across = density(apart_mm - radius_mm, variance, 1)
    return across / math.sqrt(math.tau * (variance + math.tau * apart_mm * radius_mm))


class Load(Struct, frozen=True):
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

    def then(self, following: Self) -> "Load":
        """The sum of two changes in a row. Most of the error of the level between them cancels."""
        least_g, most_g = sorted((self.var_g, following.var_g))
        least_g_mm, most_g_mm = sorted((self.var_g_mm, following.var_g_mm))
        g, g_mm = self.g + following.g, self.g_mm + following.g_mm
        return Load(g, g_mm, most_g + 0.3 * least_g, most_g_mm + 0.3 * least_g_mm)

    @classmethod
    def of_piece(cls, g: float, at: complex, sd_mm: float = 10.0) -> Self:
        """A piece that is on the map, rather than one that was weighed."""
        var_g = (PIECE_SPREAD[1] * g) ** 2
        return cls(g, g * at, var_g, (g * sd_mm) ** 2 + var_g * abs(at) ** 2)

    @property
    def at(self) -> complex:
        return self.g_mm / self.g if self.g else 0j


class WeightChange(Struct, frozen=True):
    """What the rig felt between two quiet moments."""

    load: Load
    pads: tuple[complex, ...] = ()  # the pads that felt it; empty on a plate
    unwatched: bool = False  # it spans a gap in the samples, so it may be many actions
    alarming: bool = False  # it came with an alarm or a bump
    lasted_s: float = 0.0
    waited_s: float = math.inf  # since the change before
    rested_s: float = math.inf  # how long the plate is known to have been still afterwards
    tremor: float | None = None  # meanwhile, as a multiple of the usual


class Length(Struct, frozen=True):
    """How long this set's sticks are, as far as is known."""

    mm: float
    var: float

    def between(self, rise_mm: float) -> float:
        """How far apart a stick's ends are, seen from above."""
        return math.sqrt(max(self.mm**2 - rise_mm**2, 1.0))

    def learn(self, error_mm: float, variance: float) -> "Length":
        """`variance` includes this length's own."""
        variance = max(variance, error_mm**2 / 9)
        return Length(self.mm + error_mm * self.var / variance, self.var - self.var**2 / variance)


class Pile(NamedTuple):
    """How many pieces came, or went if negative. A pad feels half of a ramp."""

    discs: float = 0
    sticks: float = 0
    cars: float = 0


class Masses(Struct, frozen=True):
    """What this set's discs, sticks and cars weigh on average, as far as is known."""

    means: tuple[float, ...]
    variances: tuple[float, ...]
    spread: float = 1.0  # the variance from piece to piece, as a multiple of the usual
    weighings: int = 0

    @classmethod
    def of_set(cls, pieces: Pieces, spread: float) -> Self:
        means = (pieces.disc.mass_g, pieces.stick.mass_g, pieces.car.mass_g)
        return cls(means, tuple((spread * mean) ** 2 for mean in means))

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

    def as_discs(self, discs: int, g: float, var_g: float) -> float:
        """The cost of so many discs weighing that much."""
        variance = discs * self.spread * (PIECE_SPREAD[0] * self.disc_g) ** 2
        variance += discs**2 * self.variances[0]
        return surprise(g - discs * self.disc_g, variance + var_g, 1)

    def as_anything(self, g: float) -> float:
        """The cost of a thing weighing that much. It is seldom lighter than a stick, often one."""
        anything = min(g / self.stick_g, 1) ** 2 / (5 * (g + 1))
        stick = density(g - self.stick_g, (0.1 * self.stick_g) ** 2, 1)
        return -math.log(0.7 * anything + 0.3 * stick)

    def learn(self, pile: Pile, error_g: float, variance: float) -> "Masses":
        """An outlier teaches no more than a change that is two deviations out."""
        lesson = error_g / variance / max(abs(error_g) / math.sqrt(variance) / 2, 1)
        kinds = list(zip(pile, self.means, self.variances, strict=True))
        means = tuple(max(mean + n * var * lesson, mean / 3) for n, mean, var in kinds)
        variances = (
            max(var - (n * var) ** 2 / variance, (mean / 100) ** 2) for n, mean, var in kinds
        )
        if not (pile.discs or pile.sticks):  # the noise is as large as a car's own spread
            return Masses(means, tuple(variances), self.spread, self.weighings)
        weight = min(self.weighings + _SPREAD_PRIOR, 40)
        spread = self.spread * (weight + min(error_g**2 / variance, 6)) / (weight + 1)
        return Masses(means, tuple(variances), min(max(spread, 0.5), 2.5), self.weighings + 1)
