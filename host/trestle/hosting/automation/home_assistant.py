"""Keeps Home Assistant's entities in step with the venue, with nothing retained."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import islice
from math import inf

from trestle.devices.health.survey import survey
from trestle.hosting.automation import discovery, entities
from trestle.hosting.automation.discovery import Discovery
from trestle.hosting.automation.entities import Entity
from trestle.hosting.automation.register import EntityRegister
from trestle.hosting.automation.repeater import REPEAT_S, Repeater
from trestle.links.publisher import Publisher
from trestle.play.venue import NODES_RETURN_S, Venue
from trestle.refusals import NotFound
from trestle.sdk import Json

CONFIGS_A_TICK = 20  # so that a whole café's do not hold up a die in the broker
# Home Assistant has had time to take in the entities that are there, before those that are not.
SWEEP_AFTER_S = 30.0
_WITHDRAW = b""


class HomeAssistant:
    def __init__(
        self,
        venue: Venue,
        states: Mapping[str, Json],
        publisher: Publisher,
        clock: Callable[[], float],
        url: str,
    ) -> None:
        """`states` is the announcer's, and `publisher` listens to Home Assistant's status."""
        self._venue = venue
        self._states = states
        self._publisher = publisher
        self._clock = clock
        self._repeater = Repeater(publisher, clock)
        self._register = EntityRegister(venue.transactions)
        self._discovery = Discovery(self._register.host_id, url)
        self._connection = 0
        self._surveyed_s = -inf
        self._hardware: dict[str, list[Entity]] = {}  # these three by table
        self._names: dict[str, str] = {}
        self._shown: dict[str, Json] = {}
        self._configs: dict[str, bytes] = {}  # these two by topic
        self._unsent: dict[str, tuple[bytes, ...]] = {}
        self._saved = False
        self._sweep_s = inf

    def tick(self) -> None:
        now_s = self._clock()
        names = {table.id: table.view.name for table in self._venue.tables()}
        if names != self._names or now_s - self._surveyed_s >= REPEAT_S:
            self._survey(names, now_s)
        self._listen(now_s)
        if now_s >= self._sweep_s and not self._unsent:
            self._sweep()
        # What is not on the disk could never be withdrawn, nor keep its id after a restart.
        if self._saved and self._connection:
            self._send_some()
        for table_id, state in self._states.items():
            if table_id in self._names and state is not self._shown.get(table_id):
                self._shown[table_id] = state
                shown = discovery.state([*entities.of_game(state), *self._hardware[table_id]])
                self._repeater.set(self._discovery.state_topic(table_id), shown)
        self._repeater.tick()

    def _survey(self, names: dict[str, str], now_s: float) -> None:
        try:
            hardware = _hardware_of(self._venue)
        except NotFound:
            return  # a table was removed meanwhile
        for table_id in self._names.keys() - names.keys():
            self._repeater.drop(self._discovery.state_topic(table_id))
        changed = names != self._names or _keys(hardware) != _keys(self._hardware)
        self._names, self._hardware, self._surveyed_s, self._shown = names, hardware, now_s, {}
        if changed:
            self._configure()
        self._saved = self._register.save()

    def _configure(self) -> None:
        before, words = self._configs, self._discovery
        self._configs = {
            words.config_topic(table_id, entity): words.config(table_id, name, entity)
            for table_id, name in self._names.items()
            for entity in (*entities.OF_NO_GAME, *self._hardware[table_id])
        }
        self._register.add(self._configs)
        self._unsent |= {topic: (_WITHDRAW,) for topic in before if topic not in self._configs}
        self._unsent |= {t: (new,) for t, new in self._configs.items() if new != before.get(t)}

    def _listen(self, now_s: float) -> None:
        again = False
        if (connection := self._publisher.connection) != self._connection:
            self._connection, self._sweep_s, again = connection, inf, True
        for status in self._publisher.heard():
            online = status != b"offline"
            self._sweep_s = now_s + SWEEP_AFTER_S if online else inf
            again |= online
        if again:
            self._unsent |= {topic: (config,) for topic, config in self._configs.items()}
            self._unsent |= dict.fromkeys(self._register.withdrawn(self._configs), (_WITHDRAW,))

    def _sweep(self) -> None:
        """Home Assistant withdraws only what it has discovered since its own start.

        So an entity that went while it was off is shown to it once more, and then withdrawn.
        """
        for topic in self._register.withdrawn(self._configs):
            self._unsent[topic] = self._discovery.reminder(topic), _WITHDRAW
        self._sweep_s = inf

    def _send_some(self) -> None:
        for topic in list(islice(self._unsent, CONFIGS_A_TICK)):
            payloads = self._unsent.pop(topic)
            for payload in payloads:
                self._publisher.publish(topic, payload)
            if len(payloads) > 1:  # swept
                self._register.forget([topic])


def _hardware_of(venue: Venue) -> dict[str, list[Entity]]:
    seen = survey(venue.devices)
    found = defaultdict[str, list[Entity]](list)
    for node in seen.nodes:
        if node.table:
            found[node.table] += entities.of_node(node)
    for die in seen.dice:
        if die.table:
            found[die.table] += entities.of_die(die)
    for table in seen.tables:
        found[table.id] += entities.of_rig(table)
    if venue.clock.running_s < NODES_RETURN_S:  # what has not been heard yet is no problem
        for each in found.values():
            each[:] = (replace(e, value=None) if e.value is True else e for e in each)
    return found


def _keys(hardware: Mapping[str, list[Entity]]) -> set[tuple[str, str]]:
    return {(table_id, entity.key) for table_id, each in hardware.items() for entity in each}
