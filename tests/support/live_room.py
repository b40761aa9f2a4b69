"""Virtual nodes in real time, for a host that is another process."""

import time
from contextlib import closing

from trestle.devices.dice import PLAIN_FACES
from trestle.sensing.rig_file import default_rig, dump_rig
from trestle.store.devices import StoredDie
from trestle.store.store import Store

ENTRANCES = [
    {"type": "entrance", "player": 0, "from_mm": [-250, -200], "to_mm": [-106, -200]},
    {"type": "entrance", "player": 1, "from_mm": [250, 200], "to_mm": [106, 200]},
]


def set_up_tables(folder, *tables):
    """Do an owner's set-up. Each table is a node's id and its dice's ids, and gets a rig."""
    with closing(Store(folder)) as store, store.transaction():
        for node_id, dice in tables:
            table = store.settings.add_table(node_id)
            store.devices.adopt(node_id, table.id)
            for slot, die_id in enumerate(dice):
                store.devices.save_die(StoredDie(die_id, table.id, slot, PLAIN_FACES))
            store.devices.save_rig(table.id, dump_rig(default_rig()))


class LiveRoom:
    def __init__(self):
        self.nodes = []
        self.after_each_step = []
        self._began_s = None

    @property
    def now_s(self):
        """From when it is first asked, so that no node has to race through the time of set-up."""
        self._began_s = self._began_s or time.monotonic()
        return time.monotonic() - self._began_s

    def step(self):
        for node in self.nodes:
            node.run_until(self.now_s)
        for action in self.after_each_step:
            action()

    def step_in_turn(self, round_s):
        """Spread the nodes over a round, as boards that share no clock would be."""
        began_s = self.now_s
        for turn, node in enumerate(self.nodes, 1):
            node.run_until(self.now_s)
            time.sleep(max(began_s + round_s * turn / len(self.nodes) - self.now_s, 0))

    def run(self, seconds, step_s=0.02):
        end_s = self.now_s + seconds
        self.run_until(lambda: self.now_s >= end_s, seconds + 60, step_s)

    def run_until(self, condition, within_s=90, step_s=0.05):
        deadline_s = self.now_s + within_s
        self.step()
        while not condition():
            assert self.now_s < deadline_s, f"still waiting after {within_s} s"
            time.sleep(step_s)
            self.step()

    def close(self):
        for node in self.nodes:
            node.close()
