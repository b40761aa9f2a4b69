"""What the rest of the game asks of a computer: a turn, and what a turn was worth.

Both are pure. Their effort is counted in positions, so a slow machine plays the same moves.
"""

from collections.abc import Sequence
from typing import NamedTuple

from trestle.sdk import Move

from ..rules import State

LEVELS = ("easy", "normal", "expert")


class TurnScores(NamedTuple):
    """`best_score` is never below `played_score`: the expert adopts a turn that beats its own."""

    best: tuple[Move, ...]
    best_score: float  # the expected final score after `best`
    played_score: float  # and after the turn that was played


def choose_turn(state: State, seat: int, level: str, seed: int) -> tuple[Move, ...]:
    """The moves that finish this seat's step, ending with `done`. Empty if it has finished.

    A round in which marks go to the neighbours has two steps, so ask again whenever the seat is
    in `state.drawing`.
    """
    if level not in LEVELS:
        raise ValueError(f"The levels are {', '.join(LEVELS)}, not {level!r}.")
    if seat not in state.drawing:
        return ()
    from .thinking import turn  # loads Numba

    return turn(state, seat, level, seed)


def weigh_turn(state: State, seat: int, moves: Sequence[Move], seed: int) -> TurnScores:
    """Compare the seat's `moves`, which finish its step from `state`, with the expert's."""
    from .thinking import worth  # loads Numba

    best = choose_turn(state, seat, "expert", seed)
    played_score, best_score = worth(state, seat, (moves, best), seed)
    if played_score >= best_score:
        return TurnScores(tuple(moves), played_score, played_score)
    return TurnScores(best, best_score, played_score)
