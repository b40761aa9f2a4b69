"""Fitting the alarms' thresholds to one plate, from recordings of falls and of ordinary play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
from msgspec.structs import replace

from trestle.sensing.detector import Detector
from trestle.sensing.falls import Jolt
from trestle.sensing.recording import BATCH_ROWS, Floats
from trestle.sensing.rig import Rig, Tuning
from trestle.sensing.takes import Take

SCORES = np.arange(-3.5, 15, 0.1)  # the thresholds to choose from
# A minute of trials stands for many games, so a false alarm in it costs more than a missed fall.
FALSE_FALL_COST, FALSE_CHECK_COST = 4.0, 1.0
SPREAD = 1.5  # how much the score differs when the same thing is done again
PULL = 0.02  # towards the standard threshold, which a few trials should not move far
ROOM_MARGIN = 1.3
BURST_S = 0.5  # a piece bounces, and a plate rings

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


@dataclass(frozen=True)
class _Listened:
    take: Take
    scores: list[float]  # of each burst of jolts
    room_g: float

    @property
    def peak(self) -> float:
        return max(self.scores, default=-inf)


def propose(rig: Rig, takes: Sequence[Take]) -> Proposal:
    """The tuning that does best on `takes`. Raises ValueError with the reason if there is none."""
    if all(take.falls for take in takes) or not any(take.falls for take in takes):
        raise ValueError("Tuning needs a recording of a fall, and one in which nothing falls.")
    heard = [_listen(rig, take) for take in takes]
    falls = np.array([each.peak for each in heard if each.take.falls])
    play = np.array([score for each in heard if not each.take.falls for score in each.scores])
    if falls.max() < SCORES[0]:
        raise ValueError(
            "Nothing in the recordings of falls sounds like one. Check that the pieces land on "
            "the plate, and that nothing else touches it."
        )
    standard = Tuning(rig.tuning.sensitivity)
    fall_score = _threshold(falls, play, standard.fall_score, FALSE_FALL_COST)
    check_score = min(fall_score, _threshold(falls, play, standard.check_score, FALSE_CHECK_COST))
    # A room in which a fall was heard is not too loud.
    borne_g = max((e.room_g for e in heard if e.take.falls and e.peak >= fall_score), default=0)
    loud_g = max(standard.loud_g, round(ROOM_MARGIN * borne_g, 2))
    tuning = replace(standard, fall_score=fall_score, check_score=check_score, loud_g=loud_g)
    before, after = (_tally(falls, play, one) for one in (rig.tuning, tuning))
    sentences = _say("Before", before), _say("After", after), *_advice(heard, tuning)
    return Proposal(tuning, before, after, sentences)


def _listen(rig: Rig, take: Take) -> _Listened:
    # With alarms off every jolt is scored, and nothing depends on the tuning in force.
    detector = Detector(replace(rig, tuning=Tuning("off")))
    jolts: set[Jolt] = set()
    for first in range(0, len(take.samples.time_s), BATCH_ROWS):
        detector.feed(*(column[first : first + BATCH_ROWS] for column in take.samples))
        jolts.update(detector.jolts())
    health = detector.health()
    if not health.hears_falls:
        causes = [problem.sentence for problem in health.problems if problem.cell is not None]
        raise ValueError(f"{take.name}: {causes[0] if causes else 'It is too short to use.'}")
    scores, burst_s = [], -inf
    for jolt in sorted(jolts, key=lambda jolt: jolt.at_s):
        if jolt.at_s > burst_s + BURST_S:
            scores.append(jolt.score)
            burst_s = jolt.at_s
        scores[-1] = max(scores[-1], jolt.score)
    return _Listened(take, scores, health.room_g)


def _threshold(falls: Floats, play: Floats, standard: float, false_cost: float) -> float:
    """The cheapest, where a missed fall costs 1 and a near thing costs part of a mistake."""

    def beyond(scores: Floats) -> Floats:
        return np.asarray((1 + np.tanh((scores[:, None] - SCORES) / SPREAD)) / 2)

    costs = (1 - beyond(falls)).sum(axis=0) + false_cost * beyond(play).sum(axis=0)
    return round(float(SCORES[np.argmin(costs + PULL * (SCORES - standard) ** 2)]), 1)


def _tally(falls: Floats, play: Floats, tuning: Tuning) -> Tally:
    check, fall = replace(tuning, sensitivity="normal").thresholds
    return Tally(
        len(falls),
        int((falls >= fall).sum()),
        int((falls >= check).sum()),
        int((play >= fall).sum()),
        int(((play >= check) & (play < fall)).sum()),
    )


def _say(when: str, tally: Tally) -> str:
    asked = tally.noticed - tally.heard
    return (
        f"{when}: heard {tally.heard} of {tally.falls} falls"
        + (f", and asked for a check on {asked} more" if asked else "")
        + f". False falls: {tally.false_falls}. False checks: {tally.false_checks}."
    )


def _advice(heard: Sequence[_Listened], tuning: Tuning) -> Iterator[str]:
    for each in heard:
        if each.take.falls and each.peak < tuning.check_score:
            yield f"{each.take.name}: no fall stands out. Repeat it if the piece did not fall."
        elif not each.take.falls and each.peak >= tuning.fall_score:
            yield f"{each.take.name}: something sounds just like a fall. Repeat it if one happened."
