"""A table as its screens see it."""

from dataclasses import dataclass

from trestle.devices.health.condition import Notice
from trestle.sdk import GameView, MeasuredSet


@dataclass(frozen=True)
class TableView:
    """Immutable, and so safe to read from any thread."""

    id: str
    name: str  # users' text
    version: int  # rises with every change
    game: GameView | None
    notices: tuple[Notice, ...] = ()
    dice: int = 0  # how many electronic dice the table has
    has_rig: bool = False
    measured_set: MeasuredSet | None = None  # if the owner might keep it in the rig
    unattended: bool = False  # its game has been left, and anyone may start another
