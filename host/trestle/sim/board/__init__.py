"""Virtual boards and dice. The real firmware runs on them, on a clock that the caller steps."""

from trestle.sim.board.cable import Cable, PtyBridge
from trestle.sim.board.die import VirtualDie
from trestle.sim.board.godice import VirtualGoDice
from trestle.sim.board.node import Broker, VirtualNode
from trestle.sim.board.pixels import VirtualPixels
from trestle.sim.board.radio import VirtualRadio

__all__ = [
    "Broker",
    "Cable",
    "PtyBridge",
    "VirtualDie",
    "VirtualGoDice",
    "VirtualNode",
    "VirtualPixels",
    "VirtualRadio",
]
