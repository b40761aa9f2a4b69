"""What is really on the plate, and the one pair of hands that moves it.

Each verb begins now and moves one piece, so the picture of the pieces is never ahead of the plate.
"""

import cmath
from dataclasses import dataclass, replace
from itertools import count
from random import Random

import numpy as np

from trestle.sim.plate import VirtualPlate

from ..pages.parking import park
from ..rules import City, CityObject, Piece, Road
from ..sim.box import Box, Placed
from ..sim.habits import BRISK, POLITE
from ..sim.hand import Hand, xy

LEAN_G, LEAN_S = 800.0, 2.0
LEAN_AT = 215 - 265j
_BUMP_M_S2 = (0.6, 1.2)
_SLIPS_MM, _TWIST = (24, 40), (0.25, 0.55)
_CAR_SCATTER_MM = 14
_RIM_MM = {"stick": 60, "car": 12}  # how near to it a middle can lie


@dataclass(frozen=True)
class RealPiece:
    key: int  # another each time that it is put down
    placed: Placed  # where it stands, or should
    part_of: Road | CityObject
    bay: float = 0.0  # how far along its road a car stands
    lies_at: complex | None = None  # after a fall
    twist: float = 0.0


class PlatePieces:
    def __init__(self, plate: VirtualPlate, random: Random) -> None:
        self.on_plate: tuple[RealPiece, ...] = ()
        self._plate = plate
        self._random = random
        self._keys = count()
        self._box = Box(plate.rig, random, POLITE)
        self._hand = Hand(plate, random)
        self._hand.pace = BRISK
        plate.falls_s.clear()  # one plate serves every game

    @property
    def fallen(self) -> list[RealPiece]:
        return [piece for piece in self.on_plate if piece.lies_at is not None]

    @property
    def fallen_pieces(self) -> list[Piece]:
        return [piece.placed.piece for piece in self.fallen]

    @property
    def busy(self) -> bool:
        return self._plate.now_s < self._hand.time_s

    def for_road(self, city: City, road: Road) -> list[RealPiece]:
        """Out of the box, from the bottom up."""
        taken, start, end = self._box.for_road(road), complex(*road.from_mm), complex(*road.to_mm)
        pieces = [RealPiece(0, placed, road) for placed in (taken.column, taken.stick) if placed]
        for car, bay in zip(taken.cars, park(city, road).cars, strict=True):
            height_mm = road.height_at(bay) * city.sizes.disc_height_mm
            parked = replace(car, at=start + (end - start) * bay, height_mm=height_mm)
            pieces.append(RealPiece(0, parked, road, bay))
        return pieces

    def for_object(self, thing: CityObject) -> RealPiece:
        return RealPiece(0, self._box.for_object(thing), thing)

    def find(self, city: City) -> None:
        """The city has stood here all along."""
        pieces = [piece for road in city.roads for piece in self.for_road(city, road)]
        pieces += map(self.for_object, city.objects)
        self.on_plate = tuple(replace(piece, key=next(self._keys)) for piece in pieces)
        loads = [(np.array([piece.placed.g]), xy(piece.placed.at)) for piece in pieces]
        self._plate.push(self._plate.now_s, None, *loads)

    def put(self, piece: RealPiece) -> None:
        hand, road = self._free_hand(), piece.part_of
        if piece.placed.name == "stick" and isinstance(road, Road):
            hand.lay(piece.placed, complex(*road.to_mm) - complex(*road.from_mm))
        else:
            hand.put(piece.placed)
        self.on_plate += (replace(piece, key=next(self._keys), lies_at=None),)

    def lift(self, piece: RealPiece) -> None:
        self._free_hand().lift(_as_it_lies(piece))
        self.on_plate = tuple(each for each in self.on_plate if each is not piece)

    def knock(self, road_id: int) -> None:
        """The stick slips off to one side, and its cars come down with it."""
        hand, random = self._free_hand(), self._random
        side = random.choice((-1j, 1j)) * random.uniform(*_SLIPS_MM)

        def fall(piece: RealPiece) -> RealPiece:
            road, placed = piece.part_of, piece.placed
            carried = placed.road == road_id and placed.name != "column"
            if not (carried and isinstance(road, Road)) or piece.lies_at is not None:
                return piece
            heading = cmath.phase(complex(*road.to_mm) - complex(*road.from_mm))
            slip = side * cmath.rect(1, heading)
            twist = random.choice((-1, 1)) * random.uniform(*_TWIST)
            if placed.name == "car":
                slip, twist = 1.6 * slip + hand.off_by(_CAR_SCATTER_MM), 6 * twist
            lies_at = hand.on_plate(placed.at + slip, _RIM_MM[placed.name])
            hand.knock_over(hand.time_s + random.uniform(0, 0.04), placed, lies_at)
            return replace(piece, key=next(self._keys), lies_at=lies_at, twist=twist)

        self.on_plate = tuple(map(fall, self.on_plate))
        hand.time_s += 1.0

    def lean(self) -> None:
        hand = self._free_hand()
        hand.time_s = self._plate.press(hand.time_s, LEAN_G, xy(LEAN_AT), LEAN_S) + 0.8

    def bump(self) -> None:
        hand = self._free_hand()
        hand.time_s = self._plate.bump(hand.time_s, self._random.uniform(*_BUMP_M_S2)) + 0.8

    def clear_away(self) -> None:
        for placed in map(_as_it_lies, self.on_plate):
            self._plate.lift(self._plate.now_s + self._random.random(), placed.g, xy(placed.at))
        self.on_plate = ()

    def _free_hand(self) -> Hand:
        self._hand.time_s = self._plate.now_s
        self._hand.actions.clear()  # or a visitor who stays all day would fill the log
        return self._hand


def _as_it_lies(piece: RealPiece) -> Placed:
    return piece.placed if piece.lies_at is None else replace(piece.placed, at=piece.lies_at)
