"""`trestle demo` in this process, with its real broker, on clocks that the test turns."""

import json
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from markupsafe import Markup

from trestle.hosting.demo import running_demo
from trestle.hosting.host import TICK_S, HostSettings

_open = build_opener(ProxyHandler({})).open
_ON_SCREEN = """(path) => {
    const line = path.querySelector(".dot") ?? path;
    const middle = line.getPointAtLength(line.getTotalLength() / 2);
    const { x, y } = middle.matrixTransform(line.getScreenCTM());
    return [x, y];
}"""


class Showroom:
    def __init__(self):
        self.real_s = 0.0  # times visits and rests, and stands still until the test moves it
        self.waited_s = 0.0  # by a visitor, at a computer that keeps up

    @contextmanager
    def running(self, folder, seed=1):
        settings = HostSettings("127.0.0.1", 0, 0)
        with running_demo(settings, folder, seed, lambda: self.real_s) as self.room:
            self.url = self.room.host.url
            self.plate, self.dice = self.room.tables
            yield self

    def step(self):
        self.waited_s += TICK_S / self.room.speed(1)
        self.room.step()

    def advance(self, seconds):
        for _ in range(round(seconds / TICK_S)):
            self.step()

    def advance_until(self, condition, within_s=300):
        until_s = self.room.clock.elapsed_s + within_s
        while not condition():
            assert self.room.clock.elapsed_s < until_s, f"still waiting after {within_s} s"
            self.step()

    def touch(self, at, kind, game_id=None, **fields):
        """As the sandbox's page does. Returns the code of the refusal, if there is one."""
        path = f"/api/sandbox/{at.table.id}?game_id={game_id or game_at(at).id}"
        body = json.dumps({"type": kind, **fields}).encode()
        try:
            _open(Request(self.url + path, body, {"Content-Type": "application/json"})).close()
        except HTTPError as refusal:
            with refusal:
                return json.load(refusal)["code"]
        return None


def game_at(demo_table):
    """As the host has it."""
    return demo_table.table.view.game


def hint_at(demo_table):
    return demo_table.look().regions.get("hint", Markup()).striptags()


def middle_of(target):
    """Where a road or a dot of the sandbox's plate is on the screen."""
    return target.evaluate(_ON_SCREEN)
