"""The part of a phone that shows a real board to the table, by photo or by hand."""

from functools import cache

from markupsafe import Markup

from trestle.sdk import GameView

from ..photos.drafts import draft
from ..rules import CELLS, EXITS, SPECIALS, Board, State
from ..rules.dice import ROUTE_SLOTS
from ..rules.pieces import PIECES
from ..rules.snapshots import dues, seen_round
from ..rules.state import Setup
from . import render
from .art.dice import glyph_art
from .sheets import board_svg
from .speech import tile_in_words


def invitation(game: GameView, seat: int) -> Markup:
    state: State = game.state
    sheet = state.sheets[seat]
    if game.finished or not sheet.real or sheet.skipped or not state.round:
        return Markup()
    return render(
        "phone_show.html",
        current=sheet.handed_in or (seen_round(state, seat) == state.round and not state.last_turn),
        drafts=[draft(due) for due in dues(state, seat)],
        final=state.round if state.last_turn else None,
    )


def editor(game: GameView, seat: int) -> Markup:
    """It stays the same all game, so an update never disturbs a board that is being checked."""
    playing = game.state.sheets[seat].real and not game.finished
    return _editor(game.state.setup) if playing else Markup()


@cache
def _editor(setup: Setup) -> Markup:
    rolled = (PIECES[face.id] for slot in ROUTE_SLOTS for face in setup.dice[slot].faces)
    tiles = {tile: piece for piece in (*rolled, *SPECIALS) for tile in piece.tiles}
    marks = {mark.name: mark for mark in setup.expansion.marks}
    box = {
        "tiles": {tile: [piece.id, tile_in_words(tile)] for tile, piece in tiles.items()},
        "marks": {
            name: "cell" if mark.fills else "exit" if mark.at_exit else "corner"
            for name, mark in marks.items()
        },
        "exits": EXITS,
    }
    return render(
        "phone_snapshot.html",
        box=box,
        art={
            **{tile: Markup(glyph_art(tile, None)) for tile in tiles},
            **{name: Markup(glyph_art(None, name)) for name in marks},
        },
        blank=board_svg(Board(), setup.challenge),
        cells=CELLS,
        exits=EXITS,
    )
