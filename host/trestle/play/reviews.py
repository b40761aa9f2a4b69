"""Reviews of games that have ended: worked out when first asked for, and kept for a while."""

import logging
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property, partial
from threading import Lock
from typing import Any, Literal

from markupsafe import Markup

from trestle.play.computers import seed_of
from trestle.play.workers import Job, Think
from trestle.rate_limit import TokenBucket
from trestle.refusals import NotFound, Refusal
from trestle.sdk import Assessment, Coach, PastTurn
from trestle.sdk.game import Catalogue
from trestle.sdk.timeline import Timeline
from trestle.store.games import StoredGame

REVIEWS_KEPT = 64
REVIEW_BURST, REVIEW_EVERY_S = 12, 120.0  # for one asker; one that is kept costs nothing
MOST_TURNS = 40
RETRY_S = 30.0
LEAST_WORTH = 0.5  # less is lost in the noise of an estimate
_ASKERS_REMEMBERED = 1024

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReviewedTurn:
    coach: Coach
    seat: int
    turn: PastTurn
    answer: Future[Any]

    @property
    def status(self) -> Literal["thinking", "ready", "failed"]:
        if not self.answer.done():
            return "thinking"
        return "failed" if self.answer.cancelled() or self.answer.exception() else "ready"

    @property
    def assessment(self) -> Assessment | None:
        return self.answer.result() if self.status == "ready" else None

    @property
    def worth(self) -> float:
        """The points that the better turn was worth; 0 if there is none."""
        gain = found.best_score - found.played_score if (found := self.assessment) else 0
        return round(gain, 1) if gain >= LEAST_WORTH else 0.0

    @cached_property
    def played_picture(self) -> Markup:
        return self.coach.picture(self.turn.position, self.seat, self.turn.moves)

    @cached_property
    def better_picture(self) -> Markup:
        """Once it is ready."""
        return self.coach.picture(self.turn.position, self.seat, self.answer.result().best)


@dataclass(frozen=True)
class _Review:
    edition: object  # an undo may give a game another ending
    asked_s: float
    turns: tuple[ReviewedTurn, ...]


class Reviews:
    """Safe from any thread, and never takes the venue's lock."""

    def __init__(self, catalogue: Catalogue, think: Think, clock: Callable[[], float]) -> None:
        self._catalogue, self._think, self._clock = catalogue, think, clock
        self._lock = Lock()
        self._kept: OrderedDict[tuple[str, int], _Review] = OrderedDict()
        self._allowances: OrderedDict[str, TokenBucket] = OrderedDict()

    def of(
        self, game: StoredGame, timeline: Timeline, seat: int, asker: str
    ) -> tuple[ReviewedTurn, ...]:
        """Answers at once. Ask again until no turn is `thinking`."""
        coach, key = self._coach(game, seat), (game.id, seat)
        edition = [played.at_s for played in timeline.moves]
        with self._lock:
            review = self._kept.get(key)
            if review is None or review.edition != edition or self._is_worth_retrying(review):
                self._charge(asker)
                states = [timeline.first_state, *(played.state for played in timeline.moves)]
                past = coach.turns(states, seat)[:MOST_TURNS] if timeline.moves else ()
                turns = []
                for number, turn in enumerate(past):
                    work = partial(coach.assess, turn, seat, seed_of(game, seat, number))
                    answer = self._think(Job(work, asker, urgent=False))
                    answer.add_done_callback(_log_failure)
                    turns.append(ReviewedTurn(coach, seat, turn, answer))
                self._forget(key)
                review = self._kept[key] = _Review(edition, self._clock(), tuple(turns))
            self._kept.move_to_end(key)
            if len(self._kept) > REVIEWS_KEPT:
                self._forget(next(iter(self._kept)))
            return review.turns

    def was_read(self, game_id: str, seat: int) -> bool:
        return (game_id, seat) in self._kept

    def _coach(self, game: StoredGame, seat: int) -> Coach:
        installed = self._catalogue.get(game.game)
        if installed is None or installed.coach is None:
            raise Refusal("no-coach", "This game has no coach, so it cannot be reviewed.")
        if not 0 <= seat < len(game.players):
            raise NotFound("no-such-seat", f"This game has seats 0 to {len(game.players) - 1}.")
        if game.ended_s is None:
            raise Refusal("game-running", "That game is being played. Its review comes afterwards.")
        return installed.coach

    def _is_worth_retrying(self, review: _Review) -> bool:
        statuses = {turn.status for turn in review.turns}
        failed = "failed" in statuses and "thinking" not in statuses
        return failed and self._clock() - review.asked_s > RETRY_S

    def _charge(self, asker: str) -> None:
        fresh = TokenBucket(1 / REVIEW_EVERY_S, REVIEW_BURST)
        allowance = self._allowances[asker] = self._allowances.pop(asker, fresh)
        if len(self._allowances) > _ASKERS_REMEMBERED:
            self._allowances.popitem(last=False)
        if not allowance.spend(self._clock()):
            raise Refusal("too-fast", "That is a lot of reviews. Ask again in two minutes.")

    def _forget(self, key: tuple[str, int]) -> None:
        for turn in review.turns if (review := self._kept.pop(key, None)) else ():
            turn.answer.cancel()


def _log_failure(answer: Future[Any]) -> None:
    if not answer.cancelled() and (error := answer.exception()):
        log.warning("A turn could not be reviewed: %s", error)
