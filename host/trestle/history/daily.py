"""The results of a day's challenge."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from trestle.history.reading import reading
from trestle.refusals import NotFound
from trestle.sdk import Codes, Rules
from trestle.sdk.codes import day_of
from trestle.store.profiles import RecordKind
from trestle.store.transactions import Transactions


@dataclass(frozen=True)
class DailyResult:
    rank: int | None  # None unless it is a person's first try, with no hints and no computer
    name: str
    player_id: str | None
    computer: str | None
    kind: RecordKind
    score: int
    game_id: str
    yours: bool  # played on the device that asks


@dataclass(frozen=True)
class Daily:
    game: str
    day: date
    code: str
    results: Sequence[DailyResult]  # the ranked ones first
    tried: bool  # the device that asks has seen these dice, even in a game that it left


class Dailies:
    def __init__(self, transactions: Transactions) -> None:
        self._store = transactions.store
        self._clock = transactions.clock

    @property
    def today(self) -> date:
        return day_of(self._clock.date())

    def of(self, rules: Rules, day: date, token_hash: str | None) -> Daily:
        if day > self.today:
            raise NotFound("no-challenge", "That day has not come yet.")
        code = codes_of(rules).daily(day)
        with reading(self._store) as games:
            seats = games.profiles.results_of_daily(rules.id, code)
            tried = token_hash is not None and games.profiles.has_tried(token_hash, code)
        ranked: list[DailyResult] = []
        others: list[DailyResult] = []
        for seat in seats:
            rank = None
            if seat.kind == "daily":
                tied = ranked and ranked[-1].score == seat.score
                rank = ranked[-1].rank if tied else len(ranked) + 1
            name = seat.name or rules.colours[seat.seat]
            yours = token_hash is not None and seat.token_hash == token_hash
            who, what = (name, seat.profile, seat.computer), (seat.kind, seat.score, seat.game_id)
            (ranked if rank else others).append(DailyResult(rank, *who, *what, yours))
        return Daily(rules.id, day, code, (*ranked, *others), tried)

    def last_name(self, token_hash: str | None) -> str:
        with reading(self._store) as games:
            return games.profiles.last_name(token_hash) if token_hash else ""


def codes_of(rules: Rules) -> Codes:
    if rules.codes is None:
        raise NotFound("no-challenge", f"{rules.title} has no daily challenge.")
    return rules.codes
