"""The moves of a game that stand, and the state after each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from time import thread_time
from typing import Any, Generic, Literal, Protocol

from trestle.sdk.checks import checked_options
from trestle.sdk.codes import CODE_OPTION, challenge_day
from trestle.sdk.rules import Move, News, Rules, State
from trestle.sdk.views import GameView, LastMove, Player, fill_names

NEWS_SHOWN = 5
CHECKPOINT_S, MOST_CHECKPOINTS = 0.01, 200
_LEAST_WORK_S = 0.0001  # Windows counts a thread's time in sixtieths of a second


class Seated(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def claimed(self) -> bool: ...

    @property
    def computer(self) -> str | None: ...

    @property
    def hints(self) -> int: ...


@dataclass
class PlayedMove:
    id: int  # the revision that it led to
    move: Move
    by_hand: bool
    at_s: float
    state: Any  # None once it has been let go
    news: tuple[News, ...]  # the latest few, up to and including this move's
    announced: News | None  # this move's own
    text: str
    work_s: float  # that it would take to get here from the checkpoint before; 0 at one


class Timeline(Generic[State]):
    """A game in play keeps only its latest states, and checkpoints that bound an undo's cost."""

    def __init__(
        self, rules: Rules[State], players: int, options: Mapping[str, object], states_kept: int = 0
    ) -> None:
        self.rules = rules
        self._states_kept = states_kept  # 0 keeps all
        # An option added since the game was stored takes its default.
        self.options = checked_options(rules, options)
        self.first_state = rules.start(players, self.options)
        self.moves: list[PlayedMove] = []
        self.revision = 0
        self._checkpoints: list[PlayedMove] = []  # those older than the latest states

    @property
    def state(self) -> State:
        return self.moves[-1].state if self.moves else self.first_state

    def play(self, move: Move, by_hand: bool, at_s: float) -> PlayedMove:
        before, began_s = self.state, thread_time()
        after = self.rules.apply(before, move)
        news, work_s = (self.moves[-1].news, self.moves[-1].work_s) if self.moves else ((), 0.0)
        work_s += thread_time() - began_s + _LEAST_WORK_S
        if announced := self.rules.news(before, move, after):
            news = (*news, announced)[-NEWS_SHOWN:]
        text = self.rules.move_text(before, move, after)
        text = text or (announced.text if announced else "the last move")
        self.revision += 1
        work_s *= work_s < CHECKPOINT_S
        played = PlayedMove(
            self.revision, move, by_hand, at_s, after, news, announced, text, work_s
        )
        self.moves.append(played)
        if 0 < self._states_kept < len(self.moves):
            self._let_go(self.moves[-self._states_kept - 1])
        return played

    def strike(self) -> PlayedMove:
        struck = self.moves.pop()
        self.revision += 1
        self._checkpoints = [each for each in self._checkpoints if each is not struck]
        known = len(self.moves)
        while known and self.moves[known - 1].state is None:
            known -= 1
        state = self.moves[known - 1].state if known else self.first_state
        for index, played in enumerate(self.moves[known:], known):
            state = self.rules.apply(state, played.move)
            if index >= len(self.moves) - self._states_kept:
                played.state = state
        return struck

    def _let_go(self, old: PlayedMove) -> None:
        if old.work_s:
            old.state = None
        elif not any(each is old for each in self._checkpoints):
            self._checkpoints.append(old)
            if len(self._checkpoints) > MOST_CHECKPOINTS:
                self._checkpoints.pop(0).state = None

    def without_computers_last(self, seated: Sequence[Seated], moves: int) -> int:
        """Of the first so many moves, how many are left without the computers' at their end."""
        computers = {seat for seat, each in enumerate(seated) if each.computer}
        while moves and computers and self.rules.owner(self.moves[moves - 1].move) in computers:
            moves -= 1
        return moves

    def result(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The present scores and winners."""
        return self.rules.scores(self.state), self.rules.winners(self.state)

    def dice(
        self, started_s: float
    ) -> tuple[str | None, Literal["coded", "daily"] | None, frozenset[int]]:
        """Their code, once play has begun; whether the game was given it; and who foresaw them."""
        if not ((codes := self.rules.codes) and self.moves):
            return None, None, frozenset()
        code, foreseen = codes.of(self.state), codes.foreseen(self.state)
        if challenge_day(codes, self.options, started_s):
            return code, "daily", foreseen
        return code, "coded" if self.options[CODE_OPTION] else None, foreseen

    def view(
        self, game_id: str, seated: Sequence[Seated], started_s: float, stopped: bool, moves: int
    ) -> GameView[State]:
        """The game after its first so many moves."""
        state = self.moves[moves - 1].state if moves else self.first_state
        names, last = shown_names(self.rules, seated), None
        news = self.moves[moves - 1].news if moves else ()
        if undoable := self.without_computers_last(seated, moves):
            played = self.moves[undoable - 1]
            last = LastMove(
                played.id, fill_names(played.text, names), self.rules.owner(played.move)
            )
        stopped = stopped and moves == len(self.moves)
        return GameView(
            id=game_id,
            rules=self.rules,
            options=self.options,
            players=tuple(
                Player(seat, names[seat], colour, score, each.claimed, each.computer, each.hints)
                for seat, (each, colour, score) in enumerate(
                    zip(seated, self.rules.colours, self.rules.scores(state), strict=False)
                )
            ),
            state=state,
            moves=moves,
            started_s=started_s,
            finished=stopped or self.rules.finished(state),
            stopped=stopped,
            winners=self.rules.winners(state),
            news=tuple(with_names(each, names) for each in news),
            revision=self.revision,
            last_move=last,
        )


def shown_names(rules: Rules, seated: Sequence[Seated]) -> list[str]:
    return [each.name or rules.colours[seat].capitalize() for seat, each in enumerate(seated)]


def with_names(news: News, names: list[str]) -> News:
    return News(news.kind, fill_names(news.text, names), news.player)
