"""All the hardware at one moment, as the devices page, its API and doctor see it."""

from collections.abc import Sequence
from dataclasses import dataclass

from trestle.devices import dice
from trestle.devices.devices import Devices, DieView
from trestle.devices.health import troubles
from trestle.devices.health.troubles import Trouble
from trestle.devices.inventory import Recipient
from trestle.devices.nodes import Node
from trestle.devices.samples import Socket
from trestle.protocol.messages import Heartbeat
from trestle.sensing.rig import Rig, channel_of

_NEVER_HEARD = Heartbeat("00000000", 0)


@dataclass(frozen=True)
class NodeStatus:
    id: str
    table: str | None
    online: bool
    link: str | None
    board: str
    firmware: str
    channels: int
    max_links: int
    wifi_rssi: int | None
    free_bytes: int | None
    counters: dict[str, int]
    troubles: list[Trouble]
    usual: bool = False  # it serves the cells of its table's rig that name no node


@dataclass(frozen=True)
class SurveyedDie:
    id: str
    table: str | None
    slot: int | None
    faces: tuple[int, ...]
    node: str | None
    present: bool
    state: str | None
    own_face: int | None
    face: int | None  # as numbered on the stickers
    battery: int | None
    rssi: int | None
    trouble: Trouble | None


@dataclass(frozen=True)
class CellStatus:
    cell: int
    surface: str | None  # None for the reference cell
    node: str | None
    channel: int
    code: str
    sentence: str
    rate_hz: float | None = None
    noise_g: float | None = None
    drift_g_per_min: float | None = None


@dataclass(frozen=True)
class TableStatus:
    id: str
    name: str
    enrolling: int | None
    weighing_game: bool  # a game that uses the cells is being played
    cells: list[CellStatus]  # empty without a rig
    troubles: list[Trouble]  # of the rig as a whole


@dataclass(frozen=True)
class RefusedLogin:
    user: str
    at_s: float


@dataclass(frozen=True)
class Survey:
    now_s: float
    nodes: list[NodeStatus]
    dice: list[SurveyedDie]
    tables: list[TableStatus]
    rejected: dict[str, int]
    refused_logins: list[RefusedLogin]  # each user's latest, newest first

    def nodes_of(self, table_id: str) -> list[NodeStatus]:
        return [node for node in self.nodes if node.table == table_id]


def survey(devices: Devices, only_table: str | None = None) -> Survey:
    """`only_table` saves the work of judging every other table's cells."""
    now_s = devices.clock()
    known = devices.nodes()
    nodes = [_node(node, now_s, _is_usual(devices, node)) for node in known]
    tables = list(devices.tables.values()) if only_table is None else [devices.table(only_table)]
    logins = [RefusedLogin(*each) for each in dict(devices.refused_logins.copy()).items()]
    return Survey(
        now_s,
        nodes,
        [_die(die, known, now_s) for die in devices.dice() if die.enrolled or _within_range(die)],
        [_table(devices, table, nodes) for table in tables],
        dict(devices.rejected),
        sorted(logins, key=lambda login: -login.at_s),
    )


def sockets(rig: Rig, nodes: Sequence[NodeStatus]) -> dict[int, Socket]:
    """Where each cell is plugged in, among a table's `nodes`. One that is nowhere is left out."""
    usual = next((node.id for node in nodes if node.usual), None)
    known = {node.id for node in nodes}
    return {
        cell.cell: (node, channel_of(cell))
        for cell in rig.cells
        if (node := cell.node or usual) is not None and node in known
    }


def _is_usual(devices: Devices, node: Node) -> bool:
    hardware = devices.inventory.hardware.get(node.table_id or "")
    return hardware is not None and hardware.usual_node == node.id


def _node(node: Node, now_s: float, usual: bool) -> NodeStatus:
    beat = node.heartbeat or _NEVER_HEARD
    if node.online(now_s):
        found = [troubles.node_trouble(problem) for problem in beat.problems]
        found += [troubles.TWIN] * node.has_twin(now_s)
    else:
        found = [troubles.offline_trouble(None if node.heard_s is None else now_s - node.heard_s)]
    return NodeStatus(
        node.id,
        node.table_id,
        node.online(now_s),
        node.link,
        beat.board,
        beat.firmware,
        beat.channels,
        beat.max_links,
        beat.wifi_rssi,
        beat.free_bytes,
        beat.counters,
        found,
        usual,
    )


def _within_range(die: DieView) -> bool:
    """A GoDice that nobody has connected to is not present, but can be enrolled."""
    return die.heard is not None and (die.heard.age_ms or 0) < dice.PRESENT_MS


def _die(die: DieView, nodes: Sequence[Node], now_s: float) -> SurveyedDie:
    node_id, heard, battery, trouble = die.node_id, die.heard, die.battery, None
    stored = die.enrolled
    if stored:
        # The next table's node may hear it too, but a game takes no roll from there.
        own = [node for node in nodes if node.table_id == stored.table_id and node.online(now_s)]
        reports = [
            (node.id, report)
            for node in own
            for report in (node.heartbeat or _NEVER_HEARD).dice
            if report.die == die.id
        ]
        node_id, heard = max(
            reports,
            key=lambda each: (dice.is_present(each[1]), each[1].rssi or -200),
            default=(None, None),
        )
    present = heard is not None and dice.is_present(heard)
    own_face = heard.face if heard and present else None
    rssi = heard.rssi if heard and (present or not stored) else None
    if heard and heard.battery is not None:
        battery = heard.battery
    if stored:
        trouble = troubles.die_trouble(
            listening=bool(own), has_room=die.has_room, present=present, battery=battery, rssi=rssi
        )
        scanning = any((node.heartbeat or _NEVER_HEARD).scan_percent != 0 for node in own)
        if own and not (scanning or present):
            trouble = troubles.NOT_SCANNING
    faces = stored.faces if stored else dice.PLAIN_FACES
    return SurveyedDie(
        die.id,
        stored.table_id if stored else None,
        stored.slot if stored else None,
        faces,
        node_id,
        present,
        heard.state if heard and present else None,
        own_face,
        own_face and faces[own_face - 1],
        battery,
        rssi,
        trouble,
    )


def _table(devices: Devices, table: Recipient, nodes: Sequence[NodeStatus]) -> TableStatus:
    rig, health = devices.rig(table.id), devices.health(table.id)
    cells = []
    if rig:
        plugged = sockets(rig, [node for node in nodes if node.table == table.id])
        surfaces = {cell.cell: surface.name for surface in rig.surfaces for cell in surface.cells}
        judged = {each.cell: each for each in health.cells} if health else {}
        for cell in rig.cells:
            number = cell.cell
            node = plugged[number][0] if number in plugged else None
            place = number, surfaces.get(number), node, channel_of(cell)
            if node is None:
                needed = f"node {cell.node}" if cell.node else "a node"
                sentence = f"Cell {number} needs {needed}. Adopt it for this table."
                cells.append(CellStatus(*place, "no-node", sentence))
            elif own := judged.get(number):
                figures = own.rate_hz, own.noise_g, own.drift_g_per_min
                cells.append(CellStatus(*place, own.code, own.sentence, *figures))
            else:
                cells.append(CellStatus(*place, "starting", f"Cell {number} has not been heard."))
    problems = health.problems if health else ()
    return TableStatus(
        table.id,
        table.name,
        devices.enrolling(table.id),
        table.has_weighing_game,
        cells,
        [Trouble(each.code, each.sentence) for each in problems if each.cell is None],
    )
