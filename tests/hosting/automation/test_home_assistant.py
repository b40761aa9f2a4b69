"""The tables as Home Assistant sees them."""

import json
import re
from contextlib import closing

import pytest

from tests.hosting.automation.home import BLUE, FALL, PENALTY, PINK, REBUILT, RED, Home, road
from tests.hosting.automation.house import MANUAL
from tests.support.evening import Evening
from trestle.hosting.automation import register
from trestle.hosting.automation.home_assistant import CONFIGS_A_TICK, SWEEP_AFTER_S
from trestle.play.access import OWNER
from trestle.store.database import StoreError

IDLE = {
    "sensor.trestle_1_game": "No game",
    "sensor.trestle_1_turn": "Nobody",
    "sensor.trestle_1_scores": "No game",
    "binary_sensor.trestle_1_collapse": "off",
}


def configs(home):
    sent, home.wire.sent = home.wire.sent, []
    return [(topic, payload) for topic, payload in sent if topic.startswith("homeassistant/")]


def test_the_manuals_lamp_follows_a_game_and_goes_out_with_the_host(home, evening):
    house = home.house
    assert (house.states, house.lamp) == (IDLE, None)
    home.begin()
    assert list(house.states.values()) == ["Tokyo Highway", "Bo", "Ann 1, Bo 1", "off"]
    colours = [house.lamp]
    for move in (road(1), FALL, PENALTY, REBUILT, FALL):
        home.play(move)
        colours.append(house.lamp)
    home.advance(60)
    assert [*colours, house.lamp] == [PINK, BLUE, RED, RED, BLUE, RED, RED]
    evening.stop_host()
    home.advance(15.1)
    assert (set(house.states.values()), house.lamp) == ({"unavailable"}, None)


def test_hardware_comes_falls_ill_and_goes(home, evening):
    house, devices = home.house, evening.venue.devices
    dice = evening.add_dice(count=1)
    evening.add_plate()
    home.advance(9)
    hardware = {name: state for name, state in house.states.items() if name not in IDLE}
    assert 0 < int(hardware.pop("sensor.trestle_1_die_1_battery")) <= 100
    names = "node_dice_1", "node_plate_1", "die_1", "plate"
    assert hardware == {f"binary_sensor.trestle_1_{name}": "off" for name in names}
    for known in house.registry.values():
        shown = re.sub("node_.*", "node_ID", known.entity_id)
        (row,) = (line for line in MANUAL.splitlines() if line.startswith(f"| `{shown}`"))
        assert [key for key in known.attributes if f"`{key}`" not in row] == []

    for name in list(evening.cables):
        evening.cables.pop(name).node.close()
    home.advance(8)
    assert {house.states[name] for name in hardware} == {"on"}
    assert house["binary_sensor.trestle_1_node_dice_1"].attributes == {"troubles": ["node-offline"]}

    home.restart_host()  # for all that it knows yet, they are about to be heard
    home.advance(1)
    assert {house.states[name] for name in hardware} == {"unknown"}
    home.advance(12)
    assert {house.states[name] for name in hardware} == {"on"}

    devices = evening.venue.devices
    devices.forget_die(dice[0].id)
    devices.forget_node("dice-1")
    devices.set_rig("1", None)
    devices.adopt("plate-1", evening.venue.add_table(OWNER, "Bar").id)
    home.advance(3)
    assert {name for name in house.states if "trestle_1_" in name} == IDLE.keys()
    assert "binary_sensor.trestle_2_node_plate_1" in house.states


@pytest.mark.parametrize("who", ["house", "host", "broker"])
def test_discovery_is_sent_again_after_a_restart_and_not_otherwise(home, who):
    first = configs(home)
    home.begin()
    home.wire.statuses.append(b"offline")
    home.advance(SWEEP_AFTER_S + 1)
    assert configs(home) == []
    if who == "broker":
        home.wire.connection = 0
        home.advance(20)
        home.wire.connection = 2
    else:
        {"house": home.start_house, "host": home.restart_host}[who]()
    home.advance(3)
    assert configs(home) == first
    assert (home.house.states["sensor.trestle_1_turn"], home.house.lamp) == ("Bo", PINK)


