"""What the flags do to a board's settings, and what is refused. No board is opened."""

import json
from ipaddress import IPv4Interface
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from trestle.cli import flash as command
from trestle.cli.flash_report import summarise
from trestle.maker.flash import firmware, ports
from trestle.maker.flash.board import Identity
from trestle.maker.flash.errors import FlashFailed, Refused
from trestle.maker.flash.install import Installed
from trestle.maker.flash.settings import SettingChanges, encode, merge
from trestle.store.secrets import secret

UNIQUE_ID = bytes.fromhex("e661a4d417a1b2c3")
PICO = "Raspberry Pi Pico 2 W with RP2350"
ADDRESS = "192.0.2.7"


@pytest.fixture
def desk(monkeypatch, tmp_path):
    """Runs the command up to the point where it would touch the board."""
    desk = SimpleNamespace(board="pico2w", settings=None, address=ADDRESS)

    def install(port, changes, progress):
        stored = desk.settings and encode(desk.settings)
        desk.settings = merge(changes, stored, desk.board, UNIQUE_ID)
        return Installed("", identity(), desk.settings, 0, 0)

    def flash(*flags, typed=None, **environment):
        arguments = ["--serial", "unused", "--data", str(tmp_path), *flags]
        return CliRunner().invoke(command.flash, arguments, input=typed, env=environment)

    monkeypatch.setattr(command, "install", install)
    monkeypatch.setattr(command, "lan_address", lambda: desk.address)
    monkeypatch.setattr(command, "own_interfaces", lambda: [IPv4Interface("198.51.100.4/24")])
    monkeypatch.setattr(command, "_prove", lambda _port, done, _wait_s: summarise(done, ""))
    desk.flash = flash
    return desk


def identity(machine=PICO, version=(1, 29, 0), bytecode=6):
    return Identity(machine, version, bytecode, UNIQUE_ID, None, None)


def test_a_new_board_reads_dice_over_usb(desk):
    assert "node-a1b2c3" in desk.flash().stdout
    assert (desk.settings["wifi"], desk.settings["broker"], desk.settings["cells"]) == (
        None,
        None,
        [],
    )


def test_the_standard_cells_are_the_firmwares_pin_map(desk):
    desk.flash("--cells", "5")
    assert desk.settings["cells"] == list(firmware.module("pins").PICO_CELLS)


def test_other_pins_get_the_free_state_machines(desk):
    desk.flash("--pins", "0:1, 2:3, 4:5, 6:7, 8:9, 26:27")
    assert [cell["machine"] for cell in desk.settings["cells"]] == [0, 1, 2, 3, 5, 6]
    assert desk.settings["cells"][-1] == {"data": 26, "clock": 27, "machine": 6}


def test_on_wifi_the_broker_is_this_computer(desk, tmp_path):
    result = desk.flash("--wifi", "Home", typed="open sesame\n")
    password = secret(tmp_path, "broker-password")
    assert desk.settings["wifi"] == {"ssid": "Home", "password": "open sesame"}
    assert desk.settings["broker"] == {"host": ADDRESS, "port": 1883, "password": password}
    assert "open sesame" not in result.output
    assert password not in result.output


def test_a_venue_keeps_its_broker_when_its_wifi_changes(desk):
    flags = ("--wifi", "Cafe", "--country", "gb", "--broker", "mqtt://192.0.2.9:1884")
    result = desk.flash(*flags, "--device", "table-7", typed="open sesame\nseven\n")
    assert "table-7" in result.stdout
    desk.flash("--wifi", "Guests", TRESTLE_WIFI_PASSWORD="")
    assert desk.settings["device"] == "table-7"
    assert desk.settings["wifi"] == {"ssid": "Guests", "password": "", "country": "GB"}
    assert desk.settings["broker"] == {"host": "192.0.2.9", "port": 1884, "password": "seven"}


