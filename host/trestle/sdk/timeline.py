"""The moves of a game that stand, and the state after each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol

from trestle.sdk.checks import checked_options
from trestle.sdk.rules import Move, News, Rules, State
from trestle.sdk.views import GameView, Player, fill_names

NEWS_SHOWN = 5


class Seated(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def claimed(self) -> bool: ...


@dataclass(frozen=True)
class PlayedMove:
    move: Move
    by_hand: bool
    at_s: float
    state: Any  # None once it has been let go
    news: tuple[News, ...]  # the latest few, up to and including this move's
    announced: News | None  # this move's own


class Timeline(Generic[State]):
    def __init__(
        self, rules: Rules[State], players: int, options: Mapping[str, object], states_kept: int = 0
    ) -> None:
        """A game in play needs only its latest states, and so need not grow with each move."""
        self.rules = rules
        self._states_kept = states_kept
        # An option added since the game was stored takes its default.
        self.options = checked_options(rules, options)
        self.first_state = rules.start(players, self.options)
        self.moves: list[PlayedMove] = []

    @property
    def state(self) -> State:
        return self.moves[-1].state if self.moves else self.first_state

    def play(self, move: Move, by_hand: bool, at_s: float) -> PlayedMove:
        before = self.state
        after = self.rules.apply(before, move)
        news = self.moves[-1].news if self.moves else ()
        if announced := self.rules.news(before, move, after):
            news = (*news, announced)[-NEWS_SHOWN:]
        self.moves.append(PlayedMove(move, by_hand, at_s, after, news, announced))
        if self._states_kept and len(self.moves) > self._states_kept:
            old = -self._states_kept - 1
            self.moves[old] = replace(self.moves[old], state=None)
        return self.moves[-1]

    def strike(self) -> PlayedMove:
        struck = self.moves.pop()
        if self.state is None:
            standing, self.moves = self.moves, []
            for played in standing:
                self.play(played.move, played.by_hand, played.at_s)
        return struck

    def result(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The present scores and winners."""
        return self.rules.scores(self.state), self.rules.winners(self.state)

    def view(
        self, game_id: str, seated: Sequence[Seated], started_s: float, stopped: bool, moves: int
    ) -> GameView[State]:
        """The game after its first so many moves."""
        state = self.moves[moves - 1].state if moves else self.first_state
        news = self.moves[moves - 1].news if moves else ()
        names = shown_names(self.rules, seated)
        stopped = stopped and moves == len(self.moves)
        return GameView(
            id=game_id,
            rules=self.rules,
            options=self.options,
            players=tuple(
                Player(seat, names[seat], self.rules.colours[seat], score, seated[seat].claimed)
                for seat, score in enumerate(self.rules.scores(state))
            ),
            state=state,
            moves=moves,
            started_s=started_s,
            finished=stopped or self.rules.finished(state),
            stopped=stopped,
            winners=self.rules.winners(state),
            news=tuple(with_names(each, names) for each in news),
        )


def shown_names(rules: Rules, seated: Sequence[Seated]) -> list[str]:
    return [each.name or rules.colours[seat].capitalize() for seat, each in enumerate(seated)]


def with_names(news: News, names: list[str]) -> News:
    return News(news.kind, fill_names(news.text, names), news.player)
