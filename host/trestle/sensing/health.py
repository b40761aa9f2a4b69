"""How a rig is doing, in words that a screen can show."""

from dataclasses import dataclass
from typing import Literal

CellCode = Literal[
    "ok", "starting", "silent", "dead", "saturated", "corrupt", "drifting", "noisy", "slow"
]

_SENTENCES: dict[CellCode, str] = {
    "ok": "{cell} is working.",
    "starting": "{cell} is starting.",
    "silent": "{cell} is sending nothing. Check its node, and the converter's power and wires.",
    "dead": "{cell} sends the same reading every time. Check the converter's data wire.",
    "saturated": "{cell} is at the end of its range. Take the load off, or check its four wires.",
    "corrupt": "{cell} sends many corrupt readings. Check the converter's clock and data wires.",
    "drifting": "{cell} is drifting. Let it warm up, and check that E- is joined to ground.",
    "noisy": "{cell} is too noisy to weigh pieces. Move its leads away from the radio.",
    "slow": "{cell} is too slow to hear falls. Set the converter's RATE pin for 80 samples/s.",
}


@dataclass(frozen=True)
class CellHealth:
    cell: int
    code: CellCode
    sentence: str
    rate_hz: float | None
    noise_g: float | None  # rms of one reading
    drift_g_per_min: float | None  # over the last minute; meaningful while nobody plays
    rejected: int  # samples, since the detector started


@dataclass(frozen=True)
class Problem:
    code: str  # a cell's, or `draughty`, `gap`, `restless` or `loud`
    sentence: str
    cell: int | None = None


@dataclass(frozen=True)
class Health:
    trusted: bool  # every surface can weigh
    hears_falls: bool
    cells: tuple[CellHealth, ...]
    problems: tuple[Problem, ...]
    untrusted: tuple[str, ...]  # the surfaces that cannot weigh
    draught_g: float  # rms force of the air on the worst surface
    gaps: int
    last_gap_s: tuple[float, float] | None
    room_g: float = 0.0  # how hard the room keeps jolting the worst surface


def describe(code: CellCode, cell: int, place: str) -> str:
    return _SENTENCES[code].format(cell=f"Cell {cell} ({place})")
