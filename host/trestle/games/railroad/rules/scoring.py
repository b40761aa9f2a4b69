"""Scoring a board, and saying where each point came from."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from .board import Board
from .buildings import VILLAGE_POINTS, VILLAGES, active
from .expansion import Expansion
from .goals import GOALS, Goal
from .graph import Graph, cell_of
from .grid import CENTRE, HIGHWAY, KIND_NAMES, NEIGHBOURS, RAILWAY, SIDE_NAMES, Cell
from .longest import Route, longest_line
from .parts import NETWORK_POINTS, Item, Score, ScorePart, counted

LOOP_RULES = ("path", "trail")
NO_EXPANSION = Expansion()


def score_board(
    board: Board,
    expansion: Expansion = NO_EXPANSION,
    loops: str = "path",
    challenge: bool = False,
    goals: Sequence[Goal] = (),
) -> Score:
    graph = Graph(board)
    trail = loops == "trail"
    highway = longest_line(graph.lines[HIGHWAY], trail)
    railway = longest_line(graph.lines[RAILWAY], trail)
    centre = CENTRE & board.filled
    extras = expansion.score(graph)
    villages = active(board, VILLAGES) if challenge else ()
    reached = [goal for goal in goals if goal.reached]

    def explain() -> tuple[ScorePart, ...]:
        items = {
            "networks": _network_items(graph),
            "highway": _line_items(highway, HIGHWAY),
            "railway": _line_items(railway, RAILWAY),
            "centre": _centre_items(centre),
            "errors": _error_items(graph),
            "expansion": extras,
            "villages": [Item(f"Village in {at}", VILLAGE_POINTS, (at,)) for at in villages],
            "goals": [_goal_item(goal, graph, trail) for goal in reached],
        }
        return parts_of(items, expansion, challenge)

    return Score(
        networks=sum([NETWORK_POINTS[len(network.exits)] for network in graph.networks]),
        highway=len(highway),
        railway=len(railway),
        centre=len(centre),
        errors=len(graph.loose_ends),
        expansion=sum([item.points for item in extras]),
        villages=VILLAGE_POINTS * len(villages),
        goals=sum([goal.points for goal in reached]),
        explain=explain,
    )


def parts_of(
    items: Mapping[str, Sequence[Item]], expansion: Expansion, challenge: bool
) -> tuple[ScorePart, ...]:
    """The parts that this set-up scores, in the order of the printed score line."""
    labels = {
        "networks": "Networks",
        "highway": "Longest highway",
        "railway": "Longest railway",
        "centre": "Centre",
        "errors": "Errors",
    }
    if challenge:
        labels |= {"villages": "Villages", "goals": "Goals"}
    if expansion.die:
        labels["expansion"] = expansion.title
    return tuple(
        ScorePart(key, label, sum(item.points for item in items[key]), tuple(items[key]))
        for key, label in labels.items()
    )


def network_label(exits: int) -> str:
    return f"Network of {exits} exits"


def _network_items(graph: Graph) -> list[Item]:
    return [
        Item(
            network_label(len(exits)),
            NETWORK_POINTS[len(exits)],
            cells=tuple(dict.fromkeys(map(cell_of, sorted(nodes)))),
            edges=graph.arms(sorted(nodes)),
            exits=tuple(sorted(exits)),
        )
        for nodes, exits in sorted(graph.networks, key=lambda network: -len(network.exits))
        if len(exits) > 1
    ]


def _line_items(line: Route, kind: str) -> list[Item]:
    if not line:
        return []
    cells = tuple(map(cell_of, line))
    edges = tuple(
        (cell, NEIGHBOURS[cell].index(other))
        for step in pairwise(cells)
        for cell, other in (step, step[::-1])
    )
    label = f"{KIND_NAMES[kind].capitalize()} through {counted(len(cells), 'cell')}"
    return [Item(label, len(cells), cells, edges)]


def _centre_items(cells: frozenset[Cell]) -> list[Item]:
    label = counted(len(cells), "centre cell")
    return [Item(label, len(cells), tuple(sorted(cells)))] if cells else []


def _error_items(graph: Graph) -> list[Item]:
    return [
        Item(f"Open end on the {SIDE_NAMES[side]} side of {cell}", -1, (cell,), ((cell, side),))
        for cell, side in sorted(graph.loose_ends)
    ]


def _goal_item(goal: Goal, graph: Graph, trail: bool) -> Item:
    if goal.card not in GOALS:  # only the sum is known
        return Item("Goal cards", goal.points)
    card = GOALS[goal.card]
    return Item(card.label, goal.points, tuple(sorted(set(card.proof(graph, trail)))))
