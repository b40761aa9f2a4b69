"""What the shared pages ask of Railroad Ink."""

from collections.abc import Iterable

from markupsafe import Markup

from trestle.sdk import Cue, GameView, Pages, Regions
from trestle.sdk.seats import SEAT_SHAPES, seat_fill

from ..rules import State
from . import FOLDER, phone, render, tv
from .art.palette import INK
from .art.picture import Panel, picture
from .cues import standing_cues
from .handbook import handbook
from .sheets import activity, unseen

_TONES = {"Ready": "good", "Drawing": "warn", "Scoring": "warn"}


class RailroadPages(Pages):
    slug = "railroad"
    static = FOLDER / "static"

    def how_to_play(self) -> Markup:
        return render("rules.html", book=handbook())

    def tv(self, game: GameView) -> Regions:
        return tv.tv(game)

    def phone(self, game: GameView, seat: int) -> Regions:
        return phone.phone(game, seat)

    def badge(self, game: GameView, seat: int) -> Markup:
        doing = "" if game.finished else activity(game.state, seat)
        if not doing:
            return Markup()
        return Markup('<span class="chip {}">{}</span>').format(_TONES.get(doing, ""), doing)

    def absence(self, game: GameView, seat: int) -> str:
        return "Skipped" if game.state.sheets[seat].skipped else ""

    def cues(self, game: GameView) -> Iterable[Cue]:
        return (*(() if game.finished else standing_cues(game)), *super().cues(game))

    def picture(self, game: GameView) -> str:
        state: State = game.state
        panels = [
            Panel(
                player.name,
                None if unseen(sheet) else sheet.board,
                sheet.score,
                f'<path d="{SEAT_SHAPES[player.seat]}" fill="{seat_fill(player.colour)}"'
                f' stroke="{INK}"/>',
            )
            for player, sheet in zip(game.players, state.sheets, strict=True)
        ]
        return picture(panels, state.setup.challenge)
