"""Computer players. Importing this is cheap: the search is loaded when it is first asked."""

from .player import LEVELS, TurnScores, choose_turn, weigh_turn

__all__ = ["LEVELS", "TurnScores", "choose_turn", "weigh_turn"]
