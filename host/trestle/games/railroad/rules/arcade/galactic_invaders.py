"""Galactic Invaders: aliens sent by a neighbour cost points and destroy routes."""

from collections.abc import Iterable
from dataclasses import replace

from ..board import Board, Mark
from ..dice import Die, Face
from ..expansion import RIGHT, Cells, Expansion, Task, single
from ..graph import Graph
from ..grid import Cell
from ..parts import Item, PadField

ALIEN = Mark("alien")
SHIELDED = Mark("shielded")

_ALIEN = Face("alien", "Alien")
_ATTACK = Face("attack", "Attack")
_NUKE = Face("nuke", "Nuke")


def _landing_sites(board: Board) -> Iterable[Cells]:
    return single(cell for cell in board.empty if cell not in board.marks)


_SEND_ALIEN = Task(
    label="Alien",
    what="draw an alien in an empty cell of {board}",
    rule="An alien needs a cell with no route and no other alien.",
    mark=ALIEN,
    places=_landing_sites,
    towards=RIGHT,
)
_REMOVE_ALIEN = Task(
    label="Nuke",
    what="remove one alien from {board}, shielded or not",
    rule="Pick a cell that has an alien.",
    mark=None,
    places=lambda board: single(board.marked(ALIEN, SHIELDED)),
)


class GalacticInvaders(Expansion):
    id = "galactic-invaders"
    title = "Galactic Invaders"
    summary = (
        "Start by putting two aliens on the board of the player on your right; an Alien face "
        "sends another. A route drawn in an alien's cell removes it, unless it has a shield. An "
        "Attack erases the routes under shielded aliens, and a Nuke removes any one of yours. "
        "Each alien left at the end costs 1 point."
    )
    difference = (
        "The publisher rolls this die with the routes, raises shields on an Alien and makes the "
        "new alien optional; the leaflet rolls it after the drawing and raises shields on an "
        "Attack."
    )
    die = Die(id, "Galactic Invaders die", (_ALIEN, _ALIEN, _ALIEN, _ATTACK, _ATTACK, _NUKE))
    marks = (ALIEN, SHIELDED)
    pad = (PadField("aliens", "Aliens left, shielded or not", -1, 9),)

    @property
    def rolled_last(self) -> bool:
        return self.leaflet

    def first_task(self) -> Task:
        return replace(_SEND_ALIEN, what="draw two aliens in two cells of {board}", count=2)

    def task(self, face: Face) -> Task | None:
        if face == _ALIEN:
            return replace(_SEND_ALIEN, required=self.leaflet)
        return _REMOVE_ALIEN if face == _NUKE else None

    def on_roll(self, board: Board, face: Face) -> Board:
        if self._raises_shields(face):
            board = board.with_mark(SHIELDED, *board.marked(ALIEN))
        if face == _ATTACK:
            board = board.without_tiles(*board.marked(SHIELDED))
        return board

    def announcement(self, face: Face) -> str:
        shields = "Every alien already on a board gains a shield."
        attack = "Routes under shielded aliens are erased."
        events = ((shields, self._raises_shields(face)), (attack, face == _ATTACK))
        return " ".join(sentence for sentence, happens in events if happens)

    def _raises_shields(self, face: Face) -> bool:
        return face == (_ATTACK if self.leaflet else _ALIEN)

    def on_route(self, board: Board, cell: Cell) -> Board:
        return board.without_marks(cell) if board.marks.get(cell) == ALIEN else board

    def score(self, graph: Graph) -> tuple[Item, ...]:
        aliens = graph.board.marked(ALIEN, SHIELDED)
        return tuple(Item(f"Alien in {cell}", -1, (cell,)) for cell in aliens)
