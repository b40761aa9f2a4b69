"""The text of a recording, as loggers and spreadsheets save it."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

from trestle.sensing.rig import MAX_CELL
from trestle.text import recognise

COLUMNS = ("time_s", "cell", "counts")
LOWEST_COUNT, HIGHEST_COUNT = -0x800000, 0x7FFFFF
MAX_LINE_CHARACTERS = 1000
MAX_TIME_S = 1e11
MAX_TITLE_LINES = 20
MAX_EMPTY_ROWS = 1_100_000  # a spreadsheet may save all of its 1,048,576
MAX_ROWS_WITHOUT_DATA = 100_000  # besides ten for each that has some
_BLOCK_CHARACTERS = 8192
_HEAD_BYTES = 4096
UNIT_ADVICE = "If the times are not seconds, name their column time_ms, time_us or time_min"

_UNITS = {
    1.0: ("", "s", "sec", "seconds"),
    1e3: ("ms", "millis", "milliseconds"),
    1e6: ("us", "µs", "μs", "micros", "microseconds"),
    1e9: ("ns", "nanoseconds"),
    1 / 60: ("min", "minutes"),
    1 / 3600: ("h", "hours"),
}
_TICKS_PER_S = {
    f"{name}_{unit}".rstrip("_"): ticks
    for name in ("time", "timestamp")
    for ticks, units in _UNITS.items()
    for unit in units
}
# A spreadsheet's errors start with # in every language.
_NO_VALUE = re.compile(r"#.*|n/?a|nan|null|none|-*", re.IGNORECASE)
_CLOCK = re.compile(r"(?:(\d\d?):|(?=.*\.))([0-5]?\d):([0-5]\d(?:\.\d+)?)")

Row = tuple[float, int, int, int]  # time in seconds, cell, counts, line number


class _Header(NamedTuple):
    delimiter: str
    places: list[int]  # of the time, the cell and the counts
    width: int
    ticks_per_s: float


class _BadRow(Exception):
    """The cause, without the line number."""


class Rows:
    """The rows of a file, in its own order. Raises ValueError with the line and the cause."""

    def __init__(self) -> None:
        self.incomplete = 0  # rows that were left out for lack of a value
        self.first_incomplete = ""  # where, and what it held
        self._clocks_s: dict[int, float] = {}

    def read(self, text: TextIO, max_characters: int) -> Iterator[Row]:
        source = _Lines(text, max_characters)
        header = _find_header(lines := iter(source))
        spare = MAX_ROWS_WITHOUT_DATA
        delimiter, (time_at, cell_at, counts_at), width, ticks_per_s = header
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            for fields in reader:
                line = source.number
                try:
                    time_s = float(fields[time_at]) / ticks_per_s
                    row: Row | None = time_s, int(fields[cell_at]), int(fields[counts_at]), line
                except (ValueError, IndexError):
                    row = None
                if row is None or len(fields) != width:
                    row = self._spreadsheet_row(fields, header, line)
                if row:
                    _check(row)
                    spare += 10
                    yield row
                elif (spare := spare - 1) < 0:
                    raise _BadRow(f"over the limit of {MAX_ROWS_WITHOUT_DATA:,} rows without data")
        except (_BadRow, csv.Error) as error:
            raise ValueError(f"line {source.number}: {error}") from None

    def _spreadsheet_row(self, fields: list[str], header: _Header, line: int) -> Row | None:
        """Allow decimal commas, clock times, 12.0 for 12, and empty fields at the end."""
        if not "".join(fields).strip():
            return None
        if len(fields) <= max(header.places) or "".join(fields[header.width :]).strip():
            if fields[0].startswith("#"):
                return None
            raise _BadRow(f"expected {header.width} values, found {len(fields)}")
        texts = time, cell, counts = [fields[place].strip() for place in header.places]
        if fields[0].startswith("# "):
            return None
        for column, text in zip(COLUMNS, texts, strict=True):
            if _NO_VALUE.fullmatch(text):
                self.incomplete += 1
                where = f"line {line}, where {column} is {repr(text[:30]) if text else 'empty'}"
                self.first_incomplete = self.first_incomplete or where
                return None
        number = _whole_number("cell", cell)
        if ":" in time:
            time_s = self._clock_s(time, number)
        else:
            time_s = _number("time_s", time) / header.ticks_per_s
        return time_s, number, _whole_number("counts", counts), line

    def _clock_s(self, text: str, cell: int) -> float:
        """Seconds since midnight, or since 1970 if there is a date."""
        if clock := _CLOCK.fullmatch(text.replace(",", ".")):
            hours, minutes, seconds = clock.groups()
            time_s = 3600 * int(hours or 0) + 60 * int(minutes) + float(seconds)
            # A clock comes round at midnight, or on the hour if it shows none.
            round_s = 86400 if hours else 3600
            last_s = self._clocks_s.get(cell, next(iter(self._clocks_s.values()), time_s))
            self._clocks_s[cell] = time_s + round_s * round((last_s - time_s) / round_s)
            return self._clocks_s[cell]
        with suppress(ValueError):
            moment = datetime.fromisoformat(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        raise _BadRow(
            f"time_s is {text[:30]!r}; write seconds, 19:30:05.125 or 2025-01-31 19:30:05.125"
        )


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with ExitStack() as stack:
        file: io.BufferedReader | gzip.GzipFile = stack.enter_context(path.open("rb"))
        try:
            if file.peek(2).startswith(b"\x1f\x8b"):
                file = stack.enter_context(gzip.GzipFile(fileobj=file))
            head = file.peek(_HEAD_BYTES)
            # Up to a line's end, so that no character is cut in half, even in UTF-16.
            encoding = recognise(head[: (max(map(head.rfind, b"\r\n")) + 1) // 2 * 2]).encoding
            yield stack.enter_context(io.TextIOWrapper(file, encoding, errors="replace"))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"the gzip data is damaged or cut short ({error})") from error


class _Lines:
    """A text's lines, within the limits. Long runs of empty rows are passed over whole."""

    def __init__(self, text: TextIO, max_characters: int) -> None:
        self.number = 0  # of the line last given
        self._text = text
        self._max_characters = max_characters

    def __iter__(self) -> Iterator[str]:
        size = empty = 0
        while block := self._text.read(_BLOCK_CHARACTERS):
            block += self._text.readline(MAX_LINE_CHARACTERS + 1)
            if (size := size + len(block)) > self._max_characters:
                raise self._over(f"{self._max_characters:,} characters")
            if len(block) > _BLOCK_CHARACTERS and not block.strip(' \t\n,;|"'):
                self.number += block.count("\n")
                if (empty := empty + block.count("\n")) > MAX_EMPTY_ROWS:
                    raise self._over(f"{MAX_EMPTY_ROWS:,} empty rows")
                continue
            for line in io.StringIO(block):
                self.number += 1
                if len(line) > MAX_LINE_CHARACTERS:
                    raise self._over(f"{MAX_LINE_CHARACTERS} characters")
                yield line

    def _over(self, limit: str) -> ValueError:
        return ValueError(f"line {max(self.number, 1)}: over the limit of {limit}")


