"""What `trestle flash` says when it has finished."""

import click

from trestle.maker.flash.board import OTHER_MAIN, has_other_program
from trestle.maker.flash.install import Installed
from trestle.maker.flash.proof import Verdict
from trestle.protocol.messages import NodeProblem

# The verdict speaks of these.
_OF_THE_NETWORK = ("no_wifi", "wifi_", "no_broker", "broker_")


def summarise(done: Installed, firmware_version: str) -> None:
    settings = done.settings
    rows = {
        "Device id": settings["device"],
        "Board": f"{done.board_title}, MicroPython {done.identity.version}",
        "Files": f"{done.files_verified} verified, {done.files_written} of them new",
        "Cells": ", ".join(f"GP{c['data']}:GP{c['clock']}" for c in settings["cells"]) or "none",
        "Wi-Fi": "none; it talks over USB",
    }
    if settings["wifi"]:
        rows["Wi-Fi"] = settings["wifi"]["ssid"]
        rows["Broker"] = "mqtt://{host}:{port}, with the device id as user name".format(
            **settings["broker"]
        )
        if settings["wifi"].get("country") and settings["board"] == "esp32s3":
            rows["Country"] = "has no effect on an ESP32-S3, which goes by the router's"
    for label, key in (("Light", "led"), ("Buzzer", "buzzer"), ("Button", "button")):
        if isinstance(settings.get(key), int):
            rows[label] = f"GP{settings[key]}"
    if (percent := settings.get("scan_percent")) not in (None, 100):
        rows["Bluetooth"] = f"listens {percent}% of the time" if percent else "off"
    if has_other_program(done.identity):
        rows["Note"] = f"The program that was on the board is now {OTHER_MAIN}."
    click.echo(f"Trestle firmware {firmware_version} is running.")
    for label, value in rows.items():
        click.echo(f"  {label:<10} {value}")


def conclude(verdict: Verdict, problems: tuple[NodeProblem, ...]) -> None:
    for problem in problems:
        if not problem.code.startswith(_OF_THE_NETWORK):
            click.secho(_printable(problem.text), fg="yellow")
    colour = "green" if verdict.reached else "red"
    click.secho(_printable(verdict.evidence), fg=colour, bold=True)
    for line in verdict.advice:
        click.echo(f"  - {line}")
    if verdict.reached:
        click.echo("Next, adopt the node on the devices page. `trestle doctor` checks it.")
    else:
        click.echo("The node keeps trying, and works over USB meanwhile.")


def _printable(text: str) -> str:
    """Neighbours choose the names of their networks."""
    return "".join(each if each.isprintable() else "?" for each in text)
