"""A table as Home Assistant sees it: a device, its entities, and what each of them reads."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from trestle.devices.health.survey import NodeStatus, SurveyedDie, TableStatus
from trestle.devices.health.troubles import Trouble
from trestle.hosting.automation import messages
from trestle.play.table_view import TableView
from trestle.sdk import Json

_MAX_STATE_CHARS = 255  # Home Assistant's limit
_NO_VALUE = ("None", "unknown", "unavailable")  # what it would make of these, as a player's name
_PROBLEM = {"device_class": "problem"}
_DIAGNOSTIC = {"entity_category": "diagnostic"}
_BATTERY = {"device_class": "battery", "unit_of_measurement": "%", "state_class": "measurement"}


@dataclass(frozen=True)
class Entity:
    key: str  # within its table. It goes into topics and templates, so it is never users' text
    name: str
    value: str | int | bool | None  # None is unknown
    attributes: Json = field(default_factory=dict)
    options: Json = field(default_factory=dict)  # of its discovery message
    binary: bool = False


def of_game(state: Json) -> list[Entity]:
    """From a table's `state` message."""
    turn, players, stage = state["turn"], state["players"], state["collapse"]
    game = {key: state[key] for key in ("game", "game_id", "status", "finished", "stopped")}
    playing = bool(players) and not (state["finished"] or stage)
    whose = turn["name"] if turn else "Everyone" if playing else "Nobody"
    scores = ", ".join(f"{player['name']} {player['score']}" for player in players)
    standings = {"players": players, "winners": state["winners"]}
    return [
        Entity("game", "Game", _text(state["title"] or "No game"), game, _icon("dice-multiple")),
        Entity("turn", "Turn", _text(whose), turn or {}, _icon("account-arrow-right")),
        Entity("scores", "Scores", _text(scores or "No game"), standings, _icon("scoreboard")),
        Entity("collapse", "Collapse", bool(stage), {"stage": stage}, _PROBLEM, binary=True),
    ]


def of_node(node: NodeStatus) -> Iterator[Entity]:
    yield _health(f"node_{node.id}", f"Node {node.id}", node.troubles)


def of_die(die: SurveyedDie) -> Iterator[Entity]:
    """Named by its slot, so that a spare die takes over the old one's place on a dashboard."""
    number = (die.slot or 0) + 1
    yield _health(f"die_{number}", f"Die {number}", [die.trouble] if die.trouble else [])
    yield Entity(
        f"die_{number}_battery", f"Die {number} battery", die.battery, {}, _BATTERY | _DIAGNOSTIC
    )


def of_rig(table: TableStatus) -> Iterator[Entity]:
    if table.cells:
        cells = [Trouble(cell.code, cell.sentence) for cell in table.cells if cell.code != "ok"]
        room = [Trouble(each.code, each.evidence, serious=False) for each in table.troubles]
        yield _health("plate", "Plate", cells + room)


def _health(key: str, name: str, troubles: list[Trouble]) -> Entity:
    # Codes alone: a sentence counts seconds, and each change is a row in Home Assistant's history.
    attributes = {"troubles": list(dict.fromkeys(trouble.code for trouble in troubles))}
    serious = any(trouble.serious for trouble in troubles)
    return Entity(key, name, serious, attributes, _PROBLEM | _DIAGNOSTIC, binary=True)


def _icon(name: str) -> Json:
    return {"icon": f"mdi:{name}"}


def _text(text: str) -> str:
    if text in _NO_VALUE:
        return f"“{text}”"
    return text if len(text) <= _MAX_STATE_CHARS else f"{text[: _MAX_STATE_CHARS - 1]}…"


OF_NO_GAME = of_game(messages.state(TableView("", "", 0, None)))
