"""Calibrating a table's rig from its live cells, and moving rigs in and out as TOML."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Lock

from trestle.sensing.calibration import MIN_MASS_G as MIN_MASS_G  # the page may not import sensing
from trestle.sensing.calibration import BadCalibration, steady_counts
from trestle.sensing.observation import Point
from trestle.sensing.rig import Pieces, Rig, Tuning
from trestle.sensing.rig_file import MAX_RIG_CHARACTERS, dump_rig, parse_rig
from trestle.play.access import Caller
from trestle.devices.calibration.amendments import amended
from trestle.devices.calibration.run import EMPTY, Fault, Sheet, cells_read
from trestle.devices.calibration.steps import Kind, Step, first_rig
from trestle.refusals import NotFound, Refusal
from trestle.devices.health.survey import NodeStatus, sockets, survey
from trestle.play.venue import Venue
from trestle.devices.wiring import between, by_cell
from trestle.text import decode

MAX_RIG_BYTES = 2 * MAX_RIG_CHARACTERS  # UTF-16 takes two for each
MAX_MASS_G = 500.0  # a 1 kg cell carries its share of the plate as well
READING_S = 1.5
ABANDONED_S = 600.0
CLEARING_S = 20.0


@dataclass(frozen=True)
class StepStatus:
    id: str
    kind: str
    surface: str | None
    number: int
    at_mm: Point
    optional: bool
    state: str  # "wanted", "taken" or "skipped"


@dataclass(frozen=True)
class Progress:
    kind: Kind
    mass_g: float
    next: str | None  # "empty", a step's id, or None if there is a fault or nothing is left
    steps: list[StepStatus]
    fault: Fault | None
    fitted: bool
    error_mg: float | None
    error_mm: float | None
    reversed_cells: list[int]
    pieces: Pieces


class Calibrations:
    """One at a time for each table. The table's own rig stays as it is until `finish`."""

    def __init__(self, venue: Venue) -> None:
        self._venue = venue
        self._devices = venue.devices
        self._sheets: dict[str, Sheet] = {}
        self._lock = Lock()

    def progress(self, table_id: str) -> Progress | None:
        self._venue.table(table_id)
        with self._lock:
            sheet = self._sheets.get(table_id)
            return _progress(sheet) if sheet else None

    def begin(
        self,
        caller: Caller,
        table_id: str,
        kind: Kind,
        mass_g: float,
        cells: Mapping[str, int] | None = None,
    ) -> None:
        caller.must_be_owner()
        if not MIN_MASS_G <= mass_g <= MAX_MASS_G:
            raise Refusal("bad-mass", f"Use a known mass of {MIN_MASS_G:g} to {MAX_MASS_G:g} g.")
        with self._lock:
            if table_id in self._sheets:
                raise Refusal("calibrating", "A calibration has begun. Finish or discard it.")
            rig = first_rig(kind, self._devices.rig(table_id), self._nodes(table_id), cells)
            self._keep_from_games(caller, table_id)
            self._sheets[table_id] = Sheet(kind, rig, mass_g)

    def read(self, caller: Caller, table_id: str, step_id: str) -> None:
        """Take the cells' present level as that of `step_id`, or as the empty one."""
        with self._sheet(caller, table_id) as sheet:
            step = None if step_id == EMPTY else sheet.step(step_id)
            self._keep_from_games(caller, table_id)
            now_s = self._venue.clock()
            try:
                counts = self._levels(table_id, sheet.rig, step, now_s)
                if step is None:
                    sheet.take_empty(counts, now_s)
                else:
                    sheet.take(step, counts, now_s)
            except BadCalibration as error:
                raise Refusal(error.code, error.sentence) from None

    def skip(self, caller: Caller, table_id: str, step_id: str) -> None:
        with self._sheet(caller, table_id) as sheet:
            sheet.skip(sheet.step(step_id))

    def repeat(self, caller: Caller, table_id: str, step_ids: Sequence[str]) -> None:
        with self._sheet(caller, table_id) as sheet:
            sheet.repeat([sheet.step(step_id) for step_id in step_ids])

    def finish(
        self, caller: Caller, table_id: str, sizes_mm: Mapping[str, Mapping[str, float]]
    ) -> None:
        """`sizes_mm` is by piece, such as {"stick": {"length_mm": 120}}."""
        with self._sheet(caller, table_id) as sheet:
            if sheet.fault:
                raise Refusal(sheet.fault.code, sheet.fault.sentence)
            if sheet.fit is None:
                raise Refusal("no-fit", "Some readings of the known mass are still to be taken.")
            rig = amended(sheet.fit.rig, {"pieces": sizes_mm})
            self._devices.set_rig(caller, table_id, _tuned_like(self._devices.rig(table_id), rig))
            self._end(caller, table_id)

    def discard(self, caller: Caller, table_id: str) -> None:
        with self._sheet(caller, table_id):
            self._end(caller, table_id)

    @contextmanager
    def _sheet(self, caller: Caller, table_id: str) -> Iterator[Sheet]:
        caller.must_be_owner()
        self._venue.table(table_id)
        with self._lock:
            if table_id not in self._sheets:
                raise NotFound("no-calibration", "No calibration has begun at this table.")
            yield self._sheets[table_id]

    def _keep_from_games(self, caller: Caller, table_id: str) -> None:
        playing = self._venue.table(table_id).has_weighing_game
        if playing and not self._devices.calibrating(table_id):
            raise Refusal("game-running", "A game is using these cells. Finish or stop it first.")
        self._devices.calibrate_for(caller, table_id, ABANDONED_S)

    def _end(self, caller: Caller, table_id: str) -> None:
        del self._sheets[table_id]
        if self._devices.calibrating(table_id):
            # A game that began meanwhile must not see the last load come off.
            listening = self._venue.table(table_id).senses == "weight"
            self._devices.calibrate_for(caller, table_id, CLEARING_S if listening else 0)

    def _nodes(self, table_id: str) -> list[NodeStatus]:
        return survey(self._venue, table_id).nodes_of(table_id)

    def _levels(self, table_id: str, rig: Rig, step: Step | None, now_s: float) -> dict[int, float]:
        nodes, from_s = self._nodes(table_id), now_s - READING_S
        heard = {node.id: self._devices.samples(node.id, from_s - 1)[0] for node in nodes}
        samples = between(by_cell(heard, sockets(rig, nodes)), from_s)
        return steady_counts(samples, cells_read(rig, step))


