"""Which die is whose, and which node should be listening to it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from trestle.devices.nodes import Node
from trestle.protocol.messages import DieEvent, HeardDie
from trestle.sensing.sensors import DICE_SLOTS, DieSignal
from trestle.store.devices import StoredDie

SLOTS = tuple(range(DICE_SLOTS))
PLAIN_FACES = (1, 2, 3, 4, 5, 6)
PRESENT_MS = 10_000
ECHO_S = 1.0


@dataclass(frozen=True)
class Sighting:
    node_id: str
    event: DieEvent
    at_s: float


def is_echo(new: Sighting, last: Sighting | None) -> bool:
    """Every node of a table hears a Pixels die, but each roll must count once."""
    if last is None or new.node_id == last.node_id:
        return False
    if new.at_s < last.at_s + ECHO_S or new.event.state == "lost":
        return True
    at_rest = last.event.state in ("rolled", "placed") and new.event.state != "moving"
    return at_rest and new.event.face == last.event.face


def signal(die: StoredDie, sighting: Sighting) -> DieSignal:
    face = sighting.event.face
    return DieSignal(die.slot, sighting.event.state, face and die.faces[face - 1], sighting.at_s)


def heard_by(nodes: Iterable[Node], now_s: float) -> dict[str, tuple[Node, HeardDie]]:
    """The freshest report of each die."""
    reports = [
        (node, die)
        for node in nodes
        if node.heartbeat and node.online(now_s)
        for die in node.heartbeat.dice
    ]
    reports.sort(key=lambda report: (is_present(report[1]), -(report[1].age_ms or 0)))
    return {die.die: (node, die) for node, die in reports}


def is_present(die: HeardDie) -> bool:
    if die.linked is not None:
        return die.linked
    return die.state != "lost" and (die.age_ms or 0) < PRESENT_MS


def spread(
    wanted: Sequence[str], nodes: Iterable[Node], held: dict[str, str], now_s: float
) -> dict[str, str]:
    """Give each GoDice in `wanted` a node with a link to spare. One that has a node keeps it."""
    room = Counter[str]()
    before = dict(held)
    for node in nodes:
        if node.heartbeat and node.online(now_s):
            room[node.id] = node.heartbeat.max_links
            before |= {die.die: node.id for die in node.heartbeat.dice if die.linked}
    holders = {}
    for die_id in wanted:
        node_id = before.get(die_id)
        if node_id is None or room[node_id] == 0:
            node_id = max(room, key=room.__getitem__, default=None)
        if node_id is not None and room[node_id] > 0:
            room[node_id] -= 1
            holders[die_id] = node_id
    return holders
