"""Nodes and dice, from what the host has heard."""

from collections.abc import Iterator
from dataclasses import replace

from trestle.devices.health import troubles
from trestle.devices.health.survey import NodeStatus, Survey, SurveyedDie
from trestle.maker.doctor.findings import Finding, failed, passed, troubled, warned

RECENT_LOGIN_S = 60.0  # a refused node tries again every five seconds


def nodes(seen: Survey, table_id: str | None) -> Iterator[Finding]:
    joined = {node.id for node in seen.nodes if node.online and node.link != "serial"}
    for login in seen.refused_logins:
        ago_s = seen.now_s - login.at_s
        if ago_s < RECENT_LOGIN_S and login.user not in joined:
            evidence = f"It gave the broker a wrong password {ago_s:.0f} s ago."
            yield failed(
                login.user or "a client", "broker-refused", evidence, troubles.LOGIN_ACTION
            )
    wanted = [node for node in seen.nodes if table_id in (None, node.table)]
    if not any(node.online or node.table for node in wanted):
        yield failed(
            "nodes",
            "no-node",
            "The host hears no node." if table_id is None else "This table has no node.",
            "Switch one on and adopt it. One on USB may need `trestle serve --serial PORT`. For "
            "one on Wi-Fi, plug it in here and run `trestle doctor --serial PORT`.",
        )
    for node in wanted:
        if node.online or node.table:
            yield from _node(node)
    for reason, count in sorted(seen.rejected.items()):
        if reason != "serial-noise":
            evidence = f"The host has turned away {count}: {troubles.rejection(reason)}."
            yield warned("messages", "rejected", evidence, "The host's terminal names the sender.")


def dice(seen: Survey, table_id: str | None) -> Iterator[Finding]:
    for die in seen.dice:
        if table_id in (None, die.table):
            yield replace(_die(die), table=die.table)


def _node(node: NodeStatus) -> Iterator[Finding]:
    if node.online:
        link = "USB" if node.link == "serial" else f"Wi-Fi at {node.wifi_rssi} dBm"
        facts = f"{node.board}, firmware {node.firmware}, {node.channels} cells, on {link}."
        if node.table is None:
            action = "Adopt it on the devices page."
            yield warned(node.id, "not-adopted", f"{facts} It has no table.", action)
        else:
            yield passed(node.id, facts)
    for trouble in node.troubles:
        # The cells of an adopted node are watched next, which tells more.
        if not (node.table and trouble.code.startswith("cell-")):
            yield troubled(node.id, trouble)


def _die(die: SurveyedDie) -> Finding:
    subject = die.id if die.slot is None else f"die {die.slot + 1}"
    trouble = die.trouble
    if die.slot is None:
        trouble = troubles.die_trouble(
            listening=True, has_room=True, present=True, battery=die.battery, rssi=die.rssi
        )
    if trouble:
        return troubled(subject, trouble)
    known = {"face {}": die.face, "battery {}%": die.battery, "signal {} dBm": die.rssi}
    facts = ", ".join(form.format(value) for form, value in known.items() if value is not None)
    return passed(subject, f"{'In range, not enrolled' if die.slot is None else die.id}: {facts}.")
