"""The plug-in."""

from trestle.sdk import Game

from .pages.pages import HighwayPages
from .referee.referee import HighwayReferee
from .rules import RULES

GAME = Game(RULES, HighwayPages(), HighwayReferee, "weight", demo=f"{__package__}.sim.party:DEMO")
