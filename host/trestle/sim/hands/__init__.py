"""Virtual people who play Tokyo Highway on a virtual rig. The host sees only what it weighs."""

from trestle.sim.hands.builder import Builder
from trestle.sim.hands.hands import Hands
from trestle.sim.hands.plan import Plan, plan_game

__all__ = ["Builder", "Hands", "Plan", "plan_game"]
