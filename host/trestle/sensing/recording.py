"""Recordings: CSV of `time_s,cell,counts`, plain or gzipped, with a row for each conversion."""

import gzip
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trestle.sensing.recording_text import COLUMNS, Row, Rows, open_text

MAX_CHARACTERS = 2_000_000_000  # unpacked; about two days of a five-cell plate
BATCH_ROWS = 4096

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Sample = tuple[float, int, int]  # time_s, cell, counts


class Samples(NamedTuple):
    time_s: Floats
    cell: Integers
    counts: Integers

    @staticmethod
    def joined(parts: Iterable["Samples"]) -> "Samples":
        """In time order."""
        nothing = np.empty(0), np.empty(0, np.int64), np.empty(0, np.int64)
        all_ = Samples(*(np.concatenate(column) for column in zip(nothing, *parts, strict=True)))
        return all_.where(np.argsort(all_.time_s, kind="stable"))

    def where(self, chosen: NDArray[Any]) -> "Samples":
        return Samples(self.time_s[chosen], self.cell[chosen], self.counts[chosen])

    def between(self, from_s: float, until_s: float = inf) -> "Samples":
        return self.where((self.time_s >= from_s) & (self.time_s < until_s))


@dataclass
class RowSpacing:
    """How one cell's rows are spaced in time."""

    first_s: float
    last_s: float
    rows: int = 0
    moments: int = 1  # different times among them
    periods_s: list[float] = field(default_factory=list)  # the usual one in each batch

    @property
    def usual_period_s(self) -> float:
        return median(self.periods_s or [0.0])

    @property
    def mean_period_s(self) -> float:
        return abs(self.last_s - self.first_s) / max(self.rows - 1, 1)


class Recording:
    """A file that has been read through once, into a spool, so that any row order plays in time."""

    def __init__(self, spool: IO[bytes]) -> None:
        self.rows = Rows()
        self.paces: dict[int, RowSpacing] = {}  # by cell
        self.damage: ValueError | None = None  # why the file could not be read to its end
        self._spool = spool
        self._starts: list[tuple[float, int]] = []  # each batch's earliest time, and its offset
        self._newest_first = False

    def load(self, path: Path, max_characters: int) -> None:
        try:
            with open_text(path) as text:
                rows = self.rows.read(text, max_characters)
                while batch := list(islice(rows, BATCH_ROWS)):
                    self._keep(batch)
        except ValueError as error:
            self.damage = error

    def batches(self) -> Iterator[Samples]:
        """Yield the rows in time order. Of a damaged file, what came before; then its error."""
        starts = sorted(self._starts)
        waiting = np.empty((0, 3))
        for index, (_, offset) in enumerate(starts, 1):
            self._spool.seek(offset)
            waiting = np.concatenate([waiting, np.load(self._spool)])
            waiting = waiting[np.argsort(waiting[:, 0], kind="stable")]
            next_s = starts[index][0] if index < len(starts) else inf
            due, waiting = np.split(waiting, [np.searchsorted(waiting[:, 0], next_s, "right")])
            yield Samples(due[:, 0], due[:, 1].astype(np.int64), due[:, 2].astype(np.int64))
        if self.damage:
            raise self.damage

    def _keep(self, batch: list[Row]) -> None:
        table = np.array(batch)
        cells = [table[table[:, 1] == cell] for cell in np.unique(table[:, 1])]
        if not self._starts:
            # One row that goes back is a fault; it takes more to show that the file runs backwards.
            self._newest_first = sum(np.sign(np.diff(rows[:, 0])).sum() for rows in cells) < -1
        if disorder := [fault for rows in cells if (fault := self._follow(rows))]:
            raise ValueError(min(disorder)[1])
        self._starts.append((float(table[:, 0].min()), self._spool.tell()))
        np.save(self._spool, table[:: -1 if self._newest_first else 1, :3])

    def _follow(self, rows: Floats) -> tuple[int, str] | None:
        """Take one cell's rows, and return the first that is out of order.

        Sorting such rows would hide a clock that was restarted, and shuffle two recordings.
        """
        cell, first_s = int(rows[0, 1]), float(rows[0, 0])
        pace = self.paces.setdefault(cell, RowSpacing(first_s, first_s))
        times_s = np.append(pace.last_s, rows[:, 0])
        periods_s = np.diff(times_s) * (-1 if self._newest_first else 1)
        for at in np.flatnonzero(periods_s < 0)[:1]:
            line, way = int(rows[at, 3]), "forward" if self._newest_first else "back"
            return line, (
                f"line {line}: time_s goes {way} from {times_s[at]} to {times_s[at + 1]} for cell "
                f"{cell}. Sort the rows by time or, if the clock restarted, split the file here"
            )
        pace.last_s = float(times_s[-1])
        pace.rows += len(rows)
        pace.moments += int(np.count_nonzero(periods_s))
        if periods_s.any():
            pace.periods_s.append(float(np.median(periods_s[periods_s > 0])))
        return None


@contextmanager
def open_recording(path: Path, max_characters: int = MAX_CHARACTERS) -> Iterator[Recording]:
    with TemporaryFile() as spool:
        recording = Recording(spool)
        recording.load(path, max_characters)
        yield recording


def read_recording(path: Path, max_characters: int = MAX_CHARACTERS) -> Iterator[Samples]:
    """Yield the rows in time order, in batches, or raise ValueError with the line and the cause."""
    with open_recording(path, max_characters) as recording:
        yield from recording.batches()


@contextmanager
def write_recording(path: Path) -> Iterator[Callable[[Floats, Integers, Integers], None]]:
    """Give a function that appends samples. A name that ends in `.gz` is compressed."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "wt", encoding="ascii", newline="") as file:
        file.write(",".join(COLUMNS) + "\n")

        def write(time_s: Floats, cell: Integers, counts: Integers) -> None:
            rows = zip(time_s.tolist(), cell.tolist(), counts.tolist(), strict=True)
            file.write("".join(f"{at_s:.4f},{number},{value}\n" for at_s, number, value in rows))

        yield write
