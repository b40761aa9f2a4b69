"""A few actions that may together have caused one change, and how well they fit it."""

import math

from msgspec import Struct

from trestle.sdk import Move

from .estimates import PIECE_SPREAD, Load, Masses, Pile, nearest_fraction
from .hypothesis import Loose, Span, Stray
from .places import NewPlace, Places

DISC, STICK, CAR, THING = range(4)

_CAR_MARGIN = 0.15  # of a stick, at each end
_CAR_PLAY_VAR = 4.0**2


class Weight(Struct, frozen=True):
    """Weight that came or went, borne equally by two places. They may be the same."""

    kind: int
    number: float
    g: float
    var_g: float
    start: int
    end: int
    var_mm: float = 0.0  # of its centre, about the middle of the two

    @classmethod
    def of(
        cls, masses: Masses, kind: int, number: float, start: int, end: int, var_mm: float = 0.0
    ) -> "Weight":
        mean_g = masses.means[kind]
        var_g = abs(number) * masses.spread * (PIECE_SPREAD[kind] * mean_g) ** 2
        return cls(kind, number, number * mean_g, var_g, start, end, var_mm)


class Guess(Struct, frozen=True, eq=False):
    load: Load  # to be explained: the change, and any stray that it completes
    spans: tuple[Span, ...]  # these four as the actions leave them
    loose: tuple[Loose, ...]
    strays: tuple[Stray, ...]
    later: tuple[Move, ...]
    cost: float = 0.0  # of such actions
    hint: float = 0.0  # roughly what they add to the hypothesis's doubt
    pieces: tuple[Weight, ...] = ()
    missing_g: float = 0.0  # of the load, once the pieces are taken off
    var_g: float = 0.0  # of that
    new: tuple[NewPlace, ...] = ()
    stage: tuple[int, ...] = ()  # actions are tried in one order only
    touched: int | None = None  # the place of the column that a hand was at last
    laid: int | None = None  # the index of a span whose stick this guess lays
    repair: bool = False

    def pile(self) -> Pile:
        numbers = [0.0] * 4
        for piece in self.pieces:
            numbers[piece.kind] += piece.number
        return Pile(*numbers[:THING])


class GuessFit(Struct, frozen=True):
    """How a guess shares the change's weight among places, and the moment that is left over."""

    weights: dict[int, float]
    error_g_mm: complex
    var_g_mm: float
    cost: float = 0.0  # of whatever was chosen to make it fit


def own_var_g(piece: Weight, pile: Pile, masses: Masses) -> float:
    """How much of a guess's variance is that piece's."""
    if piece.kind == THING:
        return piece.var_g
    return piece.var_g + piece.number * pile[piece.kind] * masses.variances[piece.kind]


def fit(guess: Guess, masses: Masses, places: Places) -> GuessFit:
    load, pile = guess.load, guess.pile()
    if len(guess.pieces) == 1 and pile.cars and (car := _car_fit(load, guess.pieces[0], places)):
        return car
    weights: dict[int, float] = {}
    noise = 0.0
    for piece in guess.pieces:
        g = piece.g + guess.missing_g * own_var_g(piece, pile, masses) / guess.var_g
        weights[piece.start] = weights.get(piece.start, 0.0) + g / 2
        weights[piece.end] = weights.get(piece.end, 0.0) + g / 2
        if piece.var_mm:
            noise += g * g * piece.var_mm / max(abs(piece.number), 1)
    expected, variance = places.moment(weights, guess.new)
    noise += load.var_g_mm + _for_doubt_of_mass(guess, places)
    return GuessFit(weights, load.g_mm - expected, variance + noise)


def _car_fit(load: Load, car: Weight, places: Places) -> GuessFit | None:
    """A car stands anywhere along its stick, but never beside it."""
    if car.start == car.end or car.start not in places.rows or load.g * car.g <= 0:
        return None
    start, end = places.at(car.start), places.at(car.end)
    share = min(max(nearest_fraction(load.at, start, end), _CAR_MARGIN), 1 - _CAR_MARGIN)
    weights = {car.start: load.g * (1 - share), car.end: load.g * share}
    expected, variance = places.moment(weights, ())
    variance += load.var_g_mm + load.g**2 * _CAR_PLAY_VAR + load.var_g * abs(load.at) ** 2 / 2
    room_g_mm = load.g * abs(end - start) * (1 - 2 * _CAR_MARGIN)
    cost = math.log1p(room_g_mm**2 / (math.tau * variance)) / 2
    return GuessFit(weights, load.g_mm - expected, variance, cost)


def _for_doubt_of_mass(guess: Guess, places: Places) -> float:
    """A doubt about a mass is a doubt about its moment too, along one of the two axes.

    The change's weight gives the sum of the masses, so most of it is about how that sum divides.
    """
    load, known = guess.load, places.rows
    total, first, second, rough = 1e-9, 0j, 0.0, None
    for piece in guess.pieces:
        if piece.start in known and piece.end in known:
            at = (places.at(piece.start) + places.at(piece.end)) / 2
        else:
            at = rough = rough or _rough_place(guess, places)
        total += piece.var_g
        first += piece.var_g * at
        second += piece.var_g * abs(at) ** 2
    return max(second - abs(first) ** 2 / (total + load.var_g), 0.0) / 2


def _rough_place(guess: Guess, places: Places) -> complex:
    """Where the weight on new places must be, if the rest is where it is thought to be."""
    g_mm, new_g = guess.load.g_mm, guess.missing_g
    for piece in guess.pieces:
        for end in (piece.start, piece.end):
            if end in places.rows:
                g_mm -= piece.g / 2 * places.at(end)
            else:
                new_g += piece.g / 2
    return g_mm / math.copysign(max(abs(new_g), 0.5), new_g)
