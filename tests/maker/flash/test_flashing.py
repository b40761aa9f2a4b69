"""`trestle flash` against real MicroPython on a pty."""

import json
import socket

import pytest
import serial
from click.testing import CliRunner

from tests.maker.flash.cable import Cable
from tests.support.micropython_node import MicroPythonNode
from tests.support.processes import free_port, wait_for
from trestle.cli.main import main
from trestle.maker.flash import board, firmware
from trestle.maker.flash.errors import FlashFailed
from trestle.maker.flash.ports import Port

pytestmark = pytest.mark.slow

WIFI_PASSWORD = 'it\'s \\ "sésame" 🎲'
BROKER_PASSWORD = "table-seven-secret"


@pytest.fixture(scope="module")
def files():
    return firmware.compiled_files()


@pytest.fixture
def flash(tmp_path, files, monkeypatch):
    monkeypatch.setattr(firmware, "compiled_files", lambda: files)  # compile once for all tests

    def flash(port, *flags, typed=None):
        arguments = ["flash", "--serial", port, "--data", str(tmp_path / "data"), *flags]
        return CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)

    return flash


@pytest.fixture
def new_board(micropython, tmp_path):
    with MicroPythonNode(micropython, tmp_path / "board", install=False) as node:
        yield node


@pytest.fixture
def running_node(micropython, tmp_path):
    with MicroPythonNode(micropython, tmp_path / "board", device="plate-1", channels=5) as node:
        heartbeat(node)
        yield node


def heartbeat(node):
    with serial.Serial(node.port, timeout=60) as port:
        assert port.read_until(b"/heartbeat ").endswith(b"/heartbeat ")
        return json.loads(port.readline().rpartition(b" ")[0])


def contents(node):
    paths = (path for path in node.folder.rglob("*") if path.is_file())
    return {path.relative_to(node.folder).as_posix(): path.read_bytes() for path in paths}


def settings(node):
    return json.loads((node.folder / "settings.json").read_bytes())


def assert_installed(node, files):
    found = contents(node)
    del found["settings.json"]
    assert found == files


def test_a_new_board_gets_wifi_and_logs_in_to_a_venues_broker(new_board, flash, files):
    with socket.create_server(("127.0.0.1", 0)) as broker:
        url = f"mqtt://127.0.0.1:{broker.getsockname()[1]}"
        flags = ("--cells", "5", "--wifi", "Café", "--broker", url, "--device", "table-7")
        flags += ("--wait", "0")  # this broker will say nothing
        result = flash(new_board.port, *flags, typed=f"{WIFI_PASSWORD}\n{BROKER_PASSWORD}\n")
        assert result.exit_code == 0, result.output
        broker.settimeout(60)
        with broker.accept()[0] as connection:
            login = connection.recv(1000)
    assert b"table-7" in login
    assert BROKER_PASSWORD.encode() in login
    assert settings(new_board)["wifi"] == {"ssid": "Café", "password": WIFI_PASSWORD}
    assert_installed(new_board, files)
    assert heartbeat(new_board)["channels"] == 5
    assert "Copying lib/trestle_node/node.mpy" in result.output
    assert "channel 4 has never answered" in result.output
    assert "Device id  table-7" in result.output
    assert "sésame" not in result.output
    assert BROKER_PASSWORD not in result.output


def test_with_no_host_running_the_node_proves_its_way_to_this_computer(new_board, flash):
    flags = ("--wifi", "Home", "--address", "127.0.0.1", "--mqtt-port", str(free_port()))
    result = flash(new_board.port, *flags, typed="\n")
    assert result.exit_code == 0, result.output
    assert "The node reached this computer over Wi-Fi" in result.stdout


def test_a_node_that_keeps_restarting_is_reported(running_node):
    heard = board.heartbeats(Port(running_node.port), "plate-1")
    next(heard)
    with open(running_node.port, "wb", buffering=0) as port:
        port.write(b"\x03")
        wait_for(lambda: port.write(b"import machine; machine.reset()\r") and running_node.resets)
    with pytest.raises(FlashFailed, match="keeps restarting"):
        list(heard)


