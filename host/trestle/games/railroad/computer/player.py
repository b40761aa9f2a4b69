"""What the rest of the game asks of a computer: a turn, and what a turn was worth."""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from trestle.sdk import Move

from ..rules import RULES, State
from ..sim.player import RailroadPlayer, random_roll

LEVELS = ("easy", "normal", "expert")
_ROLLOUTS = 4


class Weighing(NamedTuple):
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
    player, step, moves = RailroadPlayer(seat, seed), state.step, []
    while seat in state.drawing and state.step == step and (move := player.next_move(state)):
        state = RULES.apply(state, move)
        moves.append(move)
    return tuple(moves)


def weigh_turn(state: State, seat: int, moves: Sequence[Move], seed: int) -> Weighing:
    """Compare the seat's `moves`, which finish its step from `state`, with the expert's."""
    best = choose_turn(state, seat, "expert", seed)
    best_score, played_score = (_expected(state, seat, turn, seed) for turn in (best, moves))
    if played_score >= best_score:
        return Weighing(tuple(moves), played_score, played_score)
    return Weighing(best, best_score, played_score)


def _expected(state: State, seat: int, moves: Sequence[Move], seed: int) -> float:
    for move in moves:
        state = RULES.apply(state, move)
    return fmean(_play_out(state, seat, Random(f"{seed} {n}")) for n in range(_ROLLOUTS))


def _play_out(state: State, seat: int, random: Random) -> int:
    while state.drawing or not state.last_turn:
        if state.drawing:
            moves = choose_turn(state, state.drawing[0], "expert", 0)
        else:
            moves = (random_roll(state, random),)
        for move in moves:
            state = RULES.apply(state, move)
    return state.sheets[seat].score.total
