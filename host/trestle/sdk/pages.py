"""What a game supplies so that the shared pages can show it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup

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

    def picture(self, game: GameView) -> str:
        """A complete SVG document of the position, with its styles inside."""
        return render("trestle/scores.svg", game=game)
