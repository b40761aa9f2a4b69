import json
import threading
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from http.client import HTTPConnection
from time import monotonic

import pytest
from markupsafe import Markup

from tests.web.playing import RAILROAD, ROLL, play_on
from trestle.games.railroad.game import GAME
from trestle.play.access import OWNER
from trestle.web import streams
from trestle.web.frames import PageFrame
from trestle.web.limits import Limits
from trestle.web.server import WebServer

pytestmark = pytest.mark.slow

PATIENCE_S = 60


class Reader:
    def __init__(self, port, path, token=None):
        self.connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.connection.request("GET", path, headers=headers)
        self.response = self.connection.getresponse()

    def next(self, wanted="message"):
        name = "message"
        for line in self.response:
            field, _, value = line.decode().rstrip("\n").partition(": ")
            if field == "event":
                name = value
            elif field == "data" and name == wanted:
                return json.loads(value)
            elif not field:
                name = "message"
        return None

    def close(self):
        self.response.close()
        self.connection.close()


@pytest.fixture
def serve(evening):
    """serve(**app_options) returns read(path), which opens a stream on that server."""
    with ExitStack() as stack:

        def start(pages=None, **options):
            games = evening.venue.games
            games[RAILROAD] = replace(games[RAILROAD], pages=pages or games[RAILROAD].pages)
            server = stack.enter_context(WebServer("127.0.0.1", 0))
            server.start(evening.app(**options))

            def read(path, token=None):
                reader = Reader(server.port, path, token)
                stack.callback(reader.close)
                return reader

            read.server = server
            return read

        yield start


class Counted:
    """A game's real pages, counting how often each is rendered."""

    def __init__(self, pages):
        self.calls = Counter()
        self._pages = pages

    def __getattr__(self, name):
        self.calls[name] += 1
        return getattr(self._pages, name)


def test_only_changed_regions_are_sent(evening, serve):
    evening.start(RAILROAD, ["Ann"])
    tv = serve()("/tables/1/tv/stream")
    first = tv.next()
    assert first["key"] == RAILROAD
    assert first["order"] == list(first["regions"])
    evening.venue.rename_table(OWNER, "1", "Window")
    assert tv.next() == {"regions": {"title": "Window · Trestle", "table": "<bdi>Window</bdi>"}}


def test_a_frame_says_when_regions_come_and_go():
    a, b = {"a": Markup("A")}, {"b": Markup("B")}
    assert PageFrame("k", a).update_from(PageFrame("k", a)) is None
    assert PageFrame("k", a | b).update_from(PageFrame("k", a)) == {
        "order": ["a", "b"],
        "regions": b,
    }
    assert PageFrame("k", b).update_from(PageFrame("k", a | b)) == {"order": ["b"], "regions": {}}
    assert PageFrame("new", a).update_from(PageFrame("k", a))["key"] == "new"


def test_viewers_share_one_rendering(evening, serve):
    evening.start(RAILROAD, ["Ann"])
    pages = Counted(GAME.pages)
    read = serve(pages)
    tvs = [read("/tables/1/tv/stream") for _ in range(8)]
    evening.table.play(OWNER, ROLL)
    updates = [[tv.next(), tv.next()] for tv in tvs]
    assert all(each == updates[0] for each in updates)
    assert pages.calls["tv"] == 2


def test_a_reader_that_stalls_holds_up_nobody_and_then_skips_ahead(evening, serve):
    class Bulky(Counted):
        def tv(self, game):
            # More than the sockets' buffers hold after a few moves.
            return {"moves": Markup(f"{game.moves} {'.' * 1_000_000}")}

    def moves_shown(reader):
        return int(reader.next()["regions"]["stage-moves"].split()[0])

    evening.start(RAILROAD, ["Ann", "Bo"])
    read = serve(Bulky(GAME.pages))
    stalled, keen = read("/tables/1/tv/stream"), read("/tables/1/tv/stream")
    assert moves_shown(keen) == 0
    for moves in range(1, 41):
        play_on(evening.table, 1)
        assert moves_shown(keen) == moves
    seen = [moves_shown(stalled)]
    while seen[-1] < 40:
        seen.append(moves_shown(stalled))
    assert len(seen) < 20


def test_a_phone_is_told_to_reload_when_it_loses_its_seat(evening, serve):
    ann, bo = evening.start(RAILROAD, ["Ann", "Bo"])
    read = serve()
    assert read("/tables/1/seats/1/stream", ann.token).next() == {"key": "gone", "regions": {}}
    phone = read("/tables/1/seats/1/stream", bo.token)
    assert phone.next()["key"] == evening.game.id
    evening.table.release(ann, 1)
    assert phone.next()["key"] == "gone"


