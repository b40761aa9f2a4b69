"""Comparing turns by playing the next round after each, with the same imagined dice."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from ..rules import State
from .beam import Beam
from .codes import Floats, Records
from .rounds import Luck, imagine_luck, next_round
from .weights import is_variant

# Successive halving: how many turns stay in, and how many more rolls each is then tried with.
Heats = Sequence[tuple[int, int]]
_FULL: Heats = ((24, 2), (12, 4), (6, 6), (3, 12))
_BRIEF: Heats = ((8, 2), (4, 2), (2, 2))  # two thirds of the gain, in a sixth of the time
_TRUST = 3  # the network's own value of a turn counts as much as this many rolls
_BEATEN = 3.0  # standard errors behind the leader
_ROLL_POINTS = 1.5  # the standard deviation of the difference that one roll makes to two turns


def heats_for(state: State) -> Heats:
    """A first round has little to gain, and a variant's rounds take twice as long to imagine."""
    return _BRIEF if state.round == 1 or is_variant(state.setup) else _FULL


def best_of(
    beam: Beam, turns: Records, values: Floats, state: State, random: np.random.Generator
) -> int:
    """Which of `turns` does best a round later."""
    totals, rolls = _TRUST * values.astype(float), _TRUST
    running = np.arange(len(turns))
    heats = heats_for(state)
    to_come = iter(imagine_luck(random, sum(more_rolls for _, more_rolls in heats)))
    for staying, more_rolls in heats:
        running = running[np.argsort(-totals[running], kind="stable")[:staying]]
        behind = totals[running[0]] - totals[running]
        running = running[behind < _BEATEN * _ROLL_POINTS * rolls**0.5]
        if len(running) == 1:
            break
        lucks = list(islice(to_come, more_rolls))
        for number in running:
            totals[number] += more_rolls * expected(beam, turns[number : number + 1], state, lucks)
        rolls += more_rolls
    return int(running[totals[running].argmax()])


def expected(beam: Beam, end: Records, state: State, lucks: Sequence[Luck]) -> float:
    """The final score to expect if the present turn ends in this position."""
    values = [next_round(beam, end, state.setup, state.rolls, luck)[1][0] for luck in lucks]
    return float(np.mean(values, dtype=float))
