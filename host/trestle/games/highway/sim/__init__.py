"""Virtual people who play Tokyo Highway on a virtual rig. The host sees only what it weighs."""

from .builder import Builder
from .habits import Habits, habits_named
from .hands import Hands
from .plan import Plan, plan_game
from .simulated_game import SimulatedGame, simulate_game

__all__ = [
    "Builder",
    "Habits",
    "Hands",
    "Plan",
    "SimulatedGame",
    "habits_named",
    "plan_game",
    "simulate_game",
]
