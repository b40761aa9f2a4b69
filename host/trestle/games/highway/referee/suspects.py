"""Which pieces probably fell, from where weight went missing and how much."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..rules import City, Piece, Road
from .following.estimates import Masses, density, place

_OWN_PIECE_ODDS = 0.3


@dataclass(frozen=True)
class Candidate:
    """One piece. The rules name all of a road's cars alike, so `index` tells them apart."""

    piece: Piece
    at: complex
    g: float
    index: int = 0

    @property
    def id(self) -> str:
        name = f"{self.piece.kind}-{self.piece.id}"
        return f"{name}-{self.index}" if self.piece.kind == "car" else name

    def among(self, fallen: Sequence[Piece]) -> bool:
        return fallen.count(self.piece) > self.index


@dataclass(frozen=True)
class Clue:
    at: complex
    g: float | None
    exact: bool = False  # weight that left for good, rather than a dip while pieces were in flight


@dataclass(frozen=True)
class Suspicion:
    chances: dict[str, float]
    likeliest: tuple[Piece, ...]


def parts_of(city: City, masses: Masses) -> Iterator[Candidate]:
    for road in city.roads:
        if not road.is_exit:
            yield _column(road, masses)
        yield from _stick_and_cars(road, masses)


def suspect(city: City, masses: Masses, clues: Sequence[Clue]) -> Suspicion:
    """Weigh each way in which pieces come down together against the clues."""
    if not clues:
        return Suspicion({}, ())
    weighed = [
        (math.prod(_fit(parts, city, clue) for clue in clues), parts)
        for parts in _accidents(city, masses)
    ]
    # It may have been the piece in the builder's hand, which is on no map and costs nothing.
    weighed.append((_OWN_PIECE_ODDS * 1e-6 ** len(clues), []))
    total = sum(odds for odds, _ in weighed)
    chances: dict[str, float] = {}
    for odds, parts in weighed:
        for part in parts:
            chances[part.id] = chances.get(part.id, 0.0) + odds / total
    _, likeliest = max(weighed, key=lambda entry: entry[0])
    return Suspicion(chances, tuple(part.piece for part in likeliest))


def _column(road: Road, masses: Masses) -> Candidate:
    return Candidate(Piece("column", road.id), place(road.to_mm), road.to_height * masses.disc_g)


def _stick_and_cars(road: Road, masses: Masses) -> list[Candidate]:
    middle = (place(road.from_mm) + place(road.to_mm)) / 2
    cars = (
        Candidate(Piece("car", road.id), middle, masses.car_g, n) for n in range(len(road.cars))
    )
    return [Candidate(Piece("road", road.id), middle, masses.stick_g), *cars]


def _accidents(city: City, masses: Masses) -> Iterator[list[Candidate]]:
    """A car falls alone, a stick takes its cars, and a column takes the sticks on it."""
    for road in city.roads:
        carried = _stick_and_cars(road, masses)
        yield carried
        if road.cars:
            yield carried[1:2]
        if not road.is_exit:
            leaving = (other for other in city.roads if other.start == road.id)
            onward = [part for other in leaving for part in _stick_and_cars(other, masses)]
            yield [_column(road, masses), *carried, *onward]


def _fit(parts: list[Candidate], city: City, clue: Clue) -> float:
    g = sum(part.g for part in parts)
    centre = sum(part.at * part.g for part in parts) / g
    spread_mm = 12.0 if clue.exact else 20.0
    if parts[0].piece.kind == "car":  # it is light, and stood anywhere along its stick
        spread_mm = math.hypot(1.5 * spread_mm, city.sizes.stick_mm / 5)
    odds = density(clue.at - centre, spread_mm**2, 2)
    if clue.g:
        # Not all of the weight is in the air at once.
        share, spread = (1.0, 0.15) if clue.exact else (0.7, 0.35)
        odds *= density(math.log(clue.g / (share * g)), spread**2, 1)
    return odds
