"""Scoring a board, and saying where each point came from."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from .board import Board
from .buildings import VILLAGE_POINTS, VILLAGES, active
from .expansion import Expansion
from .goals import GOALS, Goal
from .graph import Survey, cell_of
from .grid import CENTRE, HIGHWAY, KIND_NAMES, NEIGHBOURS, RAILWAY, SIDE_NAMES, Cell
from .longest import Line, longest_line
from .parts import NETWORK_POINTS, Item, Part, Score, counted

LOOP_RULES = ("path", "trail")
NO_EXPANSION = Expansion()


def score_board(
    board: Board,
    expansion: Expansion = NO_EXPANSION,
    loops: str = "path",
    challenge: bool = False,
    goals: Sequence[Goal] = (),
) -> Score:
    survey = Survey(board)
    trail = loops == "trail"
    highway = longest_line(survey.lines[HIGHWAY], trail)
    railway = longest_line(survey.lines[RAILWAY], trail)
    centre = CENTRE & board.filled
    extras = expansion.score(survey)
    villages = active(board, VILLAGES) if challenge else ()
    reached = [goal for goal in goals if goal.reached]

    def explain() -> tuple[Part, ...]:
        items = {
            "networks": _network_items(survey),
            "highway": _line_items(highway, HIGHWAY),
            "railway": _line_items(railway, RAILWAY),
            "centre": _centre_items(centre),
            "errors": _error_items(survey),
            "expansion": extras,
            "villages": [Item(f"Village in {at}", VILLAGE_POINTS, (at,)) for at in villages],
            "goals": [_goal_item(goal, survey, trail) for goal in reached],
        }
        return parts_of(items, expansion, challenge)

    return Score(
        networks=sum([NETWORK_POINTS[len(network.exits)] for network in survey.networks]),
        highway=len(highway),
        railway=len(railway),
        centre=len(centre),
        errors=len(survey.loose_ends),
        expansion=sum([item.points for item in extras]),
        villages=VILLAGE_POINTS * len(villages),
        goals=sum([goal.points for goal in reached]),
        explain=explain,
    )


def parts_of(
    items: Mapping[str, Sequence[Item]], expansion: Expansion, challenge: bool
) -> tuple[Part, ...]:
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
        Part(key, label, sum(item.points for item in items[key]), tuple(items[key]))
        for key, label in labels.items()
    )


def network_label(exits: int) -> str:
    return f"Network of {exits} exits"


def _network_items(survey: Survey) -> list[Item]:
    return [
        Item(
            network_label(len(exits)),
            NETWORK_POINTS[len(exits)],
            cells=tuple(dict.fromkeys(map(cell_of, sorted(nodes)))),
            edges=survey.arms(sorted(nodes)),
            exits=tuple(sorted(exits)),
        )
        for nodes, exits in sorted(survey.networks, key=lambda network: -len(network.exits))
        if len(exits) > 1
    ]


def _line_items(line: Line, kind: str) -> list[Item]:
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


def _error_items(survey: Survey) -> list[Item]:
    return [
        Item(f"Open end on the {SIDE_NAMES[side]} side of {cell}", -1, (cell,), ((cell, side),))
        for cell, side in sorted(survey.loose_ends)
    ]


def _goal_item(goal: Goal, survey: Survey, trail: bool) -> Item:
    if goal.card not in GOALS:  # only the sum is known
        return Item("Goal cards", goal.points)
    card = GOALS[goal.card]
    return Item(card.label, goal.points, tuple(sorted(set(card.proof(survey, trail)))))
