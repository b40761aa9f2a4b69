"""How games ended, and the same as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

# The byte-order mark makes Excel read names as UTF-8.
CSV_HEADER = (
    "\ufeffgame_id,game,table,started,ended,stopped,seat,player,score,won,computer,hints\r\n"
)
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[ "]*[-+=@\uff0b\uff0d\uff1d\uff20])')


@dataclass(frozen=True)
class Result:
    name: str
    colour: str
    score: int
    won: bool
    computer: str | None  # its level
    hints: int


@dataclass(frozen=True)
class Summary:
    id: str
    game: str
    table_name: str
    started_s: float
    ended_s: float
    stopped: bool
    players: tuple[Result, ...]


def csv_rows(summaries: Iterable[Summary]) -> str:
    """A row per player."""
    text = io.StringIO()
    csv.writer(text).writerows(row for summary in summaries for row in _rows(summary))
    return text.getvalue()


def _rows(summary: Summary) -> Iterator[list[object]]:
    times = [
        datetime.fromtimestamp(at_s, UTC).isoformat(timespec="seconds")
        for at_s in (summary.started_s, summary.ended_s)
    ]
    game = [summary.id, summary.game, _inert(summary.table_name), *times, int(summary.stopped)]
    for seat, player in enumerate(summary.players):
        result = [player.score, int(player.won), player.computer or "", player.hints]
        yield [*game, seat, _inert(player.name), *result]


def _inert(text: str) -> str:
    """Keep a spreadsheet from running a name as a formula, even one that splits on semicolons."""
    return _FORMULA_START.sub("'", text)
