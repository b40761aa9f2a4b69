"""Everything that one seat can do now, with the moves ready made."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from trestle.sdk import Move

from .board import Board
from .expansion import Cells
from .grid import Cell
from .offers import Offer, OfferKind, offers
from .pad import pad_fields
from .parts import PadField
from .pieces import Tile
from .prompts import seat_prompt
from .seats import may_switch, unfinished
from .state import Sheet, State
from .strokes import last_stroke, take_back
from .turns import settle

ActionStatus = Literal["open", "used", "stuck", "locked"]
SeatStatus = Literal["drawing", "done", "real", "scoring", "skipped", "over"]


class Spot(NamedTuple):
    cells: Cells
    tile: Tile | None
    move: Move


@dataclass(frozen=True)
class Action:
    use: str
    kind: OfferKind
    label: str
    on: int  # the seat whose board it goes on
    tile: Tile | None
    mark: str | None
    slot: int | None
    status: ActionStatus
    required: bool
    note: str
    _offer: Offer = field(repr=False, compare=False)
    _board: Board = field(repr=False, compare=False)
    _move: Move = field(repr=False, compare=False)

    @cached_property
    def spots(self) -> Mapping[Cell, tuple[Spot, ...]]:
        """The legal cells, and the legal orientations in each, the best joined first."""
        spots: dict[Cell, tuple[Spot, ...]] = {}
        if self.status != "open":
            return spots
        for cell, tiles in self._offer.routes(self._board):
            spots[cell] = tuple(self.spot((cell,), tile) for tile in tiles)
        for place in self._offer.places(self._board):
            spots[place[0]] = (*spots.get(place[0], ()), self.spot(place, None))
        return spots

    def spot(self, cells: Cells, tile: Tile | None) -> Spot:
        move = {**self._move, "cells": list(cells)}
        return Spot(cells, tile, {**move, "tile": tile} if tile else move)


@dataclass(frozen=True)
class SeatView:
    status: SeatStatus
    prompt: str
    actions: tuple[Action, ...] = ()
    last: Action | None = None  # the newest stroke, offered again in its place
    last_spot: Spot | None = None
    take_back: Move | None = None
    done: Move | None = None
    resume: Move | None = None
    unfinished: str = ""
    may_switch: bool = False
    pad: tuple[PadField, ...] = ()


def seat_view(state: State, seat: int) -> SeatView:
    status, sheet = _status(state, seat), state.sheets[seat]
    view = SeatView(status, seat_prompt(state, seat))
    if status in ("over", "skipped"):
        return view
    view = replace(view, actions=tuple(_actions(state, seat)), may_switch=may_switch(state, seat))

    def move(kind: str) -> Move:
        return {"type": kind, "seat": seat, "round": state.round}

    if found := last_stroke(state, seat):
        board, stroke = found
        again = _actions(take_back(state, seat), seat, instead=True)
        same = (a for a in again if a.on == board and (a.use == stroke.use or state.sending))
        last = next(same, None)
        spot = last.spot(stroke.cells, stroke.tile) if last else None
        view = replace(view, last=last, last_spot=spot, take_back=move("take-back"))
    if sheet.real:
        copy = move("copy") if status == "scoring" else None
        return replace(view, done=copy, pad=_pad(sheet) if state.last_turn else ())
    if sheet.done:
        has_work = not settle(state.with_done(seat, False)).sheets[seat].done
        return replace(view, resume=move("resume") if has_work else None)
    reason = unfinished(state, seat)
    return replace(view, done=None if reason else move("done"), unfinished=reason)


def _status(state: State, seat: int) -> SeatStatus:
    sheet = state.sheets[seat]
    if state.phase == "over":
        return "over"
    if sheet.skipped:
        return "skipped"
    if sheet.real:
        return "done" if sheet.handed_in else "scoring" if state.last_turn else "real"
    return "done" if sheet.done else "drawing"


def _actions(state: State, seat: int, instead: bool = False) -> Iterator[Action]:
    for on in state.boards_of(seat):
        board = state.sheets[on].board
        for offer in offers(state, on):
            move: Move = {"type": "draw", "seat": seat, "round": state.round, "use": offer.use}
            status, note = _standing(offer, board)
            yield Action(
                use=offer.use,
                kind=offer.kind,
                label=offer.label,
                on=on,
                tile=offer.piece.tile if offer.piece else None,
                mark=_mark_name(offer),
                slot=offer.slot,
                status=status,
                required=offer.required,
                note=note,
                _offer=offer,
                _board=board,
                _move={**move, "instead": True} if instead else move,
            )


def _standing(offer: Offer, board: Board) -> tuple[ActionStatus, str]:
    if offer.spent:
        return "used", ""
    if offer.lock:
        return "locked", offer.lock.sentence
    return ("open", "") if offer.fits(board) else ("stuck", "It fits nowhere.")


def _mark_name(offer: Offer) -> str | None:
    if offer.task is None:
        return None
    return offer.task.mark.name if offer.task.mark else offer.task.label.lower()


def _pad(sheet: Sheet) -> tuple[PadField, ...]:
    """The pad as handed in, or else with the goals that were claimed filled in."""
    claimed = sum(goal.points for goal in sheet.goals if goal.reached)
    counts = sheet.pad.counts if sheet.pad else {"goals": claimed}
    fields = pad_fields(sheet.setup.expansion, sheet.setup.challenge)
    return tuple(replace(each, value=counts.get(each.key, 0)) for each in fields)
