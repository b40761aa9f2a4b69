"""Training the board reader: `python3 run.py train photos`. It sees only boards that it draws."""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import cv2
import numpy as np

from tests.training.photos.examples import examples
from trestle.games.railroad.photos.network import WEIGHTS

BOARDS, BATCH = 4000, 100


@click.command()
@click.option("--boards", default=BOARDS, type=click.IntRange(1), show_default=True)
@click.option("--seed", default=0, type=click.IntRange(0), show_default=True)
@click.option("--effort", default=1.0, type=click.FloatRange(0.001), help="Scales the steps taken.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for the work, so that a run can be resumed. Empty it if the code changes.",
)
@click.option(
    "--out",
    default=str(WEIGHTS),
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="The folder for the weights. By default they replace those in use.",
)
def main(boards: int, seed: int, effort: float, keep: Path | None, out: Path) -> None:
    """Draw and photograph many made-up boards, and fit the networks that read them."""
    if not find_spec("torch"):
        raise click.ClickException("This needs PyTorch: .venv/bin/pip install -e '.[training]'")
    from tests.training.photos.learning import COURSES, learn

    cv2.setNumThreads(1)
    with TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        for needed in (folder, out):
            needed.mkdir(parents=True, exist_ok=True)
        data = gather(boards, seed, folder)
        for name, course in COURSES.items():
            steps = max(1, round(course.steps * effort))
            checkpoint = folder / f"{name}-{seed}-{boards}-{steps}.pt"
            for step, loss in learn(course, data, seed, steps, checkpoint, out / f"{name}.npz"):
                click.echo(f"{name}: step {step} of {steps}, loss {loss:.3f}")
    click.echo(f"Wrote {out}.")


def gather(boards: int, seed: int, folder: Path) -> dict[str, np.ndarray]:
    batches = [range(first, min(first + BATCH, boards)) for first in range(0, boards, BATCH)]
    with click.progressbar(batches, label="Drawing") as progress:
        return _joined([_batch(seed, numbers, folder) for numbers in progress])


def _batch(seed: int, numbers: range, folder: Path) -> dict[str, np.ndarray]:
    path = folder / f"{seed}-{numbers.start}-{numbers.stop}.npz"
    if not path.exists():
        unfinished = path.with_suffix(".part.npz")
        np.savez(unfinished, **_joined([examples(seed, number) for number in numbers]))
        unfinished.replace(path)
    with np.load(path) as kept:
        return dict(kept)


def _joined(parts: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
