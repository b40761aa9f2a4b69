"""The compiled core, asked in the rules' words. Importing this compiles it."""

import numpy as np

from trestle.games.railroad.computer.codes import CELL_AT, TILE_AT, USES
from trestle.games.railroad.computer.positions import board_of, position_of, seat_position
from trestle.games.railroad.computer.strokes import CHOICE, MEMO, list_choices, take_choices
from trestle.games.railroad.computer.survey import blank_survey
from trestle.games.railroad.computer.tally import PARTS
from trestle.games.railroad.computer.value import NO_HEAD, appraise
from trestle.games.railroad.computer.weights import weights_for

WHOLE_BOARD = 12
# Shared, as in a search, so that whatever is left over shows.
SURVEYS, TIRELESS_SURVEYS = blank_survey(), blank_survey(most_steps=2**62)


def scores(position, setup, surveys=SURVEYS):
    """As a score alone, and on the way to an estimate by a head that adds nothing."""
    weights, values, found = weights_for(setup), np.zeros(1, np.float32), []
    for head in (NO_HEAD, weights.heads[0]):
        appraise(position, surveys, weights.rows, head, values)
        found.append((values[0], *surveys["parts"][0].tolist()))
    assert found[0] == found[1]
    return dict(zip(("total", *PARTS), found[0], strict=True))


def sheet_scores(sheet, tireless=False):
    surveys = TIRELESS_SURVEYS if tireless else SURVEYS
    return scores(position_of(sheet.board, sheet.setup, sheet.cards), sheet.setup, surveys)


def rules_scores(score):
    return {part: getattr(score, part) for part in ("total", *PARTS)}


class CoreTurn:
    """Seat 0's turn, drawn stroke by stroke in the core alone."""

    def __init__(self, state):
        self._setup, self._pool = state.setup, np.repeat(seat_position(state, 0), 3)
        self._memos = np.zeros(1 << 12, MEMO)
        self._list()

    @property
    def board(self):
        return board_of(self._pool)

    @property
    def scores(self):
        return scores(self._pool[:1], self._setup)

    def draw(self, stroke):
        number = list(self.strokes).index(stroke)
        assert take_choices(self._pool, 1, self._choices, np.array([number]), 1) == 2
        self._pool[0] = self._pool[1]
        self._list()

    def _list(self):
        weights, stuck, found = weights_for(self._setup), np.zeros(3, np.bool_), []
        for dice in (True, False):
            choices = np.zeros(4000, CHOICE)
            space = weights.rows, weights.heads[1], SURVEYS, self._memos, choices, stuck
            found.append(choices[: list_choices(self._pool, 0, 1, dice, 1, WHOLE_BOARD, *space)])
        self._choices, self.may_end = np.concatenate(found), bool(stuck[0])
        self.strokes = [
            (USES[use], CELL_AT[cell], TILE_AT[tile])
            for use, cell, tile in self._choices[["use", "cell", "tile"]].tolist()
        ]
