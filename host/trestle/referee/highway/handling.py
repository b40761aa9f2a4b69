"""What a builder's hand may have done to the turn in progress, to cause one step."""

from collections.abc import Iterator
from dataclasses import replace

from trestle.games.highway import TALLEST, Road
from trestle.referee.highway.estimates import (
    HANDLED,
    SLID,
    STEADY,
    Masses,
    Pile,
    Spot,
    Step,
    Weighing,
    direction,
    place,
    surprise,
)
from trestle.referee.highway.survey import STICK_PLAY_VAR, span_mm
from trestle.referee.highway.turn import TAPPED_VAR, Stick, Turn

# Its cost, the turn that it leaves, and what it teaches about the pieces.
Outcome = tuple[float, Turn, Masses]

_MOST_CARS = 5
_MOST_PILES = 3
_IMPLAUSIBLE_MASS = 12.0
_AT_ONCE = 2.8  # for each further kind of piece, or car, that arrives within the same second
_SECOND_THOUGHTS = 2.5
_SLIDE = 1.5
_PAD_VAR = 3.0**2
_WRONG_LENGTH = 0.35  # beyond this share it is no broken rule, but another stick


def outcomes(turn: Turn, masses: Masses, step: Step, budget: float) -> Iterator[Outcome]:
    """Every explanation that costs less than `budget`. The turns are not surveyed yet."""
    for cost, changed, learnt in _Hand(turn, masses, step).actions():
        if cost < budget:
            lifted = turn.stick and not changed.stick and changed.discs == turn.discs
            yield cost, changed if lifted else replace(changed, surveyed=False), learnt


def on_stick(road: Road, masses: Masses, step: Step, cars: int) -> tuple[float, Masses]:
    """The cost of the step being that many cars, put on `road` or taken off it."""
    load, ramp_on_pad = step.load, bool(step.pads) and (road.is_entrance or road.is_exit)
    if step.pads:  # one of the two pads may feel too little of a car to report it
        load = replace(load, var_g=load.var_g + (masses.car_g / 4) ** 2)
    weighing = masses.weigh(Pile(cars=cars / 2 if ramp_on_pad else cars), load)
    middle = (place(road.from_mm) + place(road.to_mm)) / 2
    spread_mm = road.length_mm / (2.5 if step.pads else 4)
    variance = load.var_g_mm + weighing.var_g * abs(middle) ** 2 + (load.g * spread_mm) ** 2
    cost = weighing.cost + surprise(load.g_mm - weighing.cars_g * middle, variance, 2)
    cost += _AT_ONCE * (abs(cars) - 1) / 2 + _SECOND_THOUGHTS * (cars < 0)
    return cost, masses if step.pads else weighing.masses


