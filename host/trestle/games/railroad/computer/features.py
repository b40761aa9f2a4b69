"""What the value network sees of a position: a list of small patterns, each a number.

The board looks the same in a mirror, and after a quarter turn that exchanges highways with
railways, so no pattern tells those apart. Distances count steps through empty cells.
"""

from itertools import product
from math import prod

import numpy as np
from numpy.typing import NDArray

from ..rules import EXPANSIONS
from ..rules.goals import GOALS_IN_PLAY
from .codes import (
    ARM,
    BIT,
    BOARD,
    BUILDING,
    CARDS,
    DESIGNS,
    EMPTY,
    FIRST_ROUTE,
    FIRST_SPECIAL,
    FIRST_TILE,
    FRUIT,
    GHOST,
    GRID,
    JOINS,
    MARK_AT,
    NO_CARD,
    PLUCK_MAN,
    STEP,
    UNIVERSITY,
    WILD,
    Record,
)
from .compiling import inner
from .tally import EXIT_COUNT, count_bits

# An end's role: it is an exit, or belongs to the network with the most exits, or to another
# network as its only end or as one of several.
_EXIT, _MAIN, _ONLY, _ONE_OF_SEVERAL = range(4)
# What one side of an empty cell meets. After these come a highway and a railway in each role.
_WALL, _STOP, _ROOM, _RAINBOW, _FIRST_END = range(5)
_SIDE_STATES = _FIRST_END + 8
_FAR = 7


def _patterns(merged: list[int]) -> NDArray[np.int16]:
    """A number for each four sides, the same under every symmetry. `merged` equates states."""
    sides = np.array(merged)[np.indices((_SIDE_STATES,) * 4).reshape(4, -1).T]
    exchanged = np.where(sides < _FIRST_END, sides, sides ^ 1)
    digits = _SIDE_STATES ** np.arange(4)
    images = [
        np.roll(kinds[:, ::way], turn, axis=1) @ digits
        for kinds, way, turn in product((sides, exchanged), (1, -1), range(4))
    ]
    return np.unique(np.min(images, axis=0), return_inverse=True)[1].astype(np.int16)


_FINE = _patterns(list(range(_SIDE_STATES)))
_COARSE = _patterns([*range(_FIRST_END), *[_FIRST_END, _FIRST_END + 1] * 4])

# The ten places of a board that differ under its symmetries.
_OFFSETS = np.sort(abs(np.array(np.divmod(np.arange(GRID), 9)) - 4).clip(0, 3), axis=0)
_PLACE = _OFFSETS[1] * (_OFFSETS[1] + 1) // 2 + _OFFSETS[0]

# By what faces a cell: a bit for each special route that fits there.
_DESIGNS_FITTING = np.bitwise_or.reduce(
    [
        (JOINS[:, FIRST_TILE[piece] : FIRST_TILE[piece + 1]].any(axis=1)) << piece - FIRST_SPECIAL
        for piece in range(FIRST_SPECIAL, FIRST_SPECIAL + DESIGNS)
    ]
)

_sizes: list[int] = []


def _family(*shape: int) -> int:
    """Set aside the numbers for one kind of pattern, and return the first."""
    _sizes.append(prod(shape))
    return sum(_sizes[:-1])


NO_FEATURE = _family(1)  # pads a list; its weights stay 0
_CELL_ROLES = _family(int(_FINE.max()) + 1)
_CELL_GAIN = _family(int(_COARSE.max()) + 1, 4)
_CELL_PLACE = _family(10, 5, 5)
_CELL_SPECIAL = _family(3, 4, 2, 4)
_END_PROSPECT = _family(4, 5, 5, 5)
_END_LINE = _family(7, 5, 4)
_END_PAIR = _family(3, 3, 10, 2, 2)
_NETWORK = _family(4, 5, _FAR + 1)
_MAIN_NETWORK = _family(13, 10)
_LINK = _family(_FAR, 25)
_LINE = _family(20)
_LINE_JOIN = _family(4, 10)
_SPECIALS = _family(4)
_DESIGNS = _family(1 << DESIGNS)
_EMPTY_CELLS = _family(50)
_RULES = _family(len(EXPANSIONS), 2, 2)
_MARK = _family(len(MARK_AT), 6, 5)
_MARK_PLACE = _family(len(MARK_AT), 2, 10)
_CHASE = _family(2, 2, 5, 5)
_BUILDING = _family(3, 4, 6)
_GOAL = _family(len(CARDS), 7, 5)
FEATURES = sum(_sizes)


@inner
def _add(survey: Record, feature: int) -> None:
    survey.features[survey.feature_count] = feature
    survey.feature_count += 1


