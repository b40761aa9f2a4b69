"""The games that Trestle referees. A new game is registered here, and nowhere else."""

from trestle.games.highway import rules as highway
from trestle.games.railroad import rules as railroad
from trestle.games.highway.referee import HighwayReferee
from trestle.games.railroad.referee import RailroadReferee
from trestle.sdk.game import GameKind
from trestle.games.highway import pages as highway_pages
from trestle.games.railroad import pages as railroad_pages
from trestle.sdk.pages import GamePages

_REGISTERED: tuple[tuple[GameKind, GamePages], ...] = (
    (GameKind(railroad.RULES, RailroadReferee, senses="dice"), railroad_pages.PAGES),
    (GameKind(highway.RULES, HighwayReferee, senses="weight"), highway_pages.PAGES),
)
GAMES = tuple(kind for kind, _ in _REGISTERED)
PAGES = {kind.rules.id: pages for kind, pages in _REGISTERED}
