"""Drawing on a board, taking it back, and drawing it again after a die is corrected."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from trestle.sdk import IllegalMove

from . import buildings
from .board import Board
from .expansion import Cells
from .offers import ERASE, Offer, offers, route_offers
from .pieces import Tile, spelled
from .state import Sheet, State, Stroke


def draw(state: State, seat: int, use: str, cells: Cells, tile: Tile | None) -> State:
    board, offer = _find_offer(state, seat, use)
    if offer.spent:
        raise IllegalMove("used", f"You have already used that: {offer.label}.")
    if offer.lock:
        raise IllegalMove(*offer.lock)
    order = sum(len(state.sheets[each].strokes) for each in state.boards_of(seat))
    sheet = stroked(state, state.sheets[board], offer, cells, tile, order)
    return _reopened(state.with_sheet(board, sheet), seat)


def last_stroke(state: State, seat: int) -> tuple[int, Stroke] | None:
    """The newest stroke that a seat can take back, and whose board it is on."""
    newest = [
        (board, stroke)
        for board in state.boards_of(seat)
        for stroke in state.sheets[board].strokes[-1:]
    ]
    return max(newest, key=lambda found: found[1].order, default=None)


def take_back(state: State, seat: int) -> State:
    found = last_stroke(state, seat)
    if found is None:
        raise IllegalMove("nothing-to-take-back", "You have drawn nothing that can be taken back.")
    board, stroke = found
    sheet = state.sheets[board]
    sheet = replace(sheet, board=stroke.before, strokes=sheet.strokes[:-1])
    return _reopened(state.with_sheet(board, sheet), seat)


def stroked(
    state: State, sheet: Sheet, offer: Offer, cells: Cells, tile: Tile | None, order: int = 0
) -> Sheet:
    """The sheet with one more stroke, if its place is legal."""
    if offer.piece:
        tile = spelled(tile) if tile else None
        board = _with_route(state, sheet.board, offer, cells, tile)
    else:
        cells = _legal_place(sheet.board, offer, cells, tile)
        board = _with_mark(sheet.board, offer, cells)
    stroke = Stroke(offer.use, cells, tile, sheet.board, order)
    return replace(sheet, board=board, strokes=(*sheet.strokes, stroke))


def redrawn(state: State, seat: int, strokes: Iterable[Stroke]) -> State:
    """Draw as many of `strokes` as the dice now allow, in their order where that matters."""
    waiting = list(strokes)
    while True:
        for stroke in waiting:
            if sheet := _restored(state, seat, stroke):
                state = state.with_sheet(seat, sheet)
                waiting.remove(stroke)
                break
        else:
            return state


def _restored(state: State, seat: int, stroke: Stroke) -> Sheet | None:
    sheet = state.sheets[seat]
    choices = route_offers(state, sheet) if stroke.tile else offers(state, seat)
    # Another die that shows the same route serves as well as the one that was named.
    alike = [offer for offer in choices if stroke.use.startswith(offer.kind) and offer.available]
    for offer in sorted(alike, key=lambda offer: offer.use != stroke.use):
        with suppress(IllegalMove):
            return stroked(state, sheet, offer, stroke.cells, stroke.tile, len(sheet.strokes))
    return None


def _find_offer(state: State, seat: int, use: str) -> tuple[int, Offer]:
    for board in state.boards_of(seat):
        for offer in offers(state, board):
            if offer.use == use:
                return board, offer
    if state.sheets[seat].real and not state.last_turn:
        raise IllegalMove("real-board", "You are on a real board. Copy it in after the last roll.")
    if state.sending and state.drawing:
        raise IllegalMove("not-now", "Marks go onto the neighbours' boards first.")
    raise IllegalMove("not-now", "That cannot be drawn now.")


def _with_route(state: State, board: Board, offer: Offer, cells: Cells, tile: Tile | None) -> Board:
    assert offer.piece is not None
    if tile is None or len(cells) != 1:
        raise IllegalMove("malformed", "A route needs one cell and a tile.")
    if tile not in offer.piece.tiles:
        spellings = ", ".join(offer.piece.tiles)
        raise IllegalMove("wrong-piece", f"{offer.label} is drawn as one of {spellings}")
    (cell,) = cells
    if offer.kind == "copy":
        board.check_room(cell, tile)
        return board.with_tile(cell, tile)
    board.check_route(cell, tile)
    board = state.setup.expansion.on_route(board.with_tile(cell, tile, state.round), cell)
    return buildings.after_route(board, cell) if state.setup.challenge else board


def _legal_place(board: Board, offer: Offer, cells: Cells, tile: Tile | None) -> Cells:
    """The offer's own spelling of `cells`, which may come in any order."""
    assert offer.task is not None
    if tile is not None:
        raise IllegalMove("malformed", "A mark has no tile.")
    wanted = sorted(cells)
    same = [place for place in offer.places(board) if place[0] in cells and sorted(place) == wanted]
    if not same:
        raise IllegalMove("bad-place", offer.task.rule)
    return min(same, key=lambda place: place[0] != cells[0])


def _with_mark(board: Board, offer: Offer, cells: Cells) -> Board:
    assert offer.task is not None
    if offer.use == ERASE and cells[0] in board.tiles:  # the route first, then a mark beside it
        return replace(board.without_tiles(*cells), activated=board.activated - set(cells))
    return offer.task.done_at(board, cells)


def _reopened(state: State, seat: int) -> State:
    """A seat that changes its drawing has not finished."""
    sheet = state.sheets[seat]
    if not sheet.real:
        return state.with_done(seat, False)
    sheet = replace(sheet, handed_in=False, pad=None, goal_points=None, left_at=None)
    return state.with_sheet(seat, sheet)
