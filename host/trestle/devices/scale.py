"""A table's rig at work: batches from its nodes in, observations out."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import groupby
from math import inf

from trestle.devices.samples import LONGEST_BATCH_S, in_order
from trestle.devices.tape import UNWIRED, Tape
from trestle.sensing.detector import Detector
from trestle.sensing.falls import Jolt
from trestle.sensing.health import Health
from trestle.sensing.observation import Observation
from trestle.sensing.rig import Rig, channel_of
from trestle.store.spool import SpooledBatch

SPOOL_S = 30.0
IN_TRANSIT_S = 1.5  # samples this far behind the clock are late, not missing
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
        self._fed: dict[str, tuple[float, float]] = {}  # each node's last batch: its end and span
        self._cell_maps: dict[tuple[str, bool], list[int]] = {}
        self._replayed_s = -inf

    @property
    def newest_s(self) -> float:
        return max((end_s for end_s, _ in self._fed.values()), default=-inf)

    def replay(self, batches: Sequence[SpooledBatch], usual_node: str | None) -> list[Observation]:
        """Catch up from the spool. Most of what this finds is in the log already."""
        runs = groupby(batches, key=lambda batch: batch.node_id)
        found = [each for _, run in runs for each in self.feed(list(run), usual_node)]
        self._replayed_s = self.newest_s
        # What was decided well before the end was either logged then, or never seen at all.
        sure_s = min((end_s for end_s, _ in self._fed.values()), default=-inf) - 1
        return [each for each in found if each.decided_s > sure_s]

    def feed(self, batches: Sequence[SpooledBatch], usual_node: str | None) -> list[Observation]:
        """`batches` are one node's, in order. `usual_node` serves the cells that name none."""
        node_id = batches[-1].node_id
        cells = self._cell_map(node_id, node_id == usual_node)
        if not (samples := in_order(batches, cells)):
            return []
        end_s = samples[-1][0]
        if end_s < self._fed.get(node_id, (end_s,))[0] - LONGEST_BATCH_S:  # its clock went back
            self._replayed_s = -inf
        self._fed[node_id] = end_s, end_s - batches[-1].at_s
        self.tape.add(batches, cells)
        found = self._unsaid + self._detector.take(samples)
        self._unsaid = []
        if found:
            said = {each.surface: each for each in self.recent}
            self.recent += [each for each in found if not self.is_repeat(each, said)]
        return found

    def retune(self, rig: Rig) -> None:
        """Go on with a rig that weighs alike. Its detector catches up, so it is never deaf."""
        self.rig, self._detector = rig, Detector(rig)
        self._replayed_s = newest_s = self.newest_s
        found = self._detector.feed(*self.tape.between(newest_s - SPOOL_S))
        # The old detector may have been about to say these. Past alarms are not raised afresh.
        self._unsaid = [each for each in found if each.decided_s > newest_s - SAME_OBSERVATION_S]

    def jolts(self, since_s: float) -> list[Jolt]:
        return self._detector.jolts(since_s)

    def is_repeat(self, found: Observation, last_logged: Mapping[str, Observation]) -> bool:
        last = last_logged.get(found.surface)
        if last is None or found.at_s > self._replayed_s:
            return False
        if found.kind == last.kind and abs(found.at_s - last.at_s) < SAME_OBSERVATION_S:
            return True  # however much longer this detector took over it
        allowance_s = SAME_OBSERVATION_S if found.kind == last.kind else 0.001
        return found.decided_s <= last.decided_s + allowance_s

    def health(self, now_s: float) -> Health:
        # A node sends a batch only when it is whole.
        span_s = max((span_s for _, span_s in self._fed.values()), default=0.0)
        return self._detector.health(now_s - IN_TRANSIT_S - span_s)

    def _cell_map(self, node_id: str, is_usual: bool) -> list[int]:
        if (node_id, is_usual) not in self._cell_maps:
            cells = self._cell_maps[node_id, is_usual] = [UNWIRED] * 256
            for cell in self.rig.cells:
                here = cell.node == node_id or (is_usual and cell.node is None)
                if here and channel_of(cell) < len(cells):
                    cells[channel_of(cell)] = cell.cell
        return self._cell_maps[node_id, is_usual]
