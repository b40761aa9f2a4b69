"""A player's board and score as markup, for the TV and for phones."""

from collections.abc import Iterable
from functools import cache

from markupsafe import Markup

from trestle.sdk import GameView, remembered

from ..rules import CELLS, Board, Score, ScorePart, Sheet, State
from ..rules.snapshots import seen_round
from . import render
from .art.board import SIZE, board_art
from .art.lights import lights, part_icon, signed
from .art.routes import CELL


def board_svg(
    board: Board,
    challenge: bool,
    fresh: Iterable[str] = (),
    lit: Score | None = None,
    over: str = "",
) -> Markup:
    """With `lit`, it carries the lights for that score. `over` lies above the routes."""
    beneath, above = lights(board, lit) if lit else ("", "")
    art = board_art(board, challenge, fresh, beneath)
    return Markup(f'<svg viewBox="0 0 {SIZE} {SIZE}" aria-hidden="true">{art}{over}{above}</svg>')


def fresh_cells(sheet: Sheet) -> list[str]:
    """What the newest roll has put on a board, or what is new in the newest snapshot."""
    if sheet.real:
        new = sheet.board.filled - sheet.shown[0].board.filled if sheet.seen else ()
        return [cell for cell in CELLS if cell in new]
    return [cell for cell in CELLS if cell in sheet.board.filled - sheet.opening.filled]


def part_glyph(part: ScorePart) -> Markup:
    return _framed(part_icon(part))


@cache
def _framed(art: str) -> Markup:
    return Markup(f'<svg class="glyph" viewBox="0 0 {CELL} {CELL}" aria-hidden="true">{art}</svg>')


def unseen(sheet: Sheet) -> bool:
    """Whether the routes are on a real board and nowhere else."""
    return sheet.real and (sheet.pad is not None or not (sheet.handed_in or sheet.board.tiles))


def activity(state: State, seat: int) -> str:
    """What a seat is doing, in a word or two."""
    sheet = state.sheets[seat]
    if sheet.skipped:
        return "Skipped"
    if seat in state.waiting_for:
        return "Scoring" if sheet.real else "Drawing"
    if sheet.real:
        seen = seen_round(state, seat)
        return "Ready" if seen == state.round else f"After round {seen}" if seen else "Real board"
    return "" if state.phase == "over" or (state.rolls == 0 and not state.task) else "Ready"


def sheet_figure(game: GameView, seat: int) -> Markup:
    """A board to look at, with its player's name and the parts of its score."""
    state: State = game.state
    sheet, player = state.sheets[seat], game.players[seat]
    doing = "" if game.finished else activity(state, seat)
    won = seat in game.winners

    def draw() -> Markup:
        lit = sheet.score if game.finished and not unseen(sheet) else None
        fresh = () if game.finished else fresh_cells(sheet)
        return render(
            "sheet.html",
            player=player,
            sheet=sheet,
            unseen=unseen(sheet),
            doing=doing,
            seen=None if sheet.handed_in else seen_round(state, seat),
            won=won,
            finished=game.finished,
            board=board_svg(sheet.board, state.setup.challenge, fresh, lit),
            part_glyph=part_glyph,
            signed=signed,
        )

    return remembered((game.id, "sheet", seat), (sheet, player, doing, won, game.finished), draw)
