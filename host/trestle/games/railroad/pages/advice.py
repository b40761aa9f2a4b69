"""A computer's turn as something to look at: a hint over the board, or a round of a review."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from markupsafe import Markup

from trestle.sdk import GameView, Move

from ..rules import RULES, State, seat_view
from ..rules.offers import Offer, offers
from . import render
from .art.board import centre_of, squares
from .art.dice import glyph
from .art.palette import PAPER, VIOLET
from .art.routes import routes
from .art.symbols import symbol
from .sheets import board_svg
from .speech import tile_in_words


class AdvisedStroke(NamedTuple):
    on: int  # whose board
    offer: Offer
    cells: tuple[str, ...]
    tile: str | None

    @property
    def where(self) -> str:
        return ", ".join(self.cells)

    @property
    def words(self) -> str:
        return tile_in_words(self.tile) if self.tile else self.offer.label

    @property
    def mark(self) -> str | None:
        return task.mark.name if (task := self.offer.task) and task.mark else None

    @property
    def glyph(self) -> Markup:
        return Markup(glyph(self.tile, self.mark or "erase"))


@dataclass(frozen=True)
class ShownHint:
    status: str
    strokes: tuple[AdvisedStroke, ...] = ()  # those that are not drawn yet
    moves: tuple[Move, ...] = ()  # that draw them; none if the player has gone another way

    @property
    def sentence(self) -> str:
        if self.status == "thinking":
            return "The coach is thinking…"
        if self.status == "failed":
            return "The coach found no hint. Ask again."
        return (
            "The hint is in the dashed cells." if self.strokes else "The coach would add nothing."
        )

    def cells(self, on: int) -> set[str]:
        return {cell for stroke in self.strokes if stroke.on == on for cell in stroke.cells}

    def art(self, on: int) -> str:
        """To lay over that board. A route that is there already shows through."""
        mine = [stroke for stroke in self.strokes if stroke.on == on]
        if not mine:
            return ""
        outline = squares(sorted(self.cells(on)), inset=4)
        tiles = routes((each.tile, *centre_of(each.cells[0])) for each in mine if each.tile)
        marks = "".join(
            symbol(each.mark or "erase", *centre_of(cell), 0.7)
            for each in mine
            if not each.tile
            for cell in each.cells
        )
        return (
            f'<g class="hinted"><path d="{outline}" fill="{PAPER}" opacity=".5"/>'
            f'<g opacity=".5">{tiles}{marks}</g><path d="{outline}" fill="none" stroke="{VIOLET}"'
            ' stroke-width="7" stroke-dasharray="15 8"/></g>'
        )


def shown_hint(game: GameView, seat: int) -> ShownHint | None:
    """A hint stays for as long as its dice do, whatever the player draws meanwhile."""
    state: State = game.state
    hint = game.hints.get(seat)
    if hint is None or game.finished or seat not in state.drawing:
        return None
    if (hint.position.step, hint.position.faces) != (state.step, state.faces):
        return None
    if hint.status != "ready":
        return ShownHint(hint.status)
    whole, drawn = _strokes_of(hint.position, seat, hint.moves)[0], _drawn(state, seat)
    strokes = tuple(each for each in whole if _place(each) not in drawn)
    followed = drawn - set(map(_place, whole)) == _drawn(hint.position, seat)
    return ShownHint("ready", strokes, _moves_for(state, seat, strokes) if followed else ())


def turn_figure(position: State, seat: int, moves: Sequence[Move]) -> Markup:
    strokes, after = _strokes_of(position, seat, moves)
    cells = [cell for stroke in strokes for cell in stroke.cells]
    outline = f'<path d="{squares(cells, 3)}" fill="none" stroke="{VIOLET}" stroke-width="6"/>'
    board = board_svg(after.sheets[seat].board, position.setup.challenge, cells, over=outline)
    return render("turn.html", board=board, strokes=strokes)


def _strokes_of(
    position: State, seat: int, moves: Sequence[Move]
) -> tuple[list[AdvisedStroke], State]:
    # A copy, since the position may be on its way to a worker, and a state keeps what it learns.
    state, strokes = replace(position), []
    for move in moves:
        if move["type"] == "draw":
            boards = state.boards_of(seat)
            on, offer = next(
                (n, o) for n in boards for o in offers(state, n) if o.use == move["use"]
            )
            strokes.append(AdvisedStroke(on, offer, tuple(move["cells"]), move.get("tile")))
            state = RULES.apply(state, move)
    return strokes, state


def _place(stroke: AdvisedStroke) -> tuple[int, frozenset[str], str | None]:
    return stroke.on, frozenset(stroke.cells), stroke.tile


def _drawn(state: State, seat: int) -> set[tuple[int, frozenset[str], str | None]]:
    boards = state.boards_of(seat)
    return {(n, frozenset(s.cells), s.tile) for n in boards for s in state.sheets[n].strokes}


def _moves_for(state: State, seat: int, strokes: Sequence[AdvisedStroke]) -> tuple[Move, ...]:
    """Of two dice with one face, the player may have used the other."""
    moves = []
    for stroke in strokes:
        fitting = (
            spot.move
            for action in seat_view(state, seat).actions
            if (action.on, action.kind, action.label)
            == (stroke.on, stroke.offer.kind, stroke.offer.label)
            for cell in stroke.cells
            for spot in action.spots.get(cell, ())
            if (action.on, frozenset(spot.cells), spot.tile) == _place(stroke)
        )
        if (move := next(fitting, None)) is None:
            return ()
        moves.append(move)
        state = RULES.apply(state, move)
    return tuple(moves)
