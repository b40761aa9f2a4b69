"""The words of Home Assistant's MQTT discovery: topics, configurations and states."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version

import msgspec

from trestle.hosting.automation.announcer import table_topic
from trestle.hosting.automation.entities import Entity
from trestle.hosting.automation.repeater import REPEAT_S
from trestle.protocol.wire import VERSION
from trestle.sdk import Json

STATUS_TOPIC = "homeassistant/status"
EXPIRES_AFTER_S = round(5 * REPEAT_S)  # with no will, silence is how a host is missed
_ORIGIN = {"name": "Trestle", "sw_version": version("trestle-table")}


@dataclass(frozen=True)
class Discovery:
    host_id: str
    url: str

    def state_topic(self, table_id: str) -> str:
        """With the host's id in it, since every host has a table 1."""
        return table_topic(table_id, f"state/{self.host_id}")

    def config_topic(self, table_id: str, entity: Entity) -> str:
        return f"homeassistant/{_component(entity)}/{self._device(table_id)}/{entity.key}/config"

    def config(self, table_id: str, table_name: str, entity: Entity) -> bytes:
        device, key = self._device(table_id), entity.key
        # An entity can outlast its key by a moment, so neither template may count on it.
        value = f"value_json.states.get('{key}')"
        attributes = f"value_json.attributes.get('{key}', {{}})"
        config = entity.options | {
            "name": entity.name,
            "unique_id": f"{device}_{key}",
            "default_entity_id": f"{_component(entity)}.trestle_{table_id}_{key}".replace("-", "_"),
            "state_topic": self.state_topic(table_id),
            "value_template": f"{{{{ {value} }}}}",
            "json_attributes_topic": self.state_topic(table_id),
            "json_attributes_template": f"{{{{ {attributes} | tojson }}}}",
            "expire_after": EXPIRES_AFTER_S,
            "origin": _ORIGIN,
            "device": {
                "identifiers": [device],
                "name": table_name,
                "manufacturer": "Trestle",
                "model": "Table",
                "configuration_url": f"{self.url}/tables/{table_id}/tv",
            },
        }
        return msgspec.json.encode(config)

    def reminder(self, config_topic: str) -> bytes:
        """The least that makes Home Assistant take up a withdrawn entity again."""
        device, key = config_topic.split("/")[-3:-1]
        config = {
            "unique_id": f"{device}_{key}",
            "state_topic": self.state_topic(device.rpartition("_")[2]),
            "device": {"identifiers": [device]},
        }
        return msgspec.json.encode(config)

    def _device(self, table_id: str) -> str:
        return f"trestle_{self.host_id}_{table_id}"


def state(entities: Iterable[Entity]) -> Json:
    states: Json = {}
    attributes: Json = {}
    for entity in entities:
        known = entity.binary and entity.value is not None
        states[entity.key] = ("ON" if entity.value else "OFF") if known else entity.value
        attributes[entity.key] = entity.attributes
    return {"v": VERSION, "states": states, "attributes": attributes}


def _component(entity: Entity) -> str:
    return "binary_sensor" if entity.binary else "sensor"
