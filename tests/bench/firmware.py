"""What the firmware costs on real MicroPython: five dice, five cells, MQTT and one outage."""

import sys
import tempfile
from pathlib import Path

import click

from tests.firmware.soak import PICO_W_HEAP_BYTES, soak
from tests.support import programs
from tests.support.figures import json_option, report

# One turn of the same addition loop on an RP2040 at 125 MHz under MicroPython 1.23, as published
# in shaoziyang/micropython_benchmarks.
RP2040_ADDITION_US = 7.98


@click.command()
@click.option("--minutes", type=click.IntRange(min=2), default=20, help="Simulated minutes.")
@json_option
def bench(minutes, as_json):
    micropython = programs.find("micropython")
    if not micropython:
        click.echo(programs.how_to_get("micropython"), err=True)
        sys.exit(2)
    seconds = 60 * minutes
    with tempfile.TemporaryDirectory() as folder:
        run = soak(micropython, Path(folder), seconds)
    samples, additions = run["conversions"], run["cpu_us"] / run["addition_us"]
    figures = {
        "simulated_s": seconds,
        "samples": samples,
        "samples_lost": run["samples_lost"],
        "heap_bytes": PICO_W_HEAP_BYTES,
        "least_free_bytes": run["least_free_bytes"],
        "heap_growth_bytes": run["heap_growth_bytes"],
        "allocated_bytes_per_sample": round(run["allocated_bytes"] / samples, 1),
        "cpu_us_per_sample": round(run["cpu_us"] / samples, 2),
        "additions_per_sample": round(additions / samples, 1),
        "estimated_pico_w_load": round(additions * RP2040_ADDITION_US / 1e6 / seconds, 2),
    }
    report(figures, as_json)
