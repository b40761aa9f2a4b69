"""A whole round, Arcade die and all: the one on the table, or one that is only imagined."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..rules import CELLS, Cell
from ..rules.dice import ARCADE_SLOT, FACE_COUNT, ROUTE_SLOTS
from ..rules.expansion import Cells, Task
from ..rules.goals import LATE_POINTS
from ..rules.state import Setup
from .beam import MOST_STARTS, Beam
from .codes import ALL_DICE, PIECE_CODES, Floats, Records
from .positions import board_of, lay_out, marked


class Luck(NamedTuple):
    """All the chance in one imagined round."""

    faces: Sequence[int]  # by slot, from 0
    lots: dict[Cell, float]  # a neighbour's mark lands in the legal cell with the lowest


def imagine_luck(random: np.random.Generator, count: int) -> list[Luck]:
    """In every six rounds each die shows each face once, which steadies an average."""
    shape = (-(-count // FACE_COUNT), FACE_COUNT, ARCADE_SLOT + 1)
    rolls = random.random(shape).argsort(axis=1).reshape(-1, ARCADE_SLOT + 1)[:count]
    return [
        Luck(faces, dict(zip(CELLS, random.random(len(CELLS)).tolist(), strict=True)))
        for faces in rolls.tolist()
    ]


def distinct_places(task: Task | None, start: Records) -> list[Cells]:
    if task is None:
        return []
    return list({frozenset(place): place for place in task.places(board_of(start))}.values())


def best_turns(
    beam: Beam, start: Records, task: Task | None, rounds_left: int, count: int
) -> tuple[Records, Floats]:
    """Up to `count` ways to finish a turn, best first, with their values.

    The Arcade mark is always drawn before the routes. One that fills no cell cannot change where
    they fit, so it is chosen after them.
    """
    places = distinct_places(task, start)
    if task is None or not places:
        return beam.best(beam.turns(start, rounds_left), rounds_left, count)
    start = start.copy()
    start["bonus"] = 0  # it lapses with the next stroke
    width = beam.effort.width
    if task.mark and task.mark.fills:
        starts, _ = beam.best(
            marked(start, task.mark, places), rounds_left, min(width, MOST_STARTS)
        )
        return beam.best(beam.turns(starts, rounds_left), rounds_left, count)
    ends, _ = beam.best(beam.turns(start, rounds_left), rounds_left, max(count, width // 2))
    each = -(-2 * count // len(ends))
    options = []
    for number in range(len(ends)):
        end = ends[number : number + 1]
        options.append(beam.best(marked(end, task.mark, places), rounds_left, each)[0])
    return beam.best(
        np.concatenate(options if task.required else [ends, *options]), rounds_left, count
    )


def next_round(
    beam: Beam, end: Records, setup: Setup, rolls: int, luck: Luck, count: int = 1
) -> tuple[Records, Floats]:
    """Play on from the end of turn `rolls`, until routes have been drawn or the game is over."""
    position, present = end.copy(), setup.turns[rolls].round
    for turn in setup.turns[rolls + 1 :]:
        _clear(beam, position, new_round=turn.round != present)
        task = _roll_arcade(position, setup, luck) if ARCADE_SLOT in turn.slots else None
        routes = ROUTE_SLOTS[0] in turn.slots
        if routes:
            faces = (setup.dice[slot].faces[luck.faces[slot]] for slot in ROUTE_SLOTS)
            position["dice"] = [PIECE_CODES[face.id] for face in faces]
            position["spent"] = position["special_drawn"] = 0
        rounds_left = setup.expansion.rounds - turn.round
        if routes or turn == setup.turns[-1]:
            return best_turns(beam, position, task, rounds_left, count)
        position, _ = best_turns(beam, position, task, rounds_left, 1)
    return position, beam.values(position, 0)


def _clear(beam: Beam, positions: Records, new_round: bool) -> None:
    """Leave nothing to draw, and settle the goal cards if the round is over."""
    position = positions[0]
    position["spent"], position["special_drawn"] = ALL_DICE, 1
    for field in ("copies", "bonus", "stroke_count", "place"):
        position[field] = 0
    if new_round and position["challenge"]:
        beam.values(positions, 0)
        position["card_reached"] = beam.surveys["missing"][0] == 0
        late = (position["card_rounds"] == 0) & (position["card_reached"] == 0)
        position["card_points"][late] = LATE_POINTS
        position["card_rounds"] = np.maximum(position["card_rounds"] - 1, 0)


def _roll_arcade(position: Records, setup: Setup, luck: Luck) -> Task | None:
    """Do what the die and the neighbour do to a board, and return what is left to its player."""
    face = setup.dice[ARCADE_SLOT].faces[luck.faces[ARCADE_SLOT]]
    board = setup.expansion.on_roll(board_of(position), face)
    task = setup.expansion.task(face)
    if task and task.towards:
        if place := min(task.places(board), key=lambda cells: luck.lots[cells[0]], default=None):
            board = task.done_at(board, place)
        task = None
    lay_out(position, board)
    return task
