"""Ties following, alarms and the players' taps together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from trestle.games.highway import RULES, City
from trestle.games.rules import IllegalMove, Json, Move
from trestle.referee.highway import advice, commands
from trestle.referee.highway.commands import too_late
from trestle.referee.highway.estimates import Load, Masses, as_json, place
from trestle.referee.highway.follower import Follower
from trestle.referee.highway.incident import Incident
from trestle.referee.highway.sizes import sizes_move
from trestle.referee.highway.surfaces import Surfaces
from trestle.referee.highway.survey import aim, survey
from trestle.referee.highway.turn import gist
from trestle.referee.referee import Bench, Call, Play, Signal
from trestle.sensing.observation import Observation
from trestle.sensing.rig import default_pieces

# Seconds of quiet after which the other pads have reported; the last car has stayed put; the
# builder has paused; and no more cars are coming.
_PADS_S, _STAYED_S, _PAUSED_S, _DONE_S = 0.6, 2.0, 6.0, 15.0
_ON_PAD_MM = 15.0


class HighwayReferee:
    def __init__(self, city: City, bench: Bench) -> None:
        self._bench = bench
        self._city = city
        self._follower = Follower(city, Masses.of_set(default_pieces()))
        self._surfaces = Surfaces()
        self._incident: Incident | None = None  # a "check this", until the rules stop play
        self._dismissed: set[str] = set()
        self._sizes: Move | None = None  # still to be played
        self._has_rig = False
        self._felt_s = 0.0
        self._handled_s = 0.0  # on the observations' clock
        self._report: Json = {}
        self._reported_for: object = None

    def observe(self, state: City, signal: Signal, now_s: float) -> Sequence[Call]:
        if not isinstance(signal, Observation) or signal.kind == "bump" or state.finished:
            return ()
        self._reported_for = None
        self._meet_rig()
        if signal.kind in ("fall", "check"):
            return self._alarm(state, signal)
        self._felt_s, self._handled_s = now_s, signal.until_s or signal.at_s
        if self._incident:
            self._incident.hear(signal)
        self._surfaces.take(signal)
        self._take_steps(state, signal)
        return self._suspect_again(state) if state.collapse else self.tick(state, now_s)

    def tick(self, state: City, now_s: float) -> Sequence[Call]:
        if state.collapse or state.finished:
            return ()
        if self._sizes:
            return [Play(self._sizes)]
        if self._awaiting_pads(now_s):
            return ()
        return self._follower.calls_for(self._wanted(now_s - self._felt_s))

    def command(self, state: City, command: Json, now_s: float) -> Sequence[Call]:
        self._reported_for, self._report = None, {}
        if command.get("type") in commands.MOVES:
            RULES.apply(state, command)
            return [Play(command)]
        match order := commands.read_command(command):
            case commands.Allow():
                calls = self._follower.calls_for(self._follower.best.all_moves)
                if not calls or state.collapse or state.finished:
                    raise too_late()
                return calls
            case commands.Dismiss():
                self._dismiss(state, order.what)
                return ()
            case commands.Fell():
                if not self._incident or state.collapse or state.finished:
                    raise too_late()
                return [Play(self._incident.collapse_move(state, self._masses))]
            case commands.PlacePad():
                return self._place_pad(state, order.pad, place(order.at_mm))
            case commands.AimRamp():
                return [Play(_aim(state, order.road, place(order.at_mm)))]
        if self._incident is None:
            raise too_late()
        move = self._incident.obey(state, order, self._masses)
        return [Play(move)] if move else ()

    def played(self, state: City, move: Move, by_hand: bool, now_s: float) -> None:
        if move["type"] == "sizes":
            self._sizes = None
        if by_hand and move["type"] == "blame" and self._incident:
            self._incident.edited = True
        self._changed(state, ours=not by_hand and self._follower.confirm(move))

    def taken_back(self, state: City, move: Move, by_hand: bool, now_s: float) -> None:
        self._changed(state, ours=not by_hand and self._follower.withdraw())

    def report(self, state: City, now_s: float) -> Json:
        kit = self._bench.kit
        paused = now_s - self._felt_s >= _PAUSED_S
        key = (kit.weighing, id(kit.rig), paused)
        if self._reported_for != key and not (self._report and self._awaiting_pads(now_s)):
            self._reported_for, self._report = key, self._make_report(state, paused)
        return self._report

    def _awaiting_pads(self, now_s: float) -> bool:
        """Half of a stick, on the first of its pads to report, looks like something else."""
        return bool(self._surfaces.places) and now_s - self._felt_s < _PADS_S

    @property
    def _masses(self) -> Masses:
        return self._follower.best.masses

    def _meet_rig(self) -> None:
        rig = self._bench.kit.rig
        if rig and not self._has_rig:
            self._has_rig = True
            self._follower.assume(Masses.of_set(rig.pieces))
            self._surfaces.learn_places(rig)
            self._sizes = None if self._city.roads else sizes_move(self._city, rig)

    def _wanted(self, quiet_s: float) -> tuple[Move, ...]:
        """The moves that should stand. A road that breaks a rule or ends the game waits."""
        best = self._follower.best
        turn, standing = best.turn, self._follower.standing[len(best.moves) :]
        if turn.move is None or turn.road is None:
            return best.moves
        stands = bool(standing) and gist(standing[0]) == gist(turn.move)
        if turn.stick is None:  # lifted; most go straight back
            return best.all_moves if stands and quiet_s < _PAUSED_S else best.moves
        if turn.road.faults and not stands:
            return best.moves
        if turn.after.finished:
            placed = turn.cars >= len(turn.road.cars) and quiet_s >= _STAYED_S
            if not placed and quiet_s < _DONE_S:
                return best.moves
            return replace(best, turn=survey(turn, over=True)).all_moves
        return best.all_moves

    def _take_steps(self, city: City, seen: Observation | None = None) -> None:
        incident = self._incident
        for felt in self._surfaces.release():
            if incident and seen and incident.came_with_the_fall(seen):
                incident.aftermath += felt.part.load
            if city.collapse and incident:
                incident.keep(felt.part)
            else:
                self._follower.weigh(felt.whole, alarming=felt.alarming, again=felt.again)

    def _alarm(self, city: City, alarm: Observation) -> Sequence[Call]:
        if city.collapse:  # falls during a repair are for the players to judge
            return ()
        at = self._surfaces.place_of(alarm)
        self._incident = Incident(self._builder(city, alarm.at_s), len(city.roads), alarm, at)
        self._incident.hear(alarm)
        if alarm.kind == "check":
            return ()
        return [Play(self._incident.collapse_move(city, self._masses))]

    def _builder(self, city: City, at_s: float) -> int:
        """The rules pass the turn on with the stick, but its builder is not done until later."""
        turn = self._follower.best.turn
        if turn.road:
            pause_s = at_s - self._handled_s
            unfinished = turn.stick is None or turn.cars < len(turn.road.cars)
            if turn.road.id >= len(city.roads) or pause_s < (_DONE_S if unfinished else _STAYED_S):
                return turn.road.player
        return city.turn or 0

    def _suspect_again(self, city: City) -> Sequence[Call]:
        """Once things lie still, the weight that has gone says more about what fell."""
        incident, collapse = self._incident, city.collapse
        if not (incident and incident.alarm and collapse) or incident.edited:
            return ()
        pieces = incident.suspects(city, self._masses)
        marked = [{"kind": piece.kind, "id": piece.id} for piece in collapse.pieces]
        if collapse.stage == "rebuild" or pieces == marked:
            return ()
        return [Play({"type": "blame", "pieces": pieces})]

    def _changed(self, city: City, ours: bool) -> None:
        before, self._city = self._city, city
        self._reported_for, self._report = None, {}
        if city.collapse and not before.collapse:
            self._stop_play(city)
        if not ours:
            self._follower.give_way(before, city)
            self._surfaces.start_afresh()
        if len(city.roads) < len(before.roads):
            self._dismissed -= {f"cars-{len(city.roads)}", f"ramp-{len(city.roads)}"}
        elif len(city.roads) > len(before.roads) and not ours:
            self._find_pad(city)
        incident = self._incident
        if incident and before.collapse and not city.collapse:
            self._incident = None
            # After a false alarm every step was play. After a repair only the net change is.
            if before.collapse.stage == "alarm":
                for step in incident.steps:
                    self._follower.weigh(step)
            elif incident.steps:
                self._follower.weigh_repair(incident.net())
        elif incident and not city.collapse and len(city.roads) > incident.roads + 1:
            self._incident = None  # they have looked, and played on

    def _stop_play(self, city: City) -> None:
        assert city.collapse is not None
        if self._incident is None:
            at = city.collapse.at_mm and place(city.collapse.at_mm)
            self._incident = Incident(city.collapse.player, len(city.roads), at=at)
        incident = self._incident
        if incident.alarm is None or incident.alarm.kind == "check":
            incident.steps = self._follower.rewind()
        turn = self._follower.best.turn
        if not turn.settled and len(turn.city.roads) == len(city.roads):
            incident.in_progress = Load.of_piece(turn.column_g, turn.column.at)

    def _dismiss(self, city: City, what: str) -> None:
        if what == "check":
            if not city.collapse:
                self._incident = None
        elif what == "weight":
            self._follower.forget_strays()
        elif what == "turn":
            self._follower.forget_turn()
        elif what.partition("-")[0] in ("cars", "ramp", "object"):
            self._dismissed.add(what)
        else:
            raise IllegalMove("malformed", "The referee has nothing of that name to dismiss.")

    def _pad_names(self) -> list[str]:
        rig = self._bench.kit.rig
        known = [s.name for s in rig.surfaces if len(s.cells) == 1] if rig else []
        return list(dict.fromkeys([*known, *self._surfaces.loaded_pads()]))

    def _place_pad(self, city: City, name: str, at: complex) -> Sequence[Call]:
        if name not in self._pad_names():
            raise IllegalMove("no-such-pad", "This table's rig has no pad of that name.")
        was = self._surfaces.places.get(name)
        column = None if was is None else _column_at(city, was)
        calls = []
        if column is not None:
            move = {"type": "correct", "road": column, "to_mm": as_json(at), "overrule": True}
            RULES.apply(city, move)
            calls.append(Play(move))
        self._meet_rig()
        if was is not None:
            self._follower.move_column(was, at)
        self._surfaces.places[name] = at
        self._take_steps(city)
        return calls

    def _find_pad(self, city: City) -> None:
        """A road entered by hand also says where the pad under its new column is."""
        loaded, road = list(self._surfaces.loaded_pads()), city.roads[-1]
        if len(loaded) == 1 and not road.is_exit:
            self._surfaces.places[loaded[0]] = place(road.to_mm)
            self._take_steps(city)
        self._surfaces.drop_waiting()

    def _make_report(self, city: City, paused: bool) -> Json:
        follower, incident, collapse = self._follower, self._incident, city.collapse
        weighing, turn = self._bench.kit.weighing, follower.best.turn
        report: Json = {"following": weighing, "alternatives": [], "notes": []}
        report |= dict.fromkeys(("building", "provisional", "question", "broken_rule"))
        report |= dict.fromkeys(("check", "alarm", "rebuild"))
        report["pads"] = list(self._pads(city))
        if collapse and incident and collapse.stage == "alarm":
            report["alarm"] = incident.alarm_report(city, collapse, self._masses)
        elif collapse and incident:
            report["rebuild"] = incident.rebuild_report(city, collapse, self._masses, weighing)
        else:
            report["question"] = next(self._questions(city), None)
            report["alternatives"] = advice.alternatives(follower.beam, city)
        if not (collapse or city.finished):
            report["check"] = incident and incident.check_report()
            report["building"] = advice.building(turn, city)
            report["notes"] = list(advice.notes(follower.best, city, self._dismissed, paused))
            if turn.move and turn.road and turn.road.id < len(city.roads):
                report["provisional"] = turn.road.id
            elif turn.move:
                report["broken_rule"] = advice.broken_rule(turn)
        return report

    def _questions(self, city: City) -> Iterator[Json]:
        for name in self._surfaces.loaded_pads():
            tap = {"type": "place_pad", "pad": name}
            yield advice.question("Where is the new column’s pad? Tap the map.", None, [], tap)
        yield from advice.questions(self._follower.beam, city, self._dismissed)

    def _pads(self, city: City) -> Iterator[Json]:
        loaded, turn = self._surfaces.loaded_pads(), self._follower.best.turn
        for name in self._pad_names():
            at = self._surfaces.places.get(name)
            # Rounded down, mostly: half of a stick may be on it already.
            discs = int(loaded.get(name, 0.0) / self._masses.disc_g + 0.25)
            if at is not None and (column := _column_at(city, at)) is not None:
                discs = city.roads[column].to_height
            elif at is not None and abs(turn.column.at - at) < _ON_PAD_MM:
                discs = turn.discs
            at_mm = None if at is None else as_json(at)
            tap = {"type": "place_pad", "pad": name}
            yield {"name": name, "at_mm": at_mm, "discs": discs, "tap": tap}


def _column_at(city: City, at: complex) -> int | None:
    columns = (road for road in city.roads if not road.is_exit)
    return next((road.id for road in columns if abs(place(road.to_mm) - at) < _ON_PAD_MM), None)


def _aim(city: City, road_id: int, towards: complex) -> Move:
    road = city.road(road_id)
    if not (road.is_entrance or road.is_exit):
        raise IllegalMove("no-such-piece", "That road is not a ramp.")
    return aim(city, road, place(road.to_mm if road.is_entrance else road.from_mm), towards)
