"""What is wrong with a node or a die, and what to try. The devices page and doctor share it."""

import errno
import os
from dataclasses import dataclass

from trestle.devices.health.condition import LOW_BATTERY_PERCENT
from trestle.protocol.messages import NodeProblem

WEAK_DBM = -85

# The firmware's other problems say for themselves what to do.
_NODE_ACTIONS = {
    "wifi_password": "Run `trestle flash --wifi NAME` and type the password again.",
    "no_wifi": "Move it nearer the router, or name a 2.4 GHz network with `trestle flash --wifi`.",
    "wifi_address": "See whether the router's DHCP is full, or admits only listed devices.",
    "radio_crowded": "Check each roll on the screen until the room is quieter.",
    "no_broker": "Start `trestle serve`. If it has moved, run `trestle flash --broker here`.",
    "broker_refused": "Run `trestle flash --broker here`, with the host's own `--data` folder.",
    "no_bluetooth": "Unplug the node and plug it in again.",
    "task_failed": "If it comes back, run `trestle flash` again.",
}
LOGIN_ACTION = _NODE_ACTIONS["broker_refused"]

_REJECTIONS = {
    "malformed": "unreadable",
    "version": "from firmware of another version, so upgrade Trestle or flash the node",
    "too-large": "too large",
    "flood": "too many in a second",
    "serial-noise": "stray lines on USB, which are usual while a node starts",
    "failed": "a fault in the host, whose terminal has the details",
}


@dataclass(frozen=True)
class Trouble:
    code: str
    evidence: str
    action: str = ""  # empty if the evidence holds it
    serious: bool = True  # play is affected now


TWIN = Trouble(
    "node-twin",
    "Two boards have this id. The one that started later is ignored.",
    "Give one of them another id, with `trestle flash --device ID`.",
)


NOT_SCANNING = Trouble(
    "die-not-sought",
    "No node of its table is listening for dice.",
    "That is usual during a weighing game or a calibration.",
    serious=False,
)


def node_trouble(problem: NodeProblem) -> Trouble:
    code = problem.code.replace("_", "-")
    # Whoever hears this has reached the node some other way, or the die is somebody else's.
    harmless = code in ("no-wifi", "wifi-address", "no-broker", "unsupported-die", "radio-crowded")
    return Trouble(code, problem.text, _NODE_ACTIONS.get(problem.code, ""), not harmless)


def offline_trouble(silent_s: float | None) -> Trouble:
    since = "since the host started" if silent_s is None else f"for {silent_s:.0f} s"
    return Trouble(
        "node-offline",
        f"It has sent nothing {since}.",
        "Check its power. Then plug it in here and run `trestle doctor --serial PORT`.",
    )


def die_trouble(
    *, listening: bool, has_room: bool, present: bool, battery: int | None, rssi: int | None
) -> Trouble | None:
    """`listening` is whether a node of the die's table is online."""
    low = battery is not None and battery <= LOW_BATTERY_PERCENT
    if not listening:
        return Trouble(
            "die-unheard", "No node of its table is online.", "Plug the node in, or adopt one."
        )
    if not has_room:
        return Trouble(
            "die-no-link",
            "It is a GoDice, and no node of its table has a connection to spare.",
            "A Pico holds one and an ESP32-S3 four. Add an ESP32-S3 node to the table.",
        )
    if not present and low:
        return Trouble("die-flat", f"It fell silent with {battery}% of its charge.", "Charge it.")
    if not present:
        charge = "" if battery is None else f" It last had {battery}% of its charge."
        return Trouble(
            "die-missing",
            f"It cannot be heard.{charge}",
            "Shake it awake, charge it, and close its maker's app or take away the app's "
            "Bluetooth permission. Keep it away from magnets.",
        )
    if low:
        return Trouble("die-low", f"It has {battery}% of its charge.", "Charge it soon.", False)
    if rssi is not None and rssi <= WEAK_DBM:
        evidence = f"Its signal is weak, at {rssi} dBm."
        return Trouble("die-weak", evidence, "Move the node nearer, and away from metal.", False)
    return None


def port_trouble(error: OSError) -> Trouble:
    """Why a serial port would not open."""
    cause = os.strerror(error.errno) if error.errno else "it is not a serial port, or was unplugged"
    if error.errno in (errno.EBUSY, errno.EAGAIN):
        return Trouble("port-busy", cause, "Close what has it, such as `trestle serve` or Thonny.")
    if error.errno == errno.EACCES:
        return Trouble("no-port", cause, "Join its group (often dialout), and log in again.")
    return Trouble("no-port", cause, "Plug the node in, with a USB cable that has data lines.")


def rejection(reason: str) -> str:
    return _REJECTIONS.get(reason, reason)
