"""As much of Home Assistant as Trestle relies on, after its release 2026.12.4."""

import ast
import json
import re
from dataclasses import dataclass, field
from functools import cache
from math import inf

import yaml
from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tests.support.programs import ROOT

MANUAL = (ROOT / "docs" / "automation.md").read_text(encoding="utf-8")
RECIPE = yaml.safe_load(re.search(r"```yaml\n(.+?)```", MANUAL, re.S)[1])
_CONFIG = re.compile(r"homeassistant/(sensor|binary_sensor)/[\w-]+/[\w-]+/config", re.ASCII)
_compiled = cache(ImmutableSandboxedEnvironment(undefined=StrictUndefined).from_string)


@dataclass
class Known:
    entity_id: str
    config: dict
    state: str = "unavailable"
    attributes: dict = field(default_factory=dict)
    heard_s: float = 0.0


class House:
    def __init__(self, clock):
        self.clock = clock
        self.registry = {}  # by unique id; it outlasts a restart
        self.lamp = None  # its colour
        self._discovered = {}  # by topic, since the start

    def __getitem__(self, entity_id):
        (known,) = (each for each in self.registry.values() if each.entity_id == entity_id)
        return known

    @property
    def states(self):
        return {known.entity_id: known.state for known in self.registry.values()}

    def restart(self):
        self._discovered = {}
        for known in self.registry.values():
            self._set(known, "unavailable", {})

    def hear(self, topic, payload):
        if match := _CONFIG.fullmatch(topic):
            self._discover(topic, match[1], payload)
        else:
            assert not topic.endswith("/config")
            for known in self._discovered.values():
                if known.config["state_topic"] == topic:
                    self._read(known, json.loads(payload))

    def tick(self):
        for known in self._discovered.values():
            if self.clock() - known.heard_s > known.config.get("expire_after", inf):
                self._set(known, "unavailable", {})

    def _discover(self, topic, component, payload):
        if not payload:
            if known := self._discovered.pop(topic, None):
                del self.registry[known.config["unique_id"]]
            return
        config = json.loads(payload)
        if (known := self.registry.get(config["unique_id"])) is None:
            entity_id = config.get("default_entity_id", f"{component}.mqtt_sensor")
            assert re.fullmatch(rf"{component}\.[a-z0-9_]+", entity_id)
            entity_id += "_2" * (entity_id in self.states)
            known = self.registry[config["unique_id"]] = Known(entity_id, config)
        known.config, self._discovered[topic] = config, known

    def _read(self, known, message):
        state, attributes = (
            _compiled(known.config[key]).render(value_json=message)
            for key in ("value_template", "json_attributes_template")
        )
        assert len(state) <= 255
        if known.entity_id.startswith("binary_sensor."):
            state = {"ON": "on", "OFF": "off", "None": "None"}[state]
        known.heard_s = self.clock()
        self._set(known, "unknown" if state == "None" else state, json.loads(attributes))

    def _set(self, known, state, attributes):
        changed = (known.state, known.attributes) != (state, attributes)
        known.state, known.attributes = state, attributes
        if changed and any(known.entity_id in each["entity_id"] for each in RECIPE["triggers"]):
            self._follow_the_recipe()

    def _follow_the_recipe(self):
        names = {
            "is_state": lambda entity_id, state: self[entity_id].state == state,
            "state_attr": lambda entity_id, key: self[entity_id].attributes.get(key),
        }

        def value(template):
            return ast.literal_eval(_compiled(template).render(names))

        names |= {name: value(template) for name, template in RECIPE["variables"].items()}
        for choice in RECIPE["actions"]:
            for step in choice["then" if value(choice["if"]) else "else"]:
                on = {"light.turn_on": True, "light.turn_off": False}[step["action"]]
                self.lamp = value(step["data"]["rgb_color"]) if on else None
