"""One pass over a board that finds what joins what."""

from collections.abc import Iterable
from typing import NamedTuple

from .board import Board
from .grid import CELLS, EXITS, HIGHWAY, NEIGHBOURS, OPPOSITE, RAILWAY, SIDES, Cell, Edge
from .pieces import TILES, Tile, strands

# A node is one strand of a cell, so the two levels of an overpass are two nodes. Numbers
# rise row by row.
Vertex = int
Links = dict[Vertex, list[Vertex]]

_FIRST_NODE = {cell: 2 * index for index, cell in enumerate(CELLS)}


def cell_of(node: Vertex) -> Cell:
    return CELLS[node // 2]


def _runs(tile: Tile) -> tuple[tuple[int, str, tuple[int, ...]], ...]:
    """Each strand's number, with its sides split by kind."""
    return tuple(
        (strand, kind, of_kind)
        for strand, sides in enumerate(strands(tile))
        for kind in (HIGHWAY, RAILWAY)
        if (of_kind := tuple(side for side in sides if tile[side].upper() == kind))
    )


def _strands_met(tile: Tile, kind: str) -> tuple[int | None, ...]:
    """The strand that a route of `kind` joins when it leaves the next cell by each side."""
    at = {side: strand for strand, its, sides in _RUNS[tile] if its == kind for side in sides}
    return tuple(at.get(OPPOSITE[side]) for side in SIDES)


_RUNS = {tile: _runs(tile) for tile in TILES}
_MET = {kind: {tile: _strands_met(tile, kind) for tile in TILES} for kind in (HIGHWAY, RAILWAY)}


class Network(NamedTuple):
    nodes: list[Vertex]
    exits: list[Cell]


class Graph:
    """A board as a graph."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.lines: dict[str, Links] = {HIGHWAY: {}, RAILWAY: {}}
        self.loose_ends: list[Edge] = []
        self._wild: Links = {}  # through marks that join networks but carry no line
        self._exits: dict[Vertex, Cell] = {}
        self._follow_routes()
        for cell, mark in board.marks.items():
            if mark.joins and cell in EXITS:
                self._exits[_FIRST_NODE[cell]] = cell
        self.networks = self.networks_at(self._exits)  # those that reach an exit

    def _follow_routes(self) -> None:
        tiles = self.board.tiles
        for cell, tile in tiles.items():
            around = NEIGHBOURS[cell]
            for strand, kind, sides in _RUNS[tile]:
                node = _FIRST_NODE[cell] + strand
                met = _MET[kind]
                linked = self.lines[kind][node] = []
                for side in sides:
                    other = around[side]
                    if other is None:
                        if EXITS.get(cell) == (side, kind):
                            self._exits[node] = cell
                    elif other not in tiles:
                        self._end_at(other, node, (cell, side))
                    elif (theirs := met[tiles[other]][side]) is not None:
                        linked.append(_FIRST_NODE[other] + theirs)
                    else:
                        self.loose_ends.append((cell, side))

    def _end_at(self, cell: Cell, node: Vertex, end: Edge) -> None:
        mark = self.board.marks.get(cell)
        if mark is None or not mark.fills:
            self.loose_ends.append(end)
        elif mark.joins:
            self._wild.setdefault(node, []).append(_FIRST_NODE[cell])
            self._wild.setdefault(_FIRST_NODE[cell], []).append(node)

    def networks_at(self, starts: Iterable[Vertex]) -> list[Network]:
        """The networks that hold any of `starts`."""
        layers = [links for links in (*self.lines.values(), self._wild) if links]
        exits = self._exits
        seen: set[Vertex] = set()
        networks = []
        for start in sorted(starts):
            if start in seen:
                continue
            seen.add(start)
            nodes = [start]
            for node in nodes:  # it grows as we go
                for links in layers:
                    for other in links.get(node, ()):
                        if other not in seen:
                            seen.add(other)
                            nodes.append(other)
            networks.append(Network(nodes, [exits[node] for node in nodes if node in exits]))
        return networks

    def arms(self, nodes: Iterable[Vertex]) -> tuple[Edge, ...]:
        """The sides that the routes of these nodes run to."""
        return tuple(
            (cell, side)
            for node in nodes
            if (cell := cell_of(node)) in self.board.tiles
            for side in strands(self.board.tiles[cell])[node % 2]
        )