def export_rig(venue: Venue, table_id: str) -> str:
    return dump_rig(venue.devices.required_rig(table_id))


def import_rig(venue: Venue, caller: Caller, table_id: str, data: bytes) -> None:
    try:
        rig = parse_rig(decode(data))
    except ValueError as error:
        raise Refusal("bad-rig", f"That rig cannot be read: {str(error).rstrip('.')}.") from None
    venue.devices.set_rig(caller, table_id, rig)


def _tuned_like(old: Rig | None, rig: Rig) -> Rig:
    """The sensitivity belongs to the table, and the rest of a tuning to its surfaces."""
    if old is None:
        return rig
    if [each.name for each in old.surfaces] == [each.name for each in rig.surfaces]:
        return replace(rig, tuning=old.tuning)
    return replace(rig, tuning=Tuning(old.tuning.sensitivity))


def _progress(sheet: Sheet) -> Progress:
    states = dict.fromkeys(sheet.skipped, "skipped") | dict.fromkeys(sheet.weighings, "taken")
    fit = sheet.fit
    return Progress(
        sheet.kind,
        sheet.mass_g,
        sheet.next,
        [
            StepStatus(
                s.id, s.kind, s.surface, s.number, s.at_mm, s.optional, states.get(s.id, "wanted")
            )
            for s in sheet.steps
        ],
        sheet.fault,
        fit is not None,
        fit.error_mg if fit else None,
        fit.error_mm if fit else None,
        fit.reversed_cells if fit else [],
        (fit.rig if fit else sheet.rig).pieces,
    )
