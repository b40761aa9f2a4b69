"""Past games: lists, replays and records."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from secrets import token_hex

from trestle.history import exports
from trestle.history.daily import Dailies
from trestle.history.profiles import Profiles, Record
from trestle.history.reading import reading
from trestle.history.results import CSV_HEADER, Result, Summary, csv_rows
from trestle.history.stand_in import stand_in
from trestle.refusals import NotFound, Refusal, StorageFailed
from trestle.sdk import Game, GameView, IllegalMove
from trestle.sdk.game import Catalogue
from trestle.sdk.timeline import Timeline, shown_names
from trestle.store.games import DamagedGame, Entry, StoredGame, StoredGames, standing_moves
from trestle.store.transactions import Transactions

REPLAYS_KEPT = 8
CSV_PAGE = 500

log = logging.getLogger(__name__)


class Replay:
    """Move 0 is the empty game and `moves` the last. Moves that were undone are left out."""

    def __init__(self, game: Game, stored: StoredGame, moves: list[Entry]) -> None:
        self.stored = stored
        self.pages = game.pages
        self.timeline = Timeline(game.rules, len(stored.players), stored.options)
        for number, entry in enumerate(moves, 1):
            try:
                self.timeline.play(entry.body["move"], entry.body["by_hand"], entry.at_s)
            except IllegalMove as refusal:
                raise Refusal("bad-game", f"Move {number} breaks the rules: {refusal}") from refusal
        self.moves = len(moves)
        self.times_s = (stored.started_s, *(entry.at_s for entry in moves))

    def at(self, moves: int) -> GameView:
        game, moves = self.stored, min(max(moves, 0), self.moves)
        return self.timeline.view(game.id, game.players, game.started_s, game.stopped, moves)

    @property
    def final(self) -> GameView:
        return self.at(self.moves)

    @cached_property
    def scores(self) -> tuple[tuple[int, ...], ...]:
        states = (self.timeline.first_state, *(played.state for played in self.timeline.moves))
        return tuple(self.timeline.rules.scores(state) for state in states)


class History:
    def __init__(
        self,
        transactions: Transactions,
        catalogue: Catalogue,
        take_off_table: Callable[[str], None],
    ) -> None:
        self._transactions = transactions
        self._store = transactions.store
        self._catalogue = catalogue
        self._take_off_table = take_off_table
        self._replay = lru_cache(REPLAYS_KEPT)(self._replay_afresh)
        self.profiles = Profiles(transactions, take_off_table)
        self.dailies = Dailies(transactions)

    def page(self, before: str | None = None, limit: int = 20) -> list[Summary]:
        """Games that have ended, newest first. `before` is the last id of the previous page."""
        with reading(self._store) as games:
            return [self._summary(game) for game in games.ended(before, limit)]

    def replay(self, game_id: str) -> Replay:
        """Of any game, ended or not."""
        with reading(self._store) as games:
            game = _found(games, game_id)
            length = games.length(game_id)
        replay = self._replay(game_id, length, game.players)
        if game.ended_s and not (game.stopped or game.code) and (code := replay.final.code):
            self._keep_code(game, code)
        return replay

    def records(self) -> list[Record]:
        """Of people alone or together, with fresh dice and no help."""
        return self.profiles.records(("group", "solo"))[0]

    def export(self, game_id: str) -> bytes:
        with reading(self._store) as games:
            return exports.write(*_with_moves(games, game_id))

    def import_game(self, data: bytes) -> str:
        """Return the game's id. A game that is here already is not added again."""
        game, moves = exports.read(data, self._catalogue)
        # The scores are worked out again, and outside the transaction, so that play does not wait.
        timeline = Replay(self._catalogue[game.game], game, moves).timeline
        ended_s = game.ended_s or (moves[-1].at_s if moves else game.started_s)
        game = game.ended(ended_s, not timeline.rules.finished(timeline.state), *timeline.result())
        game = game.with_dice(*timeline.dice(game.started_s))
        with self._transactions.begin():
            games = self._store.games
            if games.get(game.id):
                with suppress(DamagedGame):  # this may be the good copy of it
                    _, kept = _with_moves(games, game.id)
                    if [entry.body for entry in kept] == [entry.body for entry in moves]:
                        return game.id
                game = replace(game, id=token_hex(8))
            games.add(game)
            for seq, entry in enumerate(moves):
                games.append(game.id, seq, entry)
        return game.id

    def results_csv(self) -> Iterator[str]:
        yield CSV_HEADER
        before = None
        while summaries := self.page(before, CSV_PAGE):
            before = summaries[-1].id
            yield csv_rows(summaries)

    def delete(self, game_id: str) -> None:
        with self._transactions.begin():
            if _found(self._store.games, game_id).ended_s is None:
                raise Refusal("game-running", "That game is being played. Stop it first.")
            self._take_off_table(game_id)
            self._store.games.delete(game_id)
        self._replay.cache_clear()

    def _keep_code(self, game: StoredGame, code: str) -> None:
        """A game from before dice codes has one from now on, which its players know already."""
        with suppress(StorageFailed), self._transactions.begin():
            if self._store.games.get(game.id) == game:
                self._store.games.update(replace(game, code=code))

    def _replay_afresh(self, game_id: str, *_all_that_can_change: object) -> Replay:
        with reading(self._store) as games:
            game = _found(games, game_id)
            try:
                if installed := self._catalogue.get(game.game):
                    return Replay(installed, *_with_moves(games, game_id))
            except (DamagedGame, Refusal) as error:
                log.warning("Game %s cannot be replayed: %s", game_id, error)
                return Replay(stand_in(game, damaged=True), game, [])
        return Replay(stand_in(game), game, [])

    def _summary(self, game: StoredGame) -> Summary:
        rules = (self._catalogue.get(game.game) or stand_in(game)).rules
        results = tuple(
            Result(name, colour, p.score, p.won and len(game.players) > 1, p.computer, p.hints)
            for name, colour, p in zip(
                shown_names(rules, game.players), rules.colours, game.players, strict=False
            )
        )
        ended_s = game.ended_s or game.started_s
        return Summary(
            game.id, game.game, game.table_name, game.started_s, ended_s, game.stopped, results
        )


def _with_moves(games: StoredGames, game_id: str) -> tuple[StoredGame, list[Entry]]:
    """Its standing moves, timed by the date and not by the host's own clock."""
    game, entries = _found(games, game_id), games.entries(game_id)
    moves = standing_moves(entries).values()
    if game.damaged or not all({"move", "by_hand"} <= each.body.keys() for each in moves):
        raise DamagedGame("its options or moves are damaged")
    ahead_s = game.started_s - entries[0].at_s if entries and entries[0].kind == "start" else 0
    return game, [replace(each, at_s=each.at_s + ahead_s) for each in moves]


def _found(games: StoredGames, game_id: str) -> StoredGame:
    if game := games.get(game_id):
        return game
    raise NotFound("no-such-game", "There is no such game. It may have been deleted.")
