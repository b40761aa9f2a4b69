"""Moves that bring a table to the middle of a game."""

from functools import cache
from random import Random

from trestle.games.highway import rules as highway
from trestle.games.highway.sim import plan_game
from trestle.games.railroad import rules as railroad
from trestle.games.railroad.sim.player import RailroadPlayer, random_roll
from trestle.sdk.checks import checked_options
from trestle.sensing.rig_file import default_rig


@cache
def railroad_opening(players, rounds, seed):
    """Ends with the next roll awaited."""
    rules, chance, moves = railroad.RULES, Random(seed), []
    state = rules.start(players, checked_options(rules, {}))
    for _ in range(rounds):
        moves.append(random_roll(state, chance))
        state = rules.apply(state, moves[-1])
        for seat in range(players):
            while move := RailroadPlayer(seat, seed).next_move(state):
                moves.append(move)
                state = rules.apply(state, move)
    return moves


@cache
def highway_opening(players, roads, seed):
    plan = plan_game(seed, players, checked_options(highway.RULES, {}), default_rig())
    last = [at for at, move in enumerate(plan.moves) if move["type"] in ("entrance", "road")][roads]
    return plan.moves[:last]
