"""The best ways to draw one round's routes, by a beam search that adds a die at a time."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from .codes import ALL_DICE, POSITION, Floats, Records
from .strokes import CHOICE, MEMO, list_choices, take_choices
from .survey import blank_survey
from .value import NO_HEAD, appraise
from .weights import Weights

MOST_STARTS = 12
_MOST_CHOICES = 49 * 52  # of one position: each cell, by each way to turn each piece on offer
_MEMOS = 1 << 17
_DICE_IN = (np.arange(ALL_DICE + 1)[:, None] >> np.arange(4) & 1).astype(np.float32)
_HOPELESS = 2.0  # points behind the best position, at which a special route is not followed up
_UNFITTING = -5.0  # the gain of a die that fits nowhere
# The score alone cannot see half a bridge, so until its last die the last round looks ahead a bit.
_LAST_ROUND_HOPE = 0.3


class Effort(NamedTuple):
    width: int  # positions kept after each die, both with a special route and without
    radius: int = 2  # strokes further apart than this are taken not to affect one another
    special_joins: int = 2  # a special route is tried only where it joins so many ends
    foresight: float = 1.0  # the share of the points still to come that it heeds
    noise: float = 0.0  # the standard deviation, in points, that it adds to every judgement


class Beam:
    """It remembers strokes' gains, so the same start with other dice is searched sooner."""

    def __init__(self, weights: Weights, effort: Effort, random: np.random.Generator) -> None:
        self.effort = effort
        self.surveys = blank_survey()  # of the last position valued
        self._rows, self._heads = weights.rows, weights.heads.copy()
        self._heads[:, 1:] *= effort.foresight
        self._random = random
        # A die adds at most 4 widths, and each of up to five strokes that are not dice adds 2.
        self._pool = np.zeros(70 * effort.width + MOST_STARTS + 1, POSITION)
        self._stuck = np.zeros(len(self._pool), np.bool_)
        self._choices = np.zeros(_MOST_CHOICES * (6 * effort.width + MOST_STARTS), CHOICE)
        self._memos, self._final_memos = np.zeros(_MEMOS, MEMO), np.zeros(_MEMOS, MEMO)

    def values(self, positions: Records, rounds_left: int) -> Floats:
        """Expected final scores. With no round left, they are the scores."""
        return self._values(positions, self._heads[rounds_left] if rounds_left else NO_HEAD)

    def best(self, positions: Records, rounds_left: int, count: int) -> tuple[Records, Floats]:
        values = self._judged(self.values(positions, rounds_left))
        order = np.argsort(-values, kind="stable")[:count]
        return positions.take(order), values[order]

    def turns(self, starts: Records, rounds_left: int) -> Records:
        """Positions in which the turn may end. All `starts` have the same dice to draw."""
        first, end = 0, len(starts)
        self._pool[:end] = starts
        for start in self._pool[:end]:
            board = start["tiles"].tobytes() + start["marks"].tobytes()
            start["key"] = start["origin"] = crc32(board, rounds_left) << 28
        head, memos = self._heads[rounds_left], self._memos
        if not rounds_left:
            head = self._heads[1].copy()
            head[1:] *= _LAST_ROUND_HOPE
        # Positions that have drawn different dice are compared by what each die could have gained.
        par = np.zeros(ALL_DICE + 1, np.float32)
        to_draw = 4 - int(starts["spent"][0]).bit_count()
        leader = self._values(starts, head).max()
        while first < end:
            fresh = first
            while fresh < end:  # a special route may work a factory, and its copy another
                choices = self._list(fresh, end, False, head, memos)
                ranks = choices["value"] - par[choices["spent"]]
                fresh, end = end, self._take(end, choices, ranks, leader - _HOPELESS, 1)
            to_draw -= 1
            if not (to_draw or rounds_left):
                head, memos = NO_HEAD, self._final_memos
            choices = self._list(first, end, True, head, memos)
            if first == 0:
                par = _par(starts["dice"][0], choices)
                par -= par[starts["spent"][0]]
            ranks = choices["value"] - par[choices["spent"]]
            leader = ranks.max(initial=-np.inf)
            first, end = end, self._take(end, choices, ranks, -np.inf, 1 if to_draw else 2)
        return self._pool.take(np.flatnonzero(self._stuck[:end]))

    def _values(self, positions: Records, head: Floats) -> Floats:
        values = np.empty(len(positions), np.float32)
        appraise(positions, self.surveys, self._rows, head, values)
        return values

    def _list(self, first: int, last: int, dice: bool, head: Floats, memos: Records) -> Records:
        joins, radius = self.effort.special_joins, self.effort.radius
        count = list_choices(
            self._pool,
            first,
            last,
            dice,
            joins,
            radius,
            self._rows,
            head,
            self.surveys,
            memos,
            self._choices,
            self._stuck,
        )
        return self._choices[:count]

    def _take(self, end: int, choices: Records, ranks: Floats, least: float, widths: int) -> int:
        if not len(choices):
            return end
        ranks = self._judged(ranks)
        (good,) = np.nonzero(ranks >= least)
        order = good[np.argsort(-ranks[good], kind="stable")]
        return take_choices(self._pool, end, choices, order, widths * self.effort.width)

    def _judged(self, values: Floats) -> Floats:
        if not self.effort.noise:
            return values
        return values + self.effort.noise * self._random.standard_normal(len(values), np.float32)


def _par(dice: Records, choices: Records) -> Floats:
    """By the dice drawn, as bits: the sum of the best gains that each has as the first stroke."""
    gains = np.full(len(dice), _UNFITTING, np.float32)
    np.maximum.at(gains, choices["use"], choices["gain"])
    par: Floats = _DICE_IN @ np.where(dice[:, None] == dice, gains, _UNFITTING).max(axis=1)
    return par
