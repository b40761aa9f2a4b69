"""Challenge's goal cards: what each asks, and what it pays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from .buildings import VILLAGES, active
from .graph import Graph, Links, Vertex, cell_of
from .grid import CENTRE, EXITS, HIGHWAY, OPPOSITE, RAILWAY, ROWS, SIZE, Cell
from .longest import longest_line, loop_nodes
from .pieces import piece_of

GOALS_IN_PLAY = 3
GOAL_KEYS = tuple(f"goal_{number + 1}" for number in range(GOALS_IN_PLAY))  # of their options
RANDOM_GOAL = "random"
BEST_POINTS = 4
_NEXT_POINTS = {4: 2, 2: 1, 1: 1}
SOLO_DEADLINES = (3, 4, 5)  # the last round in which each card pays its best
LATE_POINTS = 1

CORNERS = ("A1", "G1", "A7", "G7")
MIDDLE_EXITS = {"D1", "G4", "D7", "A4"}
LINES = (*ROWS, *zip(*ROWS, strict=True))
BLOCKS = tuple(
    tuple(cell for row in ROWS[y : y + 3] for cell in row[x : x + 3])
    for y in range(SIZE - 2)
    for x in range(SIZE - 2)
)

Proof = Sequence[Cell]  # the cells that meet a goal; empty if it is not met


@dataclass(frozen=True)
class Goal:
    """A card as it stands for one player."""

    card: str
    points: int  # what it paid, or would pay this round
    reached: bool = False


class GoalCard(NamedTuple):
    label: str
    proof: Callable[[Graph, bool], Proof]  # takes whether lines are trails


def _at_least(number: int, cells: Iterable[Cell]) -> Proof:
    found = list(cells)
    return found if len(found) >= number else ()


def _filled(graph: Graph, cells: Iterable[Cell]) -> Iterator[Cell]:
    return (cell for cell in sorted(cells) if cell in graph.board.filled)


def _any_full(graph: Graph, areas: Iterable[tuple[Cell, ...]]) -> Proof:
    return next((area for area in areas if graph.board.filled.issuperset(area)), ())


def _cells(nodes: Iterable[Vertex]) -> Proof:
    return [cell_of(node) for node in nodes]


def _circuit(graph: Graph, trail: bool) -> Proof:
    links: Links = {}
    for line in graph.lines.values():
        for node, others in line.items():
            links[node] = links.get(node, []) + others
    return _cells(loop_nodes(links))


def _joining(wanted: Callable[[list[Cell]], bool]) -> Callable[[Graph, bool], Proof]:
    def proof(graph: Graph, trail: bool) -> Proof:
        return next((_cells(each.nodes) for each in graph.networks if wanted(each.exits)), ())

    return proof


def on_opposite_borders(exits: list[Cell]) -> bool:
    sides = {EXITS[cell].side for cell in exits}
    return any(OPPOSITE[side] in sides for side in sides)


def _four_stations(graph: Graph, trail: bool) -> Proof:
    tiles = graph.board.tiles
    nodes = {node for line in graph.lines.values() for node in line}
    stations = {node for node in nodes if piece_of(tiles[cell_of(node)]).station}
    groups = (stations.intersection(each.nodes) for each in graph.networks_at(stations))
    return next((_cells(group) for group in groups if len(group) >= 4), ())


def _six_long(kind: str) -> Callable[[Graph, bool], Proof]:
    return lambda graph, trail: _at_least(6, _cells(longest_line(graph.lines[kind], trail)))


GOALS = {
    "A": GoalCard("Fill 5 centre cells", lambda s, _: _at_least(5, _filled(s, CENTRE))),
    "B": GoalCard("Activate 3 villages", lambda s, _: _at_least(3, active(s.board, VILLAGES))),
    "C": GoalCard("Fill a row or a column", lambda s, _: _any_full(s, LINES)),
    "D": GoalCard("Fill 3 corners", lambda s, _: _at_least(3, _filled(s, CORNERS))),
    "E": GoalCard("Fill a block of 3 by 3", lambda s, _: _any_full(s, BLOCKS)),
    "F": GoalCard("Close a circuit", _circuit),
    "G": GoalCard("Join 3 exits", _joining(lambda exits: len(exits) >= 3)),
    "H": GoalCard("Join 4 stations", _four_stations),
    "I": GoalCard("Build a highway 6 long", _six_long(HIGHWAY)),
    "J": GoalCard("Build a railway 6 long", _six_long(RAILWAY)),
    "K": GoalCard("Join exits on opposite borders", _joining(on_opposite_borders)),
    "L": GoalCard(
        "Join 2 mid-border exits", _joining(lambda exits: len(MIDDLE_EXITS & set(exits)) >= 2)
    ),
}


def marked_down(goals: tuple[Goal, ...], taken: set[str]) -> tuple[Goal, ...]:
    """The cards after a round in which somebody reached those in `taken`."""
    return tuple(
        replace(goal, points=_NEXT_POINTS[goal.points])
        if goal.card in taken and not goal.reached
        else goal
        for goal in goals
    )


def on_the_clock(goals: tuple[Goal, ...], round_number: int) -> tuple[Goal, ...]:
    """A solo player's cards at the start of a round."""
    return tuple(
        replace(goal, points=LATE_POINTS) if round_number > last and not goal.reached else goal
        for goal, last in zip(goals, SOLO_DEADLINES, strict=False)
    )
