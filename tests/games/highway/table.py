"""Tokyo Highway at a table with no host."""

from trestle.games.highway.game import GAME
from trestle.sdk import MemoryTable, Sensors, to_json


class HighwayTable(MemoryTable):
    def __init__(self, players, rig, **options):
        super().__init__(GAME, players, options, Sensors(rig=rig, weighing=rig is not None))

    @property
    def city(self):
        return self.state

    @property
    def report(self):
        """As the API gives it."""
        return to_json(self.typed_report)

    @property
    def typed_report(self):
        return super().report
