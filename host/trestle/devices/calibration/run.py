"""One calibration's readings, what they add up to, and which to take next."""

from dataclasses import dataclass, field, replace
from math import dist

from trestle.devices.calibration.steps import CalibrationKind, CalibrationStep, steps_for
from trestle.refusals import NotFound, Refusal
from trestle.sensing import calibration as fitting
from trestle.sensing.calibration import BadCalibration, Counts, Weighing
from trestle.sensing.rig import Rig

EMPTY = "empty"
HANDFUL = 10
# Zeros wander by about a millimetre's worth in a minute.
FRESH_EMPTY_S = 40.0
SPOTS_IN_A_ROW = 3
STALE_EMPTY_S = 180.0


@dataclass(frozen=True)
class CalibrationFault:
    code: str
    sentence: str
    steps: list[str]  # the readings to take again


@dataclass(frozen=True)
class RigFit:
    """The errors are the worst surface's."""

    rig: Rig
    error_mg: float | None = None
    error_mm: float | None = None
    reversed_cells: list[int] = field(default_factory=list)


class CalibrationRun:
    """What it asks for changes only when it is given something, never with time alone.

    Otherwise the page could turn to "clear the plate" under a finger that meant "coins are on".
    """

    def __init__(self, kind: CalibrationKind, rig: Rig, mass_g: float) -> None:
        self.kind = kind
        self.rig = rig
        self.mass_g = mass_g
        self.steps = steps_for(kind, rig)
        self.weighings: dict[str, Weighing] = {}
        self.skipped: set[str] = set()
        self.fit: RigFit | None = None
        self.fault: CalibrationFault | None = None
        self._empty: Counts | None = None
        self._empty_s = 0.0
        self._open: dict[str, float] = {}  # when each known mass since the empty reading was read
        self._last: Weighing | None = None  # if the newest reading was a loaded one
        self._refit()

    @property
    def pending(self) -> CalibrationStep | None:
        """Pieces wait for a good fit, since they are weighed with it."""
        done = self.weighings.keys() | self.skipped
        return None if self.fault else next((s for s in self.steps if s.id not in done), None)

    @property
    def next(self) -> str | None:
        if self._open and self._empty is None:
            return EMPTY
        if (step := self.pending) is None:
            return None
        return EMPTY if self._empty is None else step.id

    def step(self, step_id: str) -> CalibrationStep:
        for step in self.steps:
            if step.id == step_id:
                return step
        raise NotFound("no-such-step", "This calibration has no such reading.")

    def take_empty(self, counts: Counts, now_s: float) -> None:
        if last := self._last:
            before, loaded, now = (
                [levels[cell] for cell in last.loaded]
                for levels in (last.empty, last.loaded, counts)
            )
            if dist(now, loaded) < dist(before, loaded) / 4:
                raise Refusal("still-loaded", "The last load is still on. Take it off first.")
        if now_s - self._empty_s <= STALE_EMPTY_S:
            for step_id, read_s in self._open.items():
                share = (read_s - self._empty_s) / max(now_s - self._empty_s, 1.0)
                self.weighings[step_id] = _between_zeros(self.weighings[step_id], counts, share)
        self._empty, self._empty_s, self._last, self._open = counts, now_s, None, {}
        self._refit()

    def take(self, step: CalibrationStep, counts: Counts, now_s: float) -> None:
        if self._empty is None or now_s - self._empty_s > STALE_EMPTY_S:
            self._empty = None
            raise Refusal("no-empty", "Take everything off, and take a fresh empty reading first.")
        weighing = Weighing(self.mass_g, self._empty, counts, step.at_mm)
        self._check(step, weighing)
        self.weighings[step.id] = self._last = weighing
        self.skipped.discard(step.id)
        if not step.optional:
            self._open[step.id] = now_s
        self._refit()
        following = self.pending
        if (
            now_s - self._empty_s > FRESH_EMPTY_S
            or (step.kind == "spot" and len(self._open) >= SPOTS_IN_A_ROW)
            or step.optional  # the plate has been off, or pieces may be left on it
            or following is None
            or following.optional
        ):
            self._empty = None

    def skip(self, step: CalibrationStep) -> None:
        if not step.optional:
            raise Refusal("needed", "The fit needs that reading.")
        self.weighings.pop(step.id, None)
        self.skipped.add(step.id)
        self._empty = None
        self._refit()

    def repeat(self, steps: list[CalibrationStep]) -> None:
        for step in steps:
            self.weighings.pop(step.id, None)
            self.skipped.discard(step.id)
        self._empty, self._open = None, {}  # wires or shims may be about to change
        self._refit()

    def _check(self, step: CalibrationStep, weighing: Weighing) -> None:
        """Catch at once what would otherwise show only after the last reading."""
        if step.piece and step.surface:
            if self.fit is None:
                raise Refusal("no-fit", "Pieces are weighed after the known mass.")
            fitting.weigh_pieces(
                self.fit.rig, step.surface, step.piece, weighing.empty, weighing.loaded, HANDFUL
            )
            return
        moves = {cell: abs(level - weighing.empty[cell]) for cell, level in weighing.loaded.items()}
        most = max(moves, key=moves.__getitem__)
        if moves[most] < fitting.MIN_COUNTS_PER_G * self.mass_g:
            raise Refusal("no-mass", "Nothing has been added. Put the mass on, and try again.")
        felt = next((s for s in self.rig.surfaces if any(c.cell == most for c in s.cells)), None)
        if felt and felt.name != step.surface:
            raise Refusal("wrong-place", f"The mass is on {felt.name}. Move it to {step.surface}.")

    def _refit(self) -> None:
        self.fit = self.fault = None
        if self._open or any(not s.optional and s.id not in self.weighings for s in self.steps):
            return
        taken = [step for step in self.steps if step.id in self.weighings]
        groups: dict[str | None, list[CalibrationStep]] = {}
        for step in taken:
            if step.piece is None:
                groups.setdefault(step.surface, []).append(step)
        rig, results = self.rig, []
        for surface, steps in groups.items():
            weighings = [self.weighings[step.id] for step in steps]
            try:
                if surface is None:
                    results.append(fitting.calibrate_reference(rig, weighings))
                else:
                    results.append(fitting.calibrate(rig, surface, weighings))
            except BadCalibration as error:
                self.fault = self._blame(error, steps)
                return
            rig = results[-1].rig
        for step in taken:
            if step.piece and step.surface:
                own = self.weighings[step.id]
                try:
                    rig = fitting.weigh_pieces(
                        rig, step.surface, step.piece, own.empty, own.loaded, HANDFUL
                    )
                except BadCalibration as error:  # the gains have changed since it was taken
                    self.fault = CalibrationFault(error.code, error.sentence, [step.id])
                    return
        self.fit = RigFit(
            rig,
            max((each.error_mg for each in results if each.error_mg is not None), default=None),
            max((each.error_mm for each in results if each.error_mm is not None), default=None),
            [cell for each in results for cell in each.reversed_cells],
        )

    def _blame(self, error: BadCalibration, steps: list[CalibrationStep]) -> CalibrationFault:
        named = steps if error.weighing is None else [steps[error.weighing]]
        where = f"On {steps[0].surface}: " if len(self.rig.surfaces) > 1 else ""
        return CalibrationFault(error.code, where + error.sentence, [step.id for step in named])


def _between_zeros(weighing: Weighing, later: Counts, share: float) -> Weighing:
    """A zero that is read before and after is known about twice as well."""
    zeros = {cell: at + share * (later[cell] - at) for cell, at in weighing.empty.items()}
    return replace(weighing, empty=zeros)


def cells_read(rig: Rig, step: CalibrationStep | None) -> list[int]:
    """The reference is read while the plate is off, and the other cells while it is on."""
    if step is None:
        return [cell.cell for cell in rig.cells]
    if step.kind == "reference" and rig.reference:
        return [rig.reference.cell]
    return [cell.cell for surface in rig.surfaces for cell in surface.cells]
