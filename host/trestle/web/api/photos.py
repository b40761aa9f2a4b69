"""A seat's photo, which its game reads. Nothing is kept, and nothing at the table changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from flask import Blueprint, request

from trestle.refusals import Forbidden, NotFound, Refusal
from trestle.sdk import Json, Photo
from trestle.web.access import caller
from trestle.web.bodies import read_bytes
from trestle.web.errors import HttpRefusal
from trestle.web.limits import MAX_PHOTO_BYTES, PHOTOS_WAITING
from trestle.web.site import site

blueprint = Blueprint("photos_api", __name__, url_prefix="/api/v1/tables/<table_id>")


class PhotoQueue:
    """One photo is read at a time, which bounds the memory. A seat has one place in the queue."""

    def __init__(self) -> None:
        self._lock, self._reading = Lock(), Lock()
        self._seats: set[tuple[str, int]] = set()

    @contextmanager
    def turn(self, table_id: str, seat: int) -> Iterator[None]:
        with self._lock:
            if (table_id, seat) in self._seats or len(self._seats) >= PHOTOS_WAITING:
                raise HttpRefusal(503, "busy", "Other photos are being read. Try again shortly.")
            self._seats.add((table_id, seat))
        try:
            with self._reading:
                yield
        finally:
            with self._lock:
                self._seats.remove((table_id, seat))


_QUEUE = PhotoQueue()  # for the whole process, as its memory is


@blueprint.post("/seats/<int:seat>/photo")
def read_photo(table_id: str, seat: int) -> Json:
    table, asking = site().venue.table(table_id), caller()
    game = table.view.game
    if game is None or seat >= len(game.players):
        raise NotFound("no-such-seat", "No game at this table has that seat.")
    if not asking.owner and seat not in table.seats_of(asking):
        raise Forbidden("not-your-seat", "Only the player in that seat can send its photo.")
    if request.args.get("game_id", game.id) != game.id:
        raise Refusal("other-game", "That was meant for an earlier game, so it was left out.")
    read = site().venue.games[game.rules.id].read_photo
    if read is None:
        raise Refusal("no-photos", f"{game.rules.title} does not read photos.")
    if game.finished:
        raise Refusal("game-over", "The game is over.")
    corners = _corners()
    with _QUEUE.turn(table_id, seat):
        return read(game.state, seat, Photo(read_bytes(MAX_PHOTO_BYTES), corners))


def _corners() -> tuple[tuple[float, float], ...]:
    if "corners" not in request.args:
        return ()
    try:
        shares = [float(word) for word in request.args["corners"].split(",")]
    except ValueError:
        shares = []
    if len(shares) != 8 or not all(0 <= share <= 1 for share in shares):
        raise HttpRefusal(400, "malformed", "corners is x,y four times over, each from 0 to 1.")
    return tuple(zip(shares[::2], shares[1::2], strict=True))
