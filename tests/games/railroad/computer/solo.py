"""A solo game through the rules, by a computer that is told only what a table would tell it."""

import time
from functools import reduce
from random import Random
from typing import NamedTuple
from zlib import crc32

from trestle.games.railroad.opponent import RailroadComputer
from trestle.games.railroad.rules import RULES, Board
from trestle.games.railroad.sim.player import RailroadPlayer, random_roll

GREEDY = "greedy"  # the demo's player


class SoloGame(NamedTuple):
    score: int
    board: Board
    rounds_cpu_s: list[float]
    rounds_wall_s: list[float]


def play_solo(player, options, dice_seed):
    state, dice, computer = RULES.start(1, options), Random(dice_seed), RailroadComputer()
    seed = crc32(f"whims {dice_seed}".encode())
    cpu_s, wall_s = [0.0] * state.rounds, [0.0] * state.rounds
    while not RULES.finished(state):
        if not state.drawing:
            moves = [random_roll(state, dice)]
        elif player == GREEDY:
            moves = [RailroadPlayer(0, seed).next_move(state)]
        else:
            began_cpu_s, began_s = time.process_time(), time.perf_counter()
            moves = computer.turn(computer.position(state, 0), 0, player, seed)
            cpu_s[state.round - 1] += time.process_time() - began_cpu_s
            wall_s[state.round - 1] += time.perf_counter() - began_s
        state = reduce(RULES.apply, moves, state)
    return SoloGame(state.sheets[0].score.total, state.sheets[0].board, cpu_s, wall_s)