@inner
def _spread(cells: int, empty: int) -> int:
    return (cells | cells << 1 | cells >> 1 | cells << 8 | cells >> 8) & empty


@inner
def list_features(position: Record, survey: Record) -> None:
    """`tally` must have filled in the survey."""
    survey.feature_count = 0
    main = _networks(survey)
    _ends(position, survey, main)
    _cells(position, survey)
    _add(survey, _SPECIALS + position.specials)
    _add(survey, _DESIGNS + position.designs)
    _add(survey, _EMPTY_CELLS + count_bits(survey.empty))
    if position.expansion or position.challenge:
        _extras(position, survey, main)


@inner
def _networks(survey: Record) -> int:
    """How far each network is from the main one, and what it would take to join them all."""
    main = best = 0
    for network in range(survey.network_count):
        ends = survey.open_ends[network]
        rank = (32 * EXIT_COUNT[survey.exits[network]] + ends) * (ends > 0)
        survey.distance[network] = _FAR
        if rank > best:
            main, best = network, rank
    reached, unjoined = survey.frontier[main], 0
    for distance in range(_FAR):
        for network in range(survey.network_count):
            near = distance if survey.frontier[network] & reached else _FAR
            survey.distance[network] = min(survey.distance[network], near)
        reached = _spread(reached, survey.empty)
    for network in range(survey.network_count):
        exits, ends = EXIT_COUNT[survey.exits[network]], survey.open_ends[network]
        if network == main:
            _add(survey, _MAIN_NETWORK + 10 * exits + min(ends, 9))
        elif ends:
            kind = 5 * min(exits, 3) + min(ends, 4)
            _add(survey, _NETWORK + (_FAR + 1) * kind + survey.distance[network])
            if exits:  # so it is one of the first twelve
                unjoined |= 1 << network
    # Prim's algorithm: take in the nearest network, again and again, and count the cells.
    joined = reached = survey.frontier[main]
    distance = cells = 0
    while unjoined and distance < _FAR:
        before = unjoined
        for network in range(min(12, survey.network_count)):
            if unjoined >> network & 1 and survey.frontier[network] & reached:
                unjoined ^= 1 << network
                joined |= survey.frontier[network]
                cells += distance + 1
                _add(survey, _LINK + 25 * distance + min(cells, 24))
        if unjoined == before:
            reached, distance = _spread(reached, survey.empty), distance + 1
        else:
            reached, distance = joined, 0
    return main


