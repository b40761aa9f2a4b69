"""The unmodified firmware on real MicroPython, behind a serial port that outlasts its resets."""

import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import termios
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from trestle.maker.flash.firmware import compiled_files
from trestle.sim.board.cable import open_raw_pty
from trestle.sim.board.node import default_wiring, settings_file

BOARD_SCRIPTS = Path(__file__).with_name("micropython_board")
# Ctrl-C becomes a signal only on a process's controlling terminal.
_TAKE_TERMINAL = (
    "import fcntl, os, sys, termios;"
    "fcntl.ioctl(0, termios.TIOCSCTTY, 0); os.execv(sys.argv[1], sys.argv[1:])"
)

_compiled_files = cache(compiled_files)


def install_firmware(folder, device, board, channels, broker):
    settings = json.loads(settings_file(device, board, default_wiring(channels), broker))
    settings = json.dumps(settings | {"led": "LED", "buzzer": 20, "button": 21}).encode()
    for name, contents in {**_compiled_files(), "settings.json": settings}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)


def _open_console():
    """A raw terminal on which Ctrl-C still interrupts a running program, as on a board."""
    ours, boards = open_raw_pty()
    modes = termios.tcgetattr(boards)
    modes[3] |= termios.ISIG | termios.NOFLSH
    modes[6][termios.VQUIT] = modes[6][termios.VSUSP] = os.fpathconf(boards, "PC_VDISABLE")
    termios.tcsetattr(boards, termios.TCSANOW, modes)
    return ours, boards


class MicroPythonNode:
    """`folder` is the board's file system. With `install=False` it is left as it is."""

    def __init__(
        self,
        micropython,
        folder,
        device="node-1",
        channels=5,
        broker=None,
        install=True,
        machine="Raspberry Pi Pico 2 W with RP2350",
    ):
        self.device = device
        self.folder = Path(folder)
        self.resets = []
        self.folder.mkdir(parents=True, exist_ok=True)
        if install:
            install_firmware(self.folder, device, "pico2w", channels, broker)
        self._scratch = tempfile.TemporaryDirectory()
        self._orders = Path(self._scratch.name, "orders")
        self._orders.touch()
        self._booted = self._orders.with_suffix(".booted")
        self._command = [micropython, "-i", BOARD_SCRIPTS / "live.py", self._orders, machine]
        self._usb, self._named = open_raw_pty()
        self.port = os.ttyname(self._named)
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._keep_running)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()
        os.close(self._usb)
        os.close(self._named)
        self._scratch.cleanup()

    def advertise(self, advertisement, response, address=1):
        """Packets as hex or bytes. The die at `address` repeats them until it is given others."""
        packets = [it if isinstance(it, str) else it.hex() for it in (advertisement, response)]
        self._order(address=f"{address:012x}", advertisement=packets[0], response=packets[1])

    def play(self, time_s, channel, counts):
        """Conversions, in real time from now. The converters are silent before and after."""
        rows = zip(time_s, channel, counts, strict=True)
        with tempfile.NamedTemporaryFile("w", dir=self._scratch.name, delete=False) as file:
            file.writelines(
                f"{round((t - time_s[0]) * 1e6)} {int(c)} {int(n)}\n" for t, c, n in rows
            )
        self._order(play=file.name)

    def _order(self, **order):
        with self._orders.open("a") as file:
            file.write(json.dumps(order) + "\n")

    def _keep_running(self):
        while not self._done.is_set():
            self._booted.unlink(missing_ok=True)
            console, boards = _open_console()
            process = subprocess.Popen(
                [sys.executable, "-S", "-c", _TAKE_TERMINAL, *self._command],
                cwd=self.folder,
                stdin=boards,
                stdout=boards,
                stderr=boards,
                start_new_session=True,
            )
            self._carry(console, process)
            process.kill()
            status = process.wait()
            os.close(console)
            os.close(boards)
            if not self._done.is_set():
                self._orders.write_text("")
                self.resets.append("watchdog" if status == -signal.SIGALRM else "reset")

    def _carry(self, console, process):
        waiting = {console: b"", self._usb: b""}  # by where it is going
        while process.poll() is None and not self._done.is_set():
            # Ctrl-C cannot interrupt the making of a real board's own modules.
            ends = waiting if self._booted.exists() else [self._usb]
            writers = [end for end in ends if waiting[end]]
            readable, writable, _ = select.select(list(waiting), writers, [], 0.05)
            for source, target in ((console, self._usb), (self._usb, console)):
                with suppress(OSError):
                    if source in readable:
                        waiting[target] = waiting[target][-1_000_000:] + os.read(source, 65536)
                    if target in writable:
                        waiting[target] = waiting[target][os.write(target, waiting[target]) :]
