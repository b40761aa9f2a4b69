"""The checks in order: nodes, dice, cells at rest, and cells under a finger."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from trestle.devices.calibration.steps import first_rig
from trestle.devices.health.survey import Survey, TableStatus, sockets
from trestle.maker.doctor import radios
from trestle.maker.doctor.findings import Finding, failed, skipped
from trestle.maker.doctor.rest import Rest, WiredRig
from trestle.maker.doctor.touch import touch
from trestle.maker.feed import POLL_S, Hardware
from trestle.sensing.rig import Rig

REST_S = 25  # drift shows after ten seconds, and a draught after twenty
_CELLS_OF_A_PLATE = 5


@dataclass(frozen=True)
class Checklist:
    table_id: str | None
    rig: Rig | None
    rest_s: float
    touch: bool
    say: Callable[[str], None]  # to the person at the table


def examine(hardware: Hardware, plan: Checklist) -> Iterator[Finding]:
    seen = hardware.survey()
    yield from radios.nodes(seen, plan.table_id)
    yield from radios.dice(seen, plan.table_id)
    rests: dict[str, Rest] = {}
    tables = [table for table in seen.tables if plan.table_id in (None, table.id)]
    for table in tables:
        if wired := _wired(hardware, seen, table, plan.rig):
            rests[table.id] = Rest(hardware, wired, seen.now_s)
        elif table.cells:
            action = "Adopt its node for this table, and switch it on."
            yield from _at(table, [failed("rig", "no-node", "No node of it is online.", action)])
    if not rests:
        return
    plan.say(f"Watching the cells for {plan.rest_s:.0f} s. Leave the table alone.")
    for _ in range(round(plan.rest_s / POLL_S)):
        hardware.wait(POLL_S)
        for rest in rests.values():
            rest.listen()
    for table in tables:
        if table.id in rests:
            yield from _at(table, rests[table.id].findings())
            yield from _at(table, _touch(hardware, table, rests[table.id], plan))


def _wired(
    hardware: Hardware, seen: Survey, table: TableStatus, rig: Rig | None
) -> WiredRig | None:
    nodes = [node for node in seen.nodes_of(table.id) if node.online and node.channels]
    if not nodes:
        return None
    rig = rig or hardware.rig(table.id)
    calibrated = rig is not None
    if rig is None:
        is_plate = [node.channels for node in nodes] == [_CELLS_OF_A_PLATE]
        rig = first_rig("plate" if is_plate else "pads", None, nodes, None)
    plugged = sockets(rig, nodes)
    return WiredRig(rig, plugged, calibrated, table.weighing_game) if plugged else None


def _touch(
    hardware: Hardware, table: TableStatus, rest: Rest, plan: Checklist
) -> Iterable[Finding]:
    subject, unchecked = "touch", "Swapped or reversed cells and a floppy plate were not looked for"
    if not plan.touch:
        return [skipped(subject, f"{unchecked}.", "Run again with --touch.")]
    if any(each.id == table.id and each.weighing_game for each in hardware.survey().tables):
        return [skipped(subject, f"{unchecked}, since a game would feel it.")]
    if not rest.weighs:
        return [skipped(subject, f"{unchecked}.", "Mend the cells first.")]
    return touch(
        hardware, rest.wired, rest.hears_falls, lambda line: plan.say(f"{table.name}: {line}")
    )


def _at(table: TableStatus, findings: Iterable[Finding]) -> Iterator[Finding]:
    return (replace(finding, table=table.id) for finding in findings)
