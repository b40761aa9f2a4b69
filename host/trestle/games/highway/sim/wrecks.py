"""Pieces falling, and being put back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..rules import Piece, Road
from .box import Box, Placed
from .habits import CALM, Habits
from .hand import Hand

# A piece as it stood, and as it lies: None if that is off the rig.
Displaced = tuple[Placed, Placed | None]

_KINDS = {"car": 4, "stick": 4, "column": 1.5}  # how often each is the first to go
_BOTTOM_UP = ("column", "stick", "car")
_FINGER_G = (2, 25)


@dataclass(frozen=True)
class StagedFall:
    fall_at_s: float  # when the first piece had dropped 4 mm
    rebuilt_s: float
    kind: str
    under_hand: bool
    fell: tuple[Placed, ...]


class Wrecks:
    def __init__(
        self, hand: Hand, box: Box, habits: Habits, roads: Mapping[int, Road], city: list[Placed]
    ) -> None:
        """`city` is the pieces that stand. A rebuild moves them."""
        self.falls: list[StagedFall] = []
        self._hand = hand
        self._box = box
        self._habits = habits
        self._roads = roads
        self._city = city

    def have_one(self) -> None:
        """Something falls, everybody stares, and it is rebuilt."""
        hand, random = self._hand, self._hand.random
        kinds = [kind for kind in _KINDS if any(each.name == kind for each in self._city)]
        (kind,) = random.choices(kinds, [_KINDS[kind] for kind in kinds])
        first = random.choice([each for each in self._city if each.name == kind])
        hand.wait_for_the_others()
        if under_hand := hand.does(self._habits.under_hand):
            held = min(self._city, key=lambda p: (p.name != "column", abs(p.at - first.at)))
            began_s = hand.time_s
            hand.pause(0.4, 1.2)
            during_s = began_s, hand.time_s + random.uniform(0.2, 0.7)
            hand.press("finger", hand.force_g(*_FINGER_G), held, during_s)
        earlier = len(hand.plate.falls_s)
        fallen = self.knock_down(self._brought_down_by(first))
        hand.pause(2, 6)
        self.rebuild(sorted(fallen, key=lambda pair: _BOTTOM_UP.index(pair[0].name)))
        fall_at_s, fell = min(hand.plate.falls_s[earlier:]), tuple(stood for stood, _ in fallen)
        self.falls.append(StagedFall(fall_at_s, hand.let_go_s, kind, under_hand, fell))

    def standing(self, pieces: Sequence[Piece]) -> list[Placed]:
        """A car is named once for each of a road's cars. One that was never placed is left out."""
        left, found = list(self._city), []
        for piece in pieces:
            if placed := next((each for each in left if each.piece == piece), None):
                left.remove(placed)
                found.append(placed)
        return found

    def knock_down(self, pieces: Sequence[Placed]) -> list[Displaced]:
        hand = self._hand
        fallen: list[Displaced] = []
        leaves = hand.does(self._habits.off_the_plate)
        for index, stood in enumerate(pieces):
            lies = replace(stood, at=hand.on_plate(stood.at + hand.off_by(20)))
            gone = bool(self._box.pad_of) or (leaves and (not index or hand.does(0.5)))
            at_s = hand.time_s + hand.random.uniform(0, 0.04)
            if stood.carriers:
                hand.knock_over(at_s, stood, None if gone else lies.at)
            fallen.append((stood, None if gone else lies))
        hand.time_s += 1
        return fallen

    def rebuild(self, fallen: Sequence[Displaced]) -> None:
        """In the order given. A rough one clears the wreck first, and is less exact."""
        hand = self._hand
        pace, hand.pace = hand.pace, CALM
        if rough := hand.does(self._habits.rough_rebuild):
            for _, lies in reversed(fallen):
                if lies:
                    hand.lift(lies)
        for stood, lies in fallen:
            if lies is None:
                hand.pause(0, 4)
            elif not rough:
                hand.lift(lies)
            again = stood.moved(hand.off_by(5 if rough else 1.5))
            if rough and stood.name == "car":
                again = replace(stood, at=self._box.car_for(self._roads[stood.piece.id]).at)
            hand.put(again)
            self._city[self._city.index(stood)] = again
        hand.pace = pace

    def _brought_down_by(self, first: Placed) -> list[Placed]:
        if first.name == "car":
            return [first]
        roads = {first.road}
        if first.name == "column":
            roads |= {road.id for road in self._roads.values() if road.start == first.road}
        carried = (p for p in self._city if p.road in roads and p.name != "column")
        return [first, *(each for each in carried if each is not first)]
