"""Recordings: CSV of `time_s,cell,counts`, plain or gzipped, with a row for each conversion."""

import codecs
import csv
import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from trestle.sensing.rig import MAX_CELL

COLUMNS = ("time_s", "cell", "counts")
LOWEST_COUNT, HIGHEST_COUNT = -0x800000, 0x7FFFFF
MAX_LINE_CHARACTERS = 1000
MAX_CHARACTERS = 2_000_000_000  # unpacked; about two days of a five-cell plate
MAX_TIME_S = 1e11
MAX_TITLE_LINES = 20
BATCH_ROWS = 4096

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
_Row = tuple[float, int, int]


class Samples(NamedTuple):
    time_s: Floats
    cell: Integers
    counts: Integers


def read_recording(path: Path, max_characters: int = MAX_CHARACTERS) -> Iterator[Samples]:
    """Yield the rows in batches, or raise ValueError with the line and the cause."""
    with _open_text(path) as text:
        rows = _rows(_lines(text, max_characters))
        while batch := list(islice(rows, BATCH_ROWS)):
            time_s, cell, counts = zip(*batch, strict=True)
            yield Samples(np.array(time_s), np.array(cell, np.int64), np.array(counts, np.int64))


@contextmanager
def write_recording(path: Path) -> Iterator[Callable[[Floats, Integers, Integers], None]]:
    """Give a function that appends samples. A name that ends in `.gz` is compressed."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "wt", encoding="ascii", newline="") as file:
        file.write(",".join(COLUMNS) + "\n")

        def write(time_s: Floats, cell: Integers, counts: Integers) -> None:
            rows = zip(time_s.tolist(), cell.tolist(), counts.tolist(), strict=True)
            file.write("".join(f"{at_s:.4f},{number},{word}\n" for at_s, number, word in rows))

        yield write


@contextmanager
def _open_text(path: Path) -> Iterator[TextIO]:
    with ExitStack() as stack:
        file: io.BufferedReader | gzip.GzipFile = stack.enter_context(path.open("rb"))
        try:
            if file.peek(2).startswith(b"\x1f\x8b"):
                file = stack.enter_context(gzip.GzipFile(fileobj=file))
            wide = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            # Only a title can hold anything but ASCII, so its encoding does not matter.
            encoding = "utf-16" if wide else "utf-8-sig"
            yield stack.enter_context(io.TextIOWrapper(file, encoding, errors="replace"))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"the gzip data is damaged or cut short ({error})") from error


def _lines(text: TextIO, max_characters: int) -> Iterator[str]:
    size = 0
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
        size += len(line)
        if len(line) > MAX_LINE_CHARACTERS:
            raise ValueError(f"line {number}: over the limit of {MAX_LINE_CHARACTERS} characters")
        if size > max_characters:
            raise ValueError(f"line {number}: over the limit of {max_characters:,} characters")
        yield line


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Return the header's line number, its delimiter and its column names."""
    for number, line in enumerate(islice(lines, MAX_TITLE_LINES), 1):
        for delimiter in ",;\t|":
            fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            names = ["_".join(field.lower().split()) for field in fields]
            if all(names.count(column) == 1 for column in COLUMNS):
                return number, delimiter, names
    raise ValueError(f"line 1: expected the header {','.join(COLUMNS)}")


def _rows(lines: Iterator[str]) -> Iterator[_Row]:
    header_line, delimiter, names = _find_header(lines)
    places = [names.index(column) for column in COLUMNS]
    time_at, cell_at, counts_at = places
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    newest_s: dict[int, float] = {}
    try:
        for fields in reader:
            try:
                row = float(fields[time_at]), int(fields[cell_at]), int(fields[counts_at])
                plain = len(fields) == len(names)
            except (ValueError, IndexError):
                plain = False
            if not plain:
                if not "".join(fields).strip() or fields[0].startswith("#"):
                    continue
                row = _spreadsheet_row(fields, places, len(names))
            _check(row, newest_s)
            yield row
    except (_BadRow, csv.Error) as error:
        raise ValueError(f"line {header_line + reader.line_num}: {error}") from None


class _BadRow(Exception):
    """The cause, without the line number."""


def _spreadsheet_row(fields: list[str], places: list[int], width: int) -> _Row:
    """Allow decimal commas, whole numbers written as 12.0, and empty fields at the end."""
    if len(fields) <= max(places) or "".join(fields[width:]).strip():
        raise _BadRow(f"expected {width} values, found {len(fields)}")
    values = []
    for column, place in zip(COLUMNS, places, strict=True):
        text = fields[place].strip()
        try:
            value = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            raise _BadRow(f"{column} is {text[:30]!r}, which is not a number") from None
        # 112,000 may be a hundred and twelve, or that many thousands.
        grouped = text[-4:-3] in (",", ".")
        if column != "time_s" and (grouped or not value.is_integer()):
            raise _BadRow(f"{column} is {text[:30]!r}; write a whole number with no separators")
        values.append(value)
    return values[0], int(values[1]), int(values[2])


def _check(row: _Row, newest_s: dict[int, float]) -> None:
    time_s, cell, counts = row
    if not -MAX_TIME_S < time_s < MAX_TIME_S:
        raise _BadRow(f"time_s is {time_s}, which is not a time in seconds")
    if not 0 <= cell <= MAX_CELL:
        raise _BadRow(f"cell must be from 0 to {MAX_CELL}")
    if not LOWEST_COUNT <= counts <= HIGHEST_COUNT:
        raise _BadRow(f"counts must fit 24 bits, from {LOWEST_COUNT} to {HIGHEST_COUNT}")
    if time_s < newest_s.get(cell, time_s):
        raise _BadRow(f"time_s goes back from {newest_s[cell]} to {time_s} for cell {cell}")
    newest_s[cell] = time_s
