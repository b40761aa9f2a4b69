"""Training the computer players: `python3 run.py train computer`. They see only their own games."""

from pathlib import Path

import click
import numpy as np

from trestle.games.railroad.computer import weights
from trestle.games.railroad.rules import EXPANSIONS

GAMES = 6000
_ARCADE = [name for name, kind in EXPANSIONS.items() if kind.die]
VARIANTS = [
    *({"expansion": name, "ruleset": "publisher"} for name in _ARCADE),
    *({"expansion": name, "ruleset": "leaflet"} for name in _ARCADE),
    *({"expansion": name, "core": "challenge"} for name in (*_ARCADE, "none", "none")),
]


@click.command()
@click.option("--games", default=GAMES, type=click.IntRange(4), show_default=True)
@click.option("--seed", default=0, type=click.IntRange(0), show_default=True)
@click.option(
    "--out",
    default=str(weights.FOLDER),
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="A folder for the weights. By default they replace those in use.",
)
def main(games, seed, out):
    """Learn the base game from nothing, and then the variants in a quarter as many games."""
    from tests.training.computer.learning import untrained  # loads Numba
    from tests.training.computer.lessons import train

    out.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(seed)
    learnt = untrained(random)
    for name, kinds, count in (("base", [{}], games), ("variants", VARIANTS, games // 4)):
        train(learnt, kinds, count, random)
        weights.save(learnt, out / f"{name}.npz")
        click.echo(f"Wrote {out / name}.npz.")
