"""The review of a game of Railroad Ink, round by round."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from markupsafe import Markup

from trestle.sdk import Assessment, Coach, IllegalMove, Move, PastTurn

from .computer import weigh_turn
from .opponent import before_its_strokes, known_to
from .pages.advice import turn_figure
from .rules import RULES, State


class RailroadCoach(Coach[State]):
    def turns(self, states: Sequence[State], seat: int) -> Sequence[PastTurn]:
        """As each step ended, so that what was taken back or corrected is left out."""
        turns = []
        for state in {state.step: state for state in states}.values():
            sheet = state.sheets[seat]
            # A mark for a neighbour does nothing for one's own score.
            if state.sending or not (sheet.on_phone and sheet.done and sheet.strokes):
                continue
            position = known_to(state.with_sheet(seat, before_its_strokes(sheet)), seat)
            moves = _as_moves(state, seat)
            with suppress(IllegalMove):  # what a corrected die left may not be a turn of its own
                reduce(RULES.apply, moves, replace(position))  # a copy, which keeps the memo
                turns.append(PastTurn(_label(state), position, moves))
        return turns

    def assess(self, turn: PastTurn, seat: int, seed: int) -> Assessment:
        weighing = weigh_turn(turn.position, seat, turn.moves, seed)
        return Assessment(weighing.played_score, weighing.best_score, weighing.best)

    def picture(self, position: State, seat: int, moves: Sequence[Move]) -> Markup:
        return turn_figure(position, seat, moves)


def _as_moves(state: State, seat: int) -> tuple[Move, ...]:
    whose = {"seat": seat, "round": state.round}
    draws = (
        {"type": "draw", **whose, "use": stroke.use, "cells": list(stroke.cells)}
        | ({"tile": stroke.tile} if stroke.tile else {})
        for stroke in state.sheets[seat].strokes
    )
    return (*draws, {"type": "done", **whose})


def _label(state: State) -> str:
    if state.round == 0:
        return "Setting up"
    return f"Round {state.round}" if state.has_routes else f"Round {state.round}, Arcade die"
