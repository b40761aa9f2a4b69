"""What a game supplies so that the shared pages can show it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path

from markupsafe import Markup

from trestle.sdk.cues import Cue, result_cue
from trestle.sdk.dice.referee import DiceReport
from trestle.sdk.templates import render
from trestle.sdk.views import GameView

# Named pieces of a page, in document order. The stream sends only those that changed.
Regions = Mapping[str, Markup]


class Pages(ABC):
    """Called from several threads at once, and for replays as well as for live games."""

    slug: str  # the class of its stage, and the address of its files: /static/SLUG/
    static: Path | None = None  # their folder; pages load its game.css and game.js, if any

    @abstractmethod
    def tv(self, game: GameView) -> Regions:
        """The stage: all of the TV but the header, the scores, the QR code and the notices."""

    @abstractmethod
    def phone(self, game: GameView, seat: int) -> Regions:
        """What that seat plays on, between the shared header and the shared menu."""

    def how_to_play(self) -> Markup:
        return Markup()

    def badge(self, game: GameView, seat: int) -> Markup:
        """A line under a player's name on the scoreboard, such as supplies or "drawing"."""
        return Markup()

    def absence(self, game: GameView, seat: int) -> str:
        """A word such as "Out" beside the name, on phones, of a player who has no more turns."""
        return ""

    def cues(self, game: GameView) -> Iterable[Cue]:
        """What the caller says of the game as it stands. Each is said once, when it appears."""
        if game.finished:
            return [result_cue([player.score for player in game.players], game.winners)]
        seat = game.rules.whose_turn(game.state) if len(game.players) > 1 else None
        turn = [] if seat is None else [Cue(f"{{{seat}}} to play.", sound="turn")]
        return turn + _dice_trouble(game.report)

    def picture(self, game: GameView) -> str:
        """A complete SVG document of the position, with its styles inside."""
        return render("trestle/scores.svg", game=game)


def _dice_trouble(report: object) -> list[Cue]:
    if not (isinstance(report, DiceReport) and (report.trouble or report.late)):
        return []
    statuses = {die.status for die in report.dice}
    if "moving" in statuses:
        return []
    # A die that is not answering may only be waking up.
    return [Cue(report.text, sound="attention", patient="missing" in statuses)]
