"""Moves that bring a table to the middle of a game."""

import cmath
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


def worst_city(corrections=40):
    """As many roads as a city may have, all crossing, and then corrections to its first."""
    for seat in (0, 1):
        yield {
            "type": "entrance",
            "player": seat,
            "from_mm": [-225, 50 * seat],
            "to_mm": [-75, 50 * seat],
        }
    for road in range(2, 80):
        end = cmath.rect(300, 3.05 * road)
        start, to_mm = road - 1 if road > 2 else 0, [end.real, end.imag]
        yield {
            "type": "road",
            "start": start,
            "to_mm": to_mm,
            "height": 1,
            "cars": 0,
            "overrule": True,
        }
    for turn in range(corrections):
        yield {"type": "correct", "road": 0, "to_mm": [-76 - turn % 9, 0], "overrule": True}
