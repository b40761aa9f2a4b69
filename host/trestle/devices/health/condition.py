"""How a table's hardware is doing: a kit for its referee, and notices for its players."""

from collections.abc import Iterator

from trestle.sdk.referee import DieStatus, Kit
from trestle.sensing.health import Health
from trestle.sensing.rig import Tuning
from trestle.devices import dice
from trestle.sdk.game import Sense
from trestle.devices.inventory import Outfit
from trestle.devices.nodes import Node
from trestle.sdk.views import Notice

MISHAP_SHOWN_S = 60.0
LOW_BATTERY_PERCENT = 10
_CHECK_BY_HAND = "Check the screen against the table, and enter by hand what is missing."
_CALIBRATING = Notice("calibrating", "The owner is calibrating this table. Play by hand for now.")
_ALARMS_OFF = Notice("alarms-off", "Alarms are off here. Enter a collapse by hand.", once=True)


def assess(
    outfit: Outfit, senses: Sense | None, started_s: float, now_s: float
) -> tuple[Kit, tuple[Notice, ...]]:
    """`senses` and `started_s` are the game's; hardware that it does not use stays quiet."""
    heard = dice.heard_by(outfit.nodes, now_s)
    present = {die_id for die_id, (_, die) in heard.items() if dice.is_present(die)}
    statuses = tuple(
        DieStatus(die.slot, die.id in present, outfit.batteries.get(die.id)) for die in outfit.dice
    )
    health = outfit.scale.health(now_s) if outfit.scale else None
    calibrating = now_s < outfit.calibrating_until_s
    notices = [_CALIBRATING] if calibrating and senses == "weight" else []
    if (senses == "dice" and outfit.dice) or (senses == "weight" and outfit.rig):
        nodes = [node for node in outfit.nodes if senses == "dice" or _may_weigh(node)]
        notices += (notice for node in nodes for notice in _of_node(node, started_s, now_s))
        if not any(node.online(now_s) for node in nodes):
            if not nodes:
                notices.append(Notice("no-node", "This table has no sensor node. Play by hand."))
        elif senses == "dice":
            notices += _of_dice(outfit, statuses)
        elif health and outfit.rig:
            notices += _of_cells(health, outfit.rig.tuning)
        else:
            notices.append(Notice("no-samples", "The load cells send nothing. Play by hand."))
    weighing = health is not None and health.trusted and not calibrating
    return Kit(statuses, outfit.rig, weighing), tuple(notices)


def _may_weigh(node: Node) -> bool:
    return node.heartbeat is None or node.heartbeat.channels > 0


def _of_node(node: Node, started_s: float, now_s: float) -> Iterator[Notice]:
    if not node.online(now_s):
        yield Notice("node-offline", f"Sensor {node.id} is offline. Play on by hand.")
    if boot := node.newest_boot:
        since_s = max(started_s, now_s - MISHAP_SHOWN_S)
        if len(node.boots) > 1 and boot.saved.first_heard_s > since_s:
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


def _of_dice(outfit: Outfit, statuses: tuple[DieStatus, ...]) -> Iterator[Notice]:
    for die, status in zip(outfit.dice, statuses, strict=True):
        name = f"Die {die.slot + 1}"
        if die.id.startswith("godice-") and die.id not in outfit.holders:
            yield Notice("die-no-link", f"{name} is a GoDice, and no node has room for it.")
        elif status.battery_percent is not None and status.battery_percent <= LOW_BATTERY_PERCENT:
            yield Notice("die-battery", f"{name} is nearly flat. Charge it soon.")
