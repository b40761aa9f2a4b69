"""Raw counts in, observations out."""

from collections.abc import Iterable, Iterator
from math import inf, sqrt

import numpy as np
from numpy.typing import ArrayLike

from trestle.sensing.converter import CLOCK_JUMP_S, Converter
from trestle.sensing.falls import Jolt
from trestle.sensing.health import CellCode, CellHealth, Health, Problem, describe
from trestle.sensing.observation import Observation
from trestle.sensing.recording import Sample
from trestle.sensing.recording_text import MAX_TIME_S
from trestle.sensing.rig import Rig
from trestle.sensing.watch import Watch

SILENT_S = 2.0
DRAUGHTY_G = 0.09
RESTLESS_S = 30.0
GAP_NOTICE_S = 30.0


class Detector:
    """Follows every surface of a rig. The result does not depend on how samples are batched."""

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.unknown_samples = 0  # from cells that the rig does not have
        self._converters = {cell.cell: Converter(cell.counts_per_g) for cell in rig.cells}
        self._watches: list[Watch] = []
        self._watching: dict[int, list[Watch]] = {cell: [] for cell in self._converters}
        self._places = {rig.reference.cell: "reference"} if rig.reference else {}
        self._first_s = inf
        reference_g = rig.reference.mass_g if rig.reference else 0.0
        for surface in rig.surfaces:
            # A reference on another node could lag by a whole outage, and falls cannot wait.
            reference = None
            nodes = {cell.node for cell in surface.cells} - {None}
            if rig.reference and (rig.reference.node is None or nodes <= {rig.reference.node}):
                reference = self._converters[rig.reference.cell]
            own = [self._converters[cell.cell] for cell in surface.cells]
            watch = Watch(surface, own, reference, reference_g, rig.tuning)
            self._watches.append(watch)
            for cell in surface.cells:
                self._watching[cell.cell].append(watch)
                self._places[cell.cell] = surface.name

    def feed(self, time_s: ArrayLike, cell: ArrayLike, counts: ArrayLike) -> list[Observation]:
        """Take conversions, and return what they settle. Each cell's must come in time order."""
        times_s = np.asarray(time_s, np.float64)
        order = np.argsort(times_s, kind="stable")
        columns = (np.asarray(column)[order].tolist() for column in (times_s, cell, counts))
        return self.take(zip(*columns, strict=True))

    def take(self, samples: Iterable[Sample]) -> list[Observation]:
        """As `feed`, of samples that are all in time order."""
        found: list[Observation] = []
        converters, watching = self._converters, self._watching
        for at_s, number, sample in samples:
            if not -MAX_TIME_S < at_s < MAX_TIME_S:
                continue
            if at_s < self._first_s:
                self._first_s = at_s
            converter = converters.get(number)
            if converter is None:
                self.unknown_samples += 1
                continue
            if at_s <= converter.newest_s - CLOCK_JUMP_S:
                self._restart(converter)
            converter.take(at_s, sample)
            for watch in watching[number]:
                if at_s >= watch.resampler.due_s:
                    watch.advance(at_s, found)
        return found

    def jolts(self, since_s: float = -inf) -> list[Jolt]:
        """The latest jolts on any surface, oldest first. They are scored even with alarms off."""
        recent = (jolt for watch in self._watches for jolt in watch.listener.jolts)
        return sorted((jolt for jolt in recent if jolt.at_s > since_s), key=lambda jolt: jolt.at_s)

    def health(self, now_s: float | None = None) -> Health:
        """Without `now_s`, a cell is silent only if another has carried on."""
        if now_s is None:
            now_s = max(converter.newest_s for converter in self._converters.values())
        codes = {cell: self._code(converter, now_s) for cell, converter in self._converters.items()}
        cells = tuple(self._cell_health(cell, code) for cell, code in codes.items())
        untrusted = tuple(
            surface.name
            for surface in self.rig.surfaces
            if any(codes[cell.cell] not in ("ok", "slow") for cell in surface.cells)
        )
        problems = [
            Problem(cell.code, cell.sentence, cell.cell)
            for cell in cells
            if cell.code not in ("ok", "starting")
        ]
        gaps = [(w.last_gap.from_s, w.last_gap.to_s) for w in self._watches if w.last_gap]
        last_gap_s = max(gaps, default=None)
        draught_g = sqrt(max(watch.levels.noise.air for watch in self._watches))
        problems += self._room_problems(now_s, draught_g, last_gap_s)
        return Health(
            trusted=not untrusted,
            hears_falls=all(code == "ok" for code in codes.values()),
            cells=cells,
            problems=tuple(problems),
            untrusted=untrusted,
            draught_g=round(draught_g, 3),
            gaps=max(watch.gaps for watch in self._watches),
            last_gap_s=last_gap_s,
            room_g=round(max(watch.listener.finder.room_g for watch in self._watches), 3),
        )

    def _restart(self, converter: Converter) -> None:
        for watch in self._watches:
            if converter is watch.reference or converter in watch.converters:
                watch.restart()

    def _code(self, converter: Converter, now_s: float) -> CellCode:
        heard_s = converter.newest_s if converter.newest_s > -inf else self._first_s
        return "silent" if now_s - heard_s > SILENT_S else converter.code

    def _cell_health(self, cell: int, code: CellCode) -> CellHealth:
        converter = self._converters[cell]
        running = code not in ("starting", "silent")
        varies = running and code not in ("dead", "saturated")
        drift_g_per_s = converter.drift_g_per_s if varies else None
        return CellHealth(
            cell,
            code,
            describe(code, cell, self._places[cell]),
            rate_hz=round(1 / converter.period_s, 1) if running else None,
            noise_g=round(converter.noise_g, 3) if varies else None,
            drift_g_per_min=None if drift_g_per_s is None else round(60 * drift_g_per_s, 2),
            rejected=converter.rejected,
        )

    def _room_problems(
        self, now_s: float, draught_g: float, last_gap_s: tuple[float, float] | None
    ) -> Iterator[Problem]:
        if draught_g > DRAUGHTY_G:
            yield Problem("draughty", "A draught may hide cars. Move away from fans and vents.")
        if self.rig.tuning.sensitivity != "off" and any(w.listener.is_loud for w in self._watches):
            yield Problem(
                "loud",
                "The table shakes too much to hear small falls. Turn the bass down, or enter them "
                "by hand.",
            )
        if last_gap_s and now_s - last_gap_s[1] < GAP_NOTICE_S:
            missing_s = last_gap_s[1] - last_gap_s[0]
            yield Problem("gap", f"{missing_s:.1f} s of samples were lost. Check the last move.")
        for watch in self._watches:
            disturbance = watch.levels.disturbance
            if disturbance and disturbance.lasted_s > RESTLESS_S:
                yield Problem(
                    "restless",
                    f"Something keeps moving {watch.geometry.name}. See that nothing touches it.",
                )
