"""Rainbow: rainbows join networks, clovers score beside them and clouds get in the way."""

from collections.abc import Iterable

from ..board import Board, Mark
from ..dice import Die, Face
from ..expansion import LEFT, RIGHT, Cells, Expansion, Task, single
from ..graph import Graph
from ..grid import NEIGHBOURS, Cell
from ..parts import Item, PadField

RAINBOW = Mark("rainbow", fills=True, joins=True)
CLOUD = Mark("cloud", fills=True)
CLOVER = Mark("clover", fills=True)
PAIR_POINTS = 2

_RAINBOW = Face("rainbow", "Rainbow")
_CLOUD = Face("cloud", "Cloud")
_CLOVER = Face("clover", "Clover")


class Rainbow(Expansion):
    id = "rainbow"
    title = "Rainbow"
    summary = (
        "Six rounds, starting with a rainbow in the middle. Each round's symbol takes a whole "
        "cell, before the routes. A rainbow joins every route that leads into it, but ends a "
        "longest line. A cloud goes on a neighbour's board and blocks its cell until a rainbow "
        "replaces it. A clover earns 2 points for each rainbow beside it."
    )
    difference = "The publisher sends clouds to the player on your right; the leaflet, your left."
    rounds = 6
    die = Die(id, "Rainbow die", (_RAINBOW, _RAINBOW, _RAINBOW, _CLOUD, _CLOUD, _CLOVER))
    marks = (RAINBOW, CLOUD, CLOVER)
    pad = (PadField("clovers", "Sides where a clover touches a rainbow", PAIR_POINTS, 12),)

    def first_board(self) -> Board:
        return Board().with_mark(RAINBOW, "D4")

    def task(self, face: Face) -> Task:
        if face == _RAINBOW:
            return Task(
                label=face.label,
                what="draw a rainbow in an empty cell or over a cloud, not beside a rainbow",
                rule="A rainbow needs an empty cell or a cloud, with no rainbow beside it.",
                mark=RAINBOW,
                places=_rainbow_places,
                first=True,
            )
        if face == _CLOUD:
            return Task(
                label=face.label,
                what="draw a cloud in an empty cell of {board}, beside a rainbow if possible",
                rule="A cloud needs an empty cell, beside a rainbow as long as there is one.",
                mark=CLOUD,
                places=_cloud_places,
                first=True,
                towards=LEFT if self.leaflet else RIGHT,
            )
        return Task(
            label=face.label,
            what="draw a clover in an empty cell",
            rule="A clover needs an empty cell.",
            mark=CLOVER,
            places=lambda board: single(board.empty),
            first=True,
        )

    def score(self, graph: Graph) -> tuple[Item, ...]:
        return tuple(
            Item(f"Clover in {clover} by the rainbow in {rainbow}", PAIR_POINTS, (clover, rainbow))
            for clover in graph.board.marked(CLOVER)
            for rainbow in _rainbows_beside(graph.board, clover)
        )


def _rainbows_beside(board: Board, cell: Cell) -> list[Cell]:
    return [other for other in NEIGHBOURS[cell] if other and board.marks.get(other) == RAINBOW]


def _rainbow_places(board: Board) -> Iterable[Cells]:
    cells = board.empty + board.marked(CLOUD)
    return single(cell for cell in cells if not _rainbows_beside(board, cell))


def _cloud_places(board: Board) -> Iterable[Cells]:
    return single([cell for cell in board.empty if _rainbows_beside(board, cell)] or board.empty)