@pytest.mark.parametrize("away", ["nobody", "broker", "house", "house, then host", "the flag"])
def test_a_removed_table_is_withdrawn_whoever_was_away(home, evening, away):
    evening.venue.add_table(OWNER, "Bar")
    home.advance()
    assert len(home.house.states) == 8
    home.wire.connection = int(away != "broker")
    if away.startswith("house"):
        home.stop_house()
    evening.venue.remove_table(OWNER, "2")
    if away != "the flag":
        home.advance(SWEEP_AFTER_S + 1)
    if away in ("house, then host", "the flag"):
        home.restart_host()
    home.wire.connection += away == "broker"
    home.advance()
    if away.startswith("house"):
        assert len(home.house.states) == 8
        home.start_house()
        home.advance(SWEEP_AFTER_S + 4)
    assert home.house.states == IDLE


def test_what_was_withdrawn_is_forgotten_once_the_house_has_surely_heard(home, evening):
    evening.venue.add_table(OWNER, "Bar")
    home.advance()
    evening.venue.remove_table(OWNER, "2")
    home.stop_house()
    home.start_house()
    home.advance(SWEEP_AFTER_S / 2)
    home.stop_house()
    home.wire.statuses.append(b"offline")
    home.advance(SWEEP_AFTER_S)
    home.start_house()
    home.advance(SWEEP_AFTER_S + 4)
    assert home.house.states == IDLE
    configs(home)
    home.restart_host()
    home.advance()
    assert len(configs(home)) == len(IDLE)


def test_a_cafe_is_sent_a_little_at_a_time_and_the_withdrawn_are_bounded(
    home, evening, monkeypatch
):
    monkeypatch.setattr(register, "MAX_WITHDRAWN", 6)
    tables = [evening.venue.add_table(OWNER, "").id for _ in range(9)]
    configs(home)
    home.advance()
    assert len(configs(home)) == CONFIGS_A_TICK
    home.advance(4)
    assert list(home.house.states.values()) == list(IDLE.values()) * 10
    for table_id in tables:
        evening.venue.remove_table(OWNER, table_id)
    home.advance(4)
    assert home.house.states == IDLE
    configs(home)
    home.restart_host()
    home.advance()
    assert [payload for _, payload in configs(home)].count(b"") == 6


def test_nothing_is_discovered_until_its_id_is_on_the_disk(evening, monkeypatch):
    def full(*_):
        raise StoreError("The disk is full.")

    with monkeypatch.context() as disk:
        disk.setattr(evening.store.settings, "set", full)
        home = Home(evening)
        home.advance(4)
        assert home.house.states == {}
    home.advance(7)
    assert home.house.states == IDLE


@pytest.mark.parametrize(
    ("name", "shown"),
    [("{{ 7 * 7 }}'\"/#+", None), ("None", "“None”"), ("unavailable", "“unavailable”")],
)
def test_names_stay_text(home, evening, name, shown):
    before = {topic: json.loads(payload) for topic, payload in configs(home)}
    evening.venue.rename_table(OWNER, "1", name)
    home.begin(["Ann", name])
    for config in before.values():
        config["device"]["name"] = name
    assert {topic: json.loads(payload) for topic, payload in configs(home)} == before
    turn = home.house["sensor.trestle_1_turn"]
    assert (turn.state, turn.attributes["name"]) == (shown or name, name)


def test_long_names_are_cut_to_fit_a_state(home, evening):
    evening.start("railroad-ink", [letter * 60 for letter in "ABCDEF"])
    home.advance()
    scores = home.house["sensor.trestle_1_scores"]
    assert (scores.state[-1], len(scores.attributes["players"])) == ("…", 6)
    assert home.house.states["sensor.trestle_1_turn"] == "Everyone"


def test_two_hosts_on_one_broker_keep_apart(home, tmp_path):
    with closing(Evening(tmp_path / "other")) as evening:
        other = Home(evening, home.house)
        home.begin()
        other.advance(4)
        assert home.house.states["sensor.trestle_1_game"] == "Tokyo Highway"
        assert home.house.states["sensor.trestle_1_game_2"] == "No game"
