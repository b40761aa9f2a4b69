import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.firmware.test_delivery import JSON
from tests.firmware.workbench import firmware_module

settings, pins = firmware_module("settings"), firmware_module("pins")

GOOD = {
    "v": 1,
    "device": "plate-1",
    "board": "pico2w",
    "wifi": {"ssid": "Café", "password": "hunter22", "country": "GB"},
    "broker": {"host": "192.168.1.20", "port": 1883, "password": "hunter22"},
    "cells": list(pins.PICO_CELLS),
}


def parse(**changes):
    return settings.parse(json.dumps(GOOD | changes).encode())


def test_a_file_saved_by_a_windows_editor():
    text = json.dumps(GOOD, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    found = settings.parse(text.encode("utf-8-sig"))
    assert found.wifi == ("Café", "hunter22", "GB")
    assert [machine for _, _, machine in found.cells] == [0, 1, 2, 3, 5]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"v": 2}, "only version 1"),
        ({"device": "Plate/1"}, "only a-z"),
        ({"board": "uno"}, "board must be one of"),
        ({"broker": None}, "both or neither"),
        ({"broker": GOOD["broker"] | {"port": 70000}}, "port must be"),
        ({"wifi": GOOD["wifi"] | {"password": "hunter22" * 9}}, "password must be"),
        ({"board": "esp32s3"}, "can read 0 cells"),
        ({"cells": [{"data": 2, "clock": 3, "machine": 4}]}, "state machine 4"),
        ({"cells": [{"data": 2, "clock": 25, "machine": 0}]}, "GPIO 25"),
        ({"cells": [pins.PICO_CELLS[0], pins.PICO_CELLS[1] | {"clock": 3}]}, "channel 1: GPIO 3"),
        ({"notes": "x" * 2000}, "longer than 2048"),
    ],
)
def test_a_mistake_is_named(changes, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        parse(**changes)
    assert "hunter22" not in str(caught.value)


@given(st.sampled_from(sorted(GOOD)), JSON, st.binary(max_size=40))
def test_any_file_is_read_or_refused(key, value, noise):
    for attempt in (lambda: parse(**{key: value}), lambda: settings.parse(noise)):
        try:
            assert attempt().board == "pico2w"
        except ValueError:
            continue


@pytest.mark.parametrize("files", [{}, {"settings.json": b'{"v": 1, "dev'}])
def test_without_good_settings_the_node_says_so_over_usb(bench, files):
    die, host = bench.radio.add_pixels(), bench.add_node()
    host.node.files = files
    host.node.reboot()
    bench.wait(2)
    assert "Run `trestle flash`" in host.problems["bad_settings"]["text"]
    assert host.story(die) == [("placed", 1)]


def test_boards_are_known_by_micropythons_names_for_them():
    names = {
        "Raspberry Pi Pico 2 W with RP2350": "pico2w",
        "Raspberry Pi Pico W with RP2040": "picow",
        "Generic ESP32S3 module with Octal-SPIRAM with ESP32S3": "esp32s3",
        "Raspberry Pi Pico2 with RP2350": None,
        "Generic ESP32 module with ESP32": None,
    }
    assert {name: pins.board_for(name) for name in names} == names
