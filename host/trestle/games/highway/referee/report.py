"""What the pages and the API are told of the referee's mind. Fields are never renamed."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from trestle.sdk import AlarmStage, Json, MeasuredSet, Point, Report


class Button(Struct, frozen=True):
    label: str
    command: Json


class Note(Struct, frozen=True):
    code: str
    text: str
    buttons: list[Button]


class HeldRoad(Note, frozen=True):
    player: int
    from_mm: Point
    to_mm: Point


class Question(Struct, frozen=True):
    text: str
    at_mm: Point | None
    answers: list[Button]
    tap: Json | None = None  # the command for a tap on the map, without its `at_mm`


class RisingColumn(Struct, frozen=True):
    player: int | None
    at_mm: Point
    discs: int


class PadReport(Struct, frozen=True):
    name: str
    at_mm: Point | None
    discs: int
    tap: Json


class AlarmTrace(Struct, frozen=True):
    start_s: float  # from the alarm
    period_s: float
    weight_g: tuple[float, ...]
    reference_g: tuple[float, ...]


class Check(Struct, frozen=True):
    text: str
    at_mm: Point | None
    trace: AlarmTrace | None
    buttons: list[Button]


class Offender(Button, frozen=True):
    player: int
    chosen: bool


class Suspect(Button, frozen=True):
    id: str
    kind: Literal["road", "column", "car", "object"]
    road: int
    owner: int
    at_mm: Point
    chance: float | None
    fell: bool


class Owed(Struct, frozen=True):
    to: int
    discs: int
    yellow: int = 0  # how many of them


class RaisedAlarm(Check, frozen=True):
    offender: int
    offenders: list[Offender]
    pieces: list[Suspect]
    payments: list[Owed]


class GuideStep(Struct, frozen=True):
    text: str
    pieces: list[str]
    command: Json


class Balance(Struct, frozen=True):
    ok: bool
    text: str
    off_g: float
    off_g_mm: int
    at_mm: Point | None


class RebuildGuide(Struct, frozen=True):
    steps: list[GuideStep]
    step: int
    weight: Balance | None
    buttons: list[Button]


class HighwayReport(Report, frozen=True):
    following: bool = False
    alternatives: Sequence[Button] = ()
    notes: Sequence[Note] = ()
    building: RisingColumn | None = None
    provisional: int | None = None
    question: Question | None = None
    broken_rule: HeldRoad | None = None
    check: Check | None = None
    alarm: RaisedAlarm | None = None
    rebuild: RebuildGuide | None = None
    pads: Sequence[PadReport] = ()
    measured_set: MeasuredSet | None = None

    @property
    def alarm_stage(self) -> AlarmStage | None:
        if self.rebuild:
            return "rebuild"
        return "alarm" if self.alarm else "check" if self.check else None

    @property
    def all_clear(self) -> Json | None:
        if self.alarm_stage == "check":
            return {"type": "dismiss", "what": "check"}
        return {"type": "false_alarm"} if self.alarm_stage == "alarm" else None

    @property
    def set_on_offer(self) -> MeasuredSet | None:
        return self.measured_set
