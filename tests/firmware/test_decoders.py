import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.firmware.workbench import firmware_module
from trestle.sim.board.die import advertising_field
from trestle.sim.board.godice import read_command
from trestle.sim.board.pixels import pixels_packets

godice, pixels = firmware_module("godice"), firmware_module("pixels")

DIE_TYPES = {pixels.D6: "d6", pixels.PIPPED: "d6pipped", pixels.D20: "d20"}
STATES = {1: "rolled", 2: "handling", 3: "rolling", 5: "onFace"}


@pytest.fixture
def vectors(data_dir):
    everything = json.loads((data_dir / "dice" / "vectors.json").read_text())["vectors"]
    return lambda kind: {it["id"]: it for it in everything if it["kind"] == kind}


def test_every_pixels_advertisement_vector(vectors):
    cases = vectors("pixels_advertisement")
    assert len(cases) == 6
    refused = set()
    for name, case in cases.items():
        die = pixels.read(bytes.fromhex(case["adv_hex"]), bytes.fromhex(case["scan_response_hex"]))
        found = {
            "pixel_id": die.pixel_id,
            "led_count": die.leds,
            "die_type": DIE_TYPES[die.die_type],
            "state": STATES[die.state],
            "face": die.face,
            "battery": die.battery,
            "charging": die.charging,
        } | ({} if die.prototype else {"build_timestamp": die.build})
        assert found == case["expect"], name
        refused |= {name} if die.refusal() else set()
    assert refused == {"px-adv-d20", "px-adv-pre-july-2022"}


def test_every_godice_notification_vector(vectors):
    cases = vectors("godice_notification")
    assert len(cases) == 18
    for name, case in cases.items():
        event, values = godice.read(bytes.fromhex(case["hex"]))
        found = {"event": event}
        if len(values) == 3:
            found |= {"xyz": list(values), "face": godice.face_of(values)}
        elif values:
            found[{"battery": "percent", "colour": "code", "charging": "on"}[event]] = values[0]
        assert found == case["expect"], name


def test_every_godice_command_vector(vectors):
    """The virtual die reads all six. The firmware sends only two of them."""
    cases = vectors("godice_command")
    assert len(cases) == 6
    for name, case in cases.items():
        command, *values = case["expect"].values()
        values = [n for value in values for n in (value if isinstance(value, list) else [value])]
        ending = [1, 0] if command in ("pulse", "init") else []  # both lights, together
        assert read_command(bytes.fromhex(case["hex"])) == (command, (*values, *ending)), name
    assert godice.GREETING.hex() == cases["go-cmd-init"]["hex"]
    assert godice.ASK_BATTERY.hex() == cases["go-cmd-battery"]["hex"]


def test_virtual_pixels_send_the_bytes_of_the_vectors(vectors):
    cases = vectors("pixels_advertisement")
    for name, arguments in {
        "px-adv-2024-11-rolled": (1, 5, "2024-11", 80),
        "px-adv-factory-d6-remap": (1, 5, "factory", 60),
    }.items():
        packets = [packet.hex() for packet in pixels_packets(0x1234ABCD, *arguments)]
        assert packets == [cases[name]["adv_hex"], cases[name]["scan_response_hex"]]


@given(st.tuples(*[st.integers(-128, 127)] * 3))
def test_a_godice_face_is_the_nearest_by_distance(gravity):
    faces = [(-64, 0, 0), (0, 0, 64), (0, 64, 0), (0, -64, 0), (0, 0, -64), (64, 0, 0)]
    distances = [sum((a - b) ** 2 for a, b in zip(face, gravity, strict=True)) for face in faces]
    assert godice.face_of(gravity) == distances.index(min(distances)) + 1


def test_pixels_fields_may_come_in_any_order():
    advertisement, response = pixels_packets(7, 1, 4)
    status = advertising_field(0xFF, pixels.status_in(advertisement))
    reading = pixels.read(
        advertising_field(0x09, b"\xff\x08") + status, response[18:] + response[:18]
    )
    assert (reading.pixel_id, reading.face) == (7, 4)


def test_an_early_six_led_die_is_not_believed_when_it_says_crooked():
    assert pixels.read(*pixels_packets(7, 4, 2, "factory")).state == pixels.AT_REST
    assert pixels.read(*pixels_packets(7, 4, 2, "2024-10")).state == pixels.CROOKED


@given(st.binary(max_size=31), st.integers(0, 30), st.integers(0, 30))
def test_no_packet_makes_a_decoder_raise(noise, keep, at):
    advertisement, response = pixels_packets(7, 1, 4)
    damaged = (advertisement[:at] + noise[:2] + advertisement[at + 2 :])[: keep + 8]
    for packet in (noise, damaged, advertising_field(0x09, b"GoDice_" + noise[:20])):
        reading = pixels.read(packet, response) or pixels.read(advertisement, packet)
        assert reading is None or 0 <= reading.battery <= 100
        assert len(firmware_module("advertising").godice_id(packet) or "godice-000000") == 13
    assert len(godice.read(noise)[1]) <= 3
