"""A table's load cells as small charts on one scale, so that the cell that moves most shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from trestle.devices.health.traces import TRACE_S, CellTrace

WIDTH, HEIGHT = 200, 60
_SPANS_G = (2, 5, 10, 25, 50, 100, 250, 500, 1000)
_FILL = 0.9


@dataclass(frozen=True)
class Charts:
    span_g: int
    lines: list[tuple[CellTrace, str]]  # each with the points of its polyline


def charts(traces: Sequence[CellTrace]) -> Charts:
    ranges_g = [
        max(trace.load_g) - min(trace.load_g)
        for trace in traces
        if trace.load_g and (trace.cell is None or trace.cell.code in ("ok", "slow"))
    ]
    widest_g = max(ranges_g, default=0)
    span_g = next((span for span in _SPANS_G if widest_g <= span), _SPANS_G[-1])
    return Charts(span_g, [(trace, _points(trace, span_g)) for trace in traces])


def _points(trace: CellTrace, span_g: float) -> str:
    middle_g = (max(trace.load_g, default=0) + min(trace.load_g, default=0)) / 2
    points = []
    for age_s, load_g in zip(trace.age_s, trace.load_g, strict=True):
        rise = max(-0.5, min((load_g - middle_g) / span_g, 0.5))
        points.append(f"{WIDTH * (1 - age_s / TRACE_S):.0f},{HEIGHT * (0.5 - _FILL * rise):.1f}")
    return " ".join(points)
