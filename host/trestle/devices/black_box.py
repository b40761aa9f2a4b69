"""The black box: the samples round each alarm, and what the players said of it.

All writing waits for a tick, so no alarm waits for it.
"""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import msgspec

from trestle.devices.inventory import Inventory, Recipient, Scene
from trestle.devices.scale import IN_TRANSIT_S
from trestle.devices.tape import Tape, from_bytes, to_bytes
from trestle.refusals import NotFound
from trestle.sensing.observation import Observation
from trestle.sensing.report import REPORTED_WITHIN_S, SAME_ALARM_S, KeptAlarm, Outcome, dump_report
from trestle.store.alarms import StoredAlarm
from trestle.store.transactions import Callback, Transactions

# A detector learns its noise and its room as it goes, and players take a while to report a fall.
BEFORE_S, AFTER_S = 60.0, 5.0
# Apart, so that packing the pieces away cannot push out the alarms of the game.
MOST_ASKED, MOST_UNASKED = 40, 10
MOST_BYTES = 50_000_000
RETRY_S = 2.0
_MOST_WAITING = 1000


@dataclass(frozen=True)
class AlarmView:
    id: int
    kind: str
    at_s: float
    surface: str | None
    outcome: str


@dataclass(frozen=True)
class _Clip:
    """An alarm's stretch of a tape."""

    tape: Tape
    rig_toml: str
    at_s: float