class _Hand:
    def __init__(self, turn: Turn, masses: Masses, step: Step) -> None:
        self.turn, self.masses, self.step, self.load = turn, masses, step, step.load
        self.city, self.span_mm = turn.city, span_mm(turn.city)
        self.theirs = turn.road if turn.settled else None
        self.at_once = _AT_ONCE / 4 if step.unwatched else _AT_ONCE

    def actions(self) -> Iterator[Outcome]:
        turn = self.turn
        if not self.step.pads:
            yield from self._slides()
        if turn.stick is None:
            yield from self._stacking()
            yield from self._laying()
        else:
            yield from self._cars()
            yield from self._lifting(turn.stick)

    def _piles(self, sticks: float, cars: float) -> Iterator[tuple[int, Weighing]]:
        """The numbers of discs that, with these other pieces, would weigh about right."""
        rest_g = self.load.g - self.masses.of(Pile(0, sticks, cars))
        nearest = round(rest_g / self.masses.disc_g)
        handled_g = max(abs(self.load.g), abs(rest_g))
        tallest = self.theirs.to_height if self.theirs else TALLEST
        if self.step.unwatched and not self.theirs:  # more is likelier to be several roads
            tallest = 1 + max((road.to_height for road in self.city.roads), default=0)
        for discs in (nearest, nearest - 1, nearest + 1):
            off_g = abs(rest_g - discs * self.masses.disc_g)
            if 0 <= self.turn.discs + discs <= tallest and off_g < 0.5 * handled_g + 0.3:
                weighing = self.masses.weigh(Pile(discs, sticks, cars), self.load)
                if weighing.cost < _IMPLAUSIBLE_MASS:
                    yield discs, weighing

    def _noise(self, weighing: Weighing) -> float:
        """A doubt about the mass is a doubt about its moment too, along one of the two axes."""
        at = self.turn.column.at if abs(self.load.g) < self.masses.lightest_g / 2 else self.load.at
        return self.load.var_g_mm + weighing.var_g * abs(at) ** 2 / 2

    def _with_discs(self, discs: int, weighing: Weighing, column: Spot) -> Turn:
        turn = self.turn
        if turn.discs + discs == 0 and not turn.settled:
            return replace(turn, discs=0, column_g=0.0, column=Spot())
        if self.step.pads and not turn.settled:
            column = Spot(min(self.step.pads, key=lambda pad: abs(pad - column.at)), _PAD_VAR)
        column_g = turn.column_g + weighing.discs_g
        return replace(turn, discs=turn.discs + discs, column_g=column_g, column=column)

    def _slides(self) -> Iterator[Outcome]:
        turn, stick, load = self.turn, self.turn.stick, self.load
        cost = surprise(load.g, load.var_g, 1) + _SLIDE
        if cost > _IMPLAUSIBLE_MASS:
            return
        if turn.discs:
            standing_g = turn.column_g + (stick.g / 2 if stick else 0)
            fit, column = turn.column.weighed(load.g_mm, load.var_g_mm, 0, standing_g, SLID)
            dragged = stick
            if stick and stick.middle:
                middle = replace(
                    stick.middle, at=stick.middle.at + (column.at - turn.column.at) / 2
                )
                dragged = replace(stick, middle=middle)
            yield cost + fit, replace(turn, column=column, stick=dragged), self.masses
        if stick and stick.middle:
            fit, middle = stick.middle.weighed(load.g_mm, load.var_g_mm, 0, stick.g, SLID)
            swung = replace(turn, stick=replace(stick, middle=middle))
            yield cost + fit + _SLIDE, swung, self.masses

    def _stacking(self) -> Iterator[Outcome]:
        for discs, weighing in self._piles(0, 0):
            if discs:
                fit, column = self.turn.column.weighed(
                    self.load.g_mm,
                    self._noise(weighing),
                    weighing.discs_g,
                    self.turn.column_g,
                    HANDLED,
                )
                cost = weighing.cost + fit + _SECOND_THOUGHTS * (discs < 0)
                yield cost, self._with_discs(discs, weighing, column), weighing.masses

    def _cars(self) -> Iterator[Outcome]:
        turn = self.turn
        assert turn.road is not None
        if abs(self.load.g) < (_MOST_CARS + 1) * self.masses.car_g:
            for cars in range(-turn.cars, _MOST_CARS):
                if cars:
                    cost, learnt = on_stick(turn.road, self.masses, self.step, cars)
                    yield cost, replace(turn, cars=turn.cars + cars), learnt

    def _lifting(self, stick: Stick) -> Iterator[Outcome]:
        turn, road = self.turn, self.turn.road
        assert road is not None
        share, middle = 1.0, (place(road.from_mm) + place(road.to_mm)) / 2
        if self.step.pads and (road.is_entrance or road.is_exit):
            share, middle = 0.5, place(road.to_mm if road.is_entrance else road.from_mm)
        for discs, weighing in self._piles(-share, -turn.cars * share):
            if discs <= 0:
                lifted_g = weighing.stick_g + weighing.cars_g
                error = self.load.g_mm - lifted_g * middle - weighing.discs_g * turn.column.at
                variance = self._noise(weighing) + (8 * self.load.g) ** 2
                variance += (weighing.cars_g * road.length_mm / 4) ** 2
                cost = weighing.cost + surprise(error, variance, 2) + _SECOND_THOUGHTS
                left = self._with_discs(discs, weighing, turn.column) if discs else turn
                left = replace(left, stick=None, cars=0)
                yield cost + self.at_once * (discs < 0), left, self.masses

    def _laying(self) -> Iterator[Outcome]:
        shares = (1.0, 0.5) if self.step.pads else (1.0,)
        piles = [
            (weighing.cost + self._haste(discs, cars), share, discs, cars, weighing)
            for share in shares
            for cars in range(_MOST_CARS)
            for discs, weighing in self._piles(share, cars * share)
            if discs >= 0 or self.turn.discs + discs > 0
        ]
        piles.sort(key=lambda pile: pile[0])
        for cost, share, discs, cars, weighing in piles[: _MOST_PILES * len(shares)]:
            ways = self._whole_sticks if share == 1 else self._ramps_on_pads
            excess_g = self.load.g - self.masses.of(Pile(discs, share, cars * share))
            for fit, turn in ways(discs, weighing):
                assert turn.stick is not None
                stick = replace(turn.stick, excess_g=excess_g)
                yield cost + fit, replace(turn, stick=stick, cars=cars), weighing.masses

    def _haste(self, discs: int, cars: int) -> float:
        return self.at_once * (bool(discs) + cars) + _SECOND_THOUGHTS * (discs < 0)

    def _starts(self, discs: int) -> Iterator[Road | None]:
        """The columns that a stick could leave. None stands for the table."""
        roads = self.city.roads
        if self.theirs:
            yield None if self.theirs.start is None else roads[self.theirs.start]
        elif not self.city.setting_up:
            yield from (road for road in roads if not road.is_exit)
        elif self.turn.discs + discs == 1:
            yield None

    def _is_exit(self, discs: int) -> bool:
        return self.theirs.is_exit if self.theirs else self.turn.discs + discs == 0

    def _whole_sticks(self, discs: int, weighing: Weighing) -> Iterator[tuple[float, Turn]]:
        for start in self._starts(discs):
            if start is not None and not self._is_exit(discs):
                if self.theirs or self._could_join(start, weighing):
                    yield self._between_columns(start, discs, weighing)
            elif self.step.pads:
                continue
            elif discs > 0:
                yield self._entrance_at_once(weighing)
            elif discs == 0 and (start is None or self._could_leave(start)):
                fit, turn = self._ramp(start, weighing)
                yield fit, turn
                if start and self.step.after_gap and not self.theirs:
                    yield from ((fit, built) for built in self._unfelt_columns(start, turn))

    def _could_leave(self, start: Road) -> bool:
        apart_mm = abs(self.load.at - place(start.to_mm))
        return abs(apart_mm / self.span_mm - 0.5) < _WRONG_LENGTH

    def _unfelt_columns(self, start: Road, exit_turn: Turn) -> Iterator[Turn]:
        """What looks like an exit may rest on a column that went down during the gap."""
        stick = exit_turn.stick
        assert stick is not None
        assert stick.middle is not None
        column = Spot(2 * stick.middle.at - place(start.to_mm), 4 * stick.middle.var)
        for discs in (start.to_height + 1, start.to_height - 1):
            if discs:
                yield replace(
                    exit_turn,
                    discs=discs,
                    column_g=discs * self.masses.disc_g,
                    column=column,
                    stick=replace(stick, middle=None),
                )

    def _could_join(self, start: Road, weighing: Weighing) -> bool:
        """A rough test that spares the full one for most columns."""
        turn, a = self.turn, place(start.to_mm)
        half_g = (weighing.stick_g + weighing.cars_g) / 2
        g_mm = turn.column_g * turn.column.at + self.load.g_mm - half_g * a
        b = g_mm / (turn.column_g + weighing.discs_g + half_g)
        shifted_mm = abs(b - turn.column.at) if turn.discs else 0.0
        stretch = max(abs(abs(b - a) - self.span_mm), shifted_mm / 2) / self.span_mm
        return stretch < _WRONG_LENGTH

    def _between_columns(self, start: Road, discs: int, weighing: Weighing) -> tuple[float, Turn]:
        turn, span = self.turn, self.span_mm
        half_g = (weighing.stick_g + weighing.cars_g) / 2
        noise = self._noise(weighing) + half_g**2 * turn.accuracy_of(start.id)[1]
        noise += weighing.stick_g**2 * STICK_PLAY_VAR + (weighing.cars_g * span / 5) ** 2
        if discs:  # nothing says exactly how the weight divides between discs and stick
            noise += (weighing.stick_g * span / 40) ** 2
        fit, column = turn.column.weighed(
            self.load.g_mm - half_g * place(start.to_mm),
            noise,
            weighing.discs_g + half_g,
            turn.column_g,
            HANDLED,
        )
        built = self._with_discs(discs, weighing, column)
        alone = not (discs or weighing.cars_g or self.step.pads)
        start_at = 2 * self.load.at - turn.column.at if alone else None
        return fit, replace(built, stick=Stick(weighing.stick_g, start.id, start_at=start_at))

    def _ramp(self, start: Road | None, weighing: Weighing) -> tuple[float, Turn]:
        expected = Spot()
        if self.theirs:
            ends = place(self.theirs.from_mm) + place(self.theirs.to_mm)
            expected = Spot(ends / 2, 2 * TAPPED_VAR)
        noise = self._noise(weighing) + (weighing.cars_g * self.span_mm / 5) ** 2
        laid_g = weighing.stick_g + weighing.cars_g
        fit, middle = expected.weighed(self.load.g_mm, noise, laid_g, 0, STEADY)
        stick = Stick(weighing.stick_g, start.id if start else None, middle)
        return fit, replace(self.turn, stick=stick)

    def _entrance_at_once(self, weighing: Weighing) -> tuple[float, Turn]:
        """One moment cannot give both a place and a direction, so the ramp points outwards."""
        reach_mm = (weighing.stick_g + weighing.cars_g) / self.load.g * self.span_mm / 2
        g_mm = self.load.g_mm - self.load.g * reach_mm * direction(self.load.at)
        noise = self._noise(weighing) + (self.load.g * reach_mm / 3) ** 2
        fit, column = self.turn.column.weighed(g_mm, noise, self.load.g, 0, STEADY)
        built = self._with_discs(1, weighing, column)
        return fit, replace(built, stick=Stick(weighing.stick_g, None))

    def _ramps_on_pads(self, discs: int, weighing: Weighing) -> Iterator[tuple[float, Turn]]:
        """The foot stands on the table, so only the top's pad feels anything."""
        load, noise = self.load, self._noise(weighing)
        for start in self._starts(discs):
            if start is None:
                fit, column = self.turn.column.weighed(load.g_mm, noise, load.g, 0, STEADY)
                built = self._with_discs(discs, weighing, column)
                yield fit, replace(built, stick=Stick(2 * weighing.stick_g, None))
            elif self._is_exit(discs):
                top = Spot(place(start.to_mm), self.turn.accuracy_of(start.id)[1])
                fit, _ = top.weighed(load.g_mm, noise, load.g, 0, STEADY)
                yield fit, replace(self.turn, stick=Stick(2 * weighing.stick_g, start.id))
