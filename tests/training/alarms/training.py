"""Training the alarms: `python3 run.py train alarms`. It sees only the virtual plate."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import hypot
from pathlib import Path

import click
import numpy as np

from tests.training.alarms.learning import NO_FALL, learn
from tests.training.alarms.practice import Practice, PracticeFall, any_plate, any_rig
from trestle.sensing.converter import Converter
from trestle.sensing.features import INPUTS, Footprint
from trestle.sensing.frames import Frame, Resampler
from trestle.sensing.jolts import Finder, Look
from trestle.sensing.model import MODEL_FILE
from trestle.sensing.recording import Floats, Integers, Samples
from trestle.sensing.rig import Rig

PLATES, BATCH = 8000, 50
BLOW_S = -0.01, 0.07  # when a landing shows, through the converter's filter
AFTERMATH_S = 0.5  # jolts in the rest of a fall teach nothing either way

Examples = tuple[Floats, Integers]


@click.command()
@click.option("--plates", default=PLATES, type=click.IntRange(1), show_default=True)
@click.option("--seed", default=0, type=click.IntRange(0), show_default=True)
@click.option("--jobs", type=click.IntRange(1), help="Processes. By default, one for each core.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for the examples, so that a run can be resumed. Empty it if the code changes.",
)
@click.option(
    "--out",
    default=str(MODEL_FILE),
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Where to write the model. By default it replaces the one in use.",
)
def main(plates: int, seed: int, jobs: int | None, keep: Path | None, out: Path) -> None:
    """Play on many made-up plates, and fit the model that scores jolts."""
    batches = [range(first, min(first + BATCH, plates)) for first in range(0, plates, BATCH)]
    with ProcessPoolExecutor(jobs) as pool:
        played = pool.map(partial(_batch, seed, keep), batches)
        with click.progressbar(played, len(batches), label="Playing") as progress:
            features, falls = join(progress)
    out.write_text(learn(features, falls, np.random.default_rng(seed)).dump(), "utf-8")
    click.echo(f"Wrote {out}.")


def _batch(seed: int, keep: Path | None, numbers: range) -> Examples:
    path = keep / f"{seed}-{numbers.start}-{numbers.stop}.npz" if keep else None
    if path and path.exists():
        with np.load(path) as kept:
            return kept["features"], kept["falls"]
    features, falls = join(examples(seed, number) for number in numbers)
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part.npz")
        np.savez(unfinished, features=features, falls=falls)
        unfinished.replace(path)
    return features, falls


def join(played: Iterable[Examples]) -> Examples:
    """With the falls numbered on from one to the next."""
    features, falls, count = [], [], 0
    for rows, numbers in played:
        features.append(rows)
        falls.append(np.where(numbers == NO_FALL, NO_FALL, numbers + count))
        count += numbers.max(initial=NO_FALL) + 1
    return np.vstack(features), np.concatenate(falls)


def examples(seed: int, number: int) -> Examples:
    random = np.random.default_rng([seed, number])
    rig = any_rig(random)
    practice = Practice(any_plate(random, rig), random)
    return label(list(_looks(rig, practice.play())), practice.falls)


def label(looks: Sequence[Look], falls: Sequence[PracticeFall]) -> Examples:
    """Early and late looks at a fall are numbered apart, since each must hear it."""
    features = np.array([look.features.row() for look in looks]).reshape(-1, len(INPUTS))
    times_s = np.array([look.at_s for look in looks])
    is_late = np.array([look.features.is_late for look in looks], int)
    numbers, unclear = np.full(len(looks), NO_FALL), np.zeros(len(looks), bool)
    for number, fall in enumerate(falls):
        unclear |= (times_s > fall.start_s) & (times_s < fall.blows_s[-1] + AFTERMATH_S)
        after_s = times_s[:, None] - fall.blows_s
        heard = ((after_s > BLOW_S[0]) & (after_s < BLOW_S[1])).any(axis=1)
        numbers[heard] = 2 * number + is_late[heard]
    kept = ~unclear | (numbers != NO_FALL)
    return features[kept], numbers[kept]


def _looks(rig: Rig, samples: Samples) -> Iterator[Look]:
    """Both looks at every jolt, where the detector takes the second only if it is in doubt."""
    converters = {cell.cell: Converter(cell.counts_per_g) for cell in rig.cells}
    cells = rig.surfaces[0].cells
    own = [converters[cell.cell] for cell in cells]
    places_mm = np.array([cell.at_mm for cell in cells])
    arms_mm = (places_mm - places_mm.mean(axis=0)).tolist()
    resampler = Resampler(own, arms_mm, converters[rig.reference.cell] if rig.reference else None)
    finder = Finder(Footprint(arms_mm, rig.reference is not None))
    for at_s, cell, counts in zip(*(column.tolist() for column in samples), strict=True):
        converters[cell].take(at_s, counts)
        for frame in resampler.frames(at_s) if at_s >= resampler.due_s else ():
            if isinstance(frame, Frame):
                yield from finder.add(frame, hypot(*(converter.noise_g for converter in own)))
            else:
                finder.forget()
