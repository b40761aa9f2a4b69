"""Players: their games, their records and their progress."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from statistics import fmean

from trestle.history.reading import reading
from trestle.refusals import NotFound, Refusal
from trestle.sdk.codes import day_of
from trestle.store.profiles import (
    RecordKind,
    SeatResult,
    Spelling,
    StoredProfiles,
    name_key,
    profile_id,
)
from trestle.store.transactions import Transactions

KINDS: Mapping[RecordKind, str] = {
    "group": "With people",
    "solo": "Solo",
    "computer": "Against computers",
    "daily": "Daily challenge",
    "coded": "From a dice code",
    "assisted": "With hints",
    "repeat": "On known dice",
}
RECORD_KINDS = tuple(kind for kind in KINDS if kind != "repeat")
SCORES_KEPT = 50  # in a chart of progress


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    other_names: tuple[str, ...]  # that the owner merged into this one
    games: int  # that have ended
    played: int  # to their end
    last_played_s: float


@dataclass(frozen=True)
class Record:
    name: str
    game: str
    played: int
    won: int
    best: int
    player_id: str


@dataclass(frozen=True)
class Career:
    """One player's games of one kind."""

    game: str
    kind: RecordKind
    played: int
    won: int
    best: int
    best_game_id: str
    mean: float
    scores: tuple[int, ...]  # the latest, oldest first


@dataclass(frozen=True)
class Profile:
    person: Person
    careers: tuple[Career, ...]
    streak_days: int  # of daily challenges, up to today or yesterday
    results: Sequence[SeatResult]  # newest first


class Profiles:
    def __init__(self, transactions: Transactions, take_off_table: Callable[[str], None]) -> None:
        self._transactions = transactions
        self._store = transactions.store
        self._take_off_table = take_off_table

    def people(self, containing: str = "") -> list[Person]:
        """Whoever played last comes first."""
        with reading(self._store) as games:
            people = _people(games.profiles.spellings()).values()
        part = name_key(containing)
        found = (p for p in people if any(part in name_key(n) for n in (p.name, *p.other_names)))
        return sorted(found, key=lambda each: (-each.last_played_s, each.name))

    def records(self, *tables: Collection[RecordKind]) -> list[list[Record]]:
        """A list for each of `tables`, which adds up those kinds of game."""
        with reading(self._store) as games:
            people, totals = _people(games.profiles.spellings()), list(games.profiles.totals())

        def add_up(kinds: Collection[RecordKind]) -> list[Record]:
            records: dict[tuple[str, str], Record] = {}
            for profile, game, _, played, won, best in (t for t in totals if t.kind in kinds):
                if other := records.get((profile, game)):
                    played, won, best = (
                        played + other.played,
                        won + other.won,
                        max(best, other.best),
                    )
                records[profile, game] = Record(
                    people[profile].name, game, played, won, best, profile
                )
            return sorted(records.values(), key=lambda each: (-each.won, -each.played, each.name))

        return [add_up(kinds) for kinds in tables]

    def profile(self, player_id: str) -> Profile:
        """A link to a player who has since been merged leads to the one who was kept."""
        with reading(self._store) as games:
            person = _person(games.profiles, games.profiles.kept_as(player_id) or "")
            results = games.profiles.results_of(person.id)
        grouped = defaultdict(list)
        for result in results:
            grouped[result.game, result.kind].append(result)
        careers = (
            _career(grouped[game, kind])
            for game in sorted({game for game, _ in grouped})
            for kind in RECORD_KINDS
            if (game, kind) in grouped
        )
        days = {day_of(result.started_s) for result in results if result.kind == "daily"}
        streak_days = _streak_days(days, day_of(self._transactions.clock.date()))
        return Profile(person, tuple(careers), streak_days, results[::-1])

    def met(self, player_id: str) -> Mapping[str, int]:
        """In how many games they sat with each other player."""
        with reading(self._store) as games:
            return games.profiles.met(player_id)

    def merge(self, player_id: str, kept_id: str) -> None:
        """Games keep the names that they were played under, and both names count from now on."""
        with self._transactions.begin():
            profiles = self._store.games.profiles
            if _person(profiles, player_id) == _person(profiles, kept_id):
                raise Refusal("same-player", "Choose two different players to merge.")
            profiles.merge(player_id, kept_id)

    def separate(self, player_id: str, name: str) -> None:
        """Give a name that was merged into this player its own games back."""
        with self._transactions.begin():
            profiles, own = self._store.games.profiles, profile_id(name)
            kept = _person(profiles, player_id)
            if own is None or own == kept.id or profiles.kept_as(own) != kept.id:
                raise Refusal("not-merged", "That name has not been merged into this player.")
            profiles.separate(own, kept.id)

    def remove(self, player_id: str) -> None:
        """The games stay, with no name in that seat, since others may have played in them."""
        with self._transactions.begin():
            profiles = self._store.games.profiles
            name, on_tables = _person(profiles, player_id).name, profiles.on_tables(player_id)
            if playing_at := [table for _, table, ended in on_tables if not ended]:
                raise Refusal("game-running", f"{name} is in a game at {playing_at[0]} just now.")
            for game_id, *_ in on_tables:
                self._take_off_table(game_id)  # which would go on showing the name, and save it
            profiles.remove(player_id)


def _people(spellings: Iterable[Spelling]) -> dict[str, Person]:
    """Each goes by the spelling that played most, of the name that a merge kept."""
    people: dict[str, Person] = {}
    for each in sorted(spellings, key=lambda each: (-each.games, each.name)):
        if (person := people.get(each.profile)) is None:
            people[each.profile] = Person(each.profile, each.name, (), *each[2:])
            continue
        names = [person.name, *person.other_names]
        if name_key(each.name) not in map(name_key, names):
            names.insert(0 if profile_id(each.name) == person.id else len(names), each.name)
        people[each.profile] = replace(
            person,
            name=names[0],
            other_names=tuple(names[1:]),
            games=person.games + each.games,
            played=person.played + each.played,
            last_played_s=max(person.last_played_s, each.last_s),
        )
    return people


def _person(profiles: StoredProfiles, player_id: str) -> Person:
    if person := _people(profiles.spellings(player_id)).get(player_id):
        return person
    raise NotFound("no-such-player", "There is no such player. They may have been removed.")


def _career(results: Sequence[SeatResult]) -> Career:
    best, scores = max(results, key=lambda each: each.score), [each.score for each in results]
    return Career(
        game=best.game,
        kind=best.kind,
        played=len(results),
        won=sum(each.won for each in results),
        best=best.score,
        best_game_id=best.game_id,
        mean=round(fmean(scores), 1),
        scores=tuple(scores[-SCORES_KEPT:]),
    )


def _streak_days(days: Collection[date], today: date) -> int:
    last, streak = today if today in days else today - timedelta(1), 0
    while last - timedelta(streak) in days:
        streak += 1
    return streak