def test_the_wall_follows_every_table_on_one_stream(evening, serve):
    wall = serve()("/wall/stream")
    assert wall.next()["order"] == ["table-1"]
    evening.venue.add_table(OWNER, "Window")
    update = wall.next()
    assert (update["order"], list(update["regions"])) == (["table-1", "table-2"], ["table-2"])


def test_programs_hear_tables_news_and_removals(evening, serve):
    evening.venue.add_table(OWNER, "Window")
    evening.start(RAILROAD, ["Ann"])
    read = serve()
    everything, second = read("/api/v1/events"), read("/api/v1/events?table=2")
    assert [everything.next("table")["id"] for _ in range(2)] == ["1", "2"]
    assert second.next("table")["id"] == "2"

    evening.table.play(OWNER, ROLL)
    news = everything.next("news")
    assert (news["table"], news["text"]) == ("1", evening.game.news[-1].text)
    evening.venue.rename_table(OWNER, "2", "Door")
    assert second.next("table")["name"] == "Door"
    evening.venue.remove_table(OWNER, "2")
    assert everything.next("removed") == second.next("removed") == {"id": "2"}


def test_streams_are_capped_and_a_closed_one_frees_its_place(serve, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_S", 0.02)
    read = serve(limits=Limits(streams=2))
    first, second = read("/api/v1/events"), read("/tables/1/tv/stream")
    assert second.next("beat") == {}
    refused = read("/api/v1/events").response
    assert (refused.status, json.load(refused)["code"]) == (503, "busy")
    assert read("/api/v1/tables").response.status == 200

    first.close()
    deadline_s = monotonic() + PATIENCE_S
    while (again := read("/api/v1/events")).response.status != 200:
        assert monotonic() < deadline_s
        again.close()
        second.next("beat")


def test_one_address_cannot_take_every_stream(evening):
    client = evening.app(limits=Limits(streams_per_address=1)).test_client()

    def ask(address):
        return client.head("/api/v1/events", environ_overrides={"REMOTE_ADDR": address})

    with ask("192.0.2.7") as first, ask("192.0.2.7") as second, ask("192.0.2.8") as other:
        assert [each.status_code for each in (first, second, other)] == [200, 503, 200]
    with ask("192.0.2.7") as later:
        assert later.status_code == 200


def test_closing_ends_open_streams_and_frees_the_port_and_threads(serve):
    before = set(threading.enumerate())
    read = serve()
    tv = read("/tables/1/tv/stream")
    assert tv.next()
    with pytest.raises(OSError, match="in use"):
        WebServer("127.0.0.1", read.server.port)

    read.server.close()
    assert tv.next() is None
    for thread in set(threading.enumerate()) - before:
        thread.join(PATIENCE_S)
        assert not thread.is_alive()
    WebServer("127.0.0.1", read.server.port).close()


def test_a_bug_in_a_games_pages_leaves_the_shell_working(evening, serve):
    class Broken(Counted):
        def phone(self, game, seat):
            return {"board": Markup(1 // (1 - game.moves))}

    [ann] = evening.start(RAILROAD, ["Ann"])
    phone = serve(Broken(GAME.pages))("/tables/1/seats/0/stream", ann.token)
    assert "stage-board" in phone.next()["regions"]
    evening.table.play(ann, ROLL)
    assert "Undo the last move" in phone.next()["regions"]["stage-failed"]
    evening.table.undo(ann)
    assert "stage-board" in phone.next()["regions"]
    assert evening.errors.pop().exc_info[0] is ZeroDivisionError


def test_a_shared_stream_shows_each_page_only_as_its_own_stream_would(evening, serve):
    ann, _ = evening.start(RAILROAD, ["Ann", "Bo"])
    read = serve()
    pages = ["/tables/1/seats/0", "/tables/1/seats/1", "/devices", "/settings", "/tables/9/tv"]
    shared = read("/streams?" + "&".join(f"page={page}/stream" for page in pages), ann.token)
    keys = {index: update["key"] for index, update in (shared.next() for _ in pages)}
    assert keys == {0: evening.game.id, 1: "gone", 2: "gone", 3: "gone", 4: "gone"}
    evening.table.rename(OWNER, 0, "Annie")
    index, update = shared.next()
    assert (index, "Annie" in update["regions"]["heading"]) == (0, True)
    assert read("/streams?page=/api/v1/tables").response.status == 400
    assert read("/streams?" + "page=/stream&" * 101).response.status == 400
