"""`trestle doctor`: what is wrong with a kit, and what to do about it."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import msgspec

from trestle.cli.host_option import host_api, host_option
from trestle.cli.options import data_option
from trestle.devices.health.troubles import port_trouble
from trestle.hosting.usb_node import UsbNode, usb_node
from trestle.maker.doctor.examination import REST_S, Checklist, examine
from trestle.maker.doctor.findings import Finding, failed, passed, skipped
from trestle.maker.flash.ports import find_boards
from trestle.maker.host_api import HostApi, HostError
from trestle.sdk.inputs import BadInput, blaming, read_text
from trestle.sensing.rig_file import parse_rig

FIRST_WORD_S = 6.0  # time for a node that was just plugged in to try its Wi-Fi
_COLOURS = {"ok": "green", "skip": "blue", "warn": "yellow", "fail": "red"}


@click.command()
@host_option
@data_option
@click.option("--serial", "port", metavar="PORT", help="Hear a node on USB that no host has.")
@click.option("--table", "table_id", metavar="ID", help="Examine only this table.")
@click.option(
    "--rig",
    "rig_path",
    type=click.Path(path_type=Path),
    help="Judge the cells by this rig, and not by the table's or the standard one.",
)
@click.option(
    "--seconds",
    type=click.IntRange(REST_S, 3600),
    default=REST_S,
    show_default=True,
    help="How long to watch the cells at rest.",
)
@click.option(
    "--touch/--no-touch",
    default=None,
    help="Ask for a press on each cell and a tap on the plate.  [default: in a terminal]",
)
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def doctor(
    url: str,
    data_dir: Path,
    port: str | None,
    table_id: str | None,
    rig_path: Path | None,
    seconds: int,
    touch: bool | None,
    as_json: bool,
) -> None:
    """Check the host, nodes, dice and load cells. Exits with 1 if a check fails."""
    if port and table_id:
        raise BadInput("--table: a node that is heard with --serial has no table.")
    touch = sys.stdin.isatty() if touch is None else touch
    plan = Checklist(
        table_id, None, seconds, touch, lambda line: click.secho(line, err=True, bold=True)
    )
    if rig_path:
        with blaming(rig_path):
            plan = replace(plan, rig=parse_rig(read_text(rig_path)))
    host = host_api(url, data_dir)
    levels = Counter[str]()
    for finding in _on_usb(port, host, plan) if port else _at_host(host, plan):
        levels[finding.level] += 1
        click.echo(msgspec.json.encode(finding).decode() if as_json else _as_text(finding))
    if not as_json:
        counts = f"{levels['ok']} passed, {levels['warn']} to watch, {levels['fail']} failed"
        click.echo(f"\n{counts}, {levels['skip']} skipped." if levels["skip"] else f"\n{counts}.")
    sys.exit(1 if levels["fail"] else 0)


def _at_host(host: HostApi, plan: Checklist) -> Iterator[Finding]:
    try:
        seen = host.survey()
        if plan.table_id is not None and plan.table_id not in {table.id for table in seen.tables}:
            raise BadInput(f"--table: there is no table {plan.table_id}.")
        yield passed("host", f"Trestle answers at {host.url}.")
        yield from examine(host, plan)
    except HostError as error:
        action = error.action
        if error.code == "no-host" and (boards := find_boards()):
            action += f" Or hear the board on USB with --serial {boards[0].device}."
        yield failed("host", error.code, error.evidence, action)


def _on_usb(port: str, host: HostApi, plan: Checklist) -> Iterator[Finding]:
    try:
        with usb_node(port) as node:
            plan.say(f"Listening on {port}.")
            node.wait(FIRST_WORD_S)
            heard = {each.id for each in node.survey().nodes}
            if not heard:
                yield _no_node(port, node)
                return
            if not heard & _nodes_online(host):
                node.adopt()
                yield from (replace(finding, table=None) for finding in examine(node, plan))
                return
        yield skipped(port, "The host hears this node by Wi-Fi, so it is examined there.")
    except OSError as error:
        if (why := port_trouble(error)).code != "port-busy":
            others = ", ".join(board.device for board in find_boards() if board.device != port)
            action = f"{why.action} There is a board on {others}." if others else why.action
            yield failed(port, why.code, f"It cannot be read: {why.evidence}.", action)
            return
        yield skipped(port, "Another program has this port. If that is the host, it is asked.")
    yield from _at_host(host, plan)


def _nodes_online(host: HostApi) -> set[str]:
    try:
        return {node.id for node in host.survey().nodes if node.online}
    except HostError:
        return set()


def _no_node(port: str, node: UsbNode) -> Finding:
    heard = f"{node.bytes_heard} bytes and no heartbeat" if node.bytes_heard else "Nothing"
    evidence = f"{heard} came in {FIRST_WORD_S:.0f} s."
    return failed(port, "no-node", evidence, "Put the firmware on it with `trestle flash`.")


def _as_text(finding: Finding) -> str:
    level = click.style(f"{finding.level.upper():<4}", fg=_COLOURS[finding.level], bold=True)
    where = f"table {finding.table} " if finding.table else ""
    subject = f"{_printable(where + finding.subject):<18}"
    return f"{subject}  {level}  {_printable(f'{finding.evidence} {finding.action}').strip()}"


def _printable(text: str) -> str:
    """Nodes and strangers on the network choose some of these words."""
    return "".join(each if each.isprintable() else "?" for each in text)