def test_a_node_follows_this_computer_only_when_told(desk):
    desk.flash("--wifi", "Home", typed="\n")
    desk.address = "192.0.2.8"
    desk.flash()
    assert desk.settings["broker"]["host"] == ADDRESS
    desk.flash("--broker", "here", "--mqtt-port", "1999")
    assert (desk.settings["broker"]["host"], desk.settings["broker"]["port"]) == ("192.0.2.8", 1999)


def test_the_owner_may_choose_this_computers_address(desk):
    desk.flash("--wifi", "Home", typed="\n")
    desk.flash("--address", "198.51.100.4")
    assert desk.settings["broker"]["host"] == "198.51.100.4"


def test_a_pico_gets_its_light_and_keeps_what_was_fitted(desk):
    def panel():
        return [desk.settings.get(key) for key in ("led", "buzzer", "button", "scan_percent")]

    desk.settings = {"v": 1, "device": "from-1-0", "board": "pico2w"}
    desk.flash()
    assert panel() == ["LED", None, None, None]
    desk.flash("--buzzer", "--button", "22", "--led", "none", "--scan", "50")
    assert "GP20" in desk.flash().stdout
    assert panel() == [None, 20, 22, 50]


def test_an_esp32_is_said_to_ignore_the_country(desk):
    desk.board = "esp32s3"
    result = desk.flash("--wifi", "Home", "--country", "GB", typed="\n")
    assert (result.exit_code, "no effect on an ESP32-S3" in result.stdout) == (0, True)
    assert "led" not in desk.settings


def test_usb_only_forgets_the_passwords_and_fresh_forgets_everything(desk):
    desk.flash("--wifi", "Home", "--cells", "2", typed="open sesame\n")
    desk.flash("--usb-only")
    assert b"password" not in encode(desk.settings)
    assert len(desk.settings["cells"]) == 2
    desk.flash("--fresh")
    assert desk.settings["cells"] == []


@pytest.mark.parametrize(
    ("board", "flags", "cause"),
    [
        ("picow", "--godice 2", "can hold 1 GoDice, not 2"),
        ("esp32s3", "--godice 5", "two ESP32-S3 nodes"),
        ("esp32s3", "--cells 1", "dice only"),
        ("pico2w", "--cells 8", "can read 7 cells, not 8"),
        ("pico2w", "--cells 6", "give --pins"),
        ("pico2w", "--pins 2:3,3:4", "GPIO 3 is taken"),
        ("pico2w", "--pins 24:25", "GPIO 24"),
        ("pico2w", "--pins 2,3", "DATA:CLOCK"),
        ("pico2w", "--pins 2:3 --cells 2", "--pins lists 1"),
        ("pico2w", "--device Table/7", "only a-z"),
        ("pico2w", "--cells 1 --buzzer 3", "buzzer: GPIO 3 is taken"),
        ("pico2w", "--buzzer --button 20", "button: GPIO 20 is taken"),
        ("pico2w", "--led red", "number of a GPIO"),
        ("esp32s3", "--buzzer", "needs the number of a GPIO"),
        ("esp32s3", "--button 19", "GPIO 19"),
        ("pico2w", "--wifi Home --address laptop", "an IPv4 address"),
        ("pico2w", "--wifi Home --address 203.0.113.1", "this computer's: 198.51.100.4"),
        ("pico2w", "--broker here", "Add --wifi"),
        ("pico2w", "--usb-only --wifi Home", "--usb-only"),
        ("pico2w", "--wifi Home --country Wales", "two letters"),
        ("pico2w", f"--wifi {'x' * 33}", "1 to 32 bytes"),
        ("pico2w", "--wifi Home --broker mqtts://192.0.2.9", "no TLS"),
        ("pico2w", "--wifi Home --broker 192.0.2.9:port", "mqtt://HOST"),
        ("pico2w", "--wifi Home --broker mqtt://me:sesame@192.0.2.9", "asked for"),
        ("pico2w", "--wifi Home --broker 192.0.2.9 --mqtt-port 1", "in its URL"),
    ],
)
def test_a_set_up_that_cannot_work_is_refused_in_one_line(desk, board, flags, cause):
    desk.board = board
    result = desk.flash(*flags.split(), TRESTLE_WIFI_PASSWORD="open sesame")
    assert (result.exit_code, desk.settings) == (2, None)
    [line] = result.output.splitlines()
    assert cause in line
    assert "sesame" not in line


