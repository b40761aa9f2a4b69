"""Whole games through the real firmware, protocol and store, with and without faults."""

import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.support.faults import CALM, STORMS, play
from tests.support.figures import json_option, report

# A round's games, longest first. Railroad Ink's seeds take each expansion in turn.
ROUND = {"tokyo-highway": 2, "railroad-ink": 10}
TOTALS = ("messages", "lost", "doubled", "gone_with_a_reboot", "entered_by_hand")


def calm_and_stormy(job):
    game, seed = job
    with TemporaryDirectory() as folder:
        calm = play(Path(folder, "calm"), game, seed, CALM)
        return calm, play(Path(folder, "stormy"), game, seed, STORMS[game])


@click.command(help=__doc__)
@click.option("--seed", default=1, help="The first seed. Give a failed game's to see it again.")
@click.option("--seconds", default=0, help="Go on to further seeds for at least this long.")
@click.option("--faults", "enough", default=100_000, help="Go on until there have been so many.")
@json_option
def bench(seed, enough, seconds, as_json):
    began_s = time.monotonic()
    faults, totals, failed = Counter(), Counter(), []
    seeds = {game: count(seed) for game in ROUND}
    with ProcessPoolExecutor() as pool:
        while faults.total() < enough or time.monotonic() - began_s < seconds:
            jobs = [(game, next(seeds[game])) for game in ROUND for _ in range(ROUND[game])]
            for job, (calm, stormy) in zip(jobs, pool.map(calm_and_stormy, jobs), strict=True):
                faults += stormy.faults
                totals.update({key: getattr(stormy, key) for key in TOTALS})
                totals.update(games=1, different=int(stormy.scores != calm.scores))
                if stormy.lost or stormy.doubled or stormy.scores != calm.scores:
                    failed.append(job)
    figures = {"faults": faults.total()} | {key: totals[key] for key in ("games", *TOTALS)}
    figures |= {"scores_equal": not totals["different"], "failed": failed}
    report(figures | {"by_kind": dict(sorted(faults.items()))}, as_json)
    sys.exit(bool(failed))
