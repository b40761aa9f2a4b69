"""What the TV's caller is given: all that it might say now. The page knows what it has said."""

from collections.abc import Iterable

import msgspec
from markupsafe import Markup

from trestle.sdk import Cue, GameView, Json

_STOPPED = Cue("The game is stopped.", sound="attention")


def cue_sheet(game: GameView, standing: Iterable[Cue]) -> Markup:
    """A move's cue goes by its number. Any other goes by its words, before the names are in."""
    opening = [] if game.revision else [Cue(f"{game.rules.title}.", sound="start")]
    standing = [_STOPPED] if game.stopped else [*opening, *standing]
    sheet = {
        "game": game.id,
        "revision": game.revision,
        "cues": [
            *(_entry(game, number, cue) for number, cue in game.move_cues),
            *(_entry(game, cue.text, cue) for cue in dict.fromkeys(standing)),
        ],
    }
    return Markup('<i hidden data-cues="{}"></i>').format(msgspec.json.encode(sheet).decode())


def _entry(game: GameView, key: int | str, cue: Cue) -> Json:
    return {
        "key": key,
        "full": game.with_names(cue.text),
        "brief": game.with_names(cue.briefly),
        "sound": cue.sound,
        "urgent": cue.urgent,
        "patient": cue.patient,
    }
