"""What a table's sensors tell its referee."""

from dataclasses import dataclass
from typing import Literal

from trestle.sensing.observation import Observation
from trestle.sensing.rig import Rig

Sense = Literal["dice", "weight"]
DieState = Literal["moving", "rolled", "placed", "cocked", "lost"]
AlarmStage = Literal["check", "alarm", "rebuild"]
DICE_SLOTS = 5


@dataclass(frozen=True)
class DieSignal:
    """One of the table's dice changed. "placed" is a position that no roll led to."""

    slot: int  # from 0
    state: DieState
    face: int | None  # 1-6, as numbered on the stickers
    at_s: float  # when it happened, on the host's clock; after an outage, long ago


Signal = DieSignal | Observation


@dataclass(frozen=True)
class DieStatus:
    slot: int
    present: bool  # a node has heard it lately
    battery_percent: int | None


@dataclass(frozen=True)
class Sensors:
    """The hardware that a table has now, and how it is doing."""

    dice: tuple[DieStatus, ...] = ()
    rig: Rig | None = None
    weighing: bool = False  # the rig's samples are arriving and can be trusted
