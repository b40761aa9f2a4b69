"""One pass over a position that finds its networks, their open ends and the links of lines.

A node is one strand of a cell: twice the cell's number, plus the strand's. Exits and rainbows are
nodes too. Everything is written into one record, which is used again for the next position.
"""

import numpy as np

from ..rules.goals import GOALS_IN_PLAY
from .codes import (
    ARM,
    BIT,
    BOARD,
    EMPTY,
    EXIT_BIT,
    EXIT_RIM,
    FIRST_ROUTE,
    GRID,
    NOTHING,
    STATION,
    STEP,
    STRAND,
    STRAND_COUNT,
    STRAND_SIDES,
    WILD,
    Record,
    Records,
)
from .compiling import inner

NODES = 2 * GRID
MOST_ENDS = 96  # the board has 84 inner sides and 12 exits
MOST_FEATURES = 2560  # a game's positions have under 300, and no board can have so many
# The ways through a mesh of junctions are too many to try for every position. Past this many steps
# a walk settles for the longest line so far.
MOST_STEPS = 400
_STARTS = np.concatenate([EXIT_RIM, BOARD])

SURVEY = np.dtype(
    [
        ("most_steps", np.int64),  # of one walk along a line
        ("empty", np.int64),  # a bitboard
        ("errors", np.int64),
        ("node_count", np.int64),
        ("nodes", np.int16, NODES),
        ("seen", np.int8, NODES),
        ("network_count", np.int64),
        ("exits", np.int64, NODES),  # by network: a bit for each exit
        ("frontier", np.int64, NODES),  # the empty cells that it leads to
        ("open_ends", np.int8, NODES),
        ("stations", np.int8, NODES),
        # An end is a route, an exit or a rainbow that leads to an empty cell.
        ("end_count", np.int64),
        ("end_cell", np.int8, MOST_ENDS),
        ("end_side", np.int8, MOST_ENDS),  # of the empty cell
        ("end_kind", np.int8, MOST_ENDS),
        ("end_node", np.int16, MOST_ENDS),
        ("end_network", np.int16, MOST_ENDS),
        # By kind and node. Links join routes only.
        ("arms", np.int8, (3, NODES)),
        ("loose", np.int8, (3, NODES)),
        ("degree", np.int8, (3, NODES)),
        ("links", np.int16, (3, NODES, 4)),
        # What `lines` adds, and its working space.
        ("longest", np.int64, 3),
        ("reach", np.int8, (3, NODES)),  # the longest line that ends at a loose node
        ("line", np.int16, (3, NODES)),  # the same number for nodes that a line could join
        ("looped", np.int8, NODES),
        ("furthest", np.int16, NODES),  # by line, from its first walk
        ("taken", np.int8, 2 * NODES),
        ("path", np.int16, NODES),
        ("path_mark", np.int16, NODES),
        ("path_turn", np.int8, NODES),
        # What `tally` adds.
        ("parts", np.int16, 8),
        ("villages", np.int64),
        ("marked_exits", np.int64, 4),
        ("missing", np.int8, GOALS_IN_PLAY),  # how far each card is from being met
        ("leader", np.int16, NODES),
        # What `features` adds.
        ("feature_count", np.int64),
        ("features", np.int16, MOST_FEATURES),
        ("end_at", np.int8, (GRID, 4)),
        ("end_role", np.int8, MOST_ENDS),
        ("end_rings", np.int64, (MOST_ENDS, 4)),
        ("distance", np.int8, NODES),
        ("best_join", np.int8, (3, 4)),
        ("sums", np.float32, 128),  # the widest that a network may be
        ("offers", np.int8, 20),
    ],
    align=True,
)


def blank_survey(most_steps: int = MOST_STEPS) -> Records:
    """An array of one."""
    surveys = np.zeros(1, SURVEY)
    surveys["most_steps"] = most_steps
    return surveys


@inner
def survey_networks(position: Record, survey: Record) -> None:
    tiles, nodes, seen = position.tiles, survey.nodes, survey.seen
    for node in range(NODES):
        seen[node] = 0
    empty = errors = found = done = networks = ends = 0
    for start in _STARTS:
        empty |= BIT[start] * (tiles[start] == EMPTY)
        for first in range(2 * start, 2 * start + STRAND_COUNT[tiles[start]]):
            if seen[first]:
                continue
            seen[first], nodes[found] = 1, first
            found += 1
            exits = frontier = stations = 0
            ends_before = ends
            while done < found:
                node = nodes[done]
                done += 1
                cell = node >> 1
                tile = tiles[cell]
                route = tile >= FIRST_ROUTE
                exits |= EXIT_BIT[cell]
                stations += STATION[tile]
                for kind in range(1, 3):
                    survey.arms[kind, node] = survey.degree[kind, node] = 0
                    survey.loose[kind, node] = survey.reach[kind, node] = 0
                    survey.line[kind, node] = 0
                for number in range(STRAND_SIDES[tile, node & 1, 0]):
                    side = STRAND_SIDES[tile, node & 1, number + 1]
                    kind, beside = ARM[tile, side], cell + STEP[side]
                    other = tiles[beside]
                    if route:
                        survey.arms[kind, node] = 1
                    if other == EMPTY:
                        survey.end_cell[ends], survey.end_side[ends] = beside, side ^ 2
                        survey.end_kind[ends], survey.end_node[ends] = kind, node
                        survey.end_network[ends] = networks
                        ends += 1
                        frontier |= BIT[beside]
                        if route:
                            survey.loose[kind, node] = 1
                            errors += 1
                        continue
                    met = ARM[other, side ^ 2]
                    if met == NOTHING or (met == kind) == (met == WILD or kind == WILD):
                        errors += route and other >= FIRST_ROUTE
                        continue
                    joined = 2 * beside + STRAND[other, side ^ 2]
                    if route and other >= FIRST_ROUTE:
                        survey.links[kind, node, survey.degree[kind, node]] = joined
                        survey.degree[kind, node] += 1
                    nodes[found] = joined
                    found += 1 - seen[joined]
                    seen[joined] = 1
            survey.exits[networks], survey.frontier[networks] = exits, frontier
            survey.open_ends[networks], survey.stations[networks] = ends - ends_before, stations
            networks += 1
    survey.empty, survey.errors, survey.node_count = empty, errors, found
    survey.network_count, survey.end_count = networks, ends
