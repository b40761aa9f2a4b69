"""What the TV and each phone show, inside the pages that all games share."""

from pathlib import Path

from markupsafe import Markup

from trestle.sdk import DiceReport, GameView, Pages, Regions, Templates, dice_tray

from .rules import State
from .scoring import BOXES, label, points

View = GameView[State, DiceReport]
FOLDER = Path(__file__).parent
render = Templates(FOLDER / "templates", BOXES=BOXES, label=label, points=points).render


class YachtPages(Pages):
    slug = "yacht"
    static = FOLDER / "static"

    def tv(self, game: View) -> Regions:
        card = render("cards.html", game=game)
        if game.finished:
            return {"cards": card}
        return {"dice": dice_tray(game.report, game.state.faces), "cards": card}

    def phone(self, game: View, seat: int) -> Regions:
        playing = seat == game.state.turn and not game.finished
        card = render("card.html", state=game.state, seat=seat, playing=playing)
        if game.finished:
            return {"card": card}
        return {"dice": dice_tray(game.report, game.state.faces, controls=playing), "card": card}

    def badge(self, game: View, seat: int) -> Markup:
        if game.finished or seat != game.state.turn:
            return Markup()
        return Markup('<span class="chip warn">Rolls left: {}</span>').format(game.state.rolls_left)

    def how_to_play(self) -> Markup:
        return render("rules.html")
