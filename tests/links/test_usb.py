"""Finding nodes on USB. The ports are pseudo-terminals, and the list of them is made up."""

import os
from contextlib import closing
from types import SimpleNamespace

import pytest
import serial

from tests.support.processes import wait_for
from trestle.links import serial_port, usb_finder
from trestle.links.usb_finder import FIRST_WORD_S, UsbFinder, borrowed_ports
from trestle.protocol import port
from trestle.sim.board import Cable, PtyBridge, VirtualNode

PICO, PRINTER = (0x2E8A, 0x0005), (0x1A86, 0x7523)


@pytest.fixture
def plugged(monkeypatch):
    plugged = {}
    monkeypatch.setattr(serial_port, "POLL_S", 0.01)
    monkeypatch.setattr(usb_finder, "_LOOK_S", 0.01)
    monkeypatch.setattr(
        usb_finder.list_ports,
        "comports",
        lambda: [SimpleNamespace(device=at, vid=ids[0], pid=ids[1]) for at, ids in plugged.items()],
    )
    return plugged


@pytest.fixture
def finder(evening, plugged):
    finder = UsbFinder(evening.exchange, evening.folder, lambda: evening.now_s)
    yield finder
    finder.let_go()


def is_free(path):
    try:
        serial.Serial(path, exclusive=True).close()
    except OSError:
        return False
    return True


def test_a_node_is_found_when_it_is_plugged_in_and_kept(evening, finder, plugged):
    def answered():
        evening.advance(0.5)
        finder.look()
        node.run_until(evening.now_s)
        bridge.pump()
        return any(each.heartbeat.token for each in evening.venue.devices.nodes())

    node = VirtualNode("plate-1")
    finder.look()
    with closing(PtyBridge(node.cable)) as bridge:
        plugged[bridge.path] = PICO
        wait_for(answered)
        evening.advance(FIRST_WORD_S + 1)
        finder.look()
        assert not is_free(bridge.path)


def test_other_devices_are_never_opened_and_other_boards_are_let_go(evening, finder, plugged):
    cable = Cable()
    with closing(PtyBridge(Cable())) as printer, closing(PtyBridge(cable)) as weather_station:
        plugged.update({printer.path: PRINTER, weather_station.path: PICO})
        finder.look()
        assert (is_free(printer.path), is_free(weather_station.path)) == (True, False)
        cable.to_host += b"21.5 degrees\r\n"
        for _ in range(2):
            weather_station.pump()
            evening.advance(FIRST_WORD_S + 1)
            finder.look()
            assert (is_free(weather_station.path), cable.to_board) == (True, b"")


def test_the_host_lends_its_ports_to_a_command_and_takes_them_back(evening, finder, plugged):
    with closing(PtyBridge(Cable())) as bridge:
        plugged[bridge.path] = PICO
        finder.look()
        with finder.running():
            with borrowed_ports(evening.folder):
                assert is_free(bridge.path)
                finder.look()
                assert is_free(bridge.path)
            finder.look()
            wait_for(lambda: evening.advance(2) or not is_free(bridge.path))


def test_a_port_that_will_not_open_is_explained_once(evening, finder, plugged, caplog):
    plugged[os.fspath(evening.folder / "ttyACM0")] = PICO
    for _ in range(3):
        evening.advance(3)
        finder.look()
    assert [record.message.count("cannot be opened") for record in caplog.records] == [1]


def test_on_windows_rts_is_never_on_without_dtr(monkeypatch):
    lines = []

    def note(self):
        lines.append((self.dtr, self.rts))

    monkeypatch.setattr(port, "_lines_need_care", lambda: True)
    monkeypatch.setattr(serial.Serial, "_update_dtr_state", note)
    monkeypatch.setattr(serial.Serial, "_update_rts_state", note)
    with closing(PtyBridge(Cable())) as bridge, port.NodePort(bridge.path, 0):
        assert lines[-1] == (True, True)
    assert (lines[0], lines[-1]) == ((False, False), (False, False))
    assert (False, True) not in lines