def _find_header(lines: Iterator[str]) -> _Header:
    for line in islice(lines, MAX_TITLE_LINES):
        for delimiter in ",;\t|":
            fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            names = ["_".join(re.findall(r"[^\W_]+", field.lower())) for field in fields]
            times = [name for name in names if name in _TICKS_PER_S]
            time = "time_s" if "time_s" in times else max(times, key=_has_unit, default="time_s")
            columns = time, *COLUMNS[1:]
            if all(names.count(column) == 1 for column in columns):
                places = [names.index(column) for column in columns]
                return _Header(delimiter, places, len(names), _TICKS_PER_S[time])
    raise ValueError(f"line 1: expected the header {','.join(COLUMNS)}")


def _has_unit(name: str) -> bool:
    return "_" in name


def _number(column: str, text: str) -> float:
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise _BadRow(f"{column} is {text[:30]!r}, which is not a number") from None


def _whole_number(column: str, text: str) -> int:
    value = _number(column, text)
    # 112,000 may be a hundred and twelve, or that many thousands.
    if text[-4:-3] in (",", ".") or not value.is_integer():
        raise _BadRow(f"{column} is {text[:30]!r}; write a whole number with no separators")
    return int(value)


def _check(row: Row) -> None:
    time_s, cell, counts, _ = row
    if not -MAX_TIME_S < time_s < MAX_TIME_S:
        raise _BadRow(f"time_s is {time_s}, which is not a time in seconds. {UNIT_ADVICE}")
    if not 0 <= cell <= MAX_CELL:
        raise _BadRow(f"cell must be from 0 to {MAX_CELL}")
    if not LOWEST_COUNT <= counts <= HIGHEST_COUNT:
        raise _BadRow(f"counts must fit 24 bits, from {LOWEST_COUNT} to {HIGHEST_COUNT}")
