"""What flashing does to a board: inspect it, park it, copy to it and start it."""

import hashlib
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, field

from trestle.maker.flash import firmware
from trestle.maker.flash.errors import FlashFailed, Refused
from trestle.maker.flash.ports import Port
from trestle.maker.flash.repl import Repl, retrying
from trestle.protocol import wire
from trestle.protocol.framing import Deframer
from trestle.protocol.messages import Heartbeat
from trestle.protocol.port import NodePort

OLDEST_MICROPYTHON = (1, 28)
OTHER_MAIN = "main.py.before-trestle"

_BYTECODE_VERSION = 6
_MARKER = "maintenance"
_PARTIAL = "partial.tmp"
_BOOT_S = 30
_MAX_LINE_BYTES = 16_384
_SILENCE_S = 3
_MAX_OTHER_LINES = 100
_WIFI_SCAN_S = 20
_RESTARTS = "Try a shorter cable or a powered port, and give the broker as an IP address."

# Runs on the board.
_HELPERS = """
import hashlib, machine, os, sys
def _read(path, most):
    try:
        with open(path, "rb") as file:
            return file.read(most)
    except OSError:
        return None
def _digest(path):
    digest = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            while True:
                block = file.read(512)
                if not block:
                    return digest.digest()
                digest.update(block)
    except OSError:
        return None
def _files(folder):
    try:
        entries = list(os.ilistdir(folder))
    except OSError:
        return []
    found = []
    for entry in entries:
        if entry[0] not in (".", ".."):
            path = folder + "/" + entry[0]
            found += _files(path) if entry[1] == 0x4000 else [path]
    return found
def _replace(source, path):
    parts = path.split("/")
    for depth in range(1, len(parts)):
        try:
            os.mkdir("/".join(parts[:depth]))
        except OSError:
            pass
    os.rename(source, path)
"""
_SCAN_WIFI = """
try:
    import network
    if {country!r}:
        network.country({country!r})
    _station = network.WLAN(network.WLAN.IF_STA)
    _station.active(True)
    _networks = [found[0] for found in _station.scan()]
except Exception:
    _networks = None
"""


@dataclass(frozen=True)
class Identity:
    machine: str
    micropython: tuple[int, ...]
    bytecode: int
    unique_id: bytes
    settings: bytes | None = field(repr=False)
    main: bytes | None = field(repr=False)

    @property
    def version(self) -> str:
        return ".".join(map(str, self.micropython))

    def supported_board(self) -> str:
        """The board's name in the firmware, or Refused."""
        pins = firmware.module("pins")
        name: str | None = pins.board_for(self.machine)
        if name is None:
            titles = ", ".join(board.title for board in pins.BOARDS.values())
            raise Refused(f"This board calls itself {self.machine!r}. Trestle runs on: {titles}.")
        if self.micropython < OLDEST_MICROPYTHON:
            oldest = ".".join(map(str, OLDEST_MICROPYTHON))
            raise Refused(
                f"The board has MicroPython {self.version}. Install {oldest} or later from "
                "micropython.org/download."
            )
        if self.bytecode != _BYTECODE_VERSION:
            raise Refused(f"MicroPython {self.version} is too new for this Trestle. Upgrade it.")
        return name


def inspect(repl: Repl) -> Identity:
    """Takes two exchanges, because the watchdog may be counting."""
    settings = firmware.module("settings")
    repl.run(_HELPERS)
    return Identity(
        *repl.value(
            "(getattr(sys.implementation, '_machine', sys.platform),"
            "sys.implementation.version[:3], getattr(sys.implementation, '_mpy', 0) & 255,"
            f"machine.unique_id(), _read({settings.PATH!r}, {settings.MAX_BYTES + 1}),"
            "_read('main.py', 1024))"
        )
    )


def has_other_program(identity: Identity) -> bool:
    return bool(identity.main) and b"trestle_node" not in (identity.main or b"")