def watchdog_is_armed(repl):
    """On this board the watchdog is the process's alarm, which is read by setting it."""
    repl.run("import ffi\nalarm = ffi.open(None).func('i', 'alarm', 'i')")
    repl.run("left_s = alarm(0)\nalarm(left_s)")
    return repl.value("left_s") > 0


def test_an_upgrade_disarms_the_watchdog_before_it_copies_and_keeps_the_settings(
    running_node, flash, files, monkeypatch
):
    before = settings(running_node)
    (running_node.folder / "lib/trestle_node/retired.py").write_text("from an older firmware")
    (running_node.folder / "lib/trestle_node/node.mpy").write_text("from an older firmware")
    armed = {}

    def watch(step):
        real = getattr(board, step)

        def watched(repl, *more):
            armed.setdefault(step, set()).add(watchdog_is_armed(repl))
            return real(repl, *more)

        monkeypatch.setattr(board, step, watched)

    watch("park")
    watch("copy")
    result = flash(running_node.port)
    assert result.exit_code == 0, result.output
    assert armed == {"park": {True}, "copy": {False}}
    assert running_node.resets == ["reset", "reset"]
    assert_installed(running_node, files)
    assert {key: settings(running_node)[key] for key in before} == before


@pytest.mark.parametrize(
    "pull_at",
    [
        lambda sent: b"machine.reset" in sent,
        lambda sent: sent.count(b"w(b") > 3,
        lambda sent: b"_replace('partial.tmp', 'lib/" in sent,
    ],
    ids=["at the restart", "inside a file", "before a rename"],
)
def test_after_a_pulled_cable_the_same_command_finishes_the_job(
    running_node, flash, files, pull_at, monkeypatch
):
    for name in ("mqtt", "godice_links", "uplink"):
        (running_node.folder / f"lib/trestle_node/{name}.mpy").unlink()
    with Cable(running_node.port, pull_at) as cable, monkeypatch.context() as impatient:
        # Do not wait for a port that is gone for good.
        impatient.setattr(board, "retrying", lambda _: range(20))
        result = flash(cable.port, "--cells", "4")
    assert result.exit_code == 1
    assert "again" in result.stderr
    assert "maintenance" in contents(running_node)

    result = flash(running_node.port, "--cells", "4")
    assert result.exit_code == 0, result.output
    assert_installed(running_node, files)
    assert settings(running_node)["device"] == "plate-1"
    assert heartbeat(running_node)["channels"] == 4


def test_a_file_that_arrives_damaged_does_not_replace_the_old_one(running_node, flash):
    before = settings(running_node)
    with Cable(running_node.port, spoil=(b"plate-2", b"plate-3")) as cable:
        result = flash(cable.port, "--device", "plate-2")
    assert result.exit_code == 1
    assert "settings.json arrived damaged" in result.stderr
    assert settings(running_node) == before


def test_a_refused_node_is_unchanged_and_goes_back_to_work(running_node, flash):
    before = contents(running_node)
    result = flash(running_node.port, "--godice", "5")
    assert result.exit_code == 2
    assert "can hold 1 GoDice" in result.stderr
    assert heartbeat(running_node)["channels"] == 5
    assert running_node.resets == ["reset"]
    assert contents(running_node) == before


def test_another_program_is_kept_and_a_second_flash_copies_nothing(new_board, flash):
    (new_board.folder / "main.py").write_text("print('my weather station')")
    assert board.OTHER_MAIN in flash(new_board.port).stdout
    again = flash(new_board.port).stdout
    assert "0 of them new" in again
    assert "The node reached this computer over USB." in again
    assert contents(new_board)[board.OTHER_MAIN] == b"print('my weather station')"


def test_firmware_that_does_not_start_is_reported(new_board, flash, monkeypatch):
    broken = {"main.py": b"import trestle_node"}
    monkeypatch.setattr(firmware, "compiled_files", lambda: broken)
    monkeypatch.setattr(board, "retrying", lambda _: range(1))
    result = flash(new_board.port)
    assert result.exit_code == 1
    assert "sent no heartbeat" in result.stderr


def test_a_missing_or_busy_port_is_explained(new_board, flash, tmp_path):
    assert "No such file" in flash(str(tmp_path / "ttyACM9")).stderr
    with serial.Serial(new_board.port, exclusive=True):
        assert "trestle serve" in flash(new_board.port).stderr
