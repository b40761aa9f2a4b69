"""Hearing a fall: each jolt is measured and scored, and the rig's tuning says what is an alarm."""

from collections import deque
from dataclasses import dataclass
from typing import Literal

from trestle.sensing.features import Footprint, LoadVector
from trestle.sensing.frames import Frame
from trestle.sensing.jolts import Finder, Look
from trestle.sensing.model import fall_model
from trestle.sensing.rig import Tuning

HOPELESS_SCORE = -5.0  # at the first look: such a jolt gets no second
HASTE = 1.0  # taken off the first look's score, since the second hears more
# A piece seldom gets over a plate's rim, and a hand that snatches one sounds the same.
VANISHED_SCORE = 1.0
# A pad never hears the landing, so it makes more of a likely fall that no finger was near.
UNAIDED_SCORE, NO_HAND_G = 1.5, 0.6
QUIET_AGAIN_SHARE = 0.6  # of `Tuning.loud_g`
KEPT_JOLTS = 400


@dataclass(frozen=True)
class Alarm:
    kind: Literal["fall", "check"]
    at_s: float
    missing: LoadVector | None


@dataclass(frozen=True)
class Jolt:
    """Something sudden, and how much it was like a fall."""

    at_s: float
    score: float  # compare with `Tuning.thresholds`
    size_g: float


class FallListener:
    def __init__(self, layout: Footprint, tuning: Tuning) -> None:
        self.jolts: deque[Jolt] = deque(maxlen=KEPT_JOLTS)
        self.finder = Finder(layout)
        self.is_loud = False
        self._tuning = tuning
        self._model = fall_model()
        self._first_scores: dict[float, float] = {}  # of the jolts that await their second look

    def forget(self) -> None:
        self.finder.forget()
        self._first_scores.clear()

    def add(self, frame: Frame, noise_g: float, busy: bool) -> list[Alarm]:
        """With `busy`, new jolts are let pass."""
        looks = self.finder.add(frame, noise_g, busy)
        share = QUIET_AGAIN_SHARE if self.is_loud else 1.0
        self.is_loud = self.finder.room_g > share * self._tuning.loud_g
        return [alarm for look in looks if (alarm := self._judge(look))]

    def _judge(self, look: Look) -> Alarm | None:
        features = look.features
        score = float(self._model.score(features.row())[0])
        if features.is_plate and features.vanished:
            score = min(score, VANISHED_SCORE)
        elif features.vanished and score > 0 and abs(features.pressed_g) < NO_HAND_G:
            score += UNAIDED_SCORE
        check_score, fall_score = self._tuning.thresholds
        if features.is_late:
            score = max(score, self._first_scores.pop(look.at_s, score))
        elif score > HOPELESS_SCORE:
            self._first_scores[look.at_s] = score = score - HASTE
            return Alarm("fall", look.at_s, look.missing) if score >= fall_score else None
        else:
            self.finder.dismiss()
        self.jolts.append(Jolt(look.at_s, score, float(features.jolt_g)))
        if score < check_score:
            return None
        return Alarm("fall" if score >= fall_score else "check", look.at_s, look.missing)
