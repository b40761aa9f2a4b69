"""Tokyo Highway: the basic game and the mission variant."""

from .rules import RULES, new_city

__all__ = ["RULES", "new_city"]
