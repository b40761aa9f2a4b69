"""Every legal next stroke of some positions, with the value that it leads to.

A stroke changes the value by much the same whatever else has been drawn far from it. Its gain is
therefore worked out once for each set of strokes near it, and remembered.
"""

import numpy as np
from numba import boolean, from_dtype, int64
from numpy.typing import NDArray

from ..rules.buildings import UNIVERSITIES_FOR_BONUS
from ..rules.offers import SPECIALS_A_GAME
from .codes import (
    ALIEN,
    ALL_DICE,
    ARM,
    BOARD,
    BONUS_USE,
    BUILDING,
    BUILDING_CELLS,
    COPY_USE,
    DESIGNS,
    EMPTY,
    FACTORY,
    FIRST_SPECIAL,
    FIRST_TILE,
    GRID,
    JOINS,
    SPECIAL_USE,
    STATION,
    STEP,
    UNIVERSITY,
    USES,
    VILLAGE,
    Floats,
    Record,
    Records,
)
from .compiling import inner, kernel
from .value import MATRIX, POSITIONS, SURVEYS, value

CHOICE = np.dtype(
    [
        ("value", np.float32),
        ("gain", np.float32),
        ("parent", np.int32),
        ("use", np.int8),
        ("cell", np.int8),
        ("tile", np.int8),
        ("spent", np.int8),
    ]
)
MEMO = np.dtype([("key", np.int64), ("gain", np.float64)])
_CHOICES, _MEMOS = from_dtype(CHOICE)[::1], from_dtype(MEMO)[::1]

_USE_COUNT = len(USES)
_ROW, _COLUMN = np.divmod(np.arange(GRID), 9)
_APART = (abs(_ROW - _ROW[:, None]) + abs(_COLUMN - _COLUMN[:, None])).astype(np.int8)
# Dice that show the same are alike, so a key says only whether a die, a copy or a special drew.
_KIND_OF_USE = np.searchsorted([COPY_USE, SPECIAL_USE, BONUS_USE], range(_USE_COUNT), "right")
# What a factory's or the universities' route adds, roughly, before it has been drawn.
_COPY_WORTH, _BONUS_WORTH = 1.0, 2.5


@inner
def _stroke_key(use: int, cell: int, tile: int) -> int:
    key: int = ((_KIND_OF_USE[use] * 128 + cell) * 128 + tile + 1) * 0x2545F4914F6CDD1D
    return (key ^ key >> 29) * 0x369DEA0F31A53F85


@inner
def _offered(position: Record, use: int) -> int:
    """The piece that a use would draw now, or -1. Of dice that show the same, the first serves."""
    if use < SPECIAL_USE:
        slot = use & 3
        spent = position.spent if use < COPY_USE else 0 if position.copies else ALL_DICE
        for other in range(slot):
            if position.dice[other] == position.dice[slot] and not spent >> other & 1:
                return -1
        return -1 if spent >> slot & 1 else position.dice[slot]
    design = (use - SPECIAL_USE) % DESIGNS
    allowed = position.specials < SPECIALS_A_GAME and position.special_drawn == 0
    if use >= BONUS_USE:
        allowed = position.bonus > 0
    return FIRST_SPECIAL + design if allowed and not position.designs >> design & 1 else -1


@inner
def _draw(position: Record, use: int, cell: int, tile: int) -> None:
    position.tiles[cell] = tile
    position.key += _stroke_key(use, cell, tile)
    count = position.stroke_count
    position.strokes[count, 0], position.strokes[count, 1] = use, cell
    position.strokes[count, 2], position.stroke_count = tile, count + 1
    if position.marks[cell] == ALIEN:
        position.marks[cell] = 0
    if use < COPY_USE:
        position.spent |= 1 << use
    elif use < SPECIAL_USE:
        position.copies -= 1
    else:
        position.designs |= 1 << (use - SPECIAL_USE) % DESIGNS
        if use < BONUS_USE:
            position.specials += 1
            position.special_drawn = 1
    position.bonus = 0
    building = BUILDING[cell] * position.challenge
    if building and not position.activated[cell] and (building != VILLAGE or STATION[tile] > 0):
        position.activated[cell] = 1
        position.copies += building == FACTORY
        universities = 0
        for other in BUILDING_CELLS:
            universities += position.activated[other] * (BUILDING[other] == UNIVERSITY)
        position.bonus = building == UNIVERSITY and universities == UNIVERSITIES_FOR_BONUS


