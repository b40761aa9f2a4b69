"""A game that is damaged, or whose package is not installed: its stored result, and no moves."""

from markupsafe import Markup

from trestle.sdk import Choice, Game, GameView, Move, Option, Options, Pages, Regions, Rules
from trestle.store.games import StoredGame

_ABSENT = "{} is not installed here, so only the result is shown. It can still be exported."
_DAMAGED = "The moves of this game of {} are damaged, so only its result is shown."


class _StoredResult(Rules[StoredGame]):
    def __init__(self, game: StoredGame) -> None:
        self.id = self.title = game.game
        self.min_players = self.max_players = len(game.players)
        self.options = tuple(
            Option(key, key, "", value, (Choice(value, value),), (value, value))
            for key, value in game.options.items()
        )
        self._game = game

    def start(self, player_count: int, options: Options) -> StoredGame:
        return self._game

    def apply(self, state: StoredGame, move: Move) -> StoredGame:
        return state

    def scores(self, state: StoredGame) -> tuple[int, ...]:
        return tuple(player.score for player in state.players)

    def finished(self, state: StoredGame) -> bool:
        return state.ended_s is not None

    def winners(self, state: StoredGame) -> tuple[int, ...]:
        return tuple(seat for seat, player in enumerate(state.players) if player.won)

    def status(self, state: StoredGame) -> str:
        return "Result only"

    def describe(self, state: StoredGame) -> dict[str, object]:
        return {}


class _Apology(Pages):
    slug = "absent"

    def __init__(self, note: str) -> None:
        self._note = note

    def tv(self, game: GameView) -> Regions:
        return {"absent": Markup('<p class="callout">{}</p>').format(self._note)}

    def phone(self, game: GameView, seat: int) -> Regions:
        return self.tv(game)


def stand_in(game: StoredGame, damaged: bool = False) -> Game:
    return Game(_StoredResult(game), _Apology((_DAMAGED if damaged else _ABSENT).format(game.game)))
