"""The plug-in."""

from trestle.sdk import Game, Referee, RefereeContext

from .pages.pages import HighwayPages
from .referee.referee import HighwayReferee
from .rules import RULES, City


def _referee(city: City, context: RefereeContext) -> Referee[City]:
    """With no map there is nothing to follow."""
    return (HighwayReferee if city.settings.has_map else Referee)(city, context)


GAME = Game(RULES, HighwayPages(), _referee, "weight", demo=f"{__package__}.sandbox:DEMO")