def park(repl: Repl, port: Port, identity: Identity) -> Repl:
    """Restart the board with no firmware running, as it will start until `launch`."""
    if has_other_program(identity):
        repl.run(f"os.rename('main.py', {OTHER_MAIN!r})")
    repl.run(f"open({_MARKER!r}, 'w').close()")
    repl.reset()
    for _ in retrying(_BOOT_S):
        with suppress(FlashFailed):
            repl = Repl(port.current_device())
            try:
                # While our helpers are still there, the reset has not happened.
                if repl.value("'_digest' in globals()"):
                    repl.reset()
                elif inspect(repl).unique_id == identity.unique_id:
                    return repl
            except FlashFailed:
                pass
            repl.close()
    raise FlashFailed("The board did not come back from a reset. Replug it and try again.")


def differing(repl: Repl, files: dict[str, bytes]) -> set[str]:
    """The paths whose contents on the board are not these."""
    digests = repl.value(f"[_digest(path) for path in {list(files)!r}]")
    found = zip(files.items(), digests, strict=True)
    return {path for (path, data), digest in found if digest != hashlib.sha256(data).digest()}


def copy(repl: Repl, path: str, data: bytes, progress: Callable[[int], None]) -> None:
    """The file gets its name only once it is whole and verified."""
    repl.write(_PARTIAL, data, progress)
    if repl.value(f"_digest({_PARTIAL!r})") != hashlib.sha256(data).digest():
        raise FlashFailed(f"{path} arrived damaged. Try again, with another cable if need be.")
    repl.run(f"_replace({_PARTIAL!r}, {path!r})")


def remove_leftovers(repl: Repl, wanted: set[str]) -> None:
    """An old .py would be imported in place of the new .mpy."""
    for folder in firmware.FOLDERS:
        for path in set(repl.value(f"_files({folder!r})")) - wanted:
            repl.run(f"os.remove({path!r})")
    repl.run(f"if {_PARTIAL!r} in os.listdir(): os.remove({_PARTIAL!r})")


def visible_networks(repl: Repl, country: str | None) -> frozenset[str] | None:
    """The names of the Wi-Fi networks that the board can see, if it can look."""
    repl.run_slowly(_SCAN_WIFI.format(country=country), _WIFI_SCAN_S)
    names = repl.value("_networks")
    if names is None:
        return None
    return frozenset(name.decode(errors="replace") for name in names if name.strip(b"\0"))


def launch(repl: Repl) -> None:
    repl.run(f"os.remove({_MARKER!r})")
    repl.reset()


def heartbeats(port: Port, device: str) -> Generator[Heartbeat, None, None]:
    """A node's heartbeats as they come, unanswered. Raises FlashFailed when they do not."""
    boot, last_error = None, ""
    for _ in retrying(_BOOT_S):
        with suppress(OSError), closing(NodePort(port.current_device(), _SILENCE_S)) as link:
            other_lines = 0
            while other_lines < _MAX_OTHER_LINES and (line := link.readline(_MAX_LINE_BYTES)):
                other_lines += 1
                if heartbeat := _heartbeat_in(line, device):
                    if boot not in (None, heartbeat.boot):
                        raise FlashFailed(f"The node keeps restarting. {_RESTARTS}{last_error}")
                    other_lines, boot = 0, heartbeat.boot
                    yield heartbeat
                elif b"Error" in line:
                    last_error = f" It said {line.decode(errors='replace').strip()!r}."
    more = "" if boot is None else " more"
    raise FlashFailed(f"The files are in place, but the node sent no{more} heartbeat.{last_error}")


def _heartbeat_in(line: bytes, device: str) -> Heartbeat | None:
    for sender, kind, payload in Deframer().feed(line):
        with suppress(wire.BadMessage):
            if sender == device and isinstance(message := wire.decode(kind, payload), Heartbeat):
                return message
    return None
