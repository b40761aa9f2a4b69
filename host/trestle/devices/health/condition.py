"""How a table's hardware is doing: its sensors for its referee, and notices for its players."""

from collections.abc import Iterator
from dataclasses import dataclass

from trestle.devices import dice
from trestle.devices.inventory import TableHardware
from trestle.devices.nodes import Node
from trestle.sensing.health import Health
from trestle.sensing.rig import Tuning
from trestle.sensing.sensors import DieStatus, Sense, Sensors

MISHAP_SHOWN_S = 60.0
LOW_BATTERY_PERCENT = 10


@dataclass(frozen=True)
class Notice:
    """Something about the hardware that players should know."""

    code: str
    text: str
    once: bool = False  # shown for a short while, the first time that it comes up in a game


_CHECK_BY_HAND = "Check the screen against the table, and enter by hand what is missing."
_CALIBRATING = Notice("calibrating", "The owner is calibrating this table. Play by hand for now.")
_ALARMS_OFF = Notice("alarms-off", "Alarms are off here. Enter a collapse by hand.", once=True)


def assess(
    hardware: TableHardware, senses: Sense | None, started_s: float, now_s: float
) -> tuple[Sensors, tuple[Notice, ...]]:
    """`senses` and `started_s` are the game's; hardware that it does not use stays quiet."""
    heard = dice.heard_by(hardware.nodes, now_s)
    present = {die_id for die_id, (_, die) in heard.items() if dice.is_present(die)}
    statuses = tuple(
        DieStatus(die.slot, die.id in present, hardware.batteries.get(die.id))
        for die in hardware.dice
    )
    health = hardware.scale.health(now_s) if hardware.scale else None
    calibrating = now_s < hardware.calibrating_until_s
    notices = [_CALIBRATING] if calibrating and senses == "weight" else []
    if (senses == "dice" and hardware.dice) or (senses == "weight" and hardware.rig):
        nodes = [node for node in hardware.nodes if senses == "dice" or node.may_weigh]
        notices += (notice for node in nodes for notice in _of_node(node, started_s, now_s))
        if not any(node.online(now_s) for node in nodes):
            if not nodes:
                notices.append(Notice("no-node", "This table has no sensor node. Play by hand."))
        elif senses == "dice":
            notices += _of_dice(hardware, statuses)
        elif health and hardware.rig:
            notices += _of_cells(health, hardware.rig.tuning)
        else:
            notices.append(Notice("no-samples", "The load cells send nothing. Play by hand."))
    weighing = health is not None and health.trusted and not calibrating
    return Sensors(statuses, hardware.rig, weighing), tuple(notices)


def _of_node(node: Node, started_s: float, now_s: float) -> Iterator[Notice]:
    if not node.online(now_s):
        yield Notice("node-offline", f"Sensor {node.id} is offline. Play on by hand.")
    if node.has_twin(now_s):
        yield Notice("node-twin", f"Two sensors are both called {node.id}. Tell the owner.")
    if boot := node.boot:
        since_s = max(started_s, now_s - MISHAP_SHOWN_S)
        if node.restarted_s > since_s:
            yield Notice("node-restarted", f"Sensor {node.id} restarted. {_CHECK_BY_HAND}")
        if boot.gap_s is not None and boot.gap_s > since_s:
            yield Notice("node-gap", f"Sensor {node.id} lost some readings. {_CHECK_BY_HAND}")


def _of_cells(health: Health, tuning: Tuning) -> Iterator[Notice]:
    """What players cannot mend is said once."""
    alarms_off = tuning.sensitivity == "off"
    if alarms_off:
        yield _ALARMS_OFF
    for problem in health.problems:
        loud = problem.code == "loud"
        if not (loud and alarms_off):
            yield Notice(f"cell-{problem.code}", problem.sentence, once=loud)


def _of_dice(hardware: TableHardware, statuses: tuple[DieStatus, ...]) -> Iterator[Notice]:
    for die, status in zip(hardware.dice, statuses, strict=True):
        name = f"Die {die.slot + 1}"
        if die.id.startswith("godice-") and die.id not in hardware.holders:
            yield Notice("die-no-link", f"{name} is a GoDice, and no node has room for it.")
        elif status.battery_percent is not None and status.battery_percent <= LOW_BATTERY_PERCENT:
            yield Notice("die-battery", f"{name} is nearly flat. Charge it soon.")
