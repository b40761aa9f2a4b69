"""The people round a table: they put real pieces on a virtual rig, with their habits."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from trestle.sim.plate import VirtualPlate

from ..rules import City, CityObject, Piece, Road, rebuild_order
from .asides import Asides
from .box import Box, Placed
from .cars import Cars
from .habits import BRISK, CALM, POLITE, Habits
from .hand import Deed, Hand
from .plan import Plan, has_pads
from .roadwork import Roadwork
from .wrecks import Displaced, StagedFall, Wrecks

_IDLE_S = 4.0  # before and after a game
_ALL_BEGIN_WITHIN_S = 3.0
_HANDFULS = 3


@dataclass(frozen=True)
class RoadTimes:
    start_s: float
    laid_s: float  # when the stick came to rest for good
    end_s: float  # when the turn's last piece did


class Builder:
    """Each verb schedules its actions from `time_s` on, and moves `time_s` past them."""

    def __init__(
        self,
        plate: VirtualPlate,
        seed: int,
        longest_pause_s: float = 150.0,
        habits: Habits = POLITE,
    ) -> None:
        self.plate = plate
        self.placed: list[Placed] = []  # the roads' pieces
        self.times: dict[int, RoadTimes] = {}  # by road
        self._random = random = Random(seed)
        self._on_pads = has_pads(plate.rig)
        self._habits = habits = (habits.on_pads() if self._on_pads else habits).for_one_game(random)
        self._longest_pause_s = longest_pause_s
        self._roads: dict[int, Road] = {}
        self._interrupting = False
        self._hand = hand = Hand(plate, random)
        self._box = box = Box(plate.rig, random, habits)
        self._roadwork = Roadwork(hand, box, habits)
        self._cars = Cars(hand, box, habits, self.placed)
        self._asides = Asides(hand, box, habits, self._roads, self.placed)
        self._wrecks = Wrecks(hand, box, habits, self._roads, self.placed)

    @property
    def time_s(self) -> float:
        return self._hand.time_s

    @time_s.setter
    def time_s(self, time_s: float) -> None:
        self._hand.time_s = time_s

    @property
    def pad_of(self) -> dict[int, str]:
        return self._box.pad_of

    @property
    def actions(self) -> list[Deed]:
        return sorted(self._hand.actions, key=lambda action: action.at_s)

    @property
    def falls(self) -> list[StagedFall]:
        """Those that came of the habits, and not from `knock_down`."""
        return self._wrecks.falls

    def build_all(self, plan: Plan) -> float:
        """Play a whole game with no screen to look at. Returns when it ends."""
        self.time_s += _IDLE_S
        self.set_up(plan.final)
        for road in plan.final.roads[plan.final.players :]:
            self.build(road)
        self.finish()
        return self.time_s + _IDLE_S

    def set_up(self, city: City) -> None:
        """Build the entrances of `city`, and put down its objects."""
        hand, habits, began_s = self._hand, self._habits, self.time_s
        entrances, objects = list(city.roads[: city.players]), list(city.objects)
        if habits.any_seat:
            self._random.shuffle(entrances)
        if habits.supply_on_plate:
            for road in entrances:
                self._lay_out_supply(road, city)
        for thing in [thing for thing in objects if thing.solid and habits.buildings_first]:
            objects.remove(thing)
            self.put_object(thing)
        if habits.setup:
            among = [thing for thing in objects if not thing.solid]
            objects = [thing for thing in objects if thing.solid]
            self._build_at_once(entrances, among)
        else:
            for road in entrances:
                hand.pause(*self._choose_pace())
                self._build(road)
        for thing in objects:
            self.put_object(thing)
        self._asides.during(began_s, self.time_s)

    def put_object(self, thing: CityObject) -> None:
        if not self._on_pads:
            self._hand.pause(*self._choose_pace())
            self._hand.put(self._box.for_object(thing))

    def remember(self, road: Road) -> list[Placed]:
        """Take a road as built already. Returns any column, then its stick and its cars."""
        pieces = self._box.for_road(road)
        taken = [piece for piece in (pieces.column, pieces.stick, *pieces.cars) if piece]
        self._roads[road.id] = road
        self.placed += taken
        return taken

    def build(self, road: Road) -> None:
        """Take a turn. The next player may then begin before its cars are down."""
        hand, habits, began_s = self._hand, self._habits, self.time_s
        between_turns_s = self._choose_pace()
        if not self._interrupting:
            self.time_s = max(hand.let_go_s + self._random.uniform(*between_turns_s), began_s)
            if hand.does(habits.long_thinks):
                hand.pause(self._longest_pause_s / 5, self._longest_pause_s)
            self._asides.between_turns()
        times = self._build(road)
        self._cars.put_right(road.id)
        self._interrupting = False
        if hand.does(habits.collapses):
            self._wrecks.have_one()
        elif hand.let_go_s > times.laid_s + 0.5 and hand.does(habits.overlap):
            self._interrupting = True
            self.time_s = self._random.uniform(times.laid_s + 0.3, hand.let_go_s)
        self._asides.during(began_s, max(self.time_s, times.end_s))

    def finish(self) -> None:
        """Let everybody finish what they are doing, and place the cars that are owed."""
        self._interrupting = False
        self._hand.wait_for_the_others()
        self._cars.put_right(math.inf)

    def knock_down(self, pieces: Sequence[Piece]) -> list[Displaced]:
        """Returns each piece as it stood, and as it lies."""
        return self._wrecks.knock_down(self._wrecks.standing(pieces))

    def rebuild(self, city: City, fallen: Sequence[Displaced]) -> None:
        order = rebuild_order(city)
        self._wrecks.rebuild(sorted(fallen, key=lambda pair: order.index(pair[0].piece)))

    def _choose_pace(self) -> tuple[float, float]:
        self._hand.pace = BRISK if self._hand.does(self._habits.brisk) else CALM
        return self._hand.pace.between_turns_s

    def _build(self, road: Road) -> RoadTimes:
        hand, start_s = self._hand, self.time_s
        pieces = self._box.for_road(road)

        def halfway() -> None:
            if not road.is_entrance and hand.does(self._habits.mid_turn_falls):
                self._wrecks.have_one()

        laid_s = self._roadwork.build(road, pieces.column, pieces.stick, halfway)
        self._roads[road.id] = road
        self.placed += [piece for piece in (pieces.column, pieces.stick) if piece]
        self._cars.place(road, pieces.cars, laid_s)
        self.times[road.id] = RoadTimes(start_s, laid_s, hand.let_go_s)
        return self.times[road.id]

    def _build_at_once(self, entrances: Sequence[Road], areas: Sequence[CityObject]) -> None:
        hand, began_s = self._hand, self.time_s
        for road in entrances:
            with hand.meanwhile(began_s + self._random.uniform(0, _ALL_BEGIN_WITHIN_S)):
                self._choose_pace()
                self._build(road)
        built_s = self.time_s
        for thing in areas:
            with hand.meanwhile(self._random.uniform(began_s, built_s)):
                hand.put(self._box.for_object(thing))

    def _lay_out_supply(self, entrance: Road, city: City) -> None:
        """A heap of discs at the edge, to one side of the entrance."""
        hand = self._hand
        at = hand.on_plate(complex(*entrance.from_mm) * cmath.rect(10, 0.35), margin_mm=30)
        self._roadwork.supplies[entrance.player] = at
        needed = sum(road.to_height for road in city.roads if road.player == entrance.player)
        for _ in range(_HANDFULS):
            handful_g = sum(self._box.disc_g() for _ in range(needed // _HANDFULS + 2))
            hand.put(Placed("supply", handful_g, at + hand.off_by(8)))
