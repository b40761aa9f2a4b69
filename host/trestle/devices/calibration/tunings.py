"""Tuning a table's alarms from its live cells. Its rig stays as it is until `save`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import msgspec

from trestle.sensing.rig import Rig, Tuning
from trestle.sensing.takes import dump_trials
from trestle.sensing.tuning import TRIALS, Proposal, Trial
from trestle.play.access import Caller
from trestle.store.transactions import Changes
from trestle.devices.devices import Devices
from trestle.refusals import NotFound, Refusal
from trestle.devices.inventory import Inventory
from trestle.devices.scale import IN_TRANSIT_S, weigh_alike
from trestle.play.table import Table
from trestle.devices.calibration.trials import Recording, Trials, find_trial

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
    def __init__(
        self,
        changes: Changes,
        inventory: Inventory,
        devices: Devices,
        table: Callable[[str], Table],
    ) -> None:
        self._changes = changes
        self._outfits = inventory.outfits
        self._devices = devices
        self._table = table

    def progress(self, caller: Caller, table_id: str) -> TuningProgress:
        """The first call after the last trial takes seconds."""
        with self._trials(caller, table_id) as (trials, rig):
            stale = not weigh_alike(rig, trials.rig)
            statuses = [_status(trials, trial) for trial in TRIALS]
            wanted, recording, problem = trials.next, trials.recording, trials.failure
            fit = None if stale else trials.fit(rig)
        result = _RIG_CHANGED if stale else fit.result() if fit else problem
        return TuningProgress(
            statuses,
            wanted.id if wanted and not stale else None,
            round(max(recording.until_s - self._changes.clock(), 0), 1) if recording else None,
            result if isinstance(result, str) else None,
            stale,
            rig.tuning,
            result if isinstance(result, Proposal) else None,
        )

    def begun(self, table_id: str) -> bool:
        with self._changes.lock:
            trials = self._outfits[self._table(table_id).id].trials
            return trials is not None and bool(trials.taken or trials.recording)

    def record(self, caller: Caller, table_id: str, trial_id: str) -> None:
        """From now, for as long as the trial lasts."""
        with self._trials(caller, table_id) as (trials, rig):
            trial, now_s = find_trial(trial_id), self._changes.clock()
            if not weigh_alike(rig, trials.rig):
                raise Refusal("rig-changed", _RIG_CHANGED)
            if trials.recording:
                raise Refusal("recording", "A trial is being recorded. Let it end, or cancel it.")
            if self._table(table_id).has_weighing_game:
                raise Refusal(
                    "game-running", "A game is using these cells. Finish or stop it first."
                )
            self._must_hear(table_id)
            trials.forget(trial)
            trials.recording = Recording(trial, now_s)
            # Whoever starts a game meanwhile must not be blamed for this fall.
            until_s = trials.recording.until_s + IN_TRANSIT_S
            if until_s > self._outfits[table_id].calibrating_until_s:
                self._devices.calibrate_for(caller, table_id, until_s - now_s)

    def skip(self, caller: Caller, table_id: str, trial_id: str) -> None:
        with self._trials(caller, table_id) as (trials, _):
            trials.forget(find_trial(trial_id))
            trials.skipped.add(trial_id)

    def repeat(self, caller: Caller, table_id: str, trial_id: str) -> None:
        """Ask for it again. This also cancels its recording."""
        with self._trials(caller, table_id) as (trials, _):
            trials.forget(find_trial(trial_id))

    def save(self, caller: Caller, table_id: str) -> None:
        progress = self.progress(caller, table_id)
        if progress.proposal is None:
            code = "rig-changed" if progress.stale else "no-fit"
            raise Refusal(code, progress.problem or "Some trials are still to be done or skipped.")
        fitted = msgspec.to_builtins(progress.proposal.tuning, enc_hook=float)
        del fitted["sensitivity"]
        self._devices.amend_rig(caller, table_id, {"tuning": fitted})
        self.discard(caller, table_id)

    def discard(self, caller: Caller, table_id: str) -> None:
        caller.must_be_owner()
        with self._changes.lock:
            self._outfits[self._table(table_id).id].trials = None

    def download(self, caller: Caller, table_id: str) -> bytes:
        with self._trials(caller, table_id) as (trials, rig):
            taken = {name: each.take for name, each in trials.taken.items()}
        if not taken:
            raise NotFound("no-trials", "No trial has been recorded at this table.")
        return dump_trials(rig if weigh_alike(rig, trials.rig) else trials.rig, taken)

    def tick(self) -> None:
        with self._changes.lock:
            now_s = self._changes.clock()
            for outfit in self._outfits.values():
                if (trials := outfit.trials) and (recording := trials.recording):
                    # Earlier than its start if the clock was set back.
                    if recording.from_s <= now_s < recording.until_s + IN_TRANSIT_S:
                        continue
                    scale = outfit.scale
                    trials.end_recording(
                        scale if scale and weigh_alike(scale.rig, trials.rig) else None
                    )

    @contextmanager
    def _trials(self, caller: Caller, table_id: str) -> Iterator[tuple[Trials, Rig]]:
        caller.must_be_owner()
        with self._changes.lock:
            rig, outfit = self._devices.required_rig(table_id), self._outfits[table_id]
            trials = outfit.trials = outfit.trials or Trials(rig)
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
