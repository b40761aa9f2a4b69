"""One table's guided tuning: the trials that are done, and the tuning that they lead to."""

from dataclasses import dataclass, field
from threading import Lock

import numpy as np

from trestle.devices.scale import Scale
from trestle.refusals import NotFound
from trestle.sensing.recording import Samples
from trestle.sensing.rig import Rig
from trestle.sensing.takes import Take
from trestle.sensing.tuning import TRIALS, Proposal, Trial, propose

LONGEST_GAP_S = 0.5


@dataclass(frozen=True)
class RunningTrial:
    trial: Trial
    from_s: float

    @property
    def until_s(self) -> float:
        return self.from_s + self.trial.duration_s


@dataclass(frozen=True)
class Taken:
    take: Take
    alarms: tuple[str, ...] | None  # that the live detector raised; None if alarms were off


class TuningFit:
    """Takes seconds, so it is worked out once, by whoever asks first, outside the venue's lock."""

    def __init__(self, rig: Rig, takes: list[Take]) -> None:
        self.rig = rig
        self._takes = takes
        self._lock = Lock()
        self._result: Proposal | str | None = None

    def result(self) -> Proposal | str:
        """A proposal, or the reason why there is none."""
        with self._lock:
            if self._result is None:
                try:
                    self._result = propose(self.rig, self._takes)
                except ValueError as error:
                    self._result = str(error)
            return self._result


@dataclass
class Trials:
    rig: Rig  # the table's when they began
    taken: dict[str, Taken] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
    recording: RunningTrial | None = None
    failure: str | None = None  # of the latest recording
    _fit: TuningFit | None = None

    @property
    def next(self) -> Trial | None:
        if self.recording:
            return self.recording.trial
        return next((each for each in TRIALS if self.state(each) == "wanted"), None)

    def state(self, trial: Trial) -> str:
        if self.recording and self.recording.trial == trial:
            return "recording"
        if trial.id in self.taken:
            return "taken"
        return "skipped" if trial.id in self.skipped else "wanted"

    def forget(self, trial: Trial) -> None:
        if self.state(trial) == "recording":
            self.recording = None
        self.taken.pop(trial.id, None)
        self.skipped.discard(trial.id)
        self.failure = self._fit = None

    def end_recording(self, scale: Scale | None) -> None:
        """`scale` is None if no samples of this rig are to be had."""
        assert self.recording is not None
        trial, from_s, until_s = self.recording.trial, self.recording.from_s, self.recording.until_s
        self.recording = None
        samples = scale.tape.between(from_s, until_s) if scale else None
        if scale is None or samples is None or not _whole(self.rig, samples, from_s, until_s):
            self.failure = "Some samples never came. Check the node and its cells, and try again."
            return
        alarms = tuple(
            each.kind
            for each in scale.recent
            if each.kind in ("fall", "check") and from_s <= each.at_s < until_s
        )
        listening = scale.rig.tuning.sensitivity != "off"
        take = Take(trial.title, samples, trial.falls)
        self.taken[trial.id] = Taken(take, alarms if listening else None)

    def fit(self, rig: Rig) -> TuningFit | None:
        """None while a trial is wanted. `rig` has the tuning that the new one is compared with."""
        if self.next is None and (self._fit is None or self._fit.rig != rig):
            takes = [self.taken[each.id].take for each in TRIALS if each.id in self.taken]
            self._fit = TuningFit(rig, takes)
        return self._fit


def find_trial(trial_id: str) -> Trial:
    for trial in TRIALS:
        if trial.id == trial_id:
            return trial
    choices = ", ".join(trial.id for trial in TRIALS)
    raise NotFound("no-such-trial", f"There is no such trial. Choose from {choices}.")


def _whole(rig: Rig, samples: Samples, from_s: float, until_s: float) -> bool:
    times_s = (samples.time_s[samples.cell == cell.cell] for cell in rig.cells)
    gaps_s = (np.diff(each, prepend=from_s, append=until_s).max() for each in times_s)
    return bool(max(gaps_s) <= LONGEST_GAP_S)
