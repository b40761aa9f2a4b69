"""Pluck-Man: exits become ghosts, fruit or Pluck-Man, and score by the network they share."""

from collections.abc import Iterable

from ..board import Board, Mark
from ..dice import Die, Face
from ..expansion import Cells, Expansion, Task, single
from ..graph import Graph, Network
from ..grid import EXITS
from ..parts import Item, PadField

PLUCK_MAN = Mark("pluck-man", at_exit=True)
GHOST = Mark("ghost", at_exit=True)
FRUIT = Mark("fruit", at_exit=True)
NETWORK_POINTS = 3
GHOST_POINTS = 2

_GHOST = Face("ghost", "Ghost")
_PLUCK_MAN = Face("pluck-man", "Pluck-Man")
_FRUIT = Face("fruit", "Fruit")
_SYMBOLS = {
    _GHOST: (GHOST, "a ghost"),
    _PLUCK_MAN: (PLUCK_MAN, "Pluck-Man"),
    _FRUIT: (FRUIT, "a fruit"),
}


class PluckMan(Expansion):
    id = "pluck-man"
    title = "Pluck-Man"
    summary = (
        "Each round, mark an exit that has no route yet with the symbol on the die. A network "
        "that joins Pluck-Man to another exit earns 3 points. Each ghost in that network earns "
        "2 more if the network also reaches a fruit, and costs 2 if it does not."
    )
    difference = "The publisher makes the symbol optional; the leaflet makes it compulsory."
    die = Die(id, "Pluck-Man die", (_GHOST, _GHOST, _GHOST, _PLUCK_MAN, _PLUCK_MAN, _FRUIT))
    marks = (PLUCK_MAN, GHOST, FRUIT)
    pad = (
        PadField("pluck-men", "Networks with Pluck-Man", NETWORK_POINTS, 6),
        PadField("ghosts-eaten", "Ghosts joined to Pluck-Man and a fruit", GHOST_POINTS, 7),
        PadField("ghosts-unfed", "Ghosts joined to Pluck-Man with no fruit", -GHOST_POINTS, 7),
    )

    def task(self, face: Face) -> Task:
        mark, name = _SYMBOLS[face]
        return Task(
            label=face.label,
            what=f"draw {name} at an exit that has no route yet",
            rule="Pick an exit that has no symbol and no route attached.",
            mark=mark,
            places=_free_exits,
            required=self.leaflet,
        )

    def score(self, graph: Graph) -> tuple[Item, ...]:
        return tuple(item for network in graph.networks for item in _chase(graph, network))


def _free_exits(board: Board) -> Iterable[Cells]:
    return single(
        cell
        for cell, (side, kind) in EXITS.items()
        if cell not in board.marks
        and (cell not in board.tiles or board.tiles[cell][side].upper() != kind)
    )


def _chase(graph: Graph, network: Network) -> Iterable[Item]:
    pluck_men, ghosts, fruit = (
        tuple(cell for cell in network.exits if graph.board.marks.get(cell) == mark)
        for mark in (PLUCK_MAN, GHOST, FRUIT)
    )
    if not pluck_men or len(network.exits) < 2:
        return
    arms = graph.arms(network.nodes)
    yield Item("Pluck-Man in a network", NETWORK_POINTS, edges=arms, exits=pluck_men + fruit)
    for ghost in ghosts:
        if fruit:
            yield Item(f"Ghost eaten at {ghost}", GHOST_POINTS, exits=(ghost,))
        else:
            yield Item(f"Ghost at {ghost}, with no fruit", -GHOST_POINTS, exits=(ghost,))
