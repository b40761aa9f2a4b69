"""Live samples, from a running host or straight from a node."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from trestle.devices.health.survey import Survey
from trestle.devices.samples import LONGEST_BATCH_S, Socket, by_cell
from trestle.sensing.recording import Samples
from trestle.sensing.rig import Rig

POLL_S = 0.25


class Polled(NamedTuple):
    now_s: float
    after_s: float  # where to go on from
    samples: Samples


class Hardware(Protocol):
    def survey(self) -> Survey: ...

    def rig(self, table_id: str) -> Rig | None: ...

    def samples(self, node_id: str, after_s: float) -> Polled: ...

    def wait(self, seconds: float) -> None: ...


class Feed:
    """Each sample of a rig from `start_s` on, once, by cell. Times are the host's."""

    def __init__(self, hardware: Hardware, sockets: Mapping[int, Socket], start_s: float) -> None:
        self.start_s = self.now_s = start_s
        self._hardware = hardware
        self._sockets = sockets
        # The batch that holds the first sample may have begun well before it.
        self._after_s = {node: start_s - LONGEST_BATCH_S for node, _ in sockets.values()}

    @property
    def reached_s(self) -> float:
        """Every node's samples up to here have been taken."""
        return min(self._after_s.values())

    def take(self) -> Samples:
        """If this raises, the next call still gets the samples."""
        heard = {node: self._hardware.samples(node, at_s) for node, at_s in self._after_s.items()}
        self._after_s = {node: each.after_s for node, each in heard.items()}
        self.now_s = max(each.now_s for each in heard.values())
        samples = by_cell({node: each.samples for node, each in heard.items()}, self._sockets)
        return samples.between(self.start_s)
