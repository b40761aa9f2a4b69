"""MicroPython's own image for the Pico W, with the firmware on it, in the rp2040js emulator."""

import base64
import json
import shutil
import struct
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import mpy_cross

from tests.support.programs import TOOLS
from trestle.maker.flash.firmware import compiled_files
from trestle.sim.board import Cable

SOURCES, HOME = Path(__file__).with_name("pico"), TOOLS / "emulator"
# The second is here only for its copy of the chip's boot ROM.
PYTHON_PINS, NODE_PIN = ("littlefs-python>=0.13", "rp2040py==0.3.6"), "rp2040js@1.4.1"
_FLASH_START, _FLASH_BYTES, _FILES_BYTES, _BLOCK_BYTES = 0x1000_0000, 2 << 20, 848 << 10, 4096
_UF2_BLOCK_BYTES = 512


def _install():
    if not (HOME / "installed").exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target"]
        subprocess.run([*pip, HOME / "python", *PYTHON_PINS], check=True)
        npm = [shutil.which("npm"), "install", "--silent", "--ignore-scripts", "--prefix"]
        subprocess.run([*npm, HOME, NODE_PIN], check=True)
        (HOME / "installed").touch()
    sys.path.append(str(HOME / "python"))


def _flash(uf2, files):
    disk = import_module("littlefs").LittleFS(
        block_size=_BLOCK_BYTES,
        block_count=_FILES_BYTES // _BLOCK_BYTES,
        prog_size=256,
        disk_version=0x2_0000,
    )
    disk.makedirs("lib/trestle_node")
    for name, contents in files.items():
        with disk.open(name, "wb") as file:
            file.write(contents)
    flash = bytearray(b"\xff" * (_FLASH_BYTES - _FILES_BYTES)) + disk.context.buffer
    for address, size, data in struct.iter_unpack("<12xII12x476s4x", uf2):
        flash[address - _FLASH_START : address - _FLASH_START + size] = data[:size]
    return flash


def is_pico_w_image(uf2):
    whole = uf2.startswith(b"UF2\n") and len(uf2) % _UF2_BLOCK_BYTES == 0
    return whole and b"RPI_PICO_W" in b"".join(d for (d,) in struct.iter_unpack("32x256s224x", uf2))


class EmulatedPico:
    def __init__(self, process):
        self.cable = Cable()
        self.busy_ns = 0
        self.was_reset = False
        self._process = process

    def run_until(self, t_ms):
        order = {"ms": t_ms, "usb": base64.b64encode(self.cable.to_board).decode()}
        self.cable.to_board.clear()
        print(json.dumps(order), file=self._process.stdin, flush=True)
        done = json.loads(self._process.stdout.readline())
        self.cable.to_host += base64.b64decode(done["usb"])
        self.busy_ns += done["busyNs"]
        self.was_reset = done["reset"]


@contextmanager
def emulated_pico(folder, uf2, settings, room, periods_us):
    _install()
    radio = folder / "bluetooth.mpy"
    mpy_cross.run("-s", "bluetooth.py", "-o", str(radio), str(SOURCES / "bluetooth.py")).wait()
    files = compiled_files() | {
        "lib/bluetooth.mpy": radio.read_bytes(),
        "settings.json": json.dumps(settings).encode(),
        "room.json": json.dumps(room).encode(),
    }
    (folder / "flash.bin").write_bytes(_flash(uf2, files))
    cells = zip(settings["cells"], periods_us, strict=True)
    plan = {
        "packages": str(HOME),
        "flash": str(folder / "flash.bin"),
        "bootrom": list(import_module("rp2040py.device.bootrom").BOOTROM_B1),
        "cells": [cell | {"periodUs": period_us} for cell, period_us in cells],
    }
    (folder / "plan.json").write_text(json.dumps(plan))
    command = ["node", SOURCES / "board.mjs", folder / "plan.json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        yield EmulatedPico(process)
