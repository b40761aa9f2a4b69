"""The last few seconds of each load cell, thinned out for a small chart."""

from dataclasses import dataclass

import numpy as np

from trestle.devices.devices import Devices
from trestle.devices.health.survey import CellStatus, Survey
from trestle.sensing.recording import Floats
from trestle.sensing.rig_file import default_rig

TRACE_S = 10.0
POINTS = 100


@dataclass(frozen=True)
class CellTrace:
    node: str | None
    channel: int
    cell: CellStatus | None  # None for a channel that the table's rig does not use
    rate_hz: float
    age_s: list[float]
    load_g: list[float]  # from the first point; by a nominal gain where there is no rig


def traces(devices: Devices, seen: Survey, table_id: str) -> list[CellTrace]:
    """The rig's cells, and then every other channel of the table's nodes."""
    rig = devices.rig(table_id)
    gains = {cell.cell: cell.counts_per_g for cell in rig.cells} if rig else {}
    cells = next(table.cells for table in seen.tables if table.id == table_id)
    nodes = seen.nodes_of(table_id)
    used = {(cell.node, cell.channel) for cell in cells}
    wanted: list[tuple[str | None, int, CellStatus | None]] = [
        (cell.node, cell.channel, cell) for cell in cells
    ]
    wanted += [
        (node.id, channel, None)
        for node in nodes
        for channel in range(node.channels)
        if (node.id, channel) not in used
    ]
    heard = {node.id: devices.samples(node.id, seen.now_s - TRACE_S)[0] for node in nodes}
    nominal = default_rig().cells[0].counts_per_g
    found = []
    for node_id, channel, cell in wanted:
        age_s = load_g = np.empty(0)
        if node_id in heard:
            samples = heard[node_id]
            own = samples.cell == channel
            age_s = seen.now_s - samples.time_s[own]
            load_g = samples.counts[own] / gains.get(cell.cell if cell else -1, nominal)
        found.append(CellTrace(node_id, channel, cell, _rate_hz(age_s), *_thinned(age_s, load_g)))
    return found


def _rate_hz(age_s: Floats) -> float:
    span_s = float(np.ptp(age_s)) if len(age_s) else 0.0
    return (len(age_s) - 1) / span_s if span_s else 0.0


def _thinned(age_s: Floats, load_g: Floats) -> tuple[list[float], list[float]]:
    """Medians, so that one corrupt sample cannot flatten the chart."""
    if not len(age_s):
        return [], []
    samples = -(-len(age_s) // POINTS)
    ages_s, loads_g = (
        np.median(column[len(column) % samples :].reshape(-1, samples), axis=1)
        for column in (age_s, load_g)
    )
    return ages_s.tolist(), (loads_g - loads_g[0]).tolist()
