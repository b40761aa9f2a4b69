"""A virtual plate with a detector on it."""

from trestle.sensing.detector import Detector
from trestle.sensing.rig_file import default_rig
from trestle.sim.plate import VirtualPlate

RIG = default_rig()


class Table(VirtualPlate):
    def __init__(self, rig=RIG, seed=1, **conditions):
        super().__init__(rig, seed, **conditions)
        self.detector = Detector(rig)

    def listen(self, until_s):
        return self.detector.feed(*self.samples(until_s))

    def codes(self):
        """The cells that are not working."""
        cells = self.detector.health(self.now_s).cells
        return {cell.cell: cell.code for cell in cells if cell.code != "ok"}


def kinds(observations):
    return [seen.kind for seen in observations]


def only(samples, rows):
    return type(samples)(*(column[rows] for column in samples))
