"""Yacht: five dice, three rolls a turn and twelve boxes to fill."""

from trestle.sdk import Game

from .pages import YachtPages
from .referee import YachtReferee
from .rules import Yacht

GAME = Game(Yacht(), YachtPages(), YachtReferee, senses="dice")
