"""A live rig's raw counts, to a recording."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

import numpy as np

from trestle.devices.health.survey import Survey, sockets
from trestle.devices.samples import Socket
from trestle.maker.feed import POLL_S, Feed, Hardware
from trestle.maker.host_api import HostError
from trestle.sensing.recording import Samples, write_recording
from trestle.sensing.rig import Rig

GAP_S = 0.5
GIVE_UP_S = 30.0  # longer than a node can hold its samples


@dataclass
class Recorded:
    rows: int = 0
    gaps: int = 0  # of the cell that has most
    newest_s: dict[int, float] = field(default_factory=dict)  # by cell
    failure: str | None = None  # why it ended early

    @property
    def seconds(self) -> float:
        return max(self.newest_s.values(), default=0.0)


@dataclass(frozen=True)
class Subject:
    table_id: str
    rig: Rig
    sockets: dict[int, Socket]


def choose_subject(hardware: Hardware, seen: Survey, table_id: str | None) -> Subject:
    """The table asked for, or the only one with a rig. Raises ValueError with the cause."""
    rigged = [table.id for table in seen.tables if table.cells]
    if table_id is None and len(rigged) > 1:
        raise ValueError(f"Tables {', '.join(rigged)} have rigs. Choose one with --table.")
    if table_id is None and not rigged:
        raise ValueError("No table has a rig. Calibrate one on the devices page.")
    table_id = rigged[0] if table_id is None else table_id
    if table_id not in {table.id for table in seen.tables}:
        raise ValueError(f"There is no table {table_id}.")
    if (rig := hardware.rig(table_id)) is None:
        raise ValueError(f"Table {table_id} has no rig. Calibrate it on the devices page.")
    plugged = sockets(rig, [node for node in seen.nodes_of(table_id) if node.online])
    if missing := [cell.cell for cell in rig.cells if cell.cell not in plugged]:
        raise ValueError(f"The node of cell {missing[0]} is not online. Run `trestle doctor`.")
    return Subject(table_id, rig, plugged)


def record(
    hardware: Hardware, feed: Feed, path: Path, seconds: float | None, stopping: Callable[[], bool]
) -> Recorded:
    """Times count from the feed's start. Rides out a host or node that is away for a while."""
    tally, gaps = Recorded(), dict[int, int]()
    until_s = feed.start_s + (inf if seconds is None else seconds)
    quiet_s = 0.0
    with write_recording(path) as write:
        while True:
            last = stopping()
            try:
                samples, trouble = feed.take(), "The rig has stopped sending."
            except HostError as error:
                trouble = error.evidence
            else:
                kept = samples.between(feed.start_s, until_s)
                kept = kept._replace(time_s=kept.time_s - feed.start_s)
                write(*_counted(kept, tally, gaps))
                # A node that fell silent is waited for, but not for ever.
                last = last or feed.reached_s >= until_s or feed.now_s >= until_s + GIVE_UP_S
                quiet_s = 0.0 if len(samples.cell) else quiet_s
            if quiet_s > GIVE_UP_S:
                tally.failure = trouble
            if last or tally.failure:
                return tally
            hardware.wait(POLL_S)
            quiet_s += POLL_S


def _counted(samples: Samples, tally: Recorded, gaps: dict[int, int]) -> Samples:
    """Without rows that go back in time, as they do if the host's clock is set back."""
    kept = np.ones(len(samples.cell), bool)
    for cell in np.unique(samples.cell).tolist():
        newest_s = tally.newest_s.get(cell, 0.0)
        kept &= (samples.cell != cell) | (samples.time_s >= newest_s)
        times_s = np.append(newest_s, samples.time_s[kept & (samples.cell == cell)])
        gaps[cell] = gaps.get(cell, 0) + int((np.diff(times_s) > GAP_S).sum())
        tally.newest_s[cell] = float(times_s[-1])
    tally.rows += int(kept.sum())
    tally.gaps = max(gaps.values(), default=0)
    return samples.where(kept)
