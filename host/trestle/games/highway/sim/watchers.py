"""People who know what stands on the table, watch the screen, and tap when it needs them."""

from collections.abc import Iterator, Mapping, Sequence

from trestle.sdk.demo import Tap

from ..referee.report import HighwayReport
from ..rules import City, Piece
from .proofreading import Screen, answer, correction, numbers_on

# A script pauses until the next look with None, and sends a tap by yielding it.
Script = Iterator[Tap | None]

PATIENCE_S = 8.0  # with a screen that is following, before doing its job by hand
_GLANCE_S = 0.5
_READS_S = 1.5  # a question, before answering it
_MOST_TAPS = 80  # for one turn; somebody else may be tapping against them


class ScreenWatchers:
    def __init__(self, truth: City, pad_of: Mapping[int, str]) -> None:
        self._truth = truth
        self._pad_of = pad_of
        self._reading: tuple[Tap | None, float] = None, 0.0  # an answer, and since when
        self._now_s = self._watched_s = 0.0
        self._screen = Screen(truth, HighwayReport())

    def _look(self, now_s: float, state: City, report: HighwayReport) -> None:
        # Time in which the screen was dark tries nobody's patience.
        self._watched_s += min(now_s - self._now_s, 1.0)
        self._now_s, self._screen = now_s, Screen(state, report)

    def _answer(self) -> Tap | None:
        return answer(self._screen, self._truth, self._pad_of)

    def _once_read(self, tap: Tap | None) -> Tap | None:
        if tap != self._reading[0]:
            self._reading = tap, self._watched_s
        if self._watched_s < self._reading[1] + _READS_S:
            return None
        self._reading = None, self._watched_s
        return tap

    def _wait(self, seconds: float) -> Script:
        until_s = self._watched_s + seconds
        while self._watched_s < until_s:
            yield None

    def _proofread(self, patience_s: float) -> Script:
        """Answer the referee, give it time to catch up, and then put right what is wrong."""
        until_s, taps = self._watched_s + patience_s, 0
        while taps < _MOST_TAPS:
            if tap := self._answer():
                tap = self._once_read(tap)
            else:
                tap = correction(self._screen, self._truth)
                if tap is None:
                    return
                if self._screen.report.following and self._watched_s < until_s:
                    tap = None
            if tap:
                taps += 1
                yield tap
            yield from self._wait(_GLANCE_S)

    def _settle(self, offender: int, pieces: Sequence[Piece], pays: bool = True) -> Script:
        """Report a fall that went unheard, say who did it and what fell, and pay."""
        for _ in range(_MOST_TAPS):
            if (tap := self._towards_penalty(offender, pieces, pays)) is None:
                break
            yield tap
            yield from self._wait(2 * _GLANCE_S)

    def _await_resumption(self) -> Script:
        until_s = self._watched_s + PATIENCE_S
        while self._screen.city.collapse and self._watched_s < until_s:
            yield None  # a rig notices for itself that the city is whole again

    def _towards_penalty(self, offender: int, pieces: Sequence[Piece], pays: bool) -> Tap | None:
        collapse, report = self._screen.city.collapse, self._screen.report
        if collapse is None:
            sensed = report.check
            return Tap("command", {"type": "fell"}) if sensed else Tap("play", {"type": "collapse"})
        if collapse.stage == "rebuild":
            return None
        if collapse.player != offender:
            return Tap("command", {"type": "blame", "player": offender})
        ids = numbers_on(self._screen.city, self._truth)
        fell = [Piece(piece.kind, ids[piece.id]) for piece in pieces]
        for entry in report.alarm.pieces if report.alarm else ():
            times = fell.count(Piece(entry.kind, entry.road))
            index = int(entry.id.split("-")[2]) if entry.kind == "car" else 0
            if entry.fell != (index < times):
                return Tap("command", entry.command)
        return Tap("command", {"type": "penalty" if pays else "no_penalty"})