@inner
def _ends(position: Record, survey: Record, main: int) -> None:
    """For each end: what it could reach, and what that would add to a network or a line."""
    count, rings = survey.end_count, survey.end_rings
    for end in range(count):
        cell, network = survey.end_cell[end], survey.end_network[end]
        role = _ONLY if survey.open_ends[network] == 1 else _ONE_OF_SEVERAL
        if network == main:
            role = _MAIN
        if not BIT[survey.end_node[end] >> 1]:
            role = _EXIT
        survey.end_role[end], survey.end_at[cell, survey.end_side[end]] = role, end
        ring = BIT[cell]
        for distance in range(4):
            rings[end, distance], ring = ring, _spread(ring, survey.empty)
    for kind in range(1, 3):
        for distance in range(4):
            survey.best_join[kind, distance] = 0
    for end in range(count):
        kind, node, role = survey.end_kind[end], survey.end_node[end], survey.end_role[end]
        network = survey.end_network[end]
        to_other = to_alike = to_own = to_line = 4
        for other in range(count):
            target = BIT[survey.end_cell[other]]
            if not rings[end, 3] & target or other == end:
                continue
            distance = 0
            for ring in range(3):
                distance += not rings[end, ring] & target
            its_kind, its_node = survey.end_kind[other], survey.end_node[other]
            alike = its_kind == kind or its_kind == WILD or kind == WILD
            apart = survey.end_network[other] != network
            if apart:
                to_other = min(to_other, distance)
                to_alike = min(to_alike, distance if alike else 4)
            else:
                to_own = min(to_own, distance)
            if its_kind == kind and kind != WILD:
                line = survey.line[kind, node]
                if line == 0 or line != survey.line[kind, its_node]:
                    to_line = min(to_line, distance)
                    length = survey.reach[kind, node] + survey.reach[kind, its_node] + distance + 1
                    gain = min(length - survey.longest[kind], 9)
                    survey.best_join[kind, distance] = max(survey.best_join[kind, distance], gain)
            if other > end and 0 < distance < 3:
                its_role = survey.end_role[other]
                roles = max(role, its_role) * (max(role, its_role) + 1) // 2 + min(role, its_role)
                turn = survey.end_side[end] ^ survey.end_side[other]
                layout = 3 * distance + (1 if turn & 1 else turn)
                _add(survey, _END_PAIR + 4 * (10 * layout + roles) + 2 * alike + apart)
        _add(survey, _END_PROSPECT + 5 * (5 * (5 * role + to_other) + to_alike) + to_own)
        if role != _EXIT and kind != WILD:
            behind = min(survey.longest[kind] - survey.reach[kind, node], 6)
            room = min(count_bits(rings[end, 2]) // 2, 3)
            _add(survey, _END_LINE + 4 * (5 * behind + to_line) + room)
    for kind in range(1, 3):
        _add(survey, _LINE + min(survey.longest[kind], 19))
        for distance in range(4):
            _add(survey, _LINE_JOIN + 10 * distance + survey.best_join[kind, distance])


@inner
def _cells(position: Record, survey: Record) -> None:
    """For each empty cell: what lies round it, and how many networks a route there could join."""
    for cell in BOARD:
        if position.tiles[cell] != EMPTY:
            continue
        pattern = facing = ends = rooms = exits = networks = 0
        for side in range(4):
            tile = position.tiles[cell + STEP[side]]
            kind = ARM[tile, side ^ 2]
            state = _ROOM if tile == EMPTY else _WALL if tile >= FIRST_ROUTE else _STOP
            if kind:
                end = survey.end_at[cell, side]
                state = (
                    _RAINBOW if kind == WILD else _FIRST_END + 2 * survey.end_role[end] + kind - 1
                )
                its_exits = survey.exits[survey.end_network[end]]
                networks += its_exits & ~exits != 0
                exits |= its_exits
                ends += 1
            rooms += tile == EMPTY
            pattern, facing = _SIDE_STATES * pattern + state, 4 * facing + kind
        _add(survey, _CELL_PLACE + 5 * (5 * _PLACE[cell] + ends) + rooms)
        if ends:
            gain = max(networks - 1, 0)
            _add(survey, _CELL_ROLES + _FINE[pattern])
            _add(survey, _CELL_GAIN + 4 * _COARSE[pattern] + gain)
            if ends > 1:
                fits = _DESIGNS_FITTING[facing] & ~position.designs != 0
                chance = 2 * (4 * (ends - 2) + gain) + fits
                _add(survey, _CELL_SPECIAL + 4 * chance + position.specials)


@inner
def _extras(position: Record, survey: Record, main: int) -> None:
    """Marks, buildings and goal cards."""
    _add(survey, _RULES + 4 * position.expansion + 2 * position.leaflet + position.challenge)
    near = universities = 0
    for network in range(survey.network_count):
        if survey.open_ends[network] > 1 or EXIT_COUNT[survey.exits[network]] != 1:
            near |= survey.frontier[network]
    nearly = _spread(near, survey.empty)
    for cell in BOARD:
        universities += position.activated[cell] * (BUILDING[cell] == UNIVERSITY)
    for cell in BOARD:
        mark = position.marks[cell]
        building = BUILDING[cell] * position.challenge * (1 - position.activated[cell])
        if not (mark or building):
            continue
        ends = rooms = 0
        for side in range(4):
            tile = position.tiles[cell + STEP[side]]
            ends += ARM[tile, side ^ 2] > 0
            rooms += tile == EMPTY
        filled = position.tiles[cell] != EMPTY
        access = 2 + min(ends, 2) if ends else 1 + (nearly & BIT[cell] != 0) if rooms else 0
        if mark:
            sides = ends if filled else rooms
            _add(survey, _MARK + 5 * (6 * mark + (5 if filled else access)) + sides)
            _add(survey, _MARK_PLACE + 10 * (2 * mark + filled) + _PLACE[cell])
        if building and not filled:
            progress = min(universities, 3) if building == UNIVERSITY else min(rooms, 3)
            _add(survey, _BUILDING + 6 * (4 * (building - 1) + progress) + access)
    marked = survey.marked_exits
    for network in range(survey.network_count if position.expansion else 0):
        exits = survey.exits[network]
        if exits & (marked[PLUCK_MAN] | marked[GHOST] | marked[FRUIT]):
            symbols = 2 * (exits & marked[PLUCK_MAN] > 0) + (exits & marked[FRUIT] > 0)
            ghosts = min(EXIT_COUNT[exits & marked[GHOST]], 4)
            distance = 0 if network == main else 1 + (survey.distance[network] + 1) // 3
            distance += survey.distance[network] == _FAR and network != main
            _add(survey, _CHASE + 5 * (5 * symbols + ghosts) + distance)
    for slot in range(GOALS_IN_PLAY):
        if position.cards[slot] != NO_CARD and survey.missing[slot]:
            state = 7 * position.cards[slot] + min(survey.missing[slot], 7) - 1
            _add(survey, _GOAL + 5 * state + min(position.card_rounds[slot], 4))
