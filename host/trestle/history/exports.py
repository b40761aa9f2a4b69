"""One game as one JSON file."""

import json
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from trestle.refusals import Refusal
from trestle.sdk.checks import (
    LEVEL_PATTERN,
    as_stored,
    checked_name,
    checked_names,
    checked_options,
)
from trestle.sdk.game import Catalogue, find_game
from trestle.store.games import Entry, StoredGame, StoredPlayer
from trestle.text import decode

FORMAT = "trestle-game"
VERSION = 1
MAX_BYTES = 2_000_000
MAX_MOVES = 5_000

UnixTime = Annotated[float, Meta(ge=0, le=2**35)]
Shape = TypeVar("Shape")


class _Label(Struct):
    format: str = ""
    version: int = 0


class _ExportedMove(Struct):
    at_s: UnixTime
    by_hand: bool
    move: dict[str, Any]


class _ComputerSeat(Struct):
    seat: int
    level: Annotated[str, Meta(pattern=rf"\A{LEVEL_PATTERN}\Z")]


class _AssistedSeat(Struct):
    seat: int
    hints: Annotated[int, Meta(ge=1, le=10**6)]


class _GameFile(Struct, omit_defaults=True):
    format: str
    version: int
    id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}\Z")]
    game: str
    table: str
    started_s: UnixTime
    ended_s: UnixTime | None
    options: dict[str, Any]
    players: list[str]
    moves: Annotated[list[_ExportedMove], Meta(max_length=MAX_MOVES)]
    computers: list[_ComputerSeat] = []
    assisted: list[_AssistedSeat] = []


def write(game: StoredGame, moves: list[Entry]) -> bytes:
    file = _GameFile(
        FORMAT,
        VERSION,
        game.id,
        game.game,
        game.table_name,
        game.started_s,
        game.ended_s,
        dict(game.options),
        [player.name for player in game.players],
        [_ExportedMove(entry.at_s, entry.body["by_hand"], entry.body["move"]) for entry in moves],
        [_ComputerSeat(seat, p.computer) for seat, p in enumerate(game.players) if p.computer],
        [_AssistedSeat(seat, p.hints) for seat, p in enumerate(game.players) if p.hints],
    )
    return json.dumps(msgspec.to_builtins(file)).encode() + b"\n"


def read(data: bytes, catalogue: Catalogue) -> tuple[StoredGame, list[Entry]]:
    """Check the file's shape. Whether its moves are legal is for the rules to say."""
    if len(data) > MAX_BYTES:
        raise Refusal("too-large", f"A game file can have up to {MAX_BYTES:,} bytes.")
    label = _decoded(data, _Label)
    if label.format != FORMAT or label.version < 1:
        raise Refusal("bad-game", "This is not a game that Trestle exported.")
    if label.version > VERSION:
        raise Refusal(
            "newer-version",
            f"This is a version {label.version} game file, and this Trestle reads up to version "
            f"{VERSION}. Upgrade Trestle.",
        )
    file = _decoded(data, _GameFile)
    rules = find_game(catalogue, file.game).rules
    game = StoredGame(
        id=file.id,
        game=file.game,
        options=checked_options(rules, file.options),
        table_name=checked_name(file.table),
        started_s=file.started_s,
        players=_players(file, checked_names(rules, file.players)),
        ended_s=file.ended_s,
    )
    moves = [
        Entry(each.at_s, "move", {"move": as_stored(each.move), "by_hand": each.by_hand})
        for each in file.moves
    ]
    return game, moves


def _players(file: _GameFile, names: list[str]) -> tuple[StoredPlayer, ...]:
    levels = {each.seat: each.level for each in file.computers}
    hints = {each.seat: each.hints for each in file.assisted}
    if not (levels.keys() | hints.keys()) <= set(range(len(names))):
        raise Refusal("bad-game", "This game file names a seat that the game does not have.")
    return tuple(
        StoredPlayer(name, computer=levels.get(seat), hints=hints.get(seat, 0))
        for seat, name in enumerate(names)
    )


def _decoded(data: bytes, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(json.loads(decode(data)), shape, strict=False)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        if shape is _Label:
            sentence = "This is not a game that Trestle exported, or it was cut short."
        else:
            place = str(error).partition(" - at `$.")[2].rstrip("`") or "its top level"
            sentence = f"This game file has been changed or damaged, at {place}. Export it again."
        raise Refusal("bad-game", sentence) from error
