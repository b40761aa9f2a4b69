"""A whole game played while everything that carries it misbehaves. A seed repeats it exactly."""

import json
from base64 import b64decode
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import cycle
from random import Random

from tests.support.evening import STEP_S, Cable, Evening
from tests.support.long_batches import send_long_batches
from trestle.games.highway.sim.party import HighwayParty
from trestle.games.railroad.sim.party import RailroadParty
from trestle.hosting.tablet import Tablet
from trestle.play.access import OWNER
from trestle.sensing.rig_file import default_rig
from trestle.sim.board import VirtualNode
from trestle.sim.plate import VirtualPlate

CRASH_STEPS = ("receiving", "before commit", "after commit", "before ack", "after ack")
EXPANSIONS = ("none", "pluck-man", "tetromino", "galactic-invaders", "rainbow")
LONGEST_GAME_S = 7200
CALM_S = 15
TWIN_S = 8
# How many of the firmware's batches make one, by seed. Of five cells, 45 fit a message.
BATCH_SIZES = (1, 20, 3, 40)
# Written by SQLite itself, inside the host's own transactions, so it records only what committed.
AUDIT = """
    CREATE TABLE audit (records BLOB);
    CREATE TRIGGER audit AFTER INSERT ON spool BEGIN INSERT INTO audit VALUES (NEW.records); END;
"""


@dataclass(frozen=True)
class Weather:
    drop: float = 0  # each a share of messages
    repeat: float = 0
    delay: float = 0
    reorder: float = 0
    crash_every_s: float = float("inf")
    reboot_every_s: float = float("inf")
    clock_jump_every_s: float = float("inf")
    twin_every_s: float = float("inf")


CALM = Weather()
# A plate sends ten batches a second whatever happens, so it can outrun only so much loss.
STORMS = {
    "railroad-ink": Weather(0.15, 0.2, 0.15, 0.2, 12, 40, clock_jump_every_s=15, twin_every_s=40),
    "tokyo-highway": Weather(
        0.02, 0.25, 0.02, 0.02, 60, 120, clock_jump_every_s=40, twin_every_s=90
    ),
}


class Crash(BaseException):
    """Passes through every handler, as the end of the process would."""


@dataclass
class Outcome:
    scores: tuple
    faults: Counter
    messages: int  # events and batches that the firmware made
    lost: int
    doubled: int
    gone_with_a_reboot: int
    entered_by_hand: int


