"""A table: what players may do at it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from secrets import token_hex

from trestle.play import hints, seats
from trestle.play.access import Caller
from trestle.play.computer_table import ComputerTable
from trestle.play.live_game import LiveGame
from trestle.refusals import Busy, Forbidden, Refusal
from trestle.sdk import Json, Move
from trestle.sdk.checks import as_stored, checked_names, checked_options
from trestle.sdk.codes import CODE_OPTION
from trestle.sdk.game import find_game
from trestle.sdk.timeline import shown_names
from trestle.sdk.views import IllegalMoveOf, fill_names
from trestle.store.games import Entry, LostSeat, Rights, StoredGame, StoredPlayer

PATIENCE_S = 20.0
DISPUTE_S = 15 * 60  # for this long, a game that one player stopped outranks the next one


@dataclass(frozen=True)
class Seen:
    """What a player was looking at. Whatever is given must still hold."""

    game_id: str | None = None
    revision: int | None = None
    move: int | None = None  # the id of the newest
    warning: str | None = None  # about the move being played; "" for none


ANYTHING = Seen()


class Table(ComputerTable):
    """An action may carry a `tap`, the key by which it counts once. Call it without the lock."""

    # Starting and ending

    def start(
        self,
        caller: Caller,
        game_id: str,
        names: Sequence[object],
        options: Mapping[str, object],
        tap: str | None = None,
        own_seats: Sequence[int] = (),
        computers: Sequence[tuple[int, str]] = (),
    ) -> None:
        def begin() -> None:
            game = find_game(self._services.catalogue, game_id)
            rules = game.rules
            players = [StoredPlayer(name) for name in checked_names(rules, names)]
            players = seats.with_computers(game, players, computers)
            if not all(0 <= seat < len(players) for seat in own_seats):
                raise Refusal("malformed", "Each of seats must be a player's place, from 0.")
            new = self._new_game(
                game_id, checked_options(rules, options), players, caller.token_hash
            )
            for seat in own_seats:
                new = seats.claim(new, caller, seat)
            self._begin(caller, new)

        self._replace_game(caller, tap, ANYTHING, begin)

    def rematch(self, caller: Caller, tap: str | None = None, seen: Seen = ANYTHING) -> None:
        """For a watcher every seat is open, since its last players may have gone home."""

        def begin() -> None:
            last = self._current().stored
            same = caller.owner or bool(self.seats_of(caller))
            players = [
                StoredPlayer(p.name, p.token_hash if same else None, computer=p.computer)
                for p in last.players
            ]
            stayed = any(p.token_hash and p.token_hash == last.rights.starter for p in players)
            starter = last.rights.starter if stayed else caller.token_hash
            fresh = {CODE_OPTION: ""} if self._current().rules.codes else {}
            options = {**last.options, **fresh}
            self._begin(caller, self._new_game(last.game, options, players, starter))

        self._replace_game(caller, tap, seen, begin)

    def stop(self, caller: Caller, tap: str | None = None, seen: Seen = ANYTHING) -> None:
        def stop(game: LiveGame) -> None:
            no_people = all(player.computer for player in game.stored.players)
            if not (no_people and seats.has_the_last_word(game.stored, caller)):
                seats.must_be_seated(game.stored, caller)
            if game.stored.ended_s is None:
                self._stop(game, None if seats.has_the_last_word(game.stored, caller) else caller)

        self._act(caller, tap, seen, stop)

    def resume(self, caller: Caller, tap: str | None = None) -> None:
        """Put the caller's stopped game back on this table."""

        def bring_back() -> None:
            if (earlier := self.game_to_resume(caller)) is None:
                raise Forbidden("no-seat", "You have no game to go back to here.")
            if (game := self.game) and game.stored.id != earlier.id and not game.stored.ended_s:
                final = seats.has_the_last_word(earlier, caller)
                with self.changing():
                    self._stop(game, None if final else caller)
            back = replace(seats.reclaim(earlier, caller), ended_s=None, stopped=False)
            back = hints.reopened(back, self._services.was_reviewed)
            games = self._store.games
            games.update(back)
            games.append(back.id, games.length(back.id), Entry(self._clock(), "resume", {}))
            self._update(replace(self._stored, game_id=back.id))
            self._transactions.on_commit(self.open)

        self._replace_game(caller, tap, ANYTHING, bring_back)
        self.wait_until_open(PATIENCE_S)

    def game_to_resume(self, caller: Caller) -> StoredGame | None:
        """A stopped game of theirs, if the table is free or was taken from them just now."""
        with self._store.past_games() as games:
            earlier = games.stopped_at(self.id, caller.token_hash) if caller.token_hash else None
        if earlier is None or earlier.damaged or not seats.is_player(earlier, caller):
            return None
        if self.view.game is None or self.view.game.finished or self.view.unattended:
            return earlier
        disputed = earlier.rights.stopper not in (None, caller.token_hash)
        lately = abs(self._clock.date() - (earlier.ended_s or 0)) < DISPUTE_S
        return earlier if disputed and lately else None

    # Seats

    def seats_of(self, caller: Caller) -> frozenset[int]:
        return seats.seats_of(game.stored, caller) if (game := self.game) else frozenset()

    def lost_seat(self, caller: Caller) -> LostSeat | None:
        """One that somebody else freed. If it `may_return`, `claim` takes it back."""
        return next(iter(seats.lost_by(game.stored, caller)), None) if (game := self.game) else None

    def claim(
        self,
        caller: Caller,
        seat: int,
        name: object = None,
        tap: str | None = None,
        seen: Seen = ANYTHING,
    ) -> None:
        self._reseat(caller, tap, seen, lambda game: seats.claim(game, caller, seat, name))

    def release(
        self, caller: Caller, seat: int, tap: str | None = None, seen: Seen = ANYTHING
    ) -> None:
        self._reseat(caller, tap, seen, lambda game: seats.release(game, caller, seat))

    def rename(
        self, caller: Caller, seat: int, name: object, tap: str | None = None, seen: Seen = ANYTHING
    ) -> None:
        self._reseat(caller, tap, seen, lambda game: seats.rename(game, caller, seat, name))

    # Playing

    def play(
        self, caller: Caller, move: Move, tap: str | None = None, seen: Seen = ANYTHING
    ) -> None:
        def play(game: LiveGame) -> None:
            _must_be_in_play(game, caller)
            if not isinstance(move, dict):
                raise Refusal("malformed", "A move is a JSON object.")
            _must_own(game, caller, move)
            _must_be_agreed(game, move, seen.warning)
            game.play(move, self._clock(), by_hand=True)

        self._act(caller, tap, seen, play)

    def command(
        self, caller: Caller, command: Json, tap: str | None = None, seen: Seen = ANYTHING
    ) -> None:
        def pass_on(game: LiveGame) -> None:
            _must_be_in_play(game, caller)
            game.command(command, self._clock(), partial(_must_own, game, caller))

        self._act(caller, tap, seen, pass_on)

    def undo(self, caller: Caller, tap: str | None = None, seen: Seen = ANYTHING) -> None:
        def undo(game: LiveGame) -> None:
            if game.stored.stopped and seats.is_player(game.stored, caller):
                game.log.stored = seats.reclaim(game.stored, caller)
            seats.must_be_seated(game.stored, caller)
            if game.stored.stopped:
                game.set_stopped(False, self._clock())
            else:
                game.undo(self._clock(), partial(_must_own, game, caller))
            game.log.stored = hints.reopened(game.stored, self._services.was_reviewed)

        self._act(caller, tap, seen, undo)

    def ask_for_hint(
        self, caller: Caller, seat: int, tap: str | None = None, seen: Seen = ANYTHING
    ) -> None:
        """The answer comes in a later view."""

        def ask(game: LiveGame) -> None:
            _must_be_in_play(game, caller)
            hints.ask(game, caller, seat, self._hint_allowance, self._clock())

        self._act(caller, tap, seen, ask)

    # One tap at a time, and each once

    def _is_new(self, key: str | None, seen: Seen) -> bool:
        """Call it with the lock but outside a transaction, since it may give the lock up."""
        if not self._no_longer_busy.wait_for(lambda: not self.busy, PATIENCE_S):
            raise Busy("busy", "This table is still working something out. Try again in a moment.")
        self._clock.settle()
        with self._transactions.begin():
            if key and self._store.taps.answer(key) is not None:
                return False
        game = self.view.game
        if seen.game_id not in (None, game and game.id):
            raise Refusal("other-game", "That was meant for an earlier game, so it was left out.")
        newest = game and game.last_move and game.last_move.id
        if game and (seen.revision not in (None, game.revision) or seen.move not in (None, newest)):
            raise Refusal("changed", "The game changed just before your tap. Look, and try again.")
        return True

    def _replace_game(
        self, caller: Caller, tap: str | None, seen: Seen, replace_game: Callable[[], None]
    ) -> None:
        key = caller.key_of(self.id, tap)
        with self._transactions.lock:
            if self._is_new(key, seen):
                with self._transactions.begin():
                    replace_game()
                    if key:
                        self._store.taps.add(key)

    def _act(
        self, caller: Caller, tap: str | None, seen: Seen, action: Callable[[LiveGame], None]
    ) -> None:
        """The rules and the referee think without the venue's lock, so no other table waits."""
        key = caller.key_of(self.id, tap)
        with self._transactions.lock:
            if not self._is_new(key, seen):
                return
            game, self._thinking = self._current(), True
        failure = self._attempt(game, partial(action, game))
        if isinstance(failure, IllegalMoveOf):
            failure.sentence = _with_names(game, failure.wording)
        with self._transactions.begin():
            self._stop_thinking()
            if not failure and game.log.has_changed:
                self._trouble = ()
            self._conclude(game, failure)
            if key and not failure:
                self._store.taps.add(key)
            if not (game.has_referee or game.stored.ended_s):
                self._transactions.on_commit(self.open)
        if failure:
            raise failure
        self.wait_until_open(PATIENCE_S)

    def _reseat(
        self,
        caller: Caller,
        tap: str | None,
        seen: Seen,
        change: Callable[[StoredGame], StoredGame],
    ) -> None:
        def reseat(game: LiveGame) -> None:
            game.log.stored = change(game.stored)

        self._act(caller, tap, seen, reseat)

    def _new_game(
        self,
        game_id: str,
        options: Mapping[str, object],
        players: Sequence[StoredPlayer],
        starter: str | None,
    ) -> StoredGame:
        heading = token_hex(8), game_id, options, self.name, self._clock.date(), tuple(players)
        return StoredGame(*heading, table_id=self.id, rights=Rights(starter))

    def _begin(self, caller: Caller, new: StoredGame) -> None:
        if not (caller.owner or self._services.watchers_may_start() or self.seats_of(caller)):
            raise Forbidden("owner-starts", "Ask the owner to start a game at this table.")
        if self.game and self.game.stored.ended_s is None and not self._unattended:
            raise Refusal("game-running", "A game is being played here. Its players can stop it.")
        game = self._live(new, [])  # first, since the rules may refuse the options
        game.context.sensors = self._sensors
        if self.game and self.game.stored.ended_s is None:
            with self.changing() as left:
                self._stop(left, caller)
        elif (last := self._store.games.get(self._stored.game_id or "")) and not last.ended_s:
            # It could not be opened. In the history, it can at least be exported.
            self._store.games.update(replace(last, ended_s=new.started_s, stopped=True))
        self._store.games.add(new)
        self._update(replace(self._stored, game_id=new.id))
        self.game, self._trouble = game, ()
        self._notices = tuple(notice for notice in self._notices if not notice.once)
        with self.changing():
            game.log.add(self._clock(), "start", {"secret": game.context.secret})
            self._seat_computers(game)


def _must_own(game: LiveGame, caller: Caller, move: Move) -> None:
    seats.must_hold(game.stored, caller, game.rules.owner(move))


def _must_be_agreed(game: LiveGame, move: Move, agreed: str | None) -> None:
    if agreed is None:
        return
    move, before = as_stored(move), game.timeline.state
    warning = game.rules.warning(before, move, game.rules.apply(before, move))
    if warning and (sentence := _with_names(game, warning)) != agreed:
        raise Refusal("warning", sentence)


def _with_names(game: LiveGame, text: str) -> str:
    return fill_names(text, shown_names(game.rules, game.stored.players))


def _must_be_in_play(game: LiveGame, caller: Caller) -> None:
    seats.must_be_seated(game.stored, caller)
    if game.stored.stopped:
        raise Refusal("stopped", "This game was stopped. Undo that to play on.")
