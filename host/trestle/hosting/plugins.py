"""Finding the installed games."""

import logging
from importlib.metadata import entry_points

from trestle.sdk import Game

log = logging.getLogger(__name__)


def installed_games() -> list[Game]:
    """In the order of their ids. One that cannot be loaded is named, and left out."""
    games: list[Game] = []
    for point in sorted(entry_points(group="trestle.games"), key=lambda point: point.name):
        try:
            games.append(_checked(point.load(), games))
        except (Exception, SystemExit) as error:  # a plug-in may fail in any way
            cause = f"{type(error).__name__}: {error}"
            log.warning("The game %s (%s) was left out. %s", point.name, point.value, cause)
    return sorted(games, key=lambda game: game.rules.id)


def _checked(game: object, others: list[Game]) -> Game:
    if not isinstance(game, Game):
        raise TypeError("its entry point must name a trestle.sdk.Game")
    if game.rules.id in (other.rules.id for other in others):
        raise ValueError(f"another game has the id {game.rules.id}")
    if game.pages.slug in ("shell", "devices", *(other.pages.slug for other in others)):
        raise ValueError(f"the slug {game.pages.slug} is taken")
    return game
