"""What a game supplies so that the shared pages can show it."""

from collections.abc import Mapping
from typing import Protocol

from markupsafe import Markup

from trestle.sdk.views import GameView

# Named pieces of a page, in document order. The stream sends only those that changed.
Regions = Mapping[str, Markup]


class GamePages(Protocol):
    """Called inside a Flask application context, and perhaps outside any request."""

    slug: str  # its folder under templates/ and static/, which holds game.css and game.js
    rules_template: str  # the how-to-play

    def tv(self, game: GameView) -> Regions:
        """The stage: all of the TV but the header, the scores, the QR code and the notices."""

    def phone(self, game: GameView, seat: int) -> Regions:
        """What that seat plays on, between the shared header and the shared menu."""

    def badge(self, game: GameView, seat: int) -> Markup:
        """A line under a player's name on the scoreboard, such as supplies or "drawing"."""

    def picture(self, game: GameView) -> str:
        """A complete SVG document of the position, with its styles inside."""
