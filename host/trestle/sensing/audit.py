"""A recording through the detector, with an account of whatever the detector could not read."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, inf
from pathlib import Path

import numpy as np

from trestle.sensing.detector import Detector
from trestle.sensing.frames import GAP_S
from trestle.sensing.health import Problem
from trestle.sensing.ledger import Ledger, Leftover
from trestle.sensing.observation import Observation
from trestle.sensing.recording import Recording, RowSpacing, Samples, open_recording
from trestle.sensing.recording_text import UNIT_ADVICE
from trestle.sensing.rig import Rig

ODD_RATE_HZ, IMPOSSIBLE_RATE_HZ = 400, 2000  # 10 and 80 samples/s, timed in minutes, pass these
REVIEW_S = 1.0
SETTLE_S = 3.0  # the detector needs up to this much stillness before a change, and after it
MAX_OF_A_KIND = 10

_HARMLESS = ("draughty",)
# A worse fault hides that a converter is slow, but does not end it. Music stops between songs.
_SAID_ONCE = ("slow", "loud")


@dataclass
class _Spell:
    """A stretch of the recording with one problem."""

    problem: Problem
    from_s: float
    to_s: float


class Audit:
    """Take all of `observations`, and then ask for `warnings`."""

    def __init__(self, rig: Rig) -> None:
        self.detector = Detector(rig)
        self._ledgers: list[Ledger] = []
        self._file_warnings: list[str] = []
        self._spells: list[_Spell] = []
        self._ongoing: dict[tuple[str, int | None], _Spell] = {}
        self._gaps_s: list[tuple[float, float]] = []
        self._heard_s = {cell.cell: inf for surface in rig.surfaces for cell in surface.cells}
        self._first_s, self._last_s = inf, -inf

    def observations(self, path: Path) -> Iterator[Observation]:
        """Raises ValueError if the file is damaged, is not of this rig, or cannot be timed."""
        with open_recording(path) as recording:
            try:
                self._admit(recording)
            except ValueError as error:
                raise recording.damage or error from None
            for batch in recording.batches():
                self._find_gaps(batch)
                for ledger in self._ledgers:
                    ledger.weigh(batch)
                for samples in _by_the_second(batch):
                    for seen in self.detector.feed(*samples):
                        for ledger in self._ledgers:
                            ledger.credit(seen)
                        yield seen
                    self._review(float(samples.time_s[0]), float(samples.time_s[-1]))

    def warnings(self) -> list[str]:
        """Every reason to think that the observations are not the whole story."""
        spells = [s for s in self._spells if s.problem.code not in _HARMLESS]
        gaps = [f"Samples are missing {_between(*gap_s)}." for gap_s in self._gaps_s]
        leftovers = [
            self._unreported(ledger, leftover)
            for ledger in self._ledgers
            for leftover in ledger.leftovers()
        ]
        scant = [
            f"There are too few good samples to weigh anything on {ledger.surface.name}."
            for ledger in self._ledgers
            if not ledger.weighed
        ]
        return [
            *self._file_warnings,
            *scant,
            *_capped([self._spell_sentence(spell) for spell in spells], "problems"),
            *_capped(gaps, "gaps"),
            *_capped(leftovers, "changes that are not listed"),
        ]

    def remarks(self) -> list[str]:
        """What the detector coped with."""
        health = self.detector.health()
        remarks = [problem.sentence for problem in health.problems if problem.code in _HARMLESS]
        if rejected := sum(cell.rejected for cell in health.cells):
            remarks.append(f"Corrupt samples dropped: {rejected}.")
        return remarks

    def _admit(self, recording: Recording) -> None:
        rig, paces, rows = self.detector.rig, recording.paces, recording.rows
        left_out = f"Rows left out for lack of a value: {rows.incomplete}, from "
        left_out += rows.first_incomplete
        warnings = [f"{left_out}."] if rows.incomplete else []
        cells = sorted(cell.cell for surface in rig.surfaces for cell in surface.cells)
        for cell in cells:
            if cell not in paces:
                lack = f"cell {cell}: it is in the rig, but has no row in the recording"
                raise ValueError(f"{lack}. {left_out}" if rows.incomplete else lack)
        doubts = [doubt for cell in cells if (doubt := _judge_pace(cell, paces[cell]))]
        warnings += doubts[:1]
        if strangers := paces.keys() - {cell.cell for cell in rig.cells}:
            count = sum(paces[cell].rows for cell in strangers)
            warnings.append(
                f"Rows of cells that are not in the rig, such as cell {min(strangers)}: {count}."
            )
        self._file_warnings = warnings
        self._ledgers = [
            Ledger(surface, max(paces[cell.cell].usual_period_s for cell in surface.cells))
            for surface in rig.surfaces
        ]

    def _find_gaps(self, batch: Samples) -> None:
        """From the rows themselves: the detector knows no gap until it has had a level."""
        found = []
        for cell, heard_s in self._heard_s.items():
            times_s = np.append(heard_s, batch.time_s[batch.cell == cell])
            found += [times_s[at : at + 2] for at in np.flatnonzero(np.diff(times_s) > GAP_S)]
            self._heard_s[cell] = float(times_s[-1])
        for from_s, to_s in sorted((gap_s.tolist() for gap_s in found), key=lambda gap_s: gap_s[1]):
            while self._gaps_s and from_s < self._gaps_s[-1][1] + GAP_S:
                from_s = min(from_s, self._gaps_s.pop()[0])
            self._gaps_s.append((from_s, to_s))

    def _review(self, from_s: float, now_s: float) -> None:
        """The detector's health is of the moment, so a fault that passes must be noted here."""
        self._first_s, self._last_s = min(self._first_s, from_s), now_s
        health = self.detector.health()
        for problem in health.problems:
            if problem.code == "gap":
                continue
            spell = self._ongoing.get((problem.code, problem.cell))
            if spell is None or (from_s - spell.to_s > SETTLE_S and problem.code not in _SAID_ONCE):
                spell = self._ongoing[problem.code, problem.cell] = _Spell(problem, from_s, now_s)
                self._spells.append(spell)
            spell.to_s = now_s

    def _spell_sentence(self, spell: _Spell) -> str:
        if spell.to_s < self._last_s:
            return f"{spell.problem.sentence} This was so {_between(spell.from_s, spell.to_s)}."
        if spell.from_s > self._first_s + SETTLE_S:
            return f"{spell.problem.sentence} This was so from {spell.from_s:.1f} s to the end."
        return spell.problem.sentence

    def _unreported(self, ledger: Ledger, leftover: Leftover) -> str:
        change_g, from_s, to_s, _ = leftover
        return (
            f"The weight on {ledger.surface.name} {'rose' if change_g > 0 else 'fell'} by "
            f"{abs(change_g):.1f} g {_between(from_s, to_s)}, which is not listed: "
            f"{self._cause(ledger, leftover)}."
        )

    def _cause(self, ledger: Ledger, leftover: Leftover) -> str:
        if leftover.gradual:
            return "it came too slowly to tell from drift"
        from_s, to_s = leftover.from_s - SETTLE_S, leftover.to_s + SETTLE_S
        cells = {cell.cell for cell in ledger.surface.cells}
        for spell in self._spells:
            problem = spell.problem
            unfit = problem.cell in cells and problem.code != "slow"
            if unfit and spell.from_s < to_s and from_s < spell.to_s:
                return f"cell {problem.cell} was unfit to weigh ({problem.code})"
        if any(start_s < to_s and from_s < end_s for start_s, end_s in self._gaps_s):
            return "samples are missing"
        if from_s < self._first_s:
            return f"the recording must start with {SETTLE_S:.0f} s of stillness"
        if to_s > self._last_s:
            return f"the recording must end with {SETTLE_S:.0f} s of stillness"
        return "the signal has no clear step between two steady levels there"


