"""A seat's photo on its way to a game, whatever the game makes of it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event, Semaphore

import pytest

from trestle.sdk import IllegalMove, Photo
from trestle.web.api import photos
from trestle.web.limits import MAX_PHOTO_BYTES

TABLE = "/api/v1/tables/1"


class Reader:
    def __init__(self):
        self.given, self.begun, self.go_on = [], Semaphore(0), Event()
        self.go_on.set()

    def __call__(self, state, seat, photo):
        self.given.append((seat, photo))
        self.begun.release()
        assert self.go_on.wait(30)
        if photo.data == b"dark":
            raise IllegalMove("too-dark", "Find more light.")
        return {"round": state.round}


@pytest.fixture
def reader(evening):
    games, reader = evening.venue.games, Reader()
    games["railroad-ink"] = replace(games["railroad-ink"], read_photo=reader)
    return reader


@pytest.fixture
def seats(evening, bearing):
    return [bearing(phone.token) for phone in evening.start("railroad-ink", ["Ann", "Bo", "Cy"])]


def send(client, seat=0, data=b"photo", query=""):
    return client.post(f"{TABLE}/seats/{seat}/photo?{query}", data=data)


def refusal(response):
    return response.status_code, response.json["code"]


def test_the_game_gets_the_photo_and_its_corners_and_the_table_does_not_change(
    evening, reader, seats
):
    version = evening.table.view.version
    assert send(seats[1], 1, query="corners=0,0,1,0,1,.5,0,.5").json == {"round": 0}
    assert reader.given == [(1, Photo(b"photo", ((0, 0), (1, 0), (1, 0.5), (0, 0.5))))]
    assert refusal(send(seats[0], data=b"dark")) == (409, "too-dark")
    assert evening.table.view.version == version


def test_only_the_seat_or_the_owner_may_send_one(reader, seats, watcher, owner):
    assert refusal(send(watcher)) == refusal(send(seats[1])) == (403, "not-your-seat")
    assert refusal(send(owner, 3)) == (404, "no-such-seat")
    assert reader.given == []
    assert send(owner).status_code == 200


def test_what_is_wrong_with_the_request_is_refused_before_the_game_sees_it(reader, seats):
    assert refusal(send(seats[0], data=bytes(MAX_PHOTO_BYTES + 1))) == (413, "too-large")
    for corners in ("", "0,0,1,1", "0,0,1,0,1,1,0,nan", "0,0,1,0,1,1,0,2", "a,b"):
        assert refusal(send(seats[0], query=f"corners={corners}")) == (400, "malformed")
    assert refusal(send(seats[0], query="game_id=earlier")) == (409, "other-game")
    seats[0].post(f"{TABLE}/stop")
    assert refusal(send(seats[0])) == (409, "game-over")
    assert reader.given == []


def test_a_game_need_not_read_photos(evening, owner):
    evening.start("tokyo-highway", ["Ann", "Bo"])
    assert refusal(send(owner)) == (409, "no-photos")


def test_play_goes_on_while_a_photo_is_read_and_the_queue_has_an_end(reader, seats, monkeypatch):
    reader.go_on.clear()
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(send, seats[0])
        assert reader.begun.acquire(timeout=30)
        roll = {"type": "roll", "faces": [1, 1, 1, 1]}
        assert seats[1].post(f"{TABLE}/moves", json=roll).status_code == 200
        assert refusal(send(seats[0])) == (503, "busy")
        with monkeypatch.context() as patch:
            patch.setattr(photos, "PHOTOS_WAITING", 1)
            assert refusal(send(seats[1], 1)) == (503, "busy")
        second = pool.submit(send, seats[2], 2)
        assert not reader.begun.acquire(timeout=0.1)
        reader.go_on.set()
        assert (first.result().json, second.result().json) == ({"round": 0}, {"round": 1})
