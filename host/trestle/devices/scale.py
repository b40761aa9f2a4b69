"""A table's rig at work: batches from its nodes in, observations out."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from trestle.devices.samples import unpack
from trestle.devices.tape import UNWIRED, Tape
from trestle.sensing.detector import Detector
from trestle.sensing.falls import Jolt
from trestle.sensing.health import Health
from trestle.sensing.observation import Observation
from trestle.sensing.rig import Rig
from trestle.store.spool import SpooledBatch

SPOOL_S = 30.0
IN_TRANSIT_S = 1.5  # samples this far behind the clock are late, not missing
HANDOVER_S = 5.0
# A detector that starts from the spool may decide the same thing a little earlier or later.
SAME_OBSERVATION_S = 0.3
OBSERVATIONS_KEPT = 50


def weigh_alike(one: Rig, other: Rig) -> bool:
    """Whether they differ only in their pieces and their tuning."""
    return (one.surfaces, one.reference) == (other.surfaces, other.reference)


class Scale:
    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.unspooled: list[SpooledBatch] = []
        self.trimmed_s = 0.0
        self.tape = Tape()
        self.recent: deque[Observation] = deque(maxlen=OBSERVATIONS_KEPT)
        self._detector = Detector(rig)
        self._unsaid: list[Observation] = []
        self._fed_s: dict[str, float] = {}
        self._usual_node: str | None = None  # serves the cells that name no node
        self._cell_maps: dict[str, NDArray[np.int64]] = {}
        self._replayed_s = float("-inf")

    def replay(self, batches: Sequence[SpooledBatch]) -> list[Observation]:
        """Catch up from the spool. Most of what this finds is in the log already."""
        self._replayed_s = max((batch.at_s for batch in batches), default=self._replayed_s)
        runs = groupby(batches, key=lambda batch: batch.node_id)
        return [observation for _, run in runs for observation in self.feed(list(run))]

    def feed(self, batches: Sequence[SpooledBatch]) -> list[Observation]:
        """`batches` are one node's, in order."""
        node_id, at_s = batches[-1].node_id, batches[-1].at_s
        if at_s < self._fed_s.get(node_id, at_s):  # the host's clock was set back
            self._replayed_s = float("-inf")
        self._fed_s[node_id] = at_s
        if at_s - self._fed_s.get(self._usual_node or "", float("-inf")) > HANDOVER_S:
            self._usual_node, self._cell_maps = node_id, {}
        time_s, channel, counts = unpack(batches)
        cells = self._cell_map(node_id)
        self.tape.add(batches, cells)
        found = self._unsaid + self._detector.feed(time_s, cells[channel], counts)
        self._unsaid = []
        if found:
            said = {each.surface: each for each in self.recent}
            self.recent += [each for each in found if not self.is_repeat(each, said)]
        return found

    def retune(self, rig: Rig) -> None:
        """Go on with a rig that weighs alike. Its detector catches up, so it is never deaf."""
        self.rig, self._detector = rig, Detector(rig)
        self._replayed_s = newest_s = self.tape.newest_s
        found = self._detector.feed(*self.tape.between(newest_s - SPOOL_S))
        # The old detector may have been about to say these. Past alarms are not raised afresh.
        self._unsaid = [each for each in found if each.decided_s > newest_s - SAME_OBSERVATION_S]

    def jolts(self, since_s: float) -> list[Jolt]:
        return self._detector.jolts(since_s)

    def is_repeat(self, found: Observation, last_logged: Mapping[str, Observation]) -> bool:
        last = last_logged.get(found.surface)
        if last is None or found.decided_s > self._replayed_s + 1:
            return False
        allowance_s = SAME_OBSERVATION_S if found.kind == last.kind else 0.001
        return found.decided_s <= last.decided_s + allowance_s

    def health(self, now_s: float) -> Health:
        return self._detector.health(now_s - IN_TRANSIT_S)

    def _cell_map(self, node_id: str) -> NDArray[np.int64]:
        if node_id not in self._cell_maps:
            named = {cell.cell for cell in self.rig.cells if cell.node == node_id}
            cells = np.full(256, UNWIRED, np.int64)
            for channel, cell in self.rig.wiring(node_id).items():
                if channel < len(cells) and (cell in named or node_id == self._usual_node):
                    cells[channel] = cell
            self._cell_maps[node_id] = cells
        return self._cell_maps[node_id]
