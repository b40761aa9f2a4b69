"""Who holds which seat, and how a player gets back what a guest has taken.

Anyone may take an open seat, and any seat may free another, since phones die. So whoever loses a
seat may take it back, unless the owner or the game's starter freed it.
"""

from collections.abc import Sequence
from dataclasses import replace

from trestle.play.access import Caller
from trestle.refusals import Forbidden, NotFound, Refusal
from trestle.sdk import Game
from trestle.sdk.checks import checked_name
from trestle.store.games import LostSeat, StoredGame, StoredPlayer

MOST_LOST_SEATS = 100


def seats_of(game: StoredGame, caller: Caller) -> frozenset[int]:
    token_hash, players = caller.token_hash, enumerate(game.players)
    return frozenset(n for n, player in players if token_hash and player.token_hash == token_hash)


def lost_by(game: StoredGame, caller: Caller) -> list[LostSeat]:
    return [lost for lost in game.rights.lost_seats if lost.token_hash == caller.token_hash]


def is_player(game: StoredGame, caller: Caller) -> bool:
    return bool(seats_of(game, caller)) or any(lost.may_return for lost in lost_by(game, caller))


def has_the_last_word(game: StoredGame, caller: Caller) -> bool:
    return caller.owner or (caller.token_hash or "") == game.rights.starter


def must_be_seated(game: StoredGame, caller: Caller) -> None:
    if not (caller.owner or seats_of(game, caller)):
        raise Forbidden("no-seat", "You are watching. Take a seat at this table to play.")


def must_hold(game: StoredGame, caller: Caller, seat: int | None) -> None:
    if seat is not None and 0 <= seat < len(game.players):
        _must_be_for_a_person(game.players[seat])
    if seat is not None and not caller.owner and seat not in seats_of(game, caller):
        raise Forbidden("not-your-seat", "That belongs to another player. Ask them to do it.")


def claim(game: StoredGame, caller: Caller, seat: int, name: object = None) -> StoredGame:
    player = player_in(game, seat)
    _must_be_for_a_person(player)
    if caller.token_hash is None:
        raise Forbidden("no-token", "Taking a seat needs cookies, or a bearer token.")
    own = [lost for lost in lost_by(game, caller) if lost.seat == seat]
    returning = next((lost for lost in own if lost.may_return), None)
    if player.token_hash not in (None, caller.token_hash):
        if not returning:
            raise Forbidden(
                "seat-taken", "That seat is taken. Anyone at the table can free it for you."
            )
        game = _vacated(game, caller, seat)
    if game.ended_s is not None and not (caller.owner or is_player(game, caller)):
        raise Forbidden("game-over", "That game is over. Join the next one.")  # a seat reopens it
    given = None if name is None else checked_name(name)
    named = returning.name if returning else player.name
    if given and (game.ended_s is None or game.stopped):
        named = given
    others = tuple(lost for lost in game.rights.lost_seats if lost not in own)
    game = replace(game, rights=replace(game.rights, lost_seats=others))
    return seated(game, seat, replace(player, name=named, token_hash=caller.token_hash))


def reclaim(game: StoredGame, caller: Caller) -> StoredGame:
    """Every seat that the caller may return to."""
    for lost in lost_by(game, caller):
        game = claim(game, caller, lost.seat) if lost.may_return else game
    return game


def release(game: StoredGame, caller: Caller, seat: int) -> StoredGame:
    must_be_seated(game, caller)
    _must_be_for_a_person(player_in(game, seat))
    return _vacated(game, caller, seat)


def rename(game: StoredGame, caller: Caller, seat: int, name: object) -> StoredGame:
    must_be_seated(game, caller)
    player = player_in(game, seat)
    if player.token_hash is not None:
        must_hold(game, caller, seat)
    if game.ended_s is not None and not game.stopped:
        raise Refusal("game-ended", "This game is in the records, so its names stay as they are.")
    return seated(game, seat, replace(player, name=checked_name(name)))


def with_computers(
    game: Game, players: Sequence[StoredPlayer], computers: Sequence[tuple[int, str]]
) -> list[StoredPlayer]:
    """`computers` holds seats and their levels."""
    if computers and not game.levels:
        raise Refusal("bad-computer", f"{game.rules.title} has no computer players.")
    filled = list(players)
    for seat, level in computers:
        if not 0 <= seat < len(filled):
            raise Refusal("bad-computer", f"A computer's seat must be from 0 to {len(filled) - 1}.")
        if level not in game.levels:
            levels = ", ".join(game.levels)
            raise Refusal("bad-computer", f"A computer's level must be one of {levels}.")
        if filled[seat].computer:
            raise Refusal("bad-computer", f"Seat {seat} is given to two computers.")
        filled[seat] = replace(filled[seat], computer=level)
    return filled


def _must_be_for_a_person(player: StoredPlayer) -> None:
    if player.computer:
        raise Forbidden("computer-seat", "A computer plays that seat.")


def _vacated(game: StoredGame, caller: Caller, seat: int) -> StoredGame:
    player, lost = player_in(game, seat), game.rights.lost_seats
    if player.token_hash not in (None, caller.token_hash):
        holder = player.token_hash or ""
        lost += (LostSeat(seat, holder, player.name, not has_the_last_word(game, caller)),)
    # The earliest stay, so that a guest with many tokens cannot push a player's claim out.
    game = replace(game, rights=replace(game.rights, lost_seats=lost[:MOST_LOST_SEATS]))
    return seated(game, seat, replace(player, token_hash=None))


def player_in(game: StoredGame, seat: int) -> StoredPlayer:
    if not 0 <= seat < len(game.players):
        raise NotFound("no-such-seat", f"This game has seats 0 to {len(game.players) - 1}.")
    return game.players[seat]


def seated(game: StoredGame, seat: int, player: StoredPlayer) -> StoredGame:
    return replace(game, players=(*game.players[:seat], player, *game.players[seat + 1 :]))