def _judge_pace(cell: int, pace: RowSpacing) -> str | None:
    """Raise ValueError if the cell's times are of no use, and return any lesser doubt."""
    usual_s, mean_s = pace.usual_period_s, pace.mean_period_s
    coarse = pace.rows > 1.5 * pace.moments
    if pace.moments == 1 and pace.rows > 1:
        raise ValueError(f"cell {cell}: all its rows have the same time")
    if usual_s > GAP_S:  # every reading would follow a gap
        if coarse and mean_s < GAP_S:
            raise ValueError(
                f"cell {cell}: its times are rounded to {usual_s:.3g} s, so that "
                f"{pace.rows / pace.moments:.0f} rows share each. Save them to the millisecond"
            )
        raise ValueError(
            f"cell {cell}: one sample every {usual_s:.6g} s is too slow a rate. Weighing takes "
            f"{ceil(1 / GAP_S)} samples/s, and hearing falls 80. {UNIT_ADVICE}"
        )
    if 0 < mean_s < 1 / ODD_RATE_HZ:
        doubt = f"{1 / mean_s:,.0f} samples/s is faster than a load cell's converter. {UNIT_ADVICE}"
        if mean_s < 1 / IMPOSSIBLE_RATE_HZ:
            raise ValueError(f"cell {cell}: {doubt}")
        return f"Cell {cell}: {doubt}."
    if coarse:
        return (
            f"Cell {cell} has {pace.rows - pace.moments} rows with the time of the row before, "
            "which were left out. If the times were rounded, save them to the millisecond."
        )
    return None


def _by_the_second(batch: Samples) -> Iterator[Samples]:
    starts = np.flatnonzero(np.diff(batch.time_s // REVIEW_S, prepend=-inf)).tolist()
    for start, end in pairwise([*starts, len(batch.cell)]):
        yield Samples(batch.time_s[start:end], batch.cell[start:end], batch.counts[start:end])


def _between(from_s: float, to_s: float) -> str:
    return f"between {from_s:.1f} s and {to_s:.1f} s"


def _capped(sentences: list[str], kind: str) -> list[str]:
    more = len(sentences) - MAX_OF_A_KIND
    return sentences[:MAX_OF_A_KIND] + [f"More {kind}: {more}."] * (more > 0)
