"""A board as text: seven rows of seven cells, then a line for each kind of mark."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches

from .arcade import EXPANSIONS
from .board import Board, Mark, clash, describe_clash
from .buildings import BUILDINGS, activates
from .expansion import Expansion
from .grid import CELLS, EXITS, NEIGHBOURS, ROWS, SIZE, Cell
from .pad import MOST_GOAL_POINTS
from .pieces import TILES, Tile, spelled

MAX_BOARD_CHARS = 20_000
EMPTY = "...."

_MARKS = {mark.name: (mark, kind) for kind in EXPANSIONS.values() for mark in kind.marks}
_KEYS = {key.replace("-", ""): key for key in (*_MARKS, "core", "goals", "activated")}
# A shield is drawn round an alien, so people list the cell under both.
_SHIELDED_ALIEN = {"alien", "shielded"}
# Word processors join dots, and spreadsheets quote cells and put separators between them.
_TIDY = str.maketrans({"…": "...", "\ufeff": "", ",": " ", ";": " ", "|": " ", '"': " "})


@dataclass(frozen=True)
class Written:
    board: Board
    challenge: bool
    goal_points: int
    expansion: Expansion  # the one whose marks appear


def write_board(board: Board, challenge: bool = False, goal_points: int = 0) -> str:
    lines = [" ".join(board.tiles.get(cell, EMPTY) for cell in row) for row in ROWS]
    for name, (mark, _) in _MARKS.items():
        if cells := board.marked(mark):
            lines.append(f"{name}: {' '.join(cells)}")
    if challenge:
        lines += ["core: challenge", f"goals: {goal_points}"]
        if erased := [at for at in CELLS if at in board.activated and not activates(board, at)]:
            lines.append(f"activated: {' '.join(erased)}")
    return "\n".join(lines) + "\n"


def read_board(text: str) -> Written:
    """Raise ValueError, naming the line, for anything that is not a board."""
    if len(text) > MAX_BOARD_CHARS:
        raise ValueError(f"longer than the limit of {MAX_BOARD_CHARS:,} characters for a board")
    rows: list[tuple[int, str]] = []
    notes: list[tuple[int, str]] = []
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if line := raw.partition("#")[0].translate(_TIDY).strip():
            (notes if ":" in line else rows).append((number, line))
    reader = _Reader()
    for lines, read in ((rows, reader.read_row), (notes, reader.read_note)):
        for reader.line, line in lines:
            try:
                read(line)
            except ValueError as error:
                raise ValueError(f"line {reader.line}: {error}") from None
        if reader.rows < SIZE:
            last = rows[-1][0] if rows else 1
            raise ValueError(f"line {last}: the board ends after {reader.rows} of its {SIZE} rows")
    return reader.finish()


class _Reader:
    def __init__(self) -> None:
        self.line = 0
        self.rows = 0
        self._board = Board()
        self._expansion: type[Expansion] = Expansion
        self._settings: dict[str, str] = {}
        self._challenge_line: int | None = None  # where something needs `core: challenge`

    def read_row(self, line: str) -> None:
        words = line.split()
        if self.rows == SIZE:
            raise ValueError(f"the board has its {SIZE} rows; a mark is written like ghost: A2")
        if len(words) != SIZE:
            hint = "" if "." in line else ". Start a title or a comment with #"
            raise ValueError(f"a row has {SIZE} cells, and this one has {len(words)}{hint}")
        for cell, word in zip(ROWS[self.rows], words, strict=True):
            if word != EMPTY:
                tile = _tile(cell, word)
                if (side := clash(tile, self._board.facing(cell))) is not None:
                    raise ValueError(_clause(describe_clash(cell, tile, side)))
                self._board = self._board.with_tile(cell, tile)
        self.rows += 1

    def read_note(self, line: str) -> None:
        name, _, rest = line.partition(":")
        key, words = _key(name), rest.split()
        if key in _MARKS:
            for word in words:
                self._add_mark(*_MARKS[key], _cell(word))
        elif key == "activated":
            self._activate([_cell(word) for word in words])
        else:
            self._set(key, " ".join(words).lower())

    def _add_mark(self, mark: Mark, expansion: type[Expansion], cell: Cell) -> None:
        if self._expansion not in (Expansion, expansion):
            raise ValueError(
                f"{mark.name} belongs to {expansion.title}, but the board already has "
                f"{self._expansion.title} marks, and a game uses one expansion"
            )
        self._expansion = expansion
        if mark.at_exit and cell not in EXITS:
            raise ValueError(f"{cell} is not an exit; the exits are {' '.join(sorted(EXITS))}")
        if mark.fills and cell in self._board.tiles:
            raise ValueError(f"a {mark.name} takes a whole cell, and {cell} has a route")
        other = self._board.marks.get(cell, mark)
        if {mark.name, other.name} == _SHIELDED_ALIEN:
            mark = _MARKS["shielded"][0]
        elif other != mark:
            raise ValueError(f"{cell} is marked both {other.name} and {mark.name}")
        self._board = self._board.with_mark(mark, cell)

    def _activate(self, cells: list[Cell]) -> None:
        for cell in cells:
            if cell not in BUILDINGS:
                raise ValueError(f"{cell} has no building to activate")
            self._challenge_line = self.line
        self._board = replace(self._board, activated=self._board.activated.union(cells))

    def _set(self, key: str, value: str) -> None:
        if key == "core" and value not in ("base", "challenge"):
            raise ValueError(f"core is base or challenge, not {_quoted(value)}")
        if key == "goals" and _points(value):
            self._challenge_line = self.line
        if self._settings.setdefault(key, value) != value:
            raise ValueError(f"{key} is given twice")

    def finish(self) -> Written:
        challenge = self._settings.get("core") == "challenge"
        if self._challenge_line and not challenge:
            raise ValueError(f"line {self._challenge_line}: this needs the line core: challenge")
        goal_points = _points(self._settings.get("goals", "0"))
        return Written(self._board, challenge, goal_points, self._expansion())


def _tile(cell: Cell, word: str) -> Tile:
    if len(word) == len(EMPTY) and spelled(word) in TILES:
        return spelled(word)
    if word in ("hhhh", "rrrr"):
        low, up = word[0], word[0].upper()
        hint = f"a double curve has one arc in capitals: {up}{low}{low}{up} or {up}{up}{low}{low}"
    elif word.upper() in TILES:
        hint = f"its sides all join, so write {word.upper()} in capitals"
    else:
        hint = "a cell gives its north, east, south and west sides as H, R or a dot"
    raise ValueError(f"{_quoted(word)} in {cell} is no piece of the game; {hint}")


def _key(name: str) -> str:
    letters = re.sub(r"[\W_]", "", name.lower())
    if key := _KEYS.get(letters) or _KEYS.get(letters.removesuffix("s")):
        return key
    close = get_close_matches(letters[:20], _KEYS, n=1)
    hint = f"did you mean {_KEYS[close[0]]}?" if close else f"the marks are {', '.join(_MARKS)}"
    raise ValueError(f"{_quoted(name.strip())} is not a mark; {hint}")


def _cell(word: str) -> Cell:
    if word.upper() not in NEIGHBOURS:
        raise ValueError(f"{_quoted(word)} is not a cell; cells run from A1 to G7")
    return word.upper()


def _points(value: str) -> int:
    with suppress(ValueError):
        if 0 <= int(value) <= MOST_GOAL_POINTS:
            return int(value)
    raise ValueError(f"goals is a number from 0 to {MOST_GOAL_POINTS}, not {_quoted(value)}")


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 20 else text[:20] + "…")


def _clause(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:].rstrip(".")
