"""A weighing plate, or pads, in simulation: forces go in and raw counts come out."""

from trestle.sim.plate.plate import VirtualPlate
from trestle.sim.plate.playback import Playback
from trestle.sim.plate.room import ROOMS

__all__ = ["ROOMS", "Playback", "VirtualPlate"]
