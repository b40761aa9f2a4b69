"""What the real detector and referee make of a visitor to the demo's plate. All is simulated."""

from collections import Counter
from random import Random

import click

from tests.games.highway.sandbox.visit import Visit
from tests.support.figures import json_option, report
from trestle.games.highway.sandbox import DEMO

ROUNDS = 6


@click.command()
@json_option
@click.option("--games", type=click.IntRange(1), default=12)
@click.option("--seed", default=1000, help="Of the first game. Development used seeds below 1000.")
def bench(as_json, games, seed):
    """Knock, build, lean and bump at random, and then leave the virtual players to finish."""
    total = Counter()
    for each in range(seed, seed + games):
        total.update(visit(each))
    report(dict(total), as_json)


def visit(seed):
    random = Random(seed)
    here = Visit(seed, **DEMO.variants[seed % len(DEMO.variants)])
    players, table = here.players, here.table
    counts = Counter(games=1, knocks=0, knocks_heard=0, roads=0, roads_corrected=0)
    for _ in range(ROUNDS):
        if not players.truth.finished:
            heard = "fall" in here.do("knock", road=random.randrange(len(players.truth.roads)))
            counts.update(knocks=1, knocks_heard=int(heard and table.state.collapse is not None))
            here.do("rebuild", penalty=random.random() < 0.5)
        if players.spots:
            here.build(random.randrange(len(players.spots)))
            counts.update(roads=1, roads_corrected=int(players.corrected))
        if not players.truth.finished:
            alarms = {"fall", "check"} & {*here.do(kind := random.choice(("lean", "bump")))}
            counts.update({f"{kind}s": 1, f"{kind}s_with_an_alarm": int(bool(alarms))})
    here.leave()
    right = table.state.finished and table.state.scores == players.truth.scores
    counts.update(games_ended_with_the_true_score=int(right))
    return counts
