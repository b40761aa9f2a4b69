"""Calibration and doctor on many virtual plates, through the real firmware."""

from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from tests.devices import workshop
from tests.support.evening import Evening
from tests.support.figures import json_option, report
from trestle.devices.health.survey import survey
from trestle.maker.doctor.examination import REST_S, Checklist, examine
from trestle.maker.feed import Polled

FIRST_SEED = 1000  # the tests use none of these
KITS = {
    "healthy": ({"corrupt_share": 0.005}, []),
    "draughty": ({"room": "harsh"}, ["draughty"]),
    "floppy": ({"resonance_hz": 20}, ["floppy"]),
}


class Room:
    """What doctor sees of an evening, without HTTP in between."""

    def __init__(self, evening):
        self._venue = evening.venue
        self.rig = evening.venue.devices.rig
        self.wait = lambda seconds: evening.advance(seconds + 0.05)

    def survey(self):
        return survey(self._venue.devices)

    def samples(self, node_id, after_s):
        samples, after_s = self._venue.devices.samples(node_id, after_s)
        return Polled(self._venue.clock(), after_s, samples)


@contextmanager
def new_evening(seed):
    with TemporaryDirectory() as folder, closing(Evening(Path(folder), seed)) as evening:
        yield evening


def calibration_errors(seed):
    """The worst errors in millimetres and grams, or None if the fit was refused."""
    with new_evening(seed) as evening:
        plate = workshop.plug_in(evening, seed=seed, gain_error=0.2, corrupt_share=0.005)
        owner = workshop.owners_client(evening)
        owner.post(workshop.CALIBRATION, json={"kind": "plate"})
        for step in ("reference", *workshop.PIECES_G):
            owner.post(f"{workshop.CALIBRATION}/skip", json={"step": step})
        if workshop.Hands(evening, plate).work_through(owner)["fault"]:
            return None
        owner.post(f"{workshop.CALIBRATION}/save")
        return workshop.errors_on_new_places(plate, evening.venue.devices.rig("1"))


def diagnosis(seed, physics):
    with new_evening(seed) as evening:
        plate = workshop.plug_in(evening, seed=seed, **physics)
        plan = Checklist(None, None, REST_S, True, partial(workshop.obey, plate))
        return [each.code for each in examine(Room(evening), plan) if each.level != "ok"]


@click.command()
@click.option("--plates", type=click.IntRange(1), default=8, help="How many of each kind.")
@json_option
def bench(plates, as_json):
    seeds = range(FIRST_SEED, FIRST_SEED + plates)
    errors_mm, errors_g = zip(*filter(None, map(calibration_errors, seeds)), strict=True)
    figures = {
        "plates": plates,
        "calibration_refused": plates - len(errors_mm),
        "calibration_median_mm": round(median(errors_mm), 2),
        "calibration_worst_mm": round(max(errors_mm), 2),
        "calibration_median_mg": round(1000 * median(errors_g)),
    }
    for kit, (physics, wanted) in KITS.items():
        figures[f"doctor_right_{kit}"] = sum(diagnosis(seed, physics) == wanted for seed in seeds)
    report(figures, as_json)