class BlackBox:
    def __init__(
        self, transactions: Transactions, inventory: Inventory, tables: Mapping[str, Recipient]
    ) -> None:
        self._transactions = transactions
        self._stored = transactions.store.alarms
        self._inventory = inventory
        self._tables = tables
        self._scenes: dict[str, Scene] = {}
        self._waiting: deque[tuple[str, Callback]] = deque(maxlen=_MOST_WAITING)  # by table
        self._unfinished: dict[int, tuple[str, _Clip]] = {}  # the samples after them are to come
        self._unkept: dict[str, str | None] = {}  # the game, if its last collapse had no samples

    def alarms(self, table_id: str) -> list[AlarmView]:
        """Newest first."""
        with self._transactions.begin():
            kept = self._stored.of_table(table_id).items()
        ahead_s = round(self._transactions.clock.date_ahead_s)
        return [AlarmView(key, a.kind, a.at_s + ahead_s, a.surface, a.outcome) for key, a in kept]

    def report(self, table_id: str, alarm_id: int) -> tuple[KeptAlarm, bytes]:
        with self._transactions.begin():
            if (stored := self._stored.of_table(table_id).get(alarm_id)) is None:
                raise NotFound("no-such-alarm", "That alarm is not kept. Only the newest ones are.")
            rig_toml, packed = self._stored.samples(alarm_id)
        alarm = msgspec.convert(stored, KeptAlarm, from_attributes=True)
        return alarm, dump_report(alarm, rig_toml, from_bytes(packed))

    def hear(self, table: Recipient, seen: Observation, in_game: bool) -> None:
        """Call it inside a transaction, before the table has `seen`."""
        if seen.kind not in ("fall", "check"):
            return
        scene = table.scene
        asked = in_game and table.has_weighing_game and scene.stage in (None, "check")
        game_id, outcome = (scene.game_id, "unanswered") if asked else (None, "not-asked")
        alarm = StoredAlarm(table.id, game_id, seen.kind, seen.at_s, seen.surface, outcome)
        job = table.id, partial(self._keep, alarm, self._clip(table.id, seen.at_s))
        self._transactions.on_commit(partial(self._waiting.append, job))

    def watch(self, table: Recipient, collapsed: bool) -> None:
        """After each change at `table`."""
        before, now = self._scenes.get(table.id, Scene()), table.scene
        self._scenes[table.id] = now
        if now.game_id is None or now.game_id != before.game_id:
            return
        if collapsed:
            now_s = self._transactions.clock()
            alarm = StoredAlarm(table.id, now.game_id, "reported", now_s, None, "unanswered")
            clip = self._clip(table.id, now_s)
            self._waiting.append(
                (table.id, partial(self._collapse, alarm, clip, table.collapsed_by_hand))
            )
        elif outcome := _outcome(before, now):
            self._waiting.append((table.id, partial(self._settle, table.id, now.game_id, outcome)))

    def tick(self) -> None:
        """Raises StorageFailed, and then tries again later."""
        with self._transactions.lock:
            now_s, failed_s = self._transactions.clock(), self._transactions.failed_s
            if failed_s is not None and 0 <= now_s - failed_s < RETRY_S:
                return
            while self._waiting:
                table_id, job = self._waiting[0]
                if table_id in self._tables:
                    with self._transactions.begin():
                        job()
                self._waiting.popleft()
            for alarm_id, (table_id, clip) in list(self._unfinished.items()):
                if abs(now_s - clip.at_s) > AFTER_S + IN_TRANSIT_S:
                    with self._transactions.begin():
                        self._save_samples(table_id, alarm_id, clip)
                    del self._unfinished[alarm_id]

    def _clip(self, table_id: str, at_s: float) -> _Clip | None:
        hardware = self._inventory.hardware[table_id]
        if hardware.scale is None or hardware.rig_toml is None:
            return None
        return _Clip(hardware.scale.tape, hardware.rig_toml, at_s)

    def _keep(self, alarm: StoredAlarm, clip: _Clip | None) -> None:
        for alarm_id, kept in self._stored.of_table(alarm.table_id).items():
            # A clearer sign of the same fall, another pad's, or a restarted detector's.
            same = kept.kind != "reported" and abs(kept.at_s - alarm.at_s) < SAME_ALARM_S
            if same and alarm.game_id in (None, kept.game_id):
                if (kept.kind, alarm.kind) == ("check", "fall"):
                    self._stored.save(replace(kept, kind="fall", at_s=alarm.at_s), alarm_id)
                return
        self._add(alarm, clip)

    def _collapse(self, alarm: StoredAlarm, clip: _Clip | None, by_hand: bool) -> None:
        if latest := self._latest(alarm.table_id, alarm.game_id):
            _, kept = latest
            fresh = alarm.at_s - kept.at_s < REPORTED_WITHIN_S
            if kept.outcome == "unanswered" and (fresh or not by_hand):
                return
        self._add(alarm, clip)

    def _settle(self, table_id: str, game_id: str, outcome: Outcome) -> None:
        if self._unkept.get(table_id) != game_id and (latest := self._latest(table_id, game_id)):
            alarm_id, kept = latest
            self._stored.save(replace(kept, outcome=outcome), alarm_id)

    def _latest(self, table_id: str, game_id: str | None) -> tuple[int, StoredAlarm] | None:
        kept = self._stored.of_table(table_id).items()
        return next((each for each in kept if each[1].game_id == game_id), None)

    def _add(self, alarm: StoredAlarm, clip: _Clip | None) -> None:
        if clip is None or not len(clip.tape.between(clip.at_s - BEFORE_S, clip.at_s).cell):
            self._unkept[alarm.table_id] = alarm.game_id
            return
        if alarm.game_id:
            self._unkept.pop(alarm.table_id, None)
        alarm_id = self._stored.save(alarm)
        self._save_samples(alarm.table_id, alarm_id, clip)  # now too, in case the host stops
        self._transactions.on_commit(
            partial(self._unfinished.update, {alarm_id: (alarm.table_id, clip)})
        )

    def _save_samples(self, table_id: str, alarm_id: int, clip: _Clip) -> None:
        samples = clip.tape.between(clip.at_s - BEFORE_S, clip.at_s + AFTER_S)
        if len(samples.time_s) and samples.time_s[0] <= clip.at_s:  # or the tape has moved on
            self._stored.save_samples(alarm_id, clip.rig_toml, to_bytes(samples))
            self._stored.trim(table_id, MOST_ASKED, MOST_UNASKED, MOST_BYTES)


def _outcome(before: Scene, now: Scene) -> Outcome | None:
    """What a change of scene says of the latest alarm."""
    match before.stage, now.stage:
        case "alarm", "rebuild":
            return "fell"
        case "alarm", None:
            return "nothing-fell"
        case "check", None:
            return "nothing-fell" if now.moves == before.moves else "played-on"
        case None | "rebuild", "alarm":  # an answer was undone
            return "unanswered"
    return None
