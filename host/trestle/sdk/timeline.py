"""The moves of a game that stand, and the state after each."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from trestle.sdk.rules import Json, Move, News, Rules
from trestle.store.games import Entry, StoredGame
from trestle.sdk.checks import checked_options
from trestle.sdk.views import GameView, Player, fill_names

NEWS_SHOWN = 5


@dataclass(frozen=True)
class Step:
    move: Move
    by_hand: bool
    at_s: float
    state: Any  # None once it has been let go
    news: tuple[News, ...]  # the latest few, up to and including this move's
    announced: News | None  # this move's own


class Timeline:
    def __init__(self, rules: Rules[Any], game: StoredGame, states_kept: int | None = None) -> None:
        """A game in play needs only its latest states, and so need not grow with each move."""
        self.rules = rules
        self._states_kept = states_kept
        # An option added since the game was stored takes its default.
        self.options = checked_options(rules, game.options)
        self.first_state = rules.start(len(game.players), self.options)
        self.steps: list[Step] = []

    @property
    def state(self) -> Any:
        return self.steps[-1].state if self.steps else self.first_state

    def play(self, move: Move, by_hand: bool, at_s: float) -> Step:
        before = self.state
        after = self.rules.apply(before, move)
        news = self.steps[-1].news if self.steps else ()
        if announced := self.rules.news(before, move, after):
            news = (*news, announced)[-NEWS_SHOWN:]
        self.steps.append(Step(move, by_hand, at_s, after, news, announced))
        if self._states_kept and len(self.steps) > self._states_kept:
            old = -self._states_kept - 1
            self.steps[old] = replace(self.steps[old], state=None)
        return self.steps[-1]

    def strike(self) -> Step:
        struck = self.steps.pop()
        if self.state is None:
            standing, self.steps = self.steps, []
            for step in standing:
                self.play(step.move, step.by_hand, step.at_s)
        return struck

    def result(self, game: StoredGame, ended_s: float, stopped: bool) -> StoredGame:
        """`game`, ended with the present scores."""
        scores, winners = self.rules.scores(self.state), self.rules.winners(self.state)
        players = tuple(
            replace(player, score=scores[seat], won=seat in winners)
            for seat, player in enumerate(game.players)
        )
        return replace(game, players=players, ended_s=ended_s, stopped=stopped)

    def view(self, game: StoredGame, step: int, report: Json) -> GameView:
        """The game after its first `step` moves."""
        state = self.steps[step - 1].state if step else self.first_state
        news = self.steps[step - 1].news if step else ()
        names = shown_names(self.rules, game)
        scores = self.rules.scores(state)
        stopped = game.stopped and step == len(self.steps)
        return GameView(
            id=game.id,
            rules=self.rules,
            options=self.options,
            players=tuple(
                Player(seat, names[seat], self.rules.colours[seat], score, bool(player.token_hash))
                for seat, (player, score) in enumerate(zip(game.players, scores, strict=True))
            ),
            state=state,
            moves=step,
            started_s=game.started_s,
            finished=stopped or self.rules.finished(state),
            stopped=stopped,
            winners=self.rules.winners(state),
            news=tuple(with_names(each, names) for each in news),
            referee=report,
        )


def standing_moves(entries: Iterable[Entry]) -> list[Entry]:
    standing = []
    for entry in entries:
        if entry.kind == "move":
            standing.append(entry)
        elif entry.kind == "strike":
            standing.pop()
    return standing


def shown_names(rules: Rules[Any], game: StoredGame) -> list[str]:
    return [
        player.name or rules.colours[seat].capitalize() for seat, player in enumerate(game.players)
    ]


def with_names(news: News, names: list[str]) -> News:
    return News(news.kind, fill_names(news.text, names), news.player)