def test_a_mistyped_wifi_password_and_a_computer_with_no_network_are_refused(desk):
    assert "at least 8" in desk.flash("--wifi", "Home", typed="short\n").stderr
    desk.address = "127.0.0.1"
    assert "on no network" in desk.flash("--wifi", "Home", typed="\n").stderr
    assert desk.settings is None


def test_any_flag_text_gives_settings_or_a_refusal(desk):
    flags = st.sampled_from(["--pins", "--broker", "--device", "--wifi", "--country"])

    @given(flags, st.text() | st.text("0123456789:,[]/.mqt "))
    def attempt(flag, text):
        passwords = {"TRESTLE_WIFI_PASSWORD": "", "TRESTLE_BROKER_PASSWORD": ""}
        assert desk.flash("--wifi=Home", f"{flag}={text}", **passwords).exit_code in (0, 2)

    attempt()


@pytest.mark.parametrize("stored", [b"", b'{"v": 1, "devi', b'{"v": 2}', b"[]", b"\xff" * 9])
def test_settings_that_cannot_be_read_are_replaced_only_on_request(stored):
    with pytest.raises(Refused, match="--fresh"):
        merge(SettingChanges(None), stored, "picow", UNIQUE_ID)
    assert (
        merge(SettingChanges(None, fresh=True), stored, "picow", UNIQUE_ID)["device"]
        == "node-a1b2c3"
    )


def test_settings_edited_in_notepad_are_kept_with_their_extra_keys():
    text = json.dumps(
        {"v": 1, "device": "mine", "board": "picow", "note": "by the window"}, indent=2
    )
    stored = text.replace("\n", "\r\n").encode("utf-8-sig")
    settings = merge(SettingChanges(None), stored, "picow", UNIQUE_ID)
    assert (settings["device"], settings["note"]) == ("mine", "by the window")


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (identity(machine="Raspberry Pi Pico with RP2040"), "Trestle runs on"),
        (identity(version=(1, 22, 2)), "has MicroPython 1.22.2"),
        (identity(version=(2, 0, 0), bytecode=7), "too new"),
    ],
)
def test_an_unsuitable_board_is_refused(board, cause):
    with pytest.raises(Refused, match=cause):
        board.supported_board()


def plug_in(monkeypatch, *devices):
    from serial.tools.list_ports_common import ListPortInfo

    found = []
    for name, vendor, socket in devices:
        found.append(ListPortInfo(name, skip_link_detection=True))
        found[-1].vid, found[-1].location = vendor, socket
    monkeypatch.setattr(ports.list_ports, "comports", lambda: found)


def test_the_only_board_is_found_and_followed_to_its_new_name(monkeypatch):
    plug_in(monkeypatch, ("COM1", None, None), ("COM4", 0x2E8A, "1-2"), ("COM5", 0x046D, "1-3"))
    port = ports.choose_port(None)
    assert port.device == "COM4"
    plug_in(monkeypatch, ("COM3", 0x303A, "1-1"), ("COM6", 0x2E8A, "1-2"))
    assert port.current_device() == "COM6"


def test_with_no_board_or_several_it_does_not_guess(monkeypatch):
    plug_in(monkeypatch)
    with pytest.raises(FlashFailed, match="needs MicroPython"):
        ports.choose_port(None)
    plug_in(monkeypatch, ("COM3", 0x303A, "1-1"), ("COM6", 0x2E8A, "1-2"))
    with pytest.raises(Refused, match=r"COM3.*COM6.*--serial"):
        ports.choose_port(None)
