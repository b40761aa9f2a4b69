"""Whoever has their hands on the plate: the virtual players, or a visitor."""

from collections import deque
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from random import Random
from typing import Literal

from trestle.sdk import IllegalMove, Move, to_json
from trestle.sdk.demo import Tap
from trestle.sim.plate import VirtualPlate

from ..referee.report import HighwayReport
from ..referee.sizes import sizes_move
from ..rules import RULES, City, Road, rebuild_order
from ..rules.moves import Penalty
from ..sim.accidents import pay
from ..sim.habits import POLITE
from ..sim.plan import Planner
from ..sim.watchers import PATIENCE_S, ScreenWatchers, Script
from .pieces import PlatePieces, RealPiece
from .spots import BuildingSpot, building_spots
from .touches import BumpTable, KnockRoad, LayRoad, LeanOnPlate, PlateTouch, PutBack, StandColumn

Doing = Literal["nothing", "building", "leaning", "bumping", "knocking", "rebuilding"]

HEAD_START_ROUNDS = 4  # with the entrances: enough of a city to knock about
_ACCIDENT_ROUND = 6
_THINKS_S = (2.0, 4.0)
_STARES_S = 6.0
_LAST_WORD_S = 60.0


class PlatePlayers(ScreenWatchers):
    """They plan one turn at a time, and so can play on from wherever a visitor has left off."""

    def __init__(self, plate: VirtualPlate, shown: City, start: City, seed: int) -> None:
        """After a restart they carry on from what is `shown`, if that is past its set-up."""
        super().__init__(start, {})
        self.touches: deque[PlateTouch] = deque()
        self.visited = False
        self.own_turn = True  # they are in the middle of something of their own
        self.doing: Doing = "nothing"
        self.did: Doing = "nothing"  # the visitor's latest
        self.corrected = False  # whether the latest road had to be put right by hand
        self.begun: BuildingSpot | None = None  # its column stands, and waits for the road
        self.done = False
        self._random = Random(seed)
        self.pieces = PlatePieces(plate, self._random)
        self._planner = Planner(self._random, start, plate.rig)
        self._rig = plate.rig
        self._rest: list[RealPiece] = []  # of the road that is begun
        self._spots: tuple[City | None, list[BuildingSpot]] = None, []
        self._had_accident = any(isinstance(event, Penalty) for event in shown.history)
        if shown.begun:
            self._truth = replace(shown, collapse=None)
            self.pieces.find(shown)
        self._script = self._play()

    @property
    def truth(self) -> City:
        return self._truth

    @property
    def turn(self) -> int:
        """Another number whenever the spots change."""
        return len(self._truth.history)

    @property
    def spots(self) -> list[BuildingSpot]:
        if self._spots[0] is not self._truth:
            self._spots = self._truth, building_spots(self._truth)
        return self._spots[1]

    @property
    def have_a_city(self) -> bool:
        city = self._truth
        return city.finished or len(city.roads) >= HEAD_START_ROUNDS * city.players

    def go_on(self, now_s: float, shown: City, report: HighwayReport) -> Tap | None:
        self._look(now_s, shown, report)
        return next(self._script, None)

    def _play(self) -> Script:
        yield from self._wait(2.0)
        if not self._truth.roads:
            yield from self._set_up()
        while not self._truth.finished:
            self.own_turn = False
            collapse = self._screen.city.collapse
            if self.touches and self.have_a_city:
                yield from self._obey(self.touches.popleft())
            elif self.pieces.fallen and collapse and collapse.stage == "rebuild":
                yield from self._put_back(penalty=True)  # somebody has settled it on a phone
            elif self.visited and self.have_a_city:
                yield from self._stand_by()
            else:
                self.own_turn, self.did = True, "nothing"
                yield from self._take_turn()
            self.doing = "nothing"
        self.own_turn = False
        self.touches.clear()
        until_s = self._watched_s + _LAST_WORD_S
        while not self._screen.city.finished and self._watched_s < until_s:
            yield from self._stand_by()
        self.done = True

    def _stand_by(self) -> Script:
        if not self.pieces.fallen:
            yield from takewhile(lambda _: not self.touches, self._proofread(PATIENCE_S))
        yield None

    def _think(self, seconds: float) -> Script:
        """A visitor cuts it short."""
        until_s = self._watched_s + seconds
        while self._watched_s < until_s and not self.visited:
            yield None

    def _set_up(self) -> Script:
        planner = self._planner
        if sizes := sizes_move(planner.city, self._rig):
            planner.play(sizes)
        planner.set_up(POLITE)
        for move in planner.moves:
            self._truth = city = RULES.apply(self._truth, move)
            if move["type"] == "entrance":
                yield from self._put(self.pieces.for_road(city, city.roads[-1]))
            elif move["type"] == "object":
                yield from self._put([self.pieces.for_object(city.objects[-1])])
            # Only a player can say what a mission's objects are, or which shape a car has.
            told = city.settings.missions and move["type"] != "entrance"
            yield from self._proofread(0.0 if told else PATIENCE_S)

    def _take_turn(self) -> Script:
        city, planner = self._truth, self._planner
        assert city.turn is not None
        if self.pieces.fallen:
            yield from self._put_back(penalty=True)
        elif self.begun:
            yield from self._lay(self.begun.move)
        elif not self._had_accident and len(city.roads) >= _ACCIDENT_ROUND * city.players:
            rivals = [road for road in city.roads if road.player != city.turn]
            yield from self._knock(max(rivals, key=lambda road: (len(road.cars), road.id)).id)
            yield from self._think(_STARES_S)
        else:
            planner.city, planner.moves = city, []
            planner.take_turn(city.turn)
            move = planner.moves[0]
            if move["type"] == "retire":
                self._truth = planner.city
                yield from self._proofread(0.0)
                return
            yield from self._begin(BuildingSpot(move, planner.city.roads[-1]))
            yield from self._lay(move)
            yield from self._think(self._random.uniform(*_THINKS_S))

    def _obey(self, touch: PlateTouch) -> Script:
        """A touch that an earlier one has overtaken does nothing."""
        can_build = not self.pieces.fallen
        match touch:
            case KnockRoad(road):
                self.did = "knocking"
                yield from self._knock(road)
            case PutBack(penalty) if self.pieces.fallen:
                self.did = "rebuilding"
                yield from self._put_back(penalty)
            case StandColumn(self.turn, spot) if can_build:
                self.did, chosen = "building", self.spots[spot]
                yield from self._begin(chosen)
                if chosen.road.is_exit:
                    yield from self._lay(chosen.move)
            case LayRoad(self.turn) if can_build and self.begun:
                self.did = "building"
                yield from self._lay(self.begun.move)
            case LeanOnPlate():
                self.did = self.doing = "leaning"
                self.pieces.lean()
            case BumpTable():
                self.did = self.doing = "bumping"
                self.pieces.bump()
        yield from self._let_go()

    def _let_go(self) -> Script:
        while self.pieces.busy:
            yield None

    def _put(self, pieces: list[RealPiece]) -> Script:
        for piece in pieces:
            self.pieces.put(piece)
            yield from self._let_go()

    def _begin(self, spot: BuildingSpot) -> Script:
        self.doing, self.corrected = "building", False
        yield from self._take_column_back()
        pieces = self.pieces.for_road(self._truth, spot.road)
        columns = 0 if spot.road.is_exit else 1
        self.begun, self._rest = spot, pieces[columns:]
        yield from self._put(pieces[:columns])

    def _take_column_back(self) -> Script:
        if self.begun:
            road, self.begun = self.begun.road, None
            self.pieces.lift(next(each for each in self.pieces.on_plate if each.part_of is road))
            yield from self._let_go()

    def _lay(self, move: Move) -> Script:
        self.doing, self.begun = "building", None
        self._planner.city = self._truth
        self._planner.play(move)  # which also chooses the shapes of a mission game's cars
        # The screen is first given time to show the road, and only then told the shapes.
        self._truth = RULES.apply(self._truth, move)
        yield from self._put(self._rest)
        for tap in self._proofread(PATIENCE_S):
            self.corrected |= tap is not None and tap.body["type"] in ("road", "correct", "remove")
            yield tap
        self._truth = self._planner.city
        yield from self._proofread(0.0)

    def _knock(self, road_id: int) -> Script:
        self.doing, self._had_accident = "knocking", True
        self.pieces.knock(road_id)
        yield from self._let_go()

    def _put_back(self, penalty: bool) -> Script:
        self.doing = "rebuilding"
        collapse = self._screen.city.collapse
        offender = collapse.player if collapse else self._truth.turn or 0
        yield from self._settle(offender, self.pieces.fallen_pieces, penalty)
        self._pay_as_agreed()
        order = rebuild_order(self._truth)
        for piece in sorted(self.pieces.fallen, key=lambda each: order.index(each.placed.piece)):
            self.pieces.lift(piece)
            yield from self._let_go()
            yield from self._put([piece])
        yield from self._await_resumption()
        if self.begun and not _may_build(self._truth, self.begun.road, self.begun.move):
            yield from self._take_column_back()
        yield from self._proofread(0.0)

    def _pay_as_agreed(self) -> None:
        """Discs change hands as the screen says, whoever tapped."""
        shown = self._screen.city
        if shown.collapse and shown.collapse.stage == "rebuild":
            paid = next(event for event in reversed(shown.history) if isinstance(event, Penalty))
            with suppress(IllegalMove):
                self._truth = pay(self._truth, to_json(paid))


def _may_build(city: City, road: Road, move: Move) -> bool:
    try:
        RULES.apply(city, move)
    except IllegalMove:
        return False
    return city.turn == road.player
