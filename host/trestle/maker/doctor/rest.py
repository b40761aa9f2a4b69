"""Cells that nobody touches: their rate, noise and drift, and the air above them."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

import numpy as np

from trestle.devices.samples import Socket
from trestle.devices.scale import IN_TRANSIT_S
from trestle.maker.doctor.findings import Finding, failed, passed, skipped, warned
from trestle.maker.feed import Feed, Hardware
from trestle.sensing.converter import NOISY_G
from trestle.sensing.detector import DRAUGHTY_G, Detector
from trestle.sensing.health import CellHealth, Health
from trestle.sensing.rig import Rig

MAX_WANDER_G = 1.0
_LEVELS = 8  # two seconds of polls

_ACTIONS = {
    "silent": "Check the converter's DAT and CLK wires and both its supplies.",
    "dead": "Check the converter's data wire and its supplies.",
    "saturated": "Take any load off, and check the cell's four wires. An overload ruins a cell.",
    "corrupt": "Check the converter's DAT and CLK wires, and keep them short.",
    "drifting": "Check that E- is joined to GND, keep sun off the cell, and let it warm up.",
    "noisy": "Check the cell's four wires, and move its lead away from the antenna.",
    "slow": "Open the converter's RATE jumper, for 80 samples/s.",
}


@dataclass(frozen=True)
class WiredRig:
    rig: Rig
    sockets: dict[int, Socket]
    calibrated: bool  # else the rig is a guess, with nominal gains
    in_play: bool

    def socket(self, cell: int) -> str:
        node, channel = self.sockets[cell]
        return f"channel {channel} of {node}"


class Rest:
    def __init__(self, hardware: Hardware, wired: WiredRig, start_s: float) -> None:
        self.wired = wired
        self._feed = Feed(hardware, wired.sockets, start_s)
        self._detector = Detector(wired.rig)
        self._samples = Counter[int]()
        self._first: dict[int, list[float]] = {cell: [] for cell in wired.sockets}
        self._last = {cell: deque[float](maxlen=_LEVELS) for cell in wired.sockets}

    @property
    def weighs(self) -> bool:
        """Whether every cell would answer a finger."""
        return all(cell.code in ("ok", "slow", "drifting") for cell in self._health().cells)

    @property
    def hears_falls(self) -> bool:
        return self._health().hears_falls

    def listen(self) -> None:
        samples = self._feed.take()
        self._detector.feed(*samples)
        for cell in np.unique(samples.cell).tolist():
            counts = samples.counts[samples.cell == cell]
            self._samples[cell] += len(counts)
            self._last[cell].append(float(np.median(counts)))
            if len(self._first[cell]) < _LEVELS:
                self._first[cell].append(self._last[cell][-1])

    def findings(self) -> Iterator[Finding]:
        health = self._health()
        cells = [self._cell(cell) for cell in health.cells]
        yield from cells
        if health.gaps:
            evidence = f"The samples had gaps: {health.gaps}."
            yield warned("link", "gap", evidence, "Move the node nearer the router, or use USB.")
        evidence = f"The air presses with {1000 * health.draught_g:.0f} mg rms."
        if self.wired.in_play or any(cell.level != "ok" for cell in cells):
            yield skipped("room", "A draught can be told only by sound cells at rest.")
        elif health.draught_g > DRAUGHTY_G:
            yield failed(
                "room",
                "draughty",
                f"{evidence} Over {1000 * DRAUGHTY_G:.0f} mg hides cars.",
                "Move away from fans, vents and windows, and leave the gap under a plate open.",
            )
        else:
            yield passed("room", evidence)

    def _health(self) -> Health:
        return self._detector.health(self._feed.now_s - IN_TRANSIT_S)

    def _cell(self, cell: CellHealth) -> Finding:
        number, subject = cell.cell, f"cell {cell.cell}"
        if number not in self.wired.sockets:
            action = "Adopt its node for this table, and switch it on."
            return failed(subject, "no-node", "Its node is not online at this table.", action)
        socket = self.wired.socket(number)
        code = "silent" if cell.code == "starting" else cell.code
        if code != "ok":
            evidence = f"On {socket}, {self._symptom(code, cell)}."
            return failed(subject, f"cell-{code}", evidence, _ACTIONS[code])
        gain = next(each.counts_per_g for each in self.wired.rig.cells if each.cell == number)
        wander_g = abs((median(self._last[number]) - median(self._first[number])) / gain)
        if wander_g > MAX_WANDER_G and not self.wired.in_play:
            evidence = f"On {socket}, the level moved by {wander_g:.1f} g."
            action = f"If nobody touched it: {_ACTIONS['drifting'].replace('Check', 'check')}"
            return warned(subject, "cell-wanders", evidence, action)
        return passed(
            subject,
            f"{cell.rate_hz:.0f} samples/s, noise {1000 * (cell.noise_g or 0):.0f} mg, "
            f"drift {1000 * wander_g:.0f} mg, {cell.rejected} corrupt samples.",
        )

    def _symptom(self, code: str, cell: CellHealth) -> str:
        samples, last = self._samples[cell.cell], self._last[cell.cell]
        match code:
            case "silent":
                return f"the readings stopped after {samples}" if samples else "no reading came"
            case "dead":
                return f"every reading is {last[-1]:.0f}"
            case "saturated":
                return f"the readings stay at {last[-1]:.0f}, the end of the range"
            case "corrupt":
                return f"{cell.rejected} of {samples} readings are corrupt"
            case "drifting":
                return f"the level drifts by {abs(cell.drift_g_per_min or 0):.1f} g a minute"
            case "noisy":
                return f"the noise is {cell.noise_g:.2f} g, where {NOISY_G} g is the most"
            case _:
                return f"{cell.rate_hz:.0f} samples/s are too few to hear a fall"
