"""One table of the demo: its virtual players' games, and the visitors who take over."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf
from secrets import token_hex
from threading import Lock

from trestle.hosting.tablet import Tablet
from trestle.play.access import OWNER, Caller
from trestle.play.table import Table
from trestle.refusals import Refusal
from trestle.sdk import Game, GameView, Json
from trestle.sdk.demo import Demo, Sandbox
from trestle.web.pages.sandbox import SandboxView

IDLE_S = 60.0  # of real time, after which a visitor is only watching
GONE_S = 5.0  # of real time with no page open, which outlasts a reload
_CLEARING_S = 4.0


class DemoTable:
    """The room's thread calls `act`. Visitors' requests may come on any other."""

    def __init__(
        self,
        table: Table,
        players: Caller,
        game: Game,
        demo: Demo,
        pieces: object,
        seed: int,
        real_clock: Callable[[], float],
    ) -> None:
        """`pieces` are the virtual dice, or the plate."""
        self.table, self.game, self.demo = table, game, demo
        self._players = players
        self._pieces = pieces
        self._seed = seed
        self._real_clock = real_clock
        self._lock = Lock()
        self._touched_s = self._looked_s = -inf
        self._playing: tuple[GameView, Sandbox, Tablet] | None = None
        self._next_game_wanted = False
        self._cleared_s: float | None = None
        if self.is_over:
            self._begin()
        if shown := self._own_game:
            self._gather(shown)

    @property
    def visited(self) -> bool:
        now_s = self._real_clock()
        return now_s - self._touched_s < IDLE_S and now_s - self._looked_s < GONE_S

    @property
    def is_over(self) -> bool:
        game = self.table.view.game
        return game is None or game.finished

    @property
    def is_playing(self) -> bool:
        """Whether the virtual players are on their way to the end of a game."""
        return self._changing_games or bool(self._own_game and not self.is_over)

    @property
    def ready(self) -> bool:
        """Whether there is nothing for a visitor to wait for."""
        playing = self._playing if self.is_playing else None
        return not self._changing_games and (playing is None or playing[1].ready)

    def play_on(self) -> None:
        """Clear the table, and begin the next variant."""
        if self._cleared_s is None:
            self._next_game_wanted = True

    def act(self, now_s: float) -> None:
        with self._lock:
            if self._next_game_wanted:
                self._stop()
                self._clear_away(now_s)
                self._cleared_s, self._next_game_wanted = now_s + _CLEARING_S, False
            elif self._cleared_s is not None:
                if now_s >= self._cleared_s:
                    self._begin()
                    self._play(now_s)
                    self._cleared_s = None
            else:
                self._play(now_s)

    # For visitors

    def arrive(self) -> None:
        """Nobody should have to wait for a new game, unless another visitor is still looking."""
        with self._lock:
            if self.is_over and not self.visited:
                self.play_on()
            self._greet()

    def look(self) -> SandboxView:
        with self._lock:
            self._looked_s = self._real_clock()
            taken = not (self._own_game or self.is_over)
            if taken or self._playing is None:
                return SandboxView("", {}, taken=taken)
            game, sandbox, _ = self._playing
            sandbox.visited = self.visited
            regions = sandbox.regions(game)
            return SandboxView(game.id, regions, self.visited, self.is_over, self._changing_games)

    def touch(self, game_id: str, touch: Json) -> None:
        with self._lock:
            sandbox = self._sandbox(game_id)
            if self.is_over:
                raise Refusal("game-over", "This game is over. Start afresh to play another.")
            sandbox.touch(touch)
            self._greet()

    def start_afresh(self, game_id: str) -> None:
        with self._lock:
            self._must_be_free()
            self._greet()
            # Otherwise somebody else has just done so.
            if self._playing is None or self._playing[0].id == game_id:
                self.play_on()

    def hand_back(self) -> None:
        self._touched_s = -inf

    def _greet(self) -> None:
        self._touched_s = self._looked_s = self._real_clock()

    def _must_be_free(self) -> None:
        if not (self._own_game or self.is_over):
            raise Refusal("game-running", "Somebody is playing a game of their own at this table.")

    def _sandbox(self, game_id: str) -> Sandbox:
        self._must_be_free()
        if self._changing_games or self._playing is None or self._playing[0].id != game_id:
            raise Refusal("other-game", "That was meant for an earlier game, so it was left out.")
        return self._playing[1]

    # The virtual players' games

    @property
    def _changing_games(self) -> bool:
        return self._next_game_wanted or self._cleared_s is not None

    @property
    def _own_game(self) -> GameView | None:
        game = self.table.view.game
        seated = game and game.rules is self.game.rules and self.table.seats_of(self._players)
        return game if seated else None

    def _play(self, now_s: float) -> None:
        if (game := self._own_game) is None:
            return
        if self._playing is None or self._playing[0].id != game.id:
            self._clear_away(now_s)  # after the owner's rematch, the old pieces still stand
            self._gather(game)
        assert self._playing
        _, sandbox, tablet = self._playing
        self._playing, sandbox.visited = (game, sandbox, tablet), self.visited
        tablet.act(now_s, self.table)
        if sandbox.given_up:
            self._stop()

    def _gather(self, game: GameView) -> None:
        sandbox = self.demo.gather(self._pieces, game, self._seed)
        self._playing = game, sandbox, Tablet(sandbox, self._players, token_hex())
        self._seed += 1

    def _clear_away(self, now_s: float) -> None:
        if self._playing:
            self._playing[1].clear_away(now_s)

    def _stop(self) -> None:
        if self._own_game and not self.is_over:
            with suppress(Refusal):  # the table is busy, or its disk is full
                self.table.stop(OWNER)

    def _begin(self) -> None:
        variants = self.demo.variants
        last = self._playing[0] if self._playing else self._own_game
        played = [
            place
            for place, variant in enumerate(variants)
            if last and variant.items() <= last.options.items()
        ]
        options = variants[(played[0] + 1) % len(variants) if played else 0]
        names, seats = [""] * self.demo.players, range(self.demo.players)
        starter = replace(self._players, owner=True)  # watchers may have been told not to start
        with suppress(Refusal):  # somebody was quicker, and the table is theirs
            self.table.start(starter, self.game.rules.id, names, options, own_seats=seats)