@inner
def _promise(position: Record) -> float:
    return float(_COPY_WORTH * position.copies + _BONUS_WORTH * position.bonus)


@kernel(
    POSITIONS,
    int64,
    int64,
    boolean,
    int64,
    int64,
    MATRIX,
    MATRIX,
    SURVEYS,
    _MEMOS,
    _CHOICES,
    boolean[::1],
)
def list_choices(
    pool: Records,
    first: int,
    last: int,
    dice: bool,
    special_joins: int,
    radius: int,
    rows: Floats,
    head: Floats,
    surveys: Records,
    memos: Records,
    choices: Records,
    stuck: NDArray[np.bool_],
) -> int:
    """List the strokes of `pool[first:last]` that draw dice, or else those that do not.

    A special route is listed only where it joins `special_joins` ends. The pool's last position is
    working space. `stuck` notes the positions where no die fits. Returns the number of choices.
    """
    count, spare, survey = 0, len(pool) - 1, surveys[0]
    for number in range(first, last):
        parent = pool[number]
        before, base = count, np.nan
        offered = False
        for use in range(0 if dice else COPY_USE, COPY_USE if dice else _USE_COUNT):
            survey.offers[use] = _offered(parent, use)
            offered |= survey.offers[use] >= 0
        if offered:
            base = value(parent, survey, rows, head) + _promise(parent)
        for cell in BOARD:
            if not offered or parent.tiles[cell] != EMPTY:
                continue
            facing = 0
            for side in range(4):
                facing = 4 * facing + ARM[parent.tiles[cell + STEP[side]], side ^ 2]
            if not facing:
                continue
            nearby = parent.origin
            for stroke in range(parent.stroke_count):
                drawn_in = parent.strokes[stroke, 1]
                if _APART[cell, drawn_in] <= radius:
                    nearby += _stroke_key(
                        parent.strokes[stroke, 0], drawn_in, parent.strokes[stroke, 2]
                    )
            for use in range(0 if dice else COPY_USE, COPY_USE if dice else _USE_COUNT):
                piece = survey.offers[use]
                if piece < 0:
                    continue
                least = special_joins if SPECIAL_USE <= use < BONUS_USE else 1
                for tile in range(FIRST_TILE[piece], FIRST_TILE[piece + 1]):
                    if JOINS[facing, tile] < least:
                        continue
                    key = 3 * nearby + _stroke_key(use, cell, tile) + parent.bonus
                    memo = memos[key >> 32 & len(memos) - 1]
                    if memo.key != key:
                        pool[spare] = parent
                        _draw(pool[spare], use, cell, tile)
                        after = value(pool[spare], survey, rows, head) + _promise(pool[spare])
                        memo.key, memo.gain = key, after - base
                    choice = choices[count]
                    choice.value, choice.gain, choice.parent = base + memo.gain, memo.gain, number
                    choice.use, choice.cell, choice.tile = use, cell, tile
                    choice.spent = parent.spent | (1 << use & ALL_DICE)
                    count += 1
        if dice:
            stuck[number] = count == before
    return count


@kernel(POSITIONS, int64, _CHOICES, int64[::1], int64)
def take_choices(
    pool: Records, end: int, choices: Records, order: NDArray[np.int64], width: int
) -> int:
    """Add to the pool the first `width` different positions that the choices lead to.

    Those with a special route this round are counted apart. Returns the pool's new end.
    """
    first, plain, special = end, 0, 0
    for number in order:
        choice = choices[number]
        parent = pool[choice.parent]
        use, cell, tile = int64(choice.use), int64(choice.cell), int64(choice.tile)
        with_special = parent.special_drawn > 0 or SPECIAL_USE <= use < BONUS_USE
        if (special if with_special else plain) == width:
            continue
        key = parent.key + _stroke_key(use, cell, tile)
        known = False
        for other in range(first, end):
            known |= pool[other].key == key
        if not known:
            pool[end] = parent
            _draw(pool[end], use, cell, tile)
            end += 1
            special += with_special
            plain += not with_special
    return end
