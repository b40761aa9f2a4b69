"""What the how-to-play takes from the rules themselves, so that the two cannot drift apart."""

from markupsafe import Markup

from ..rules import (
    DICE,
    EXPANSIONS,
    GOALS,
    NETWORK_POINTS,
    SPECIALS,
    UNCONFIRMED,
    read_board,
    score_board,
)
from .art.dice import glyph
from .sheets import board_svg, part_glyph

_EXAMPLE = read_board("""
.... H.H. .... R.R. .... .... ....
.R.R hrhr .R.R R..R .... .... ....
.... HH.. .H.H ..HH .... .... ....
.... .... .... HHH. .H.H .H.H .H.H
.... .... .... H.R. .... .... ....
.... .... .... RRR. .... .... ....
.... .... .... R.R. .... .... ....
""").board


def handbook() -> dict[str, object]:
    score = score_board(_EXAMPLE)
    return {
        "example": board_svg(_EXAMPLE, challenge=False, lit=score),
        "parts": {part.key: (part, part_glyph(part)) for part in score.parts},
        "total": score.total,
        "network_points": NETWORK_POINTS,
        "faces": {
            die.id: {face.label: Markup(glyph(face.tile, face.id)) for face in die.faces}
            for die in DICE.values()
        },
        "specials": {piece.label: Markup(glyph(piece.tile, None)) for piece in SPECIALS},
        "buildings": {
            name: Markup(glyph(None, name)) for name in ("factory", "university", "village")
        },
        "expansions": [expansion for expansion in EXPANSIONS.values() if expansion.die],
        "goals": [card.label for card in GOALS.values()],
        "unconfirmed": UNCONFIRMED,
    }
