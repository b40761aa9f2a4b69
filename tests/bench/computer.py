"""How well each computer plays solo games, and how fast the search scores a board.

Every player gets the same dice, which training and tuning never saw. Exits with 1 if a target is
missed.
"""

import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from statistics import fmean, stdev

import click
import numpy as np

from tests.games.railroad.computer.solo import GREEDY, play_solo
from tests.support.figures import json_option, report
from trestle.games.railroad.computer import LEVELS
from trestle.games.railroad.computer.beam import Beam, Effort
from trestle.games.railroad.computer.positions import position_of
from trestle.games.railroad.computer.weights import weights_for
from trestle.games.railroad.rules import EXPANSIONS, score_board
from trestle.games.railroad.rules.options import setup_from

SET_UPS = {
    "base": {},
    **{name: {"expansion": name} for name, kind in EXPANSIONS.items() if kind.die},
    "challenge": {"core": "challenge"},
}
BASE_TARGETS = {"easy": (31, 35), "normal": (43, 47), "expert": (55, float("inf"))}
LEAD_TARGET = 10
ROUND_TARGET_S = 2
SPEEDUP_TARGET = 20
TIMINGS = 9


def mean_and_error(values):
    return round(fmean(values), 2), round(stdev(values) / len(values) ** 0.5, 2)


def strength(set_up, player, games, greedy_games):
    mean, error = mean_and_error([game.score for game in games])
    leads = [ours.score - its.score for ours, its in zip(games, greedy_games, strict=True)]
    lead, lead_error = mean_and_error(leads)
    cpu_s = [each for game in games for each in game.rounds_cpu_s]
    wall_s = [each for game in games for each in game.rounds_wall_s]
    row = {"set_up": set_up, "player": player, "games": len(games), "mean": mean, "error": error}
    if player == GREEDY:
        return row
    least, most = BASE_TARGETS[player]
    strong = least <= mean <= most if set_up == "base" else lead >= LEAD_TARGET
    return row | {
        "over_greedy": lead,
        "over_greedy_error": lead_error,
        "round_cpu_s": round(fmean(cpu_s), 3),
        "round_wall_s": round(fmean(wall_s), 3),
        "slowest_round_cpu_s": round(max(cpu_s), 3),
        "slowest_round_wall_s": round(max(wall_s), 3),
        "met": strong and max(cpu_s) <= ROUND_TARGET_S,
    }


def best_cpu_s(*works):
    """They take turns, so that a busy spell slows them alike."""
    timings = np.zeros((TIMINGS, len(works)))
    for attempt, number in np.ndindex(timings.shape):
        started_s = time.process_time()
        works[number]()
        timings[attempt, number] = time.process_time() - started_s
    return timings.min(axis=0).tolist()


def scoring(boards, setup):
    """Neither side keeps any answer. An estimate is the score and the value network together."""
    positions = np.concatenate([position_of(board, setup) for board in boards])
    beam = Beam(weights_for(setup), Effort(width=1), np.random.default_rng(0))
    score, estimate = (partial(beam.values, positions, rounds_left) for rounds_left in (0, 1))

    def by_the_rules():
        return [score_board(replace(board)).total for board in boards]

    search_s, estimate_s, rules_s = best_cpu_s(score, estimate, by_the_rules)
    exact = score().tolist() == by_the_rules()
    return {
        "boards": len(boards),
        "score_board_us": round(rules_s / len(boards) * 1e6, 1),
        "search_us": round(search_s / len(boards) * 1e6, 2),
        "speedup": round(rules_s / search_s, 1),
        "estimate_us": round(estimate_s / len(boards) * 1e6, 2),
        "exact": exact,
        "met": exact and rules_s / search_s >= SPEEDUP_TARGET,
    }


def measure(pool, set_ups, levels, dice):
    for set_up in set_ups:
        played = {}
        for player in (GREEDY, *(levels if set_up == "base" else ["expert"])):
            games = list(pool.map(partial(play_solo, player, SET_UPS[set_up]), dice))
            played[player] = games
            yield strength(set_up, player, games, played[GREEDY])
        if set_up == "base":
            yield scoring([game.board for game in games], setup_from({}))


@click.command(help=__doc__)
@click.option("--games", type=click.IntRange(2), default=300, help="For each player and set-up.")
@click.option("--set-up", "set_ups", type=click.Choice(list(SET_UPS)), multiple=True)
@click.option(
    "--level", "levels", type=click.Choice(LEVELS), multiple=True, help="In the base game."
)
@click.option("--dice", default="bench", help="Any word. Tune with another than the default.")
@click.option("--jobs", type=click.IntRange(1), help="Processes. By default, one for each core.")
@json_option
def bench(games, set_ups, levels, dice, jobs, as_json):
    met, seeds = True, [f"{dice} {number}" for number in range(games)]
    with ProcessPoolExecutor(jobs, initializer=play_solo, initargs=("easy", {}, "warm-up")) as pool:
        for row in measure(pool, set_ups or SET_UPS, levels or LEVELS, seeds):
            report(row, as_json)
            met &= row.get("met", True)
    raise SystemExit(0 if met else 1)
