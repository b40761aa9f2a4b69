"""What is drawn on one player's board, and where a route may go."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from trestle.sdk import IllegalMove

from .grid import BLANK, CELLS, EXITS, KIND_NAMES, NEIGHBOURS, OPPOSITE, SIDE_NAMES, SIDES, Cell
from .pieces import Tile

_WILD = "*"


@dataclass(frozen=True)
class Mark:
    """Something other than a route. This is all that the base game knows of expansions."""

    name: str
    fills: bool = False  # it takes the whole cell, and a route may end at it
    joins: bool = False  # every route that leads into it is one network
    at_exit: bool = False  # it belongs to the exit behind the cell


@dataclass(frozen=True)
class Board:
    tiles: Mapping[Cell, Tile] = field(default_factory=dict)
    marks: Mapping[Cell, Mark] = field(default_factory=dict)
    rounds: Mapping[Cell, int] = field(default_factory=dict)  # when each tile was drawn
    activated: frozenset[Cell] = frozenset()  # buildings, which stay so if the route is erased

    def with_tile(self, cell: Cell, tile: Tile, round_number: int | None = None) -> "Board":
        rounds = {**self.rounds, cell: round_number} if round_number else self.rounds
        return Board({**self.tiles, cell: tile}, self.marks, rounds, self.activated)

    def without_tiles(self, *cells: Cell) -> "Board":
        tiles = {cell: tile for cell, tile in self.tiles.items() if cell not in cells}
        rounds = {cell: number for cell, number in self.rounds.items() if cell not in cells}
        return replace(self, tiles=tiles, rounds=rounds)

    def with_mark(self, mark: Mark, *cells: Cell) -> "Board":
        return replace(self, marks={**self.marks, **dict.fromkeys(cells, mark)})

    def without_marks(self, *cells: Cell) -> "Board":
        return replace(self, marks={at: m for at, m in self.marks.items() if at not in cells})

    def marked(self, *marks: Mark) -> tuple[Cell, ...]:
        """The cells that carry any of `marks`, row by row."""
        return tuple(cell for cell in CELLS if cell in self.marks and self.marks[cell] in marks)

    @cached_property
    def filled(self) -> frozenset[Cell]:
        return frozenset(self.tiles).union(at for at, mark in self.marks.items() if mark.fills)

    @cached_property
    def empty(self) -> tuple[Cell, ...]:
        """The cells that have room for a route, row by row."""
        return tuple(cell for cell in CELLS if cell not in self.filled)

    def facing(self, cell: Cell) -> str:
        """What leads up to each side of a cell: H, R, a blank, or * for anything."""
        return "".join([self._leading_to(cell, side) for side in SIDES])

    def _leading_to(self, cell: Cell, side: int) -> str:
        other = NEIGHBOURS[cell][side]
        if other is None:
            return EXITS[cell].kind if cell in EXITS and EXITS[cell].side == side else BLANK
        if other in self.tiles:
            return self.tiles[other][OPPOSITE[side]].upper()
        return _WILD if other in self.marks and self.marks[other].joins else BLANK

    @cached_property
    def _openings(self) -> dict[Cell, str]:
        return {cell: sides for cell in self.empty if (sides := self.facing(cell)) != BLANK * 4}

    def placements(self, tiles: tuple[Tile, ...]) -> Iterator[tuple[Cell, tuple[Tile, ...]]]:
        """Each cell where some of `tiles` may be drawn, with those tiles, best joined first."""
        for cell, facing in self._openings.items():
            if fitting := fitting_tiles(tiles, facing):
                yield cell, fitting

    def check_room(self, cell: Cell, tile: Tile) -> None:
        """Refuse a tile that could not be in this cell, whatever the order of drawing."""
        if cell in self.filled:
            raise IllegalMove("occupied", f"{cell} is taken. Pick an empty cell.")
        side = clash(tile, self.facing(cell))
        if side is not None:
            raise IllegalMove("mismatch", f"{describe_clash(cell, tile, side)} Turn or move it.")

    def check_route(self, cell: Cell, tile: Tile) -> None:
        self.check_room(cell, tile)
        if not _joins(tile, self.facing(cell)):
            raise IllegalMove("unconnected", f"The route in {cell} must join an exit or a route.")


def clash(tile: Tile, facing: str) -> int | None:
    """The first side on which a highway would meet a railway."""
    for side, (ours, theirs) in enumerate(zip(tile.upper(), facing, strict=True)):
        if ours != theirs and ours in KIND_NAMES and theirs in KIND_NAMES:
            return side
    return None


def describe_clash(cell: Cell, tile: Tile, side: int) -> str:
    ours = KIND_NAMES[tile[side].upper()]
    (theirs,) = set(KIND_NAMES.values()) - {ours}
    return f"The {ours} in {cell} meets a {theirs} on its {SIDE_NAMES[side]} side."


def _joins(tile: Tile, facing: str) -> int:
    sides = zip(tile.upper(), facing, strict=True)
    return sum(ours != BLANK and theirs in (ours, _WILD) for ours, theirs in sides)


@cache  # at most 21 pieces by 256 surroundings
def fitting_tiles(tiles: tuple[Tile, ...], facing: str) -> tuple[Tile, ...]:
    legal = [tile for tile in tiles if _joins(tile, facing) and clash(tile, facing) is None]
    return tuple(sorted(legal, key=lambda tile: -_joins(tile, facing)))
