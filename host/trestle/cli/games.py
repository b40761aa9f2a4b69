"""The games that Trestle referees. A new game is registered here, and nowhere else."""

from trestle.games import highway, railroad
from trestle.referee.highway import HighwayReferee
from trestle.referee.railroad import RailroadReferee
from trestle.tables.catalogue import GameKind
from trestle.web import highway as highway_pages
from trestle.web import railroad as railroad_pages
from trestle.web.game_pages import GamePages

_REGISTERED: tuple[tuple[GameKind, GamePages], ...] = (
    (GameKind(railroad.RULES, RailroadReferee, senses="dice"), railroad_pages.PAGES),
    (GameKind(highway.RULES, HighwayReferee, senses="weight"), highway_pages.PAGES),
)
GAMES = tuple(kind for kind, _ in _REGISTERED)
PAGES = {kind.rules.id: pages for kind, pages in _REGISTERED}
