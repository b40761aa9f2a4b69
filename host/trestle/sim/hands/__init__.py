"""Virtual people who play Tokyo Highway on a virtual rig. The host sees only what it weighs."""

from trestle.sim.hands.builder import Builder
from trestle.sim.hands.habits import Habits, habits_named
from trestle.sim.hands.hands import Hands
from trestle.sim.hands.plan import Plan, plan_game
from trestle.sim.hands.simulated_game import SimulatedGame, simulate_game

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
