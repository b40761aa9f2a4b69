"""Tuning a table's alarms from its live cells. Its rig stays as it is until `save`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import msgspec

from trestle.devices.calibration.trials import RunningTrial, Trials, find_trial
from trestle.devices.devices import Devices
from trestle.devices.scale import IN_TRANSIT_S, weigh_alike
from trestle.refusals import NotFound, Refusal
from trestle.sensing.rig import Rig, Tuning
from trestle.sensing.takes import dump_trials
from trestle.sensing.tuning import TRIALS, Proposal, Trial

_RIG_CHANGED = "This table's rig has changed since these trials began. Discard them."


@dataclass(frozen=True)
class TrialStatus:
    id: str
    title: str
    instruction: str
    duration_s: float
    falls: bool
    state: str  # "wanted", "recording", "taken" or "skipped"
    alarms: tuple[str, ...] | None


@dataclass(frozen=True)
class TuningProgress:
    trials: list[TrialStatus]
    next: str | None
    left_s: float | None  # of the recording, if one is under way
    problem: str | None
    stale: bool  # the trials are of a rig that the table no longer has
    tuning: Tuning  # the table's own
    proposal: Proposal | None


class Tunings:
    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._begun: dict[str, Trials] = {}  # by table

    def progress(self, table_id: str) -> TuningProgress:
        """The first call after the last trial takes seconds."""
        with self._trials(table_id) as (trials, rig):
            stale = not weigh_alike(rig, trials.rig)
            statuses = [_status(trials, trial) for trial in TRIALS]
            wanted, recording, problem = trials.next, trials.recording, trials.failure
            fit = None if stale else trials.fit(rig)
        result = _RIG_CHANGED if stale else fit.result() if fit else problem
        return TuningProgress(
            statuses,
            wanted.id if wanted and not stale else None,
            round(max(recording.until_s - self._devices.clock(), 0), 1) if recording else None,
            result if isinstance(result, str) else None,
            stale,
            rig.tuning,
            result if isinstance(result, Proposal) else None,
        )

    def begun(self, table_id: str) -> bool:
        with self._devices.lock:
            trials = self._begun.get(self._devices.table(table_id).id)
            return trials is not None and bool(trials.taken or trials.recording)

    def record(self, table_id: str, trial_id: str) -> None:
        """From now, for as long as the trial lasts."""
        with self._trials(table_id) as (trials, rig):
            trial, now_s = find_trial(trial_id), self._devices.clock()
            if not weigh_alike(rig, trials.rig):
                raise Refusal("rig-changed", _RIG_CHANGED)
            if trials.recording:
                raise Refusal("recording", "A trial is being recorded. Let it end, or cancel it.")
            if self._devices.table(table_id).has_weighing_game:
                raise Refusal(
                    "game-running", "A game is using these cells. Finish or stop it first."
                )
            self._must_hear(table_id)
            trials.forget(trial)
            trials.recording = RunningTrial(trial, now_s)
            # Whoever starts a game meanwhile must not be blamed for this fall.
            until_s = trials.recording.until_s + IN_TRANSIT_S
            if until_s > self._devices.hardware(table_id).calibrating_until_s:
                self._devices.calibrate_for(table_id, until_s - now_s)

    def skip(self, table_id: str, trial_id: str) -> None:
        with self._trials(table_id) as (trials, _):
            trials.forget(find_trial(trial_id))
            trials.skipped.add(trial_id)

    def repeat(self, table_id: str, trial_id: str) -> None:
        """Ask for it again. This also cancels its recording."""
        with self._trials(table_id) as (trials, _):
            trials.forget(find_trial(trial_id))

    def save(self, table_id: str) -> None:
        progress = self.progress(table_id)
        if progress.proposal is None:
            code = "rig-changed" if progress.stale else "no-fit"
            raise Refusal(code, progress.problem or "Some trials are still to be done or skipped.")
        fitted = msgspec.to_builtins(progress.proposal.tuning, enc_hook=float)
        del fitted["sensitivity"]
        self._devices.amend_rig(table_id, {"tuning": fitted})
        self.discard(table_id)

    def discard(self, table_id: str) -> None:
        with self._devices.lock:
            self._begun.pop(self._devices.table(table_id).id, None)

    def download(self, table_id: str) -> bytes:
        with self._trials(table_id) as (trials, rig):
            taken = {name: each.take for name, each in trials.taken.items()}
        if not taken:
            raise NotFound("no-trials", "No trial has been recorded at this table.")
        return dump_trials(rig if weigh_alike(rig, trials.rig) else trials.rig, taken)

    def tick(self) -> None:
        with self._devices.lock:
            now_s = self._devices.clock()
            for table_id, trials in list(self._begun.items()):
                if table_id not in self._devices.tables:
                    del self._begun[table_id]
                elif recording := trials.recording:
                    # Earlier than its start if the clock was set back.
                    if recording.from_s <= now_s < recording.until_s + IN_TRANSIT_S:
                        continue
                    scale = self._devices.hardware(table_id).scale
                    trials.end_recording(
                        scale if scale and weigh_alike(scale.rig, trials.rig) else None
                    )

    @contextmanager
    def _trials(self, table_id: str) -> Iterator[tuple[Trials, Rig]]:
        with self._devices.lock:
            rig = self._devices.required_rig(table_id)
            trials = self._begun.setdefault(table_id, Trials(rig))
            if not (trials.taken or trials.recording):
                trials.rig = rig
            yield trials, rig

    def _must_hear(self, table_id: str) -> None:
        health = self._devices.health(table_id)
        if health is None:
            raise Refusal("not-hearing", "The load cells send nothing. Check their node.")
        for cell in health.cells:
            if cell.code != "ok":
                raise Refusal("not-hearing", cell.sentence)


def _status(trials: Trials, trial: Trial) -> TrialStatus:
    taken = trials.taken.get(trial.id)
    return TrialStatus(
        trial.id,
        trial.title,
        trial.instruction,
        trial.duration_s,
        trial.falls,
        trials.state(trial),
        taken.alarms if taken else None,
    )
