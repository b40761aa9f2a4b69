"""How long a person's taps take while three experts at the table think, and while they rest."""

import time
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import click
import psutil

from tests.bench._wiretap import percentile_ms
from tests.support.figures import json_option, report
from tests.support.processes import HostProcess
from trestle.games.railroad import RULES
from trestle.games.railroad.sim.player import RailroadPlayer, random_roll

TAP_EVERY_S = 0.03
TABLE = "/tables/1"
EXPERTS = [{"seat": seat, "level": "expert"} for seat in (1, 2, 3)]


class Person:
    """Draws one route and takes it back, over and over."""

    def __init__(self, host):
        self.host = host
        self.state = RULES.start(1, {})  # her own board, which is all that she needs to know

    def play(self, move):
        self.host.ask("POST", f"{TABLE}/moves", move)
        self.state = RULES.apply(self.state, move)

    def dither(self, until):
        """The time of each tap."""
        taps_s, stroke = [], RailroadPlayer(0).next_move(self.state)
        while not until():
            for move in (stroke, {"type": "take-back", "seat": 0}):
                time.sleep(TAP_EVERY_S)
                began_s = time.perf_counter()
                self.host.ask("POST", f"{TABLE}/moves", move)
                taps_s.append(time.perf_counter() - began_s)
        return taps_s

    def is_alone_in_drawing(self):
        return self.host.ask("GET", TABLE)["state"]["waiting_for"] == [0]

    def finish_round(self):
        while move := RailroadPlayer(0).next_move(self.state):
            self.play(move)


def workers_cpu_s(host):
    return sum(sum(each.cpu_times()[:2]) for each in psutil.Process(host.process.pid).children())


def measure(host, rounds):
    host.ask("POST", f"{TABLE}/game", {"game": RULES.id, "players": [""] * 4, "computers": EXPERTS})
    person, dice = Person(host), Random(1)
    thinking_s, resting_s, wall_s, cpu_s = [], [], 0, 0
    for number in range(rounds + 1):
        person.play(random_roll(person.state, dice))
        began_s, began_cpu_s = time.monotonic(), workers_cpu_s(host)
        taps_s = person.dither(person.is_alone_in_drawing)
        if number:  # the first round also starts the worker, and may have to compile the search
            lasted_s = time.monotonic() - began_s
            wall_s, cpu_s = wall_s + lasted_s, cpu_s + workers_cpu_s(host) - began_cpu_s
            end_s = time.monotonic() + lasted_s
            thinking_s += taps_s
            resting_s += person.dither(
                lambda end_s=end_s: person.is_alone_in_drawing() and time.monotonic() > end_s
            )
        person.finish_round()
    return {
        "taps": len(thinking_s) + len(resting_s),
        "workers_cores": round(cpu_s / wall_s, 2),
        "thinking_p50_ms": percentile_ms(thinking_s, 50),
        "resting_p50_ms": percentile_ms(resting_s, 50),
        "thinking_p99_ms": percentile_ms(thinking_s, 99),
        "resting_p99_ms": percentile_ms(resting_s, 99),
        "ratio": round(median(thinking_s) / median(resting_s), 2),
    }


@click.command(help=__doc__)
@click.option("--rounds", type=click.IntRange(1, 6), default=3, help="How many to measure.")
@click.option("--one-core", is_flag=True, help="Put everything on one core. Not on macOS.")
@json_option
def bench(rounds, one_core, as_json):
    if one_core:
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:1])
    with TemporaryDirectory() as folder, HostProcess(Path(folder) / "host") as host:
        report(measure(host, rounds), as_json)
