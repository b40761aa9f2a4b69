"""The faces of the dice, and the pieces and symbols that players choose between."""

from functools import cache

from ...rules import Face
from .palette import WHITE
from .routes import CELL, HALF, routes
from .symbols import symbol


def face_svg(face: Face) -> str:
    """A complete SVG of one face, dark on white, that scales to any size."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {CELL} {CELL}">'
        f'<rect width="{CELL}" height="{CELL}" fill="{WHITE}"/>'
        f"{glyph_art(face.tile, face.id)}</svg>"
    )


@cache
def glyph(tile: str | None, symbol_name: str | None) -> str:
    """A tile, or else a symbol, with no background, for a page that labels it in words."""
    art = glyph_art(tile, symbol_name)
    return f'<svg viewBox="0 0 {CELL} {CELL}" aria-hidden="true">{art}</svg>'


def glyph_art(tile: str | None, symbol_name: str | None) -> str:
    if tile:
        return routes([(tile, HALF, HALF)])
    return symbol(symbol_name, HALF, HALF) if symbol_name else ""
