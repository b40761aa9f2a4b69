"""From the firmware sending a settled die, or the batch that decides a fall, to Chromium's DOM.

The floor runs beside the host, on a node and a page of its own.
"""

import sys
from contextlib import ExitStack, closing, contextmanager
from itertools import count, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.bench._games import highway_opening, railroad_opening
from tests.bench._wiretap import percentile_ms, wiretap
from tests.support import programs
from tests.support.browser import TV, browsing
from tests.support.figures import json_option, report
from tests.support.live_room import LiveRoom, set_up_tables
from tests.support.processes import HostProcess
from trestle.sensing.rig_file import default_rig
from trestle.sim.board import Broker, VirtualNode, VirtualRadio
from trestle.sim.plate import VirtualPlate
from trestle.store import database
from trestle.store.devices import StoredDevices
from trestle.store.games import StoredGames

ROUND_S = 0.05
# Notes each new value of `read`. performance.now() is finer than Date.now(), but has its own zero.
WATCH = """(source) => {
    const tick = Date.now();
    while (Date.now() === tick);
    const zero = Date.now() - performance.now();
    const read = SOURCE;
    let last = read();
    window.changes = [];
    new MutationObserver(() => {
        const at = (zero + performance.now()) / 1000;
        if (read() !== last) window.changes.push([at, (last = read())]);
    }).observe(document.body, {
        subtree: true, childList: true, attributes: true, characterData: true,
    });
}"""


def run(room, seconds):
    """The two nodes take turns, so that the host's messages and the floor's never compete."""
    end_s = room.now_s + seconds
    while room.now_s < end_s:
        room.step_in_turn(ROUND_S)


@contextmanager
def side_by_side(chromium, game, opening, shown, hardware):
    """`shown` is JavaScript for what to watch on the TV; `hardware` a (parts, dice) per node."""
    with ExitStack() as running:
        folder = Path(running.enter_context(TemporaryDirectory()))
        set_up_tables(folder / "host", ("host", [die.id for die in hardware["host"][1]]))
        host = running.enter_context(HostProcess(folder / "host"))
        command = (sys.executable, "-m", "tests.bench._floor")
        floor = running.enter_context(HostProcess(folder / "floor", command=command))
        host.ask("POST", "/tables/1/game", {"game": game, "players": ["", "", "", ""]})
        for move in opening:
            host.ask("POST", "/tables/1/moves", move)
        browse = running.enter_context(browsing(chromium))
        pages = browse(f"{host.url}/tables/1/tv", TV), browse(floor.url, TV)
        for page, source in zip(pages, (shown, "document.body.textContent"), strict=True):
            page.evaluate(WATCH.replace("SOURCE", f"() => {source}"))
        sent = running.enter_context(wiretap(hardware))
        room = running.enter_context(closing(LiveRoom()))
        for name, process in (("host", host), ("floor", floor)):
            broker = Broker("127.0.0.1", process.mqtt_port, process.broker_password)
            room.nodes.append(VirtualNode(name, broker=broker, **hardware[name][0]))
        run(room, 3)
        for page in pages:
            page.evaluate("window.changes = []")
        yield host, room, sent, lambda: [page.evaluate("window.changes") for page in pages]


def floor_latencies_s(changes, sent):
    shown = [(at_s, *text.split()[:2]) for at_s, text in changes]
    return [at_s - sent["floor", kind, int(seq)].at_s for at_s, kind, seq in shown]


