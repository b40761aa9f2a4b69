"""Follows the build: a beam of readings, of which the likeliest is kept on the table."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from trestle.games.highway import City
from trestle.games.rules import Move
from trestle.referee.highway.estimates import Masses, Step
from trestle.referee.highway.explanations import carry_on
from trestle.referee.highway.handover import hand_over
from trestle.referee.highway.survey import obvious_doubt, survey
from trestle.referee.highway.turn import Reading, Turn, gist
from trestle.referee.referee import Call, Play, TakeBack

_BEAM_WIDTH = 8
_HOPELESS = 16.0
_LEAST_DOUBT = -3.0
_MOST_SURVEYS = 16
# How many finished turns may still be read another way.
_OPEN_TURNS = 2

Beam = tuple[Reading, ...]


class Follower:
    def __init__(self, city: City, masses: Masses) -> None:
        self.beam: Beam = (Reading(Turn(city), masses),)
        self.standing: tuple[Move, ...] = ()  # our moves since the players last had a say
        self._before_step: Beam | None = None
        self._calm: Beam = self.beam
        self._since_calm: list[Step] = []
        self._after_gap = False
        self._entered = False  # the players have entered a road since the last watched step

    @property
    def best(self) -> Reading:
        return self.beam[0]

    def weigh(self, step: Step, *, alarming: bool = False, again: bool = False) -> None:
        """Take in a step. With `again`, it replaces the one before, of which it is more."""
        step = replace(step, after_gap=self._after_gap)
        self._after_gap |= step.unwatched and step.load.g > self.best.masses.lightest_g / 2
        self._entered &= step.unwatched
        if self._entered:  # this is the weight of the roads that they entered during the gap
            return
        if again and self._before_step:
            self.beam = self._before_step
            del self._since_calm[-1:]
        self._before_step = self.beam
        self.beam = _likeliest(_surveyed(new for old in self.beam for new in carry_on(old, step)))
        if step.load.g > self.best.masses.car_g / 2 and not alarming:
            self._calm, self._since_calm = self.beam, []
        else:
            self._since_calm.append(step)

    def weigh_repair(self, net: Step) -> None:
        self._entered = False
        self.weigh(net)

    def rewind(self) -> list[Step]:
        """Forget, and return, the steps since something was last built: they may be a wreck."""
        steps, self._since_calm = self._since_calm, []
        self.beam = self._calm
        return steps

    def calls_for(self, wanted: tuple[Move, ...]) -> list[Call]:
        kept = 0
        while kept < min(len(wanted), len(self.standing)) and wanted[kept] == self.standing[kept]:
            kept += 1
        return [*[TakeBack()] * (len(self.standing) - kept), *map(Play, wanted[kept:])]

    def confirm(self, move: Move) -> bool:
        """Note that `move` stands, if it is the one that the likeliest reading has next."""
        standing = (*self.standing, move)
        if self.best.all_moves[: len(standing)] != standing:
            return False
        self.standing, self._after_gap = standing, False
        return True

    def withdraw(self) -> bool:
        """Note that the newest move was struck, if it is one of ours."""
        ours, self.standing = bool(self.standing), self.standing[:-1]
        return ours

    def give_way(self, before: City, city: City) -> None:
        """The players have had their say, so all that stands is now beyond doubt."""
        agreed = [gist(move) for move in self.best.all_moves]
        alike = (r for r in self.beam if [gist(move) for move in r.all_moves] == agreed)
        self._restart(new for old in alike for new in hand_over(old, before, city))
        self.standing = ()
        self._entered |= len(city.roads) > len(before.roads) and self.best.turn.stick is None

    def assume(self, masses: Masses) -> None:
        self._restart(replace(reading, masses=masses) for reading in self.beam)

    def forget_strays(self) -> None:
        self._restart(replace(reading, strays=()) for reading in self.beam)

    def forget_turn(self) -> None:
        """The players say that the pieces which make no road yet are no part of the game."""
        best = self.best
        if not best.turn.settled and len(self.standing) <= len(best.moves):
            self._restart([replace(best, turn=Turn(best.turn.city, best.turn.accuracy))])

    def move_column(self, was: complex, at: complex) -> None:
        """The pad under the newest column has been moved on the map."""

        def moved(turn: Turn) -> Turn:
            on_pad = turn.discs and turn.column.at == was
            return survey(replace(turn, column=replace(turn.column, at=at))) if on_pad else turn

        self._restart(replace(reading, turn=moved(reading.turn)) for reading in self.beam)

    def _restart(self, readings: Iterable[Reading]) -> None:
        self.beam = self._calm = _likeliest(readings)
        self._before_step, self._since_calm = None, []


def _surveyed(readings: Iterable[Reading]) -> Iterator[Reading]:
    """Asking the rules takes longer than all the rest, so only the promising ones are put."""
    best, surveys = math.inf, 0
    promising = [(r.evidence + obvious_doubt(r.turn) + _LEAST_DOUBT, r) for r in readings]
    for least_cost, reading in sorted(promising, key=lambda entry: entry[0]):
        if least_cost > best + _HOPELESS:
            return
        if not reading.turn.surveyed:
            if reading.turn.stick and (surveys := surveys + 1) > _MOST_SURVEYS:
                continue
            reading = replace(reading, turn=survey(reading.turn))
        best = min(best, reading.cost)
        yield reading


def _likeliest(readings: Iterable[Reading]) -> Beam:
    ranked = sorted(readings, key=lambda reading: reading.cost)
    best = ranked[0]
    closed = best.moves[:-_OPEN_TURNS]
    kept: dict[object, Reading] = {}
    for reading in ranked:
        if reading.cost > best.cost + _HOPELESS or len(kept) == _BEAM_WIDTH:
            break
        if reading.moves[: len(closed)] == closed:
            kept.setdefault(_outline(reading, len(closed)), reading)
    return tuple(kept.values())


def _outline(reading: Reading, closed: int) -> object:
    """Readings with the same outline differ only in their measurements."""
    turn = reading.turn
    return (
        tuple(gist(move) for move in reading.all_moves[closed:]),
        (turn.discs, turn.stick is None, turn.cars, turn.settled, len(reading.objects)),
        (round(turn.column.at.real / 15), round(turn.column.at.imag / 15)),
    )
