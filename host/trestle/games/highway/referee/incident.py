"""One alarm, from the first sign of a fall until the city stands again."""

from dataclasses import dataclass

import msgspec

from trestle.sdk import IllegalMove, Json, Move, Observation

from ..rules import City, Collapse, Payment, Piece, payment_text, propose_penalty
from ..rules.phrases import piece_name, who
from . import commands
from .commands import button, too_late
from .following.estimates import Masses, as_json, point
from .repair import Repair, guide_steps
from .report import (
    AlarmTrace,
    Balance,
    Check,
    GuideStep,
    Offender,
    Owed,
    RaisedAlarm,
    RebuildGuide,
    Suspect,
)
from .suspects import Candidate, Clue, Suspicion, parts_of, suspect

_SAME_FALL_S = 1.0


@dataclass
class Incident:
    offender: int
    roads: int  # how many stood when it began
    repair: Repair
    alarm: Observation | None = None  # None if the players reported it
    at: complex | None = None
    trace: AlarmTrace | None = None
    edited: bool = False  # the players have said what fell
    guide_step: int = 0
    whole_city: bool = False
    _suspected: tuple[object, Suspicion] | None = None

    def hear(self, seen: Observation) -> None:
        """Keep the longest trace of the alarm: its follow-up brings one that shows the end too."""
        if not (self.alarm and seen.trace and seen.surface == self.alarm.surface):
            return
        if seen.trace.start_s <= self.alarm.at_s + 0.1:
            start_s, step_s = round(seen.trace.start_s - self.alarm.at_s, 4), seen.trace.step_s
            self.trace = AlarmTrace(start_s, step_s, seen.trace.weight_g, seen.trace.table_g)

    def came_with_the_fall(self, seen: Observation) -> bool:
        return self.alarm is not None and seen.at_s < self.alarm.at_s + _SAME_FALL_S

    def clues(self, masses: Masses) -> list[Clue]:
        lost = self.repair.aftermath
        if -lost.g > max(masses.car_g / 2, 3 * lost.var_g**0.5) and self.at is not None:
            # On a plate, pieces that fell but stayed add to the moment and spoil the place.
            if self.alarm and self.alarm.at_mm is None:
                return [Clue(lost.at, -lost.g, exact=True)]
            return [Clue(self.at, max(-lost.g, self._dip_g or 0))]
        return [] if self.at is None else [Clue(self.at, self._dip_g)]

    @property
    def _dip_g(self) -> float | None:
        return self.alarm.mass_g if self.alarm else None

    def _suspicion(self, city: City, masses: Masses) -> Suspicion:
        """Kept, because the alarm reaches the screen only after both the move and the report."""
        key = (self.clues(masses), city.roads)
        if self._suspected is None or self._suspected[0] != key:
            self._suspected = key, suspect(city, masses, key[0])
        return self._suspected[1]

    def suspects(self, city: City, masses: Masses) -> list[Json]:
        return _as_json(self._suspicion(city, masses).likeliest)

    def collapse_move(self, city: City, masses: Masses) -> Move:
        move = {"type": "collapse", "player": self.offender, "pieces": self.suspects(city, masses)}
        return move if self.at is None else move | {"at_mm": as_json(self.at)}

    def obey(self, city: City, command: commands.CollapseCommand, masses: Masses) -> Move | None:
        collapse = city.collapse
        repairing = isinstance(command, commands.Guide | commands.ConfirmRebuilt)
        if collapse is None or repairing != (collapse.stage == "rebuild"):
            raise too_late()
        match command:
            case commands.MarkFallen():
                pieces = _marked(city, collapse, command, masses)
                self.edited = True
                return {"type": "blame", "pieces": _as_json(pieces)}
            case commands.NameOffender():
                return {"type": "blame", "player": city.seat(command.player)}
            case commands.ConfirmPenalty():
                return propose_penalty(city, collapse.player, collapse.pieces)
            case commands.NoPenalty():
                return propose_penalty(city, collapse.player, ())
            case commands.FalseAlarm():
                return {"type": "dismiss"}
            case commands.ConfirmRebuilt():
                return {"type": "rebuilt"}
        self.guide_step, self.whole_city = command.step, command.whole
        return None

    def check_report(self) -> Check:
        buttons = [button("Something fell", "fell"), button("All fine", "dismiss", what="check")]
        at_mm = None if self.at is None else point(self.at)
        return Check("Check this: something may have fallen.", at_mm, self.trace, buttons)

    def alarm_report(self, city: City, collapse: Collapse, masses: Masses) -> RaisedAlarm:
        penalty = propose_penalty(city, collapse.player, collapse.pieces)
        payments = msgspec.convert(penalty["payments"], tuple[Payment, ...])
        buttons = [button("Confirm the penalty", "penalty")] if payments else []
        buttons += [button("No penalty", "no_penalty"), button("Nothing fell", "false_alarm")]
        offenders = [
            Offender(who(seat), {"type": "blame", "player": seat}, seat, seat == collapse.player)
            for seat in range(city.players)
        ]
        return RaisedAlarm(
            payment_text(collapse.player, payments) + ".",
            collapse.at_mm,
            self.trace,
            buttons,
            collapse.player,
            offenders,
            self._ranked(city, collapse, masses),
            [Owed(each.to, each.grey + each.yellow, each.yellow) for each in payments],
        )

    def _ranked(self, city: City, collapse: Collapse, masses: Masses) -> list[Suspect]:
        chances = self._suspicion(city, masses).chances

        def entry(part: Candidate) -> Suspect:
            fell = part.among(collapse.pieces)
            return Suspect(
                label=piece_name(city, part.piece),
                command={"type": "mark", "piece": part.id, "fell": not fell},
                id=part.id,
                kind=part.piece.kind,
                road=part.piece.id,
                owner=city.roads[part.piece.id].player,
                at_mm=point(part.at),
                chance=round(chances.get(part.id, 0.0), 2) if chances else None,
                fell=fell,
            )

        parts = sorted(parts_of(city, masses), key=lambda p: (-chances.get(p.id, 0), -p.piece.id))
        return [entry(part) for part in parts]

    def rebuild_report(
        self, city: City, collapse: Collapse, weight: Balance | None
    ) -> RebuildGuide:
        whole = self.whole_city
        steps = guide_steps(city, () if whole else collapse.pieces)
        current = max(min(self.guide_step, len(steps) - 1), 0)
        buttons = [
            button(label, "guide", step=step, whole=whole)
            for label, step in (("Back", current - 1), ("Next", current + 1))
            if 0 <= step < len(steps)
        ]
        if collapse.pieces:
            label = "Only what fell" if whole else "Whole city"
            buttons.append(button(label, "guide", step=0, whole=not whole))
        shown = [
            GuideStep(text, pieces, {"type": "guide", "step": index, "whole": whole})
            for index, (text, pieces) in enumerate(steps)
        ]
        return RebuildGuide(shown, current, weight, [*buttons, button("Rebuilt", "rebuilt")])


def _marked(
    city: City, collapse: Collapse, mark: commands.MarkFallen, masses: Masses
) -> list[Piece]:
    part = next((part for part in parts_of(city, masses) if part.id == mark.piece), None)
    if part is None:
        raise IllegalMove("no-such-piece", "That piece is not on the map.")
    pieces = list(collapse.pieces)
    if mark.fell and not part.among(pieces):
        pieces.append(part.piece)
    elif not mark.fell and part.among(pieces):
        pieces.remove(part.piece)
    return pieces


def _as_json(pieces: list[Piece] | tuple[Piece, ...]) -> list[Json]:
    return [{"kind": piece.kind, "id": piece.id} for piece in pieces]
