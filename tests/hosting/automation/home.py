"""A host that announces and a house that listens, on the evening's clock."""

import json

from tests.hosting.automation.house import House
from trestle.hosting.automation.announcer import Announcer
from trestle.hosting.automation.home_assistant import HomeAssistant
from trestle.play.access import OWNER

BLUE, PINK, RED = [43, 111, 219], [242, 123, 177], [255, 0, 0]
FALL, DISMISS, REBUILT = {"type": "collapse", "player": 1}, {"type": "dismiss"}, {"type": "rebuilt"}
PENALTY = {"type": "penalty", "player": 1, "payments": []}


def road(start, height=2):
    return {"type": "tally", "start": start, "height": height, "cars": 0}


class Wire:
    """Stands in for the publisher and the broker."""

    def __init__(self, house):
        self.house = house  # None while it is off
        self.connection = 1
        self.sent = []
        self.statuses = []

    def publish(self, topic, payload):
        if self.connection:
            self.sent.append((topic, payload))
            if self.house:
                self.house.hear(topic, payload)

    def heard(self):
        statuses, self.statuses = self.statuses, []
        return statuses


class Home:
    def __init__(self, evening, house=None):
        self.evening = evening
        self.house = house or House(evening.clock)
        self.wire = Wire(self.house)
        self.start()

    def start(self):
        venue, clock = self.evening.venue, self.evening.clock
        announcer = Announcer(venue, self.wire, clock)
        assistant = HomeAssistant(venue, announcer.states, self.wire, clock, "http://host:8000")
        self._ticks = announcer.tick, assistant.tick

    def begin(self, names=("Ann", "Bo")):
        """A game of Tokyo Highway in which it is Pink's turn."""
        self.evening.start("tokyo-highway", names, entry="tally")
        self.play(road(0))

    def play(self, *moves):
        for move in moves:
            self.evening.table.play(OWNER, move)
        self.advance()

    def restart_host(self):
        self.evening.restart_host()
        self.start()

    def stop_house(self):
        self.wire.house = None

    def start_house(self):
        self.house.restart()
        self.wire.house = self.house
        self.wire.statuses.append(b"online")

    def advance(self, seconds=0.1):
        for _ in range(round(seconds * 10)):
            self.evening.advance(0.1)
            for tick in self._ticks if self.evening.venue else ():
                tick()
            self.house.tick()

    def news(self, kind, table_id="1", seconds=0.1):
        """The messages of that kind since the last call for any."""
        self.advance(seconds)
        sent, self.wire.sent = self.wire.sent, []
        wanted = f"trestle/v1/tables/{table_id}/{kind}"
        return [json.loads(payload) for topic, payload in sent if topic == wanted]
