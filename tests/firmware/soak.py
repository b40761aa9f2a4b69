"""Runs the compiled firmware for a long evening on real MicroPython, in a Pico W's heap."""

import base64
import json
import os
import subprocess

import numpy as np

from tests.firmware.mqtt_session import MqttSession
from tests.firmware.workbench import Listener
from tests.support.micropython_node import BOARD_SCRIPTS, install_firmware
from trestle.devices.samples import RECORD
from trestle.sim.board.pixels import pixels_packets

# What a Pico W has free at the REPL. Objects on a 64-bit desktop are up to twice as large.
PICO_W_HEAP_BYTES = 190_000
# 93 samples/s, the fastest that a real chip has been seen to run.
PERIODS_US = np.array([10_753, 10_801, 10_699, 10_777, 10_731])
_ROOM_FOR_STAND_INS_BYTES = 80_000
_SETTLED_HEARTBEATS = 15


class Auditor(Listener):
    """Each converter counts its conversions, so its values tell what is missing and when."""

    def __init__(self):
        super().__init__(node=None)
        self._batches = []

    def on_publish(self, topic, payload):
        prefix, _, kind = topic.rpartition("/")
        answers = [(f"{prefix}/{kind}", answer) for kind, answer in self.receive(kind, payload)]
        return [] if kind == "samples" and json.loads(payload)["seq"] % 5 else answers

    def keep_batch(self, message):
        self._batches.append((message["t_ms"], base64.b64decode(message["data"])))

    def figures(self):
        starts_ms, batches = zip(*self._batches, strict=True)
        rows = np.frombuffer(b"".join(batches), np.uint8).reshape(-1, RECORD.itemsize).astype(int)
        channels, counts = rows[:, 0], rows[:, 3] | rows[:, 4] << 8 | rows[:, 5] << 16
        starts_ms = np.repeat(starts_ms, [len(batch) // RECORD.itemsize for batch in batches])
        times_us = starts_ms * 1000 + (rows[:, 1] | rows[:, 2] << 8) * 100
        steps = np.concatenate([np.diff(counts[channels == n]) for n in range(len(PERIODS_US))])
        free_bytes = [beat["free_bytes"] for beat in self.heartbeats[_SETTLED_HEARTBEATS:]]
        quarter = len(free_bytes) // 4
        return {
            "samples": len(rows),
            "samples_lost": int(np.abs(steps - 1).sum()),
            "worst_time_error_us": int(np.abs(times_us - counts * PERIODS_US[channels]).max()),
            "rolls": sum(event["state"] == "rolled" for event in self.events),
            "least_free_bytes": min(free_bytes),
            "heap_growth_bytes": int(
                np.median(free_bytes[:quarter]) - np.median(free_bytes[-quarter:])
            ),
            "counters": self.heartbeat["counters"],
            "problems": self.heartbeat["problems"],
        }


def _serve(auditor, from_board, to_board):
    while header := from_board.read(2):
        data = from_board.read(int.from_bytes(header))
        if not data:
            session = MqttSession("secret", auditor.on_publish)
        answer = session.receive(data)
        to_board.write(len(answer).to_bytes(2) + answer)


def soak(micropython, folder, seconds, dice=5):
    # The stand-in for `socket` goes to a pipe, so this address is never dialled.
    install_firmware(folder, "node-1", "picow", 5, ("127.0.0.1", 1883, "secret"))
    (board_reads, we_write), (we_read, board_writes) = os.pipe(), os.pipe()
    plan = {
        "seconds": seconds,
        "heap_bytes": PICO_W_HEAP_BYTES,
        "periods_us": PERIODS_US.tolist(),
        "pipes": [board_reads, board_writes],
        "packets": [  # at rest, and rolling
            [[part.hex() for part in pixels_packets(0xF000_0000 + n, state, 4)] for state in (1, 3)]
            for n in range(dice)
        ],
    }
    (folder / "plan.json").write_text(json.dumps(plan))
    heap = f"heapsize={PICO_W_HEAP_BYTES + _ROOM_FOR_STAND_INS_BYTES}"
    auditor, console = Auditor(), folder / "console"
    with (
        console.open("w") as output,
        subprocess.Popen(
            [micropython, "-X", heap, BOARD_SCRIPTS / "soak.py"],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.PIPE,
            pass_fds=plan["pipes"],
        ) as process,
        open(we_read, "rb") as from_board,
        open(we_write, "wb", buffering=0) as to_board,
    ):
        os.close(board_reads)
        os.close(board_writes)
        try:
            _serve(auditor, from_board, to_board)
            figures = process.stderr.read().decode()
        finally:
            process.kill()
    complaints = [line for line in console.read_text().splitlines() if not line.startswith("@")]
    assert not complaints, "\n".join(complaints[:20])
    return json.loads(figures) | auditor.figures()
