"""Five cells and five dice on an emulated Pico W, among other people's Bluetooth."""

import json
import shutil
import tempfile
from pathlib import Path

import click

from tests.bench._emulator import emulated_pico, is_pico_w_image
from tests.firmware.soak import PERIODS_US
from tests.firmware.workbench import Listener
from tests.support.figures import json_option, report
from trestle.sim.board.die import advertising_field
from trestle.sim.board.node import default_wiring
from trestle.sim.board.pixels import pixels_packets

DICE, STEP_MS, SETTLING_S, ROLL_EVERY_S = 5, 5, 2, 3
PACKETS_PER_SENDER_S = 2 / 0.185  # an advertisement and its response
_FLAGS = advertising_field(0x01, b"\x1a")
STRANGERS = [
    (_FLAGS + advertising_field(0x0A, b"\x0c") + advertising_field(0xFF, b"L\0" + bytes(9)), b""),
    (advertising_field(0xFF, b"\x06\0" + bytes(27)), b""),
    (
        _FLAGS + advertising_field(0x03, b"\x2c\xfe") + advertising_field(0x16, bytes(14)),
        advertising_field(0x09, b"Somebody's earbuds"),
    ),
]


class Host(Listener):
    def receive(self, kind, payload):
        """Like the real one, it acknowledges batches in threes."""
        answers = super().receive(kind, payload)
        return [] if kind == "samples" and json.loads(payload)["seq"] % 3 else answers


def _room(strangers):
    poses = [(3, 1), (1, 2), (1, 5)]
    dice = [[pixels_packets(0xD1CE_0000 + n, *pose) for pose in poses] for n in range(DICE)]
    return {
        "strangers": strangers,
        "kinds": [[packet.hex() for packet in kind] for kind in STRANGERS],
        "dice": [[[packet.hex() for packet in pose] for pose in die] for die in dice],
    }


def _each_second(pico, host, seconds):
    """Load, samples and the age of the oldest when it arrived."""
    for second in range(seconds):
        busy_ns, ages_ms = pico.busy_ns, []
        for t_ms in range(1000 * second + STEP_MS, 1000 * second + 1001, STEP_MS):
            before = len(host.samples)
            pico.run_until(t_ms)
            host.serve_usb()
            if pico.was_reset:
                return
            arrived = host.samples[before:]
            ages_ms += [t_ms - count * PERIODS_US[cell] / 1000 for _, cell, count in arrived]
        yield (pico.busy_ns - busy_ns) / 1e9, len(ages_ms), max(ages_ms, default=0)


@click.command()
@click.argument("image", type=click.File("rb"))
@click.option("--strangers", type=click.IntRange(0, 2000), multiple=True, default=(0, 136, 500))
@click.option("--seconds", type=click.IntRange(min=SETTLING_S + 2), default=11)
@json_option
def bench(image, strangers, seconds, as_json):
    """IMAGE is MicroPython's .uf2 for the Pico W, from micropython.org/download/RPI_PICO_W."""
    uf2 = image.read()
    if not is_pico_w_image(uf2):
        raise click.BadParameter("that is not MicroPython's .uf2 for the Pico W.")
    if not (shutil.which("node") and shutil.which("npm")):
        raise click.UsageError("The emulator needs Node.js and npm.")
    settings = {"v": 1, "device": "bench", "board": "picow", "cells": default_wiring(5)}
    for count in strangers:
        with (
            tempfile.TemporaryDirectory() as folder,
            emulated_pico(Path(folder), uf2, settings, _room(count), PERIODS_US.tolist()) as pico,
        ):
            host = Host(pico)
            rows = list(_each_second(pico, host, seconds))[SETTLING_S:]
        loads, samples, ages_ms = zip(*rows or [(1, 0, 0)], strict=True)
        counts = [each for cell in range(len(PERIODS_US)) if (each := host.counts(cell))]
        last = host.heartbeat if host.heartbeats else {}
        figures = {
            "packets_per_s": round((count + DICE) * PACKETS_PER_SENDER_S),
            "reset": pico.was_reset,
            "mean_load": round(sum(loads) / len(loads), 2),
            "most_load": round(max(loads), 2),
            "least_samples_per_s": min(samples),
            "oldest_sample_ms": round(max(ages_ms)),
            "samples_lost": sum(each[-1] - each[0] + 1 - len(each) for each in counts),
            "rolls": DICE * ((seconds - 1) // ROLL_EVERY_S),
            "rolls_heard": sum(event["state"] == "rolled" for event in host.events),
            "scan_percent": last.get("scan_percent"),
            "free_bytes": last.get("free_bytes"),
        }
        report(figures, as_json)
