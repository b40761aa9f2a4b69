"""Calibrating a table's rig from its live cells, and moving rigs in and out as TOML."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock

from msgspec.structs import replace

from trestle.devices.calibration.run import EMPTY, CalibrationFault, CalibrationRun, cells_read
from trestle.devices.calibration.steps import CalibrationKind, CalibrationStep, first_rig
from trestle.devices.devices import Devices, amended
from trestle.devices.health.survey import NodeStatus, sockets, survey
from trestle.devices.samples import LONGEST_BATCH_S, by_cell
from trestle.refusals import NotFound, Refusal
from trestle.sensing.calibration import MIN_MASS_G as MIN_MASS_G  # the page may not import sensing
from trestle.sensing.calibration import BadCalibration, steady_counts
from trestle.sensing.observation import Point
from trestle.sensing.rig import Pieces, Rig, Tuning
from trestle.sensing.rig_file import MAX_RIG_CHARACTERS, dump_rig, parse_rig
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
    kind: CalibrationKind
    mass_g: float
    next: str | None  # "empty", a step's id, or None if there is a fault or nothing is left
    steps: list[StepStatus]
    fault: CalibrationFault | None
    fitted: bool
    error_mg: float | None
    error_mm: float | None
    reversed_cells: list[int]
    pieces: Pieces


class Calibrations:
    """One at a time for each table. The table's own rig stays as it is until `finish`."""

    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._runs: dict[str, CalibrationRun] = {}
        self._lock = Lock()

    def progress(self, table_id: str) -> Progress | None:
        self._devices.table(table_id)
        with self._lock:
            run = self._runs.get(table_id)
            return _progress(run) if run else None

    def begin(
        self,
        table_id: str,
        kind: CalibrationKind,
        mass_g: float,
        cells: Mapping[str, int] | None = None,
    ) -> None:
        if not MIN_MASS_G <= mass_g <= MAX_MASS_G:
            raise Refusal("bad-mass", f"Use a known mass of {MIN_MASS_G:g} to {MAX_MASS_G:g} g.")
        with self._lock:
            if table_id in self._runs:
                raise Refusal("calibrating", "A calibration has begun. Finish or discard it.")
            rig = first_rig(kind, self._devices.rig(table_id), self._nodes(table_id), cells)
            self._keep_from_games(table_id)
            self._runs[table_id] = CalibrationRun(kind, rig, mass_g)

    def read(self, table_id: str, step_id: str) -> None:
        """Take the cells' present level as that of `step_id`, or as the empty one."""
        with self._run(table_id) as run:
            step = None if step_id == EMPTY else run.step(step_id)
            self._keep_from_games(table_id)
            now_s = self._devices.clock()
            try:
                counts = self._levels(table_id, run.rig, step, now_s)
                if step is None:
                    run.take_empty(counts, now_s)
                else:
                    run.take(step, counts, now_s)
            except BadCalibration as error:
                raise Refusal(error.code, error.sentence) from None

    def skip(self, table_id: str, step_id: str) -> None:
        with self._run(table_id) as run:
            run.skip(run.step(step_id))

    def repeat(self, table_id: str, step_ids: Sequence[str]) -> None:
        with self._run(table_id) as run:
            run.repeat([run.step(step_id) for step_id in step_ids])

    def finish(self, table_id: str, sizes_mm: Mapping[str, Mapping[str, float]]) -> None:
        """`sizes_mm` is by piece, such as {"stick": {"length_mm": 120}}."""
        with self._run(table_id) as run:
            if run.fault:
                raise Refusal(run.fault.code, run.fault.sentence)
            if run.fit is None:
                raise Refusal("no-fit", "Some readings of the known mass are still to be taken.")
            rig = amended(run.fit.rig, {"pieces": sizes_mm})
            self._devices.set_rig(table_id, _tuned_like(self._devices.rig(table_id), rig))
            self._end(table_id)

    def discard(self, table_id: str) -> None:
        with self._run(table_id):
            self._end(table_id)

    @contextmanager
    def _run(self, table_id: str) -> Iterator[CalibrationRun]:
        self._devices.table(table_id)
        with self._lock:
            if table_id not in self._runs:
                raise NotFound("no-calibration", "No calibration has begun at this table.")
            yield self._runs[table_id]

    def _keep_from_games(self, table_id: str) -> None:
        playing = self._devices.table(table_id).has_weighing_game
        if playing and not self._devices.calibrating(table_id):
            raise Refusal("game-running", "A game is using these cells. Finish or stop it first.")
        self._devices.calibrate_for(table_id, ABANDONED_S)

    def _end(self, table_id: str) -> None:
        del self._runs[table_id]
        if self._devices.calibrating(table_id):
            # A game that began meanwhile must not see the last load come off.
            listening = self._devices.table(table_id).senses == "weight"
            self._devices.calibrate_for(table_id, CLEARING_S if listening else 0)

    def _nodes(self, table_id: str) -> list[NodeStatus]:
        return survey(self._devices, table_id).nodes_of(table_id)

    def _levels(
        self, table_id: str, rig: Rig, step: CalibrationStep | None, now_s: float
    ) -> dict[int, float]:
        nodes, from_s = self._nodes(table_id), now_s - READING_S
        heard = {n.id: self._devices.samples(n.id, from_s - LONGEST_BATCH_S)[0] for n in nodes}
        samples = by_cell(heard, sockets(rig, nodes)).between(from_s)
        return steady_counts(samples, cells_read(rig, step))


def export_rig(devices: Devices, table_id: str) -> str:
    return dump_rig(devices.required_rig(table_id))


def import_rig(devices: Devices, table_id: str, data: bytes) -> None:
    try:
        rig = parse_rig(decode(data))
    except ValueError as error:
        raise Refusal("bad-rig", f"That rig cannot be read: {str(error).rstrip('.')}.") from None
    devices.set_rig(table_id, rig)


def _tuned_like(old: Rig | None, rig: Rig) -> Rig:
    """The sensitivity belongs to the table, and the rest of a tuning to its surfaces."""
    if old is None:
        return rig
    if [each.name for each in old.surfaces] == [each.name for each in rig.surfaces]:
        return replace(rig, tuning=old.tuning)
    return replace(rig, tuning=Tuning(old.tuning.sensitivity))


def _progress(run: CalibrationRun) -> Progress:
    states = dict.fromkeys(run.skipped, "skipped") | dict.fromkeys(run.weighings, "taken")
    fit = run.fit
    return Progress(
        run.kind,
        run.mass_g,
        run.next,
        [
            StepStatus(
                s.id, s.kind, s.surface, s.number, s.at_mm, s.optional, states.get(s.id, "wanted")
            )
            for s in run.steps
        ],
        run.fault,
        fit is not None,
        fit.error_mg if fit else None,
        fit.error_mm if fit else None,
        fit.reversed_cells if fit else [],
        (fit.rig if fit else run.rig).pieces,
    )
