"""Asking for a hint, and what makes a game an assisted one."""

from collections.abc import Callable
from dataclasses import replace

from trestle.play import seats
from trestle.play.access import Caller
from trestle.play.live_game import LiveGame
from trestle.rate_limit import TokenBucket
from trestle.refusals import Refusal
from trestle.sdk import HINTS_OPTION, Hint
from trestle.store.games import StoredGame

HINT_BURST, HINT_EVERY_S = 20, 10.0  # for one table, whatever its games


def ask(game: LiveGame, caller: Caller, seat: int, allowance: TokenBucket, now_s: float) -> None:
    """It is counted now and worked out after the commit, so none is seen without being stored."""
    player = seats.player_in(game.stored, seat)
    seats.must_hold(game.stored, caller, seat)
    if game.computer is None or not game.timeline.options.get(HINTS_OPTION.key):
        raise Refusal("no-hints", "This game was started without hints.")
    position = game.computer.position(game.timeline.state, seat)
    if position is None:
        raise Refusal("no-turn", "You have nothing to play just now.")
    earlier = game.hints.get(seat)
    repeated = earlier is not None and earlier.position == position
    if earlier and repeated and earlier.status != "failed":
        return
    if not allowance.spend(now_s):
        raise Refusal("too-many-hints", "That is a lot of hints. Ask again in ten seconds.")
    if not repeated:
        game.log.stored = seats.seated(game.stored, seat, replace(player, hints=player.hints + 1))
    game.hints[seat] = Hint(position, game.timeline.revision)


def reopened(game: StoredGame, was_reviewed: Callable[[str, int], bool]) -> StoredGame:
    """A seat that plays on after its review has been shown better turns, as by a hint."""
    for seat, player in enumerate(game.players):
        if was_reviewed(game.id, seat) and not (player.hints or player.computer):
            game = seats.seated(game, seat, replace(player, hints=1))
    return game
