"""Cells under a finger: which answers where, which way, and how the plate rings."""

from collections.abc import Callable, Iterator, Mapping
from math import atan2, pi
from typing import TypeVar

import numpy as np

from trestle.maker.doctor.findings import Finding, failed, passed, skipped, warned
from trestle.maker.doctor.rest import WiredRig
from trestle.maker.feed import POLL_S, Feed, Hardware
from trestle.sensing.recording import Samples
from trestle.sensing.resonance import MIN_RESONANCE_HZ, tap_resonance_hz
from trestle.sensing.rig import LoadCell, Surface

PATIENCE_S = 30.0
PRESS_G = 5.0
HOLD_S = 1.0  # a median over this ignores taps and corrupt samples
TAP_WINDOW_S = 2.0
TOUCHING_SHARE = 0.2
_BEARINGS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)

Loads = Mapping[int, float]  # grams, by cell
Answer = TypeVar("Answer")


class _Window:
    """The last two seconds of a rig."""

    def __init__(self, hardware: Hardware, wired: WiredRig) -> None:
        self._hardware = hardware
        self._gains = {cell.cell: cell.counts_per_g for cell in wired.rig.cells}
        self._feed = Feed(hardware, wired.sockets, hardware.survey().now_s - TAP_WINDOW_S)
        self.samples: Samples = self._feed.take()

    def wait_for(self, found: Callable[[], Answer | None]) -> Answer | None:
        for _ in range(round(PATIENCE_S / POLL_S)):
            self.slide()
            if (answer := found()) is not None:
                return answer
        return None

    def slide(self, seconds: float = POLL_S) -> None:
        self._hardware.wait(seconds)
        joined = Samples.joined([self.samples, self._feed.take()])
        self.samples = joined.between(self._feed.reached_s - TAP_WINDOW_S)

    def loads(self, zero: Loads | None = None) -> Loads:
        held = self.samples.between(self._feed.reached_s - HOLD_S)
        return {
            cell: float(np.median(counts)) / gain - (zero or {}).get(cell, 0.0)
            for cell, gain in self._gains.items()
            if len(counts := held.counts[held.cell == cell])
        }


def touch(
    hardware: Hardware, wired: WiredRig, hears_falls: bool, say: Callable[[str], None]
) -> Iterator[Finding]:
    window = _Window(hardware, wired)
    sound = hears_falls
    for surface in wired.rig.surfaces:
        for cell in surface.cells:
            place = _place(surface, cell, alone=len(wired.rig.surfaces) == 1)
            loads = _press(window, place, say)
            if loads is None:
                yield failed(
                    f"cell {cell.cell}",
                    "no-press",
                    f"No cell felt a press on {place} in {PATIENCE_S:.0f} s.",
                    "If you pressed, see that its overload stop is clear and its wires are whole.",
                )
                return
            finding = _judge_press(wired, cell, place, loads)
            sound = sound and finding.level == "ok"
            yield finding
    for surface in wired.rig.surfaces:
        if surface.locates and sound:
            say(f"Flick the middle of the {surface.name} with a fingernail, every few seconds.")
            window.slide(TAP_WINDOW_S)
            yield _judge_tap(window, surface)
        elif surface.locates:
            yield skipped(surface.name, "Its ringing can be read only by sound cells.")


def _place(surface: Surface, cell: LoadCell, alone: bool) -> str:
    if len(surface.cells) == 1:
        return surface.name
    east_mm, north_mm = np.subtract(cell.at_mm, np.mean([c.at_mm for c in surface.cells], axis=0))
    bearing = _BEARINGS[round(atan2(north_mm, east_mm) / (pi / 4)) % len(_BEARINGS)]
    part = f"the {bearing} {'corner' if '-' in bearing else 'edge'}"
    return part if alone else f"{part} of {surface.name}"


def _press(window: _Window, place: str, say: Callable[[str], None]) -> Loads | None:
    zero = window.loads()

    def hardest_g() -> float:
        return max(map(abs, window.loads(zero).values()), default=0.0)

    say(f"Press gently on {place}, and hold.")
    loads = window.wait_for(lambda: window.loads(zero) if hardest_g() > PRESS_G else None)
    if loads is not None:
        say("Let go.")
        window.wait_for(lambda: hardest_g() < PRESS_G / 2 or None)
        window.slide(HOLD_S)
    return loads


def _judge_press(wired: WiredRig, cell: LoadCell, place: str, loads: Loads) -> Finding:
    subject = f"cell {cell.cell}"
    most = max(loads, key=lambda number: abs(loads[number]))
    own_g = loads.get(cell.cell, 0.0)
    if most != cell.cell:
        return failed(
            subject,
            "cell-swapped",
            f"A press on {place} moved cell {most} by {abs(loads[most]):.0f} g, "
            f"and this one by {abs(own_g):.0f} g.",
            f"Move that cable from {wired.socket(most)} to {wired.socket(cell.cell)}.",
        )
    if own_g < 0:
        evidence = f"A press on {place} made it read {-own_g:.0f} g less."
        kind = failed if wired.calibrated else warned
        return kind(subject, "cell-reversed", evidence, "Swap its A+ and A- wires, or calibrate.")
    reference = wired.rig.reference
    if reference and (felt_g := abs(loads.get(reference.cell, 0.0))) > TOUCHING_SHARE * own_g:
        return failed(
            f"cell {reference.cell}",
            "reference-touches",
            f"The reference cell felt {felt_g:.0f} g of a press on {place}.",
            "See that the plate is clear of the reference holder.",
        )
    return passed(subject, f"It feels a press on {place} most: {own_g:.0f} g.")


def _judge_tap(window: _Window, surface: Surface) -> Finding:
    hz = window.wait_for(lambda: tap_resonance_hz(window.samples, surface))
    if hz is None:
        evidence = f"No clear ringing came in {PATIENCE_S:.0f} s."
        return warned(
            surface.name, "no-tap", evidence, "See that nothing touches it, and flick harder."
        )
    window.slide(2 * POLL_S)  # until all of the ringing is in
    hz = tap_resonance_hz(window.samples, surface) or hz
    if hz < MIN_RESONANCE_HZ:
        return failed(
            surface.name,
            "floppy",
            f"It rings at {hz:.0f} Hz. Under {MIN_RESONANCE_HZ:.0f} Hz, bumps pass for falls.",
            "Use a stiffer or lighter plate, and firmer domes.",
        )
    return passed(surface.name, f"It rings at {hz:.0f} Hz.")
