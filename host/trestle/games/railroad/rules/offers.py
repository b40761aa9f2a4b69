"""What may go onto a board in this step: dice, specials, bonuses and the expansion's mark."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from .board import Board, Mark, clash
from .buildings import FACTORIES, UNIVERSITIES, UNIVERSITIES_FOR_BONUS, active
from .dice import ARCADE_SLOT, ROUTE_SLOTS
from .expansion import Cells, Task, single
from .grid import CELLS, EXITS, Cell
from .pieces import PIECES, SPECIALS, RoutePiece, Tile
from .state import Sheet, State

SPECIALS_A_GAME = 3
OfferKind = Literal["die", "special", "factory", "university", "arcade", "copy"]
ERASE = "copy-erase"


class Lock(NamedTuple):
    code: str
    sentence: str


@dataclass(frozen=True)
class Offer:
    """A route to draw (`piece`) or a mark to make (`task`)."""

    use: str
    kind: OfferKind
    piece: RoutePiece | None = None
    task: Task | None = None
    slot: int | None = None
    required: bool = False
    spent: bool = False
    lock: Lock | None = None

    @property
    def label(self) -> str:
        source = self.piece or self.task
        assert source is not None
        return source.label

    @property
    def available(self) -> bool:
        return not self.spent and self.lock is None

    def places(self, board: Board) -> Iterable[Cells]:
        return self.task.places(board) if self.task else ()

    def routes(self, board: Board) -> Iterable[tuple[Cell, tuple[Tile, ...]]]:
        if self.piece is None:
            return ()
        if self.kind == "copy":
            return _anywhere(board, self.piece)
        return board.placements(self.piece.tiles)

    def fits(self, board: Board) -> bool:
        return any(self.routes(board)) or any(self.places(board))


def offers(state: State, seat: int) -> tuple[Offer, ...]:
    """Everything for that seat's board, including what is used up or not allowed just now."""
    key = ("offers", seat)
    if key not in state.memo:
        state.memo[key] = tuple(_offers(state, seat))
    found: tuple[Offer, ...] = state.memo[key]
    return found


def _offers(state: State, seat: int) -> list[Offer]:
    sheet = state.sheets[seat]
    if sheet.real:
        return list(_copies(state))
    mark = _mark(state, seat)
    if state.sending or not state.has_routes:
        return [mark] if mark else []
    if mark is None:
        return route_offers(state, sheet)
    gate = None
    if (
        mark.task
        and mark.task.first
        and mark.required
        and not mark.spent
        and mark.fits(sheet.board)
    ):
        gate = Lock("arcade-first", f"The {mark.label} comes before this round's routes.")
    return [mark, *route_offers(state, sheet, gate)]


def owed(state: State, seat: int) -> list[Offer]:
    """What a seat must still draw before it is done."""
    return [
        offer
        for board in state.boards_of(seat)
        for offer in offers(state, board)
        if offer.required and not offer.spent and offer.fits(state.sheets[board].board)
    ]


def _mark(state: State, seat: int) -> Offer | None:
    task, sheet = state.task, state.sheets[seat]
    if task is None or bool(task.towards) != state.sending:
        return None
    use = "arcade" if not state.sending else "receive" if state.writer(seat) == seat else "send"
    made = sum(stroke.tile is None for stroke in sheet.strokes)
    lock = None
    if task.first and not sheet.amended and any(stroke.tile for stroke in sheet.strokes):
        lock = Lock("arcade-first", f"The {task.label} comes first. Take back your routes for it.")
    slot = ARCADE_SLOT if state.rolls else None
    return Offer(use, "arcade", None, task, slot, task.required, made >= task.count, lock)


def route_offers(state: State, sheet: Sheet, gate: Lock | None = None) -> list[Offer]:
    used = [stroke.use for stroke in sheet.strokes]
    rolled = [PIECES[state.face(slot).id] for slot in ROUTE_SLOTS]
    dice = [
        Offer(f"die-{slot}", "die", piece, None, slot, True, f"die-{slot}" in used, gate)
        for slot, piece in zip(ROUTE_SLOTS, rolled, strict=True)
    ]
    drawn = [*sheet.specials, *used]
    limit = _special_limit(drawn, used) or gate
    specials = [
        Offer(piece.id, "special", piece, spent=_design_used(piece, drawn), lock=limit)
        for piece in SPECIALS
    ]
    return [*dice, *_factory_copies(sheet, rolled), *_university_bonus(sheet, drawn), *specials]


def _bonus_use(special: RoutePiece) -> str:
    return special.id.replace("special", "university")


def _design_used(special: RoutePiece, drawn: list[str]) -> bool:
    return special.id in drawn or _bonus_use(special) in drawn


def _special_limit(drawn: list[str], this_round: list[str]) -> Lock | None:
    if sum(use.startswith("special") for use in drawn) >= SPECIALS_A_GAME:
        return Lock("special-limit", f"You have drawn your {SPECIALS_A_GAME} special routes.")
    if any(use.startswith("special") for use in this_round):
        return Lock("special-limit", "You may draw only one special route a round.")
    return None


def _factory_copies(sheet: Sheet, rolled: list[RoutePiece]) -> Iterator[Offer]:
    opened = (sheet.board.activated - sheet.opening.activated).intersection(FACTORIES)
    if len(opened) > sum(stroke.use.startswith("factory") for stroke in sheet.strokes):
        for piece in dict.fromkeys(rolled):
            slot = rolled.index(piece)
            yield Offer(f"factory-{slot}", "factory", piece, slot=slot)


def _university_bonus(sheet: Sheet, drawn: list[str]) -> Iterator[Offer]:
    """Offered only as the very next stroke."""
    if not sheet.setup.challenge or not sheet.strokes:
        return
    before, now = (len(active(b, UNIVERSITIES)) for b in (sheet.strokes[-1].before, sheet.board))
    if before < now == UNIVERSITIES_FOR_BONUS:
        for piece in SPECIALS:
            if not _design_used(piece, drawn):
                yield Offer(_bonus_use(piece), "university", piece)


def _copies(state: State) -> Iterator[Offer]:
    """A real board is copied in any order, so nothing need join anything."""
    on_dice = [PIECES[face.id] for slot in ROUTE_SLOTS for face in state.dice[slot].faces]
    for piece in dict.fromkeys([*on_dice, *SPECIALS]):
        yield Offer(f"copy-{piece.id}", "copy", piece)
    for mark in state.setup.expansion.marks:
        rule = "That cell has no room for this mark."
        task = Task(mark.name.title(), "copy a mark", rule, mark, partial(_room_for, mark))
        yield Offer(f"copy-{mark.name}", "copy", task=task)
    rule = "There is nothing in that cell to erase."
    yield Offer(ERASE, "copy", task=Task("Erase", "erase a cell", rule, None, _inked))


def _anywhere(board: Board, piece: RoutePiece) -> Iterator[tuple[Cell, tuple[Tile, ...]]]:
    joined = dict(board.placements(piece.tiles))
    for cell in board.empty:
        facing = board.facing(cell)
        tiles = [tile for tile in piece.tiles if clash(tile, facing) is None]
        if tiles:
            yield cell, tuple(dict.fromkeys([*joined.get(cell, ()), *tiles]))


def _room_for(mark: Mark, board: Board) -> Iterable[Cells]:
    cells = EXITS if mark.at_exit else board.empty if mark.fills else CELLS
    return single(cell for cell in cells if cell not in board.marks)


def _inked(board: Board) -> Iterable[Cells]:
    return single(cell for cell in CELLS if cell in board.tiles or cell in board.marks)