class StormyEvening(Evening):
    def __init__(self, folder, seed):
        self.weather = CALM
        self.chance = Random(seed)
        self.faults = Counter()
        self.crash_at = None
        self.crash_steps = cycle(self.chance.sample(CRASH_STEPS, len(CRASH_STEPS)))
        self.sent = {}  # (kind, boot, seq) -> what should be found in the database
        self.acknowledged = Counter()  # (kind, boot) -> the highest seq
        self.excused = set()
        self.twin_until_s = self.booted_s = 0
        super().__init__(folder, seed)
        self.store.connection.executescript(AUDIT)

    def start_host(self):
        super().start_host()
        transaction, receive, store = self.store.transaction, self.exchange.receive, self.store

        @contextmanager
        def fragile_transaction():
            with transaction():
                yield
                if wrote := store.connection.in_transaction:
                    self.reach("before commit")
            if wrote:
                self.reach("after commit")

        def fragile_receive(link, device, kind, payload):
            if kind != "heartbeat":
                self.reach("receiving")
            receive(link, device, kind, payload)

        self.store.transaction, self.exchange.receive = fragile_transaction, fragile_receive

    def reach(self, step):
        if self.crash_at == step:
            self.crash_at = None
            self.faults[f"crash {step}"] += 1
            raise Crash

    def meddle_with(self, cable):
        up, down, send = self.mangler(), self.mangler(), cable.send

        def watched_up(frames):
            for device, kind, payload in frames:
                if kind != "heartbeat":
                    said = json.loads(payload)
                    origin = f"{device}/{said['boot']}/{said['seq']}"
                    trace = origin if kind == "event" else b64decode(said["data"])
                    self.sent[kind, said["boot"], said["seq"]] = trace
            return up(frames)

        def fragile_send(device, kind, payload):
            if kind == "ack":
                self.reach("before ack")
                said = json.loads(payload)
                for series, seq in (("event", said["events"]), ("samples", said["samples"])):
                    key = series, said["boot"]
                    self.acknowledged[key] = max(self.acknowledged[key], seq)
            send(device, kind, payload)
            if kind == "ack":
                self.reach("after ack")

        cable.up, cable.down, cable.send = watched_up, down, fragile_send

    def mangler(self):
        held = []

        def mangle(frames):
            passed = [frame for due_s, frame in held if due_s <= self.now_s]
            held[:] = [(due_s, frame) for due_s, frame in held if due_s > self.now_s]
            for frame in frames:
                if self.happens("drop"):
                    continue
                if self.happens("repeat"):
                    held.append((self.now_s + self.chance.uniform(0, 2), frame))
                if self.happens("delay"):
                    held.append((self.now_s + self.chance.uniform(0.1, 4), frame))
                elif passed and self.happens("reorder"):
                    passed.insert(-1, frame)
                else:
                    passed.append(frame)
            return passed

        return mangle

    def happens(self, fault):
        happened = self.chance.random() < getattr(self.weather, fault)
        self.faults[fault] += happened
        return happened

    def play_until(self, tablet, condition):
        cable, *_ = self.cables.values()
        back_s = 0
        while not (self.venue and condition()):
            assert self.now_s < LONGEST_GAME_S, f"seed {self.seed}: the game is stuck"
            if not self.venue and self.now_s >= back_s:
                self.start_host()
            if not self.crash_at and self.comes(self.weather.crash_every_s):
                self.crash_at = next(self.crash_steps)
            if self.comes(self.weather.reboot_every_s) and self.now_s > self.twin_until_s + TWIN_S:
                self.reboot(cable)
            if self.comes(self.weather.clock_jump_every_s):
                self.faults["clock jump"] += 1
                self.date_ahead_s = self.chance.choice((-1, 1)) * 10 ** self.chance.uniform(1, 8)
            self.tend_the_twin(cable.node)
            try:
                self.advance(STEP_S)
                if self.venue:
                    tablet.act(self.now_s, self.table)
            except Crash:
                self.stop_host()
                back_s = self.now_s + self.chance.uniform(0, 4)

    def comes(self, every_s):
        return self.chance.random() < STEP_S / every_s

    def tend_the_twin(self, node):
        """Another board with the same id, and a plate of its own. The host knows the first."""
        if self.now_s > self.twin_until_s:
            if twin := self.cables.pop("twin", None):
                twin.node.close()
            if self.comes(self.weather.twin_every_s) and self.now_s > self.booted_s + 2 * TWIN_S:
                self.faults["twin"] += 1
                seed, self.twin_until_s = self.chance.getrandbits(30), self.now_s + TWIN_S
                plate = VirtualPlate(default_rig(), seed)
                plate.samples(self.now_s)
                twin = VirtualNode(node.device, cells=plate, seed=seed, start_s=self.now_s)
                self.cables["twin"] = Cable(twin)

    def reboot(self, cable):
        self.booted_s = self.now_s
        self.faults["reboot"] += 1
        self.excused |= {key for key in self.sent if key[2] > self.acknowledged[key[:2]]}
        cable.node.reboot()

    def outcome(self, due, party):
        entries = self.store.games.entries(self.game.id)
        found = Counter(entry.origin for entry in entries if entry.kind == "die")
        found.update(row[0] for row in self.store.connection.execute("SELECT * FROM audit"))
        weighed = [entry.body for entry in entries if entry.kind == "weight"]
        found.update((each["kind"], round(each["at_s"], 1)) for each in weighed)
        missing = {key for key in due if self.sent[key] not in found}
        samples = {trace for trace in found if isinstance(trace, bytes)}
        foreign = samples - set(self.sent.values())
        return Outcome(
            scores=tuple(player.score for player in self.game.players),
            faults=+self.faults,
            messages=len(due),
            lost=len(missing - self.excused),
            doubled=found.total() - len(found) + len(foreign),
            gone_with_a_reboot=len(missing & self.excused),
            entered_by_hand=party.entered_by_hand,
        )


def play(folder, game, seed, weather):
    with closing(StormyEvening(folder, seed)) as evening:
        if game == "railroad-ink":
            dice = evening.add_dice()
            evening.start(game, ["", ""], expansion=EXPANSIONS[seed % len(EXPANSIONS)])
            party = RailroadParty(dice, 2, seed)
        else:
            plate = evening.add_plate()
            evening.start(game, ["", ""])
            party = HighwayParty(plate, default_rig(), evening.game, seed, collapses=[6])
        evening.meddle_with(*evening.cables.values())
        size = BATCH_SIZES[seed % len(BATCH_SIZES)]
        is_long = game != "railroad-ink" and weather is not CALM and size > 1
        if is_long:
            send_long_batches(evening, "plate-1", size)
        tablet = Tablet(party, OWNER, "tablet")

        evening.weather = weather
        evening.play_until(tablet, lambda: evening.game.finished)
        evening.weather, evening.crash_at = CALM, None
        due, calm_until_s = set(evening.sent), evening.now_s + CALM_S
        evening.play_until(tablet, lambda: evening.now_s > calm_until_s and evening.game.finished)
        if is_long:
            evening.faults["long batch"] = len(due)
        return evening.outcome(due, party)
