"""How each level thinks, from the rules' state to the rules' moves."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from trestle.sdk import Move

from ..rules import RULES, State
from ..rules.expansion import Cells, Task
from ..rules.offers import Offer, offers
from .beam import Beam, Effort
from .codes import CELL_AT, TILE_AT, USES, Records
from .lookahead import best_of, expected, heats_for
from .positions import marked, seat_position
from .rounds import best_turns, distinct_places, imagine_luck
from .weights import weights_for

EFFORTS = {
    "easy": Effort(width=1, foresight=0.35, noise=0.95),
    "normal": Effort(width=2, foresight=0.6, noise=0.75),
    # Its trace of noise picks among mirror images, so that two experts draw different boards.
    "expert": Effort(width=48, noise=0.001),
}
_LAST_ROUND = Effort(width=64, radius=4, special_joins=1)
_IMAGINED = Effort(width=5, radius=1)
_WEIGHING_ROLLS = 48
_MARKS_TRIED = 8
_CHOOSING, _WEIGHING = range(2)


def turn(state: State, seat: int, level: str, seed: int) -> tuple[Move, ...]:
    random = _random(state, seat, seed, _CHOOSING)
    weights, expert = weights_for(state.setup), level == "expert"
    if state.sending:
        beam = Beam(weights, _IMAGINED if expert else EFFORTS[level], random)
        return (*_sent(beam, state, seat, random), _move(state, seat, "done"))
    rounds_left = state.rounds - state.round
    beam = Beam(weights, _LAST_ROUND if expert and not rounds_left else EFFORTS[level], random)
    start, offer = seat_position(state, seat), _open_mark(state, seat)
    task = offer.task if offer else None
    turns, values = best_turns(
        beam, start, task, rounds_left, heats_for(state)[0][0] if expert else 1
    )
    chosen = 0
    if expert and not state.last_turn:
        chosen = best_of(Beam(weights, _IMAGINED, random), turns, values, state, random)
    end, moves = turns[chosen], []
    if offer and end["place"]:
        moves.append(_mark(state, seat, offer, distinct_places(task, start)[end["place"] - 1]))
    for use, cell, tile in end["strokes"][: end["stroke_count"]].tolist():
        stroke = {"use": USES[use], "cells": [CELL_AT[cell]], "tile": TILE_AT[tile]}
        moves.append({**_move(state, seat, "draw"), **stroke})
    return (*moves, _move(state, seat, "done"))


def worth(state: State, seat: int, turns: Sequence[Sequence[Move]], seed: int) -> list[float]:
    """The expected final score after each turn. The dice are not those that chose the expert's."""
    random = _random(state, seat, seed, _WEIGHING)
    lucks = imagine_luck(random, _WEIGHING_ROLLS)
    scores = []
    for moves in turns:
        after = reduce(RULES.apply, moves, state)
        end, beam = seat_position(after, seat), Beam(weights_for(state.setup), _IMAGINED, random)
        if state.sending:
            scores.append(_prospect(beam, end, state))
        elif state.last_turn:
            scores.append(float(after.sheets[seat].score.total))
        else:
            scores.append(expected(beam, end, state, lucks))
    return scores


def _random(state: State, seat: int, seed: int, purpose: int) -> np.random.Generator:
    """Nothing that decides the game's real dice goes into it."""
    return np.random.default_rng([seed % 2**64, seat, state.rolls, purpose])


def _sent(beam: Beam, state: State, seat: int, random: np.random.Generator) -> list[Move]:
    """A mark goes where it does the neighbour most harm.

    A neighbour on a real board cannot point out a cell to a computer, so chance picks that one.
    """
    moves = []
    for board in state.boards_of(seat):
        while (offer := _open_mark(state, board)) and offer.task:
            start = seat_position(state, board)
            places = distinct_places(offer.task, start)
            if board == seat:
                place = places[random.integers(len(places))]
            else:
                place = _worst_place(beam, start, offer.task, places, state)
            moves.append(_mark(state, seat, offer, place))
            state = RULES.apply(state, moves[-1])
    return moves


def _worst_place(
    beam: Beam, start: Records, task: Task, places: list[Cells], state: State
) -> Cells:
    options = marked(start, task.mark, places)
    rounds_left = min(state.rounds - state.round + state.has_routes, state.rounds - 1)
    worst = beam.best(options, rounds_left, len(options))[0][-_MARKS_TRIED:]
    values = [_prospect(beam, worst[number : number + 1], state) for number in range(len(worst))]
    return places[int(worst["place"][np.argmin(values)]) - 1]


def _prospect(beam: Beam, start: Records, state: State) -> float:
    """What a board is worth once its player has drawn this turn's routes, if there are any."""
    rounds_left = state.rounds - max(state.round, 1)
    return float(best_turns(beam, start, None, rounds_left, 1)[1][0])


def _open_mark(state: State, board: int) -> Offer | None:
    drawn = state.sheets[board].board
    marks = (offer for offer in offers(state, board) if offer.task)
    return next((offer for offer in marks if offer.available and offer.fits(drawn)), None)


def _mark(state: State, seat: int, offer: Offer, place: Cells) -> Move:
    return {**_move(state, seat, "draw"), "use": offer.use, "cells": list(place)}


def _move(state: State, seat: int, kind: str) -> Move:
    return {"type": kind, "seat": seat, "round": state.round}
