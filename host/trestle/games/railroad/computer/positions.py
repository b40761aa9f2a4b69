"""From the rules' sheets and boards to positions, and back."""

from collections.abc import Sequence

import numpy as np

from ..rules import BUILDINGS, EXPANSIONS, Board, Goal, Mark, State
from ..rules.buildings import FACTORIES, active
from ..rules.dice import ROUTE_SLOTS
from ..rules.expansion import Cells
from ..rules.goals import SOLO_DEADLINES
from ..rules.offers import offers
from ..rules.state import Setup
from .codes import (
    ALL_DICE,
    BARE_TILES,
    CARDS,
    CELL_AT,
    DESIGNS,
    EMPTY,
    FIRST_ROUTE,
    INDEX,
    JUNCTION,
    MARK_AT,
    MARK_CODES,
    NO_CARD,
    PIECE_CODES,
    POSITION,
    SPECIAL_USE,
    STOP,
    TILE_AT,
    TILE_CODES,
    USES,
    Records,
)


def position_of(board: Board, setup: Setup, cards: Sequence[Goal] = ()) -> Records:
    """An array of one position, with no dice and no special route used."""
    positions = np.zeros(1, POSITION)
    position = positions[0]
    position["expansion"] = list(EXPANSIONS).index(setup.expansion.id)
    position["leaflet"] = setup.leaflet and setup.expansion.die is not None
    position["challenge"], position["trail"] = setup.challenge, setup.loops == "trail"
    position["cards"] = NO_CARD
    for slot, goal in enumerate(cards):
        position["cards"][slot] = CARDS.index(goal.card)
        position["card_points"][slot], position["card_reached"][slot] = goal.points, goal.reached
    if setup.challenge:
        position["activated"][[INDEX[cell] for cell in active(board, tuple(BUILDINGS))]] = 1
    lay_out(positions, board)
    return positions


def seat_position(state: State, seat: int) -> Records:
    """A seat's board and what it may still draw. Of the dice, only those on the table are read."""
    sheet = state.sheets[seat]
    positions = position_of(sheet.board, state.setup, sheet.cards)
    position = positions[0]
    now = [stroke.use for stroke in sheet.strokes]
    drawn = [use for use in (*sheet.specials, *now) if use in USES[SPECIAL_USE:]]
    position["designs"] = sum(1 << (USES.index(use) - SPECIAL_USE) % DESIGNS for use in drawn)
    position["specials"] = sum(use.startswith("special") for use in drawn)
    # At a table of several, when a card will be marked down is unknown. The solo clock is a guess.
    position["card_rounds"] = [max(0, last - state.round) for last in SOLO_DEADLINES]
    position["spent"], position["special_drawn"] = ALL_DICE, 1
    if state.has_routes:
        position["dice"] = [PIECE_CODES[state.face(slot).id] for slot in ROUTE_SLOTS]
        position["spent"] = sum(1 << slot for slot in ROUTE_SLOTS if USES[slot] in now)
        position["special_drawn"] = any(use.startswith("special") for use in now)
        opened = (sheet.board.activated - sheet.opening.activated).intersection(FACTORIES)
        position["copies"] = len(opened) - sum(use.startswith("factory") for use in now)
        position["bonus"] = any(offer.kind == "university" for offer in offers(state, seat))
    return positions


def lay_out(positions: Records, board: Board) -> None:
    """Give every position this board's routes and marks."""
    tiles, marks = BARE_TILES.copy(), np.zeros_like(BARE_TILES)
    for cell, tile in board.tiles.items():
        tiles[INDEX[cell]] = TILE_CODES[tile]
    for cell, mark in board.marks.items():
        marks[INDEX[cell]] = MARK_CODES[mark]
        tiles[INDEX[cell]] = _filling(mark) or tiles[INDEX[cell]]
    positions["tiles"], positions["marks"] = tiles, marks


def board_of(positions: Records) -> Board:
    """The first position's routes and marks."""
    tiles, marks = positions["tiles"][0].tolist(), positions["marks"][0].tolist()
    return Board(
        {cell: TILE_AT[tiles[at]] for at, cell in CELL_AT.items() if tiles[at] >= FIRST_ROUTE},
        {cell: mark for at, cell in CELL_AT.items() if (mark := MARK_AT[marks[at]])},
    )


def marked(positions: Records, mark: Mark | None, places: Sequence[Cells]) -> Records:
    """Each position with the mark in each of the places. None rubs a mark out."""
    result = np.repeat(positions, len(places))
    cells = np.tile([[INDEX[cell] for cell in place] for place in places], (len(positions), 1))
    each = np.arange(len(result))[:, None]
    result["marks"][each, cells] = MARK_CODES[mark]
    if mark and mark.fills:
        result["tiles"][each, cells] = _filling(mark)
    result["place"] = np.tile(np.arange(len(places)) + 1, len(positions))
    return result


def _filling(mark: Mark) -> int:
    return JUNCTION if mark.joins else STOP if mark.fills else EMPTY
