"""Ties following, alarms and the players' taps together."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from trestle.sdk import (
    Call,
    IllegalMove,
    Json,
    Move,
    Observation,
    Play,
    Referee,
    RefereeContext,
    Signal,
    Undo,
)

from ..rules import RULES, City, new_city
from . import commands
from .commands import too_late
from .following.drawing import aim
from .following.estimates import Load, Masses, as_json, place
from .following.follower import Follower
from .incident import Incident
from .mind import Mind, make_report
from .pads import column_at, pad_names
from .repair import Repair
from .report import HighwayReport
from .seating import claim
from .showing import PAUSED_S, STAYED_S, has_played_on, held_road, new_column, wanted_moves
from .sizes import sizes_move

_PADS_S = 0.6  # the other pads have reported by then
_CARS_COMING_S = 15.0
_REBUILT_S = 4.0


class HighwayReferee(Referee[City]):
    def __init__(self, city: City, context: RefereeContext) -> None:
        super().__init__(city, context)
        self._city = city
        self._follower = Follower(city)
        self._mind = Mind(self._follower)
        self._surfaces = self._mind.surfaces
        self._sizes: Move | None = None  # still to be played
        self._has_rig = False
        self._asked_for: Move | None = None  # by the newest command, so it is the players' word
        self._alarm_moves = 0  # ours, on top of the follower's, with no tap since
        self._felt_s = 0.0
        self._handled_s = 0.0  # on the observations' clock
        self._report: HighwayReport | None = None
        self._reported_for: object = None

    def observe(self, state: City, signal: Signal, now_s: float) -> Sequence[Call]:
        if not isinstance(signal, Observation) or signal.kind == "bump":
            return ()
        if state.finished and not self._follower.standing:
            return ()
        self._reported_for = self._asked_for = None
        self._meet_rig()
        if signal.kind in ("fall", "check"):
            return self._alarm(state, signal)
        if now_s - self._felt_s >= PAUSED_S:
            self._mind.paused_at_roads = len(state.roads)
        self._felt_s, self._handled_s = now_s, signal.until_s or signal.at_s
        if incident := self._mind.incident:
            incident.hear(signal)
        self._surfaces.take(signal)
        self._take_changes(signal)
        return self.tick(state, now_s) or self._suspect_again(state)

    def tick(self, state: City, now_s: float) -> Sequence[Call]:
        if state.collapse:
            return self._resumption(state, now_s)
        if self._sizes and not state.finished:
            return [Play(self._sizes)]
        if self._awaiting_pads(now_s):
            return ()
        return self._follower.calls_for(wanted_moves(self._follower, state, now_s - self._felt_s))

    def command(self, state: City, command: Json, now_s: float) -> Sequence[Call]:
        calls = self._obey(state, command)
        self._reported_for, self._report = None, None
        self._asked_for = calls[-1].move if calls and isinstance(calls[-1], Play) else None
        return calls

    def played(self, state: City, move: Move, by_hand: bool, now_s: float) -> None:
        kind, incident = move["type"], self._mind.incident
        theirs, before = by_hand or move == self._asked_for, self._city
        if kind == "sizes":
            self._sizes = None
        if theirs and kind == "blame" and incident and "pieces" in move:
            incident.edited = True
        if kind == "penalty":
            self._felt_s = now_s  # so that the guide is seen, even if all stands again
        if theirs:
            self._asked_for = None
            self._give_way(state, *_vouched_and_claimed(before, move, state, by_hand))
            if kind == "sizes" and move.get("stick_mm") and by_hand:
                self._follower.keep_length()
        elif kind == "collapse" or (kind == "blame" and self._alarm_moves):
            self._alarm_moves += 1
        elif not self._follower.confirm(move):
            self._give_way(state)
        self._changed(state)

    def taken_back(self, state: City, move: Move, by_hand: bool, now_s: float) -> None:
        if self._alarm_moves:
            self._alarm_moves -= 1
            if not (by_hand or state.collapse):
                self._mind.lapsed_at_roads = len(self._follower.best.city.roads)
        elif by_hand or not self._follower.withdraw():
            self._give_way(state)
        if len(state.roads) < len(self._city.roads) and by_hand:
            self._mind.dismissed.discard(f"cars-{len(state.roads)}")
        self._changed(state)

    def report(self, state: City, now_s: float) -> HighwayReport:
        sensors = self.context.sensors
        paused = now_s - self._felt_s >= PAUSED_S
        key = (sensors.weighing, id(sensors.rig), paused)
        if not self._report or (self._reported_for != key and not self._awaiting_pads(now_s)):
            self._reported_for, self._report = key, make_report(self._mind, state, sensors, paused)
        return self._report

    def _awaiting_pads(self, now_s: float) -> bool:
        """Half of a stick, on the first of its pads to report, looks like something else."""
        return bool(self._surfaces.places) and now_s - self._felt_s < _PADS_S

    @property
    def _masses(self) -> Masses:
        return self._follower.best.masses

    def _meet_rig(self) -> None:
        rig, city = self.context.sensors.rig, self._city
        if rig and not self._has_rig:
            self._has_rig = True
            given = city.sizes.stick_mm != new_city(city.players).sizes.stick_mm
            stick_mm = city.sizes.stick_mm if given else rig.pieces.stick.length_mm
            self._follower.assume(rig, stick_mm)
            if given:
                self._follower.keep_length()
            self._surfaces.learn_places(rig)
            self._sizes = None if city.roads else sizes_move(city, rig)

    def _take_changes(self, seen: Observation | None = None) -> None:
        incident = self._mind.incident
        for felt in self._surfaces.release():
            self._follower.weigh(felt.parts, again=felt.again)
            if incident and seen and incident.came_with_the_fall(seen):
                incident.repair.aftermath += felt.share.load
                incident.repair.fallen_changes = len(self._follower.since_calm)

    def _give_way(
        self, city: City, vouched: Collection[int] = (), claimed: Collection[int] = ()
    ) -> None:
        """The follower builds on through a collapse, though its roads have to wait."""
        self._follower.give_way(self._city, replace(city, collapse=None), vouched, claimed)
        self._surfaces.start_afresh()
        self._alarm_moves = 0
        if len(city.roads) > len(self._city.roads):
            self._find_pad(city)

    def _changed(self, city: City) -> None:
        before, self._city, incident = self._city, city, self._mind.incident
        self._reported_for, self._report = None, None
        if city.collapse and not incident:
            at = city.collapse.at_mm and place(city.collapse.at_mm)
            self._begin(Incident(city.collapse.player, len(city.roads), self._repair(at), at=at))
        elif incident and before.collapse and not city.collapse:
            if before.collapse.stage == "rebuild":
                played_on = has_played_on(self._follower.best, len(city.roads))
                self._follower.retell(incident.repair.retold(self._follower.since_calm, played_on))
            self._begin(None)
        elif incident and not city.collapse and len(city.roads) > incident.roads + 1:
            self._begin(None)  # they have looked, and played on

    def _begin(self, incident: Incident | None) -> None:
        self._mind.incident = incident
        self._follower.troubled = incident is not None
        if incident is None or incident.alarm:
            self._follower.note_calm()

    def _repair(self, at: complex | None) -> Repair:
        best = self._follower.best
        column = new_column(best)
        unfinished = Load.of_piece(column.g, best.places.at(column.place)) if column else Load()
        return Repair(best.masses, best.length.mm, at or 0j, unfinished)

    def _alarm(self, city: City, alarm: Observation) -> Sequence[Call]:
        if city.collapse or city.finished:  # falls during a repair are for the players to judge
            return ()
        at = self._surfaces.place_of(alarm)
        offender = self._builder(city, alarm.at_s)
        incident = Incident(offender, len(city.roads), self._repair(at), alarm, at)
        incident.hear(alarm)
        self._begin(incident)
        return [Play(incident.collapse_move(city, self._masses))] if alarm.kind == "fall" else ()

    def _builder(self, city: City, at_s: float) -> int:
        """The rules pass the turn on with the stick, but its builder is not done until later."""
        best = self._follower.best
        if len(best.city.roads) < len(city.roads):  # its stick is in their hand
            return city.roads[-1].player
        if best.open_spans and not new_column(best):
            span, road = list(best.roads())[-1]
            busy_s = _CARS_COMING_S if span.cars < len(road.cars) else STAYED_S
            if road.id >= len(city.roads) or at_s - self._handled_s < busy_s:
                return road.player
        return city.turn or 0

    def _suspect_again(self, city: City) -> Sequence[Call]:
        """Once things lie still, the weight that has gone says more about what fell."""
        incident, collapse = self._mind.incident, city.collapse
        if not (incident and incident.alarm and collapse) or incident.edited:
            return ()
        pieces = incident.suspects(city, self._masses)
        marked = [{"kind": piece.kind, "id": piece.id} for piece in collapse.pieces]
        if collapse.stage == "rebuild" or pieces == marked:
            return ()
        return [Play({"type": "blame", "pieces": pieces})]

    def _resumption(self, city: City, now_s: float) -> Sequence[Call]:
        """An alarm that nobody answers is dropped when play goes on. A repair ends by itself."""
        incident, changes = self._mind.incident, self._follower.since_calm
        played_on = has_played_on(self._follower.best, len(city.roads))
        if not (incident and city.collapse and city.collapse.stage == "rebuild"):
            return [Undo()] * self._alarm_moves * played_on
        rested = now_s - self._felt_s >= _REBUILT_S
        done = played_on or incident.repair.is_done(changes, rested)
        return [Play({"type": "rebuilt"})] if done else ()

    def _obey(self, city: City, command: Json) -> Sequence[Call]:
        incident = self._mind.incident
        if command.get("type") in commands.MOVES:
            return _checked(city, command)
        match order := commands.read_command(command):
            case commands.Allow():
                return self._allow(city)
            case commands.DismissPrompt():
                self._dismiss(city, order.what)
                return ()
            case commands.Fell():
                if not incident or city.collapse or city.finished:
                    raise too_late()
                return [Play(incident.collapse_move(city, self._masses))]
            case commands.ClaimEntrance():
                return self._claim(city, order)
            case commands.PlacePad():
                return self._place_pad(city, order.pad, place(order.at_mm))
            case commands.PlaceColumn():
                return _checked(city, _moved(city.column(order.road).id, place(order.at_mm)))
            case commands.AimRamp():
                return [Play(_aim(city, order.road, place(order.at_mm)))]
        if incident is None:
            raise too_late()
        move = incident.obey(city, order, self._masses)
        return [Play(move)] if move else ()

    def _allow(self, city: City) -> Sequence[Call]:
        hypothesis = self._follower.at_rest
        roads = len(hypothesis.city.roads)
        if roads <= len(city.roads) or city.collapse or city.finished:
            raise too_late()
        return self._follower.calls_for(hypothesis.moves_for(roads))

    def _claim(self, city: City, order: commands.ClaimEntrance) -> Sequence[Call]:
        if not city.road(order.road).is_entrance:
            raise IllegalMove("no-such-piece", "That road is not an entrance.")
        claimed = [road.id for span, road in self._follower.best.roads() if span.claimed]
        calls = _checked(city, claim(city, order.road, city.seat(order.player), claimed))
        self._give_way(city, claimed=[order.road])
        return calls

    def _dismiss(self, city: City, what: str) -> None:
        kind, _, number = what.partition("-")
        if what == "check":
            if not city.collapse:
                self._begin(None)
        elif what == "alarm":
            self._mind.lapsed_at_roads = None
        elif what == "weight":
            self._follower.forget_weight()
        elif what == "turn":
            if held_road(best := self._follower.best, city) and not city.collapse:
                self._follower.give_way(best.city, city)
                self._follower.forget_weight()
        elif kind in ("ramp", "road") and number.isdecimal():
            self._give_way(city, vouched=[int(number)])
        elif kind in ("cars", "object") or what == "owners":
            self._mind.dismissed.add(what)
        else:
            raise IllegalMove("malformed", "The referee has nothing of that name to dismiss.")

    def _place_pad(self, city: City, name: str, at: complex) -> Sequence[Call]:
        if name not in pad_names(self.context.sensors.rig, self._surfaces):
            raise IllegalMove("no-such-pad", "This table's rig has no pad of that name.")
        was = self._surfaces.places.get(name)
        column = None if was is None else column_at(city, was)
        calls = () if column is None else _checked(city, _moved(column, at))
        self._meet_rig()
        if was is not None:
            self._follower.move_column(was, at)
        self._surfaces.places[name] = at
        self._take_changes()
        return calls

    def _find_pad(self, city: City) -> None:
        """A road entered by hand also says where the pad under its new column is."""
        loaded, road = list(self._surfaces.loaded_pads()), city.roads[-1]
        if len(loaded) == 1 and not road.is_exit:
            self._surfaces.places[loaded[0]] = place(road.to_mm)
            self._take_changes()
        self._surfaces.drop_waiting()


def _vouched_and_claimed(
    before: City, move: Move, city: City, by_hand: bool
) -> tuple[Collection[int], Collection[int]]:
    """The roads whose shape, and the entrances whose owners, a player's move speaks for."""
    entrances = range(min(len(city.roads), city.players))
    if move["type"] == "correct":
        return [move["road"]], ()
    if len(city.roads) > len(before.roads):
        road = city.roads[-1]
        owners = [entrance for entrance in entrances if city.roads[entrance].player == road.player]
        return [road.id], owners if by_hand else ()
    return (), entrances if move["type"] == "seating" and by_hand else ()


def _checked(city: City, move: Move) -> Sequence[Call]:
    RULES.apply(city, move)
    return [Play(move)]


def _moved(column: int, at: complex) -> Move:
    to_mm = as_json(at)
    return {"type": "correct", "road": column, "to_mm": to_mm, "overrule": True, "afresh": True}


def _aim(city: City, road_id: int, towards: complex) -> Move:
    road = city.road(road_id)
    if not (road.is_entrance or road.is_exit):
        raise IllegalMove("no-such-piece", "That road is not a ramp.")
    return aim(city, road, place(road.to_mm if road.is_entrance else road.from_mm), towards)