def railroad(chromium, seconds):
    radios = {"host": VirtualRadio(seed=1), "floor": VirtualRadio(seed=2)}
    hardware = {
        name: ({"radio": radio}, [radio.add_pixels() for _ in range(4)])
        for name, radio in radios.items()
    }
    faces = "[...document.querySelectorAll('.die[data-slot]')].map((d) => d.dataset.face).join()"
    opening = railroad_opening(players=4, rounds=4, seed=1)
    with side_by_side(chromium, "railroad-ink", opening, faces, hardware) as running:
        _, room, sent, changes = running
        end_s = room.now_s + seconds
        # The fourth die stays where it is, so the roll never locks.
        for throw in count():
            for name in hardware:
                hardware[name][1][throw % 3].roll(throw // 3 % 6 + 1, seconds=0.7)
                run(room, 0.2)
            if room.now_s > end_s:
                break
        run(room, 1.5)
        on_tv, on_floor = changes()
    slots = {die.id: slot for slot, die in enumerate(hardware["host"][1])}
    latencies_s = []
    for each in sent.values():
        if (each.device, each.said["state"]) == ("host", "rolled"):
            slot, face = slots[each.said["die"]], str(each.said["face"])
            shown_s = (at_s for at_s, faces in on_tv if faces.split(",")[slot] == face)
            latencies_s.append(next(at_s for at_s in shown_s if at_s > each.at_s) - each.at_s)
    return latencies_s, floor_latencies_s(on_floor, sent), {}


def highway(chromium, seconds):
    plates = {name: VirtualPlate(default_rig(), 1, room="calm") for name in ("host", "floor")}
    hardware = {name: ({"cells": plate}, []) for name, plate in plates.items()}
    # 1 with the alarm alone, and 2 once the penalty and the pieces are shown too.
    alarm = "['.alarm', '.danger'].filter((s) => document.querySelector(`.stage ${s}`)).length"
    opening = highway_opening(players=4, roads=16, seed=1)
    with side_by_side(chromium, "tokyo-highway", opening, alarm, hardware) as running:
        host, room, sent, changes = running
        end_s = room.now_s + seconds
        while room.now_s < end_s:
            plates["host"].fall(plates["host"].now_s + 0.1, 2.5, (40, 20), (42, 22), 27)
            run(room, 2.4)
            host.ask("POST", "/tables/1/moves", {"type": "dismiss"})
            run(room, 0.4)
        on_tv, on_floor = changes()
        game_id = host.ask("GET", "/tables/1")["game_id"]
        with database.reading(host.folder / "trestle.db") as connection:
            entries, (boot,) = (
                StoredGames(connection).entries(game_id),
                StoredDevices(connection).boots("host"),
            )
    falls = [each.body for each in entries if each.kind == "weight" and each.body["kind"] == "fall"]
    batches = [each for each in sent.values() if (each.device, each.kind) == ("host", "samples")]
    raised_s = [at_s for (_, was), (at_s, _) in pairwise([(0, 0), *on_tv]) if not was]
    whole_s = [at_s for at_s, shown in on_tv if shown == 2]
    latencies_s, penalties_s = [], []
    for fall, shown_s, penalty_s in zip(falls, raised_s, whole_s, strict=True):
        decided_ms = 1000 * (fall["decided_s"] - boot.offset_s)
        # The host's log is only used to tell which batch it was; the times are ours.
        sent_s = max(b.at_s for b in batches if b.said["t_ms"] <= decided_ms and b.at_s < shown_s)
        latencies_s.append(shown_s - sent_s)
        penalties_s.append(penalty_s - sent_s)

    def tv_is_still(at_s):
        """A flashing alarm takes the processor from the floor too, which would flatter us."""
        since_s, shown = next((each for each in reversed(on_tv) if each[0] < at_s), (0, False))
        return not shown and at_s > since_s + 0.3

    floor_s = floor_latencies_s([each for each in on_floor if tv_is_still(each[0])], sent)
    return latencies_s, floor_s, {"penalty_p50_ms": percentile_ms(penalties_s, 50)}


@click.command(help=__doc__)
@click.option("--seconds", default=32, help="How long to measure, both games together.")
@json_option
def bench(seconds, as_json):
    executable = programs.find("chromium") or sys.exit(programs.how_to_get("chromium"))
    games = (("railroad-ink", railroad, 0.25), ("tokyo-highway", highway, 0.75))
    with programs.launch_chromium(executable) as chromium:
        for game, measure, share in games:
            latencies_s, floor_s, more = measure(chromium, seconds * share)
            p50_ms, floor_p50_ms = percentile_ms(latencies_s, 50), percentile_ms(floor_s, 50)
            figures = {
                "game": game,
                "samples": len(latencies_s),
                "p50_ms": p50_ms,
                "p99_ms": percentile_ms(latencies_s, 99),
                "floor_p50_ms": floor_p50_ms,
                "floor_p99_ms": percentile_ms(floor_s, 99),
                "ratio": round(p50_ms / floor_p50_ms, 2),
            }
            report(figures | more, as_json)
