"""Fitting the alarms' thresholds to one plate, from recordings of falls and of ordinary play."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

from trestle.sensing.detector import Detector
from trestle.sensing.recording import Samples
from trestle.sensing.rig import Rig, Tuning

_WAIT = "Keep still for two seconds. Then "
_ROAD = "Stand a stick on two columns, three discs high"


@dataclass(frozen=True)
class Trial:
    """One step of guided tuning. The maker gets ready, and then it is recorded."""

    id: str
    title: str
    instruction: str
    duration_s: float
    falls: bool  # whether one fall should happen in it


def _falls(name: str, title: str, instruction: str, count: int) -> list[Trial]:
    return [
        Trial(f"{name}-{number}", f"{title} ({number} of {count})", instruction, 7.0, True)
        for number in range(1, count + 1)
    ]


TRIALS = (
    Trial("quiet", "The room", "Leave the plate alone, with the room as it is in play.", 10, False),
    Trial(
        "place",
        "Build",
        _WAIT + "stack discs, lay sticks and set cars on them, as briskly as in a game. "
        "Let nothing fall.",
        25,
        False,
    ),
    Trial(
        "hand",
        "Rest a hand",
        _WAIT + "steady a column with a finger, rest your wrist on the plate, and drum on its rim.",
        15,
        False,
    ),
    Trial("knock", "Knock the table", _WAIT + "knock the table a few times.", 10, False),
    *_falls("car", "A car falls", f"{_ROAD}, with a car on it. {_WAIT}push the car off.", 3),
    *_falls("stick", "A stick falls", f"{_ROAD}. {_WAIT}push the stick off.", 2),
)


@dataclass(frozen=True)
class Take:
    """A recording, and what happened in it."""

    name: str  # for messages: a trial's title, or a file
    samples: Samples
    falls: bool  # one fall, or none


@dataclass(frozen=True)
class Tally:
    falls: int
    heard: int  # as a `fall`
    noticed: int  # as a `fall` or a `check`
    false_falls: int
    false_checks: int


@dataclass(frozen=True)
class Proposal:
    tuning: Tuning  # with the rig's own sensitivity
    before: Tally
    after: Tally
    sentences: tuple[str, ...]  # the result, in plain words


def propose(rig: Rig, takes: Sequence[Take]) -> Proposal:
    """The tuning that does best on `takes`. Raises ValueError with the reason if there is none."""
    if all(take.falls for take in takes) or not any(take.falls for take in takes):
        raise ValueError("Tuning needs a recording of a fall, and one in which nothing falls.")
    peaks = [(take.falls, _peak(rig, take)) for take in takes]
    clear = max(peak for falls, peak in peaks if not falls) + 0.5
    tuning = replace(
        rig.tuning,
        fall_score=max(Tuning().fall_score, clear),
        check_score=max(Tuning().check_score, clear),
    )
    before, after = (_tally(peaks, one) for one in (rig.tuning, tuning))
    return Proposal(tuning, before, after, (_say("Before", before), _say("After", after)))


def _peak(rig: Rig, take: Take) -> float:
    detector = Detector(rig)
    detector.feed(*take.samples)
    return max((jolt.score for jolt in detector.jolts()), default=-inf)


def _tally(peaks: Sequence[tuple[bool, float]], tuning: Tuning) -> Tally:
    check, fall = tuning.check_score, tuning.fall_score
    return Tally(
        sum(falls for falls, _ in peaks),
        sum(falls and peak >= fall for falls, peak in peaks),
        sum(falls and peak >= check for falls, peak in peaks),
        sum(not falls and peak >= fall for falls, peak in peaks),
        sum(not falls and check <= peak < fall for falls, peak in peaks),
    )


def _say(when: str, tally: Tally) -> str:
    false = tally.false_falls + tally.false_checks
    return f"{when}: heard {tally.heard} of {tally.falls} falls. False alarms: {false}."
