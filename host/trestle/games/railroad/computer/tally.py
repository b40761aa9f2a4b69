"""A position's score, part by part, and how near it is to each goal card."""

import numpy as np

from ..rules import EXITS, NETWORK_POINTS
from ..rules.arcade import pluck_man, rainbow
from ..rules.buildings import VILLAGE_POINTS
from ..rules.goals import BLOCKS, CORNERS, GOALS_IN_PLAY, LINES, MIDDLE_EXITS, on_opposite_borders
from .codes import (
    ALIEN,
    BOARD,
    BUILDING,
    BUILDING_CELLS,
    CARDS,
    CENTRE_BITS,
    CLOVER,
    EMPTY,
    EXIT_CELLS,
    FRUIT,
    GHOST,
    HIGHWAY,
    JUNCTION,
    NO_CARD,
    PLUCK_MAN,
    RAILWAY,
    RESERVED,
    SHIELDED,
    STEP,
    VILLAGE,
    Record,
    bits,
)
from .compiling import inner
from .lines import survey_lines
from .survey import survey_networks

PARTS = ("networks", "highway", "railway", "centre", "errors", "expansion", "villages", "goals")

# By a network's exits, as bits.
_JOINED = [[cell for n, cell in enumerate(EXITS) if mask >> n & 1] for mask in range(1 << 12)]
EXIT_COUNT = np.array([len(exits) for exits in _JOINED], np.int8)
_MIDDLE_COUNT = np.array([len(MIDDLE_EXITS.intersection(each)) for each in _JOINED], np.int8)
_CROSSES = np.array([on_opposite_borders(exits) for exits in _JOINED], np.int8)

_NETWORK_POINTS = np.array(NETWORK_POINTS)
_CHASE_POINTS, _GHOST_POINTS = pluck_man.NETWORK_POINTS, pluck_man.GHOST_POINTS
_CLOVER_POINTS = rainbow.PAIR_POINTS
_LINE_BITS, _BLOCK_BITS = (np.array([bits(area) for area in areas]) for areas in (LINES, BLOCKS))
_CORNER_BITS = bits(CORNERS)
_A, _B, _C, _D, _E, _F, _G, _H, _I, _J, _K, _L = map(CARDS.index, "ABCDEFGHIJKL")


@inner
def count_bits(mask: int) -> int:
    count = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count


@inner
def tally(position: Record, survey: Record, every_end: bool) -> int:
    """Fill in the survey, and return the score."""
    survey_networks(position, survey)
    survey_lines(position, survey, every_end)
    networks = extras = villages = goals = 0
    for network in range(survey.network_count):
        networks += _NETWORK_POINTS[EXIT_COUNT[survey.exits[network]]]
    if position.expansion:
        extras = _expansion_points(position, survey)
    if position.challenge:
        for cell in BUILDING_CELLS:
            villages += position.activated[cell] * (BUILDING[cell] == VILLAGE)
        survey.villages = villages
        for slot in range(GOALS_IN_PLAY):
            if position.cards[slot] != NO_CARD:
                missing = 0
                if not position.card_reached[slot]:
                    missing = max(0, _missing(position.cards[slot], survey))
                survey.missing[slot] = missing
                goals += position.card_points[slot] * (missing == 0)
    centre = count_bits(CENTRE_BITS & ~survey.empty)
    parts = survey.parts
    parts[0], parts[1], parts[2] = networks, survey.longest[HIGHWAY], survey.longest[RAILWAY]
    parts[3], parts[4], parts[5] = centre, survey.errors, extras
    parts[6], parts[7] = VILLAGE_POINTS * villages, goals
    total: int = networks + parts[1] + parts[2] + centre - parts[4] + extras + parts[6] + goals
    return total


@inner
def _expansion_points(position: Record, survey: Record) -> int:
    points = 0
    for cell in BOARD:
        mark = position.marks[cell]
        if mark == RESERVED:
            points += -1 if position.tiles[cell] == EMPTY else 1
        elif mark == ALIEN or mark == SHIELDED:
            points -= 1
        elif mark == CLOVER:
            for step in STEP:
                points += _CLOVER_POINTS * (position.tiles[cell + step] == JUNCTION)
    marked = survey.marked_exits
    marked[PLUCK_MAN] = marked[GHOST] = marked[FRUIT] = 0
    for number in range(len(EXIT_CELLS)):
        if position.marks[EXIT_CELLS[number]] < len(marked):
            marked[position.marks[EXIT_CELLS[number]]] |= 1 << number
    for network in range(survey.network_count):
        exits = survey.exits[network]
        if exits & marked[PLUCK_MAN] and EXIT_COUNT[exits] > 1:
            ghosts = _GHOST_POINTS * EXIT_COUNT[exits & marked[GHOST]]
            points += _CHASE_POINTS + (ghosts if exits & marked[FRUIT] else -ghosts)
    return points


@inner
def _missing(card: int, survey: Record) -> int:
    """How many cells, exits or stations a card still lacks. It is met at 0 or less."""
    missing = 9
    if card == _A:
        missing = 5 - count_bits(CENTRE_BITS & ~survey.empty)
    elif card == _B:
        missing = 3 - survey.villages
    elif card == _D:
        missing = 3 - count_bits(_CORNER_BITS & ~survey.empty)
    elif card == _C or card == _E:
        for area in _LINE_BITS if card == _C else _BLOCK_BITS:
            missing = min(missing, count_bits(area & survey.empty))
    elif card == _F:
        missing = 1 - _has_circuit(survey)
    elif card == _I or card == _J:
        missing = 6 - survey.longest[HIGHWAY if card == _I else RAILWAY]
    else:
        for network in range(survey.network_count):
            exits = survey.exits[network]
            if card == _G:
                missing = min(missing, 3 - EXIT_COUNT[exits])
            elif card == _H:
                missing = min(missing, 4 - survey.stations[network])
            elif card == _L:
                missing = min(missing, 2 - _MIDDLE_COUNT[exits])
            else:
                missing = min(missing, 0 if _CROSSES[exits] else max(1, 5 - EXIT_COUNT[exits]))
    return missing


@inner
def _has_circuit(survey: Record) -> int:
    """Union-find over the links of both kinds. A circuit cannot pass through a rainbow."""
    leader = survey.leader
    for node in range(len(leader)):
        leader[node] = node
    for number in range(survey.node_count):
        node = survey.nodes[number]
        for kind in range(1, 3):
            for link in range(survey.degree[kind, node]):
                ours, theirs = node, survey.links[kind, node, link]
                if theirs < ours:
                    continue
                while leader[ours] != ours:
                    ours = leader[ours]
                while leader[theirs] != theirs:
                    theirs = leader[theirs]
                if ours == theirs:
                    return 1
                leader[theirs] = ours
    return 0
