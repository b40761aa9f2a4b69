"""An HX711 on a PIO state machine. Software cannot keep its clock under 60 us high."""

from array import array
from time import sleep_us, ticks_us

import rp2
from machine import Pin
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rp2.asm_pio import (  # fmt: skip
        in_,
        irq,
        jmp,
        label,
        noblock,
        nop,
        pin,
        pins,
        push,
        rel,
        set,
        wait,
        x,
        x_dec,
    )

PIO_HZ = 2_000_000
RING_WORDS = 768  # 1.6 s of five chips
CHANNEL_SHIFT = 25
_POWER_DOWN_US = const(100)


@rp2.asm_pio(sideset_init=rp2.PIO.OUT_LOW, in_shiftdir=rp2.PIO.SHIFT_LEFT)
def read_word() -> None:
    # A result that has been waiting may be replaced while we read it, so start on the edge.
    wait(1, pin, 0).side(0)
    wait(0, pin, 0).side(0)
    set(x, 24).side(0)
    # 25 pulses, 1 us high and 1 us low, read late in the high half.
    label("pulse")
    nop().side(1)
    in_(pins, 1).side(1)
    jmp(x_dec, "pulse").side(0)[1]
    push(noblock).side(0)
    irq(rel(0)).side(0)


class WordRing:
    """Filled by interrupt handlers, which alone move `head`. Its reader alone moves `tail`."""

    def __init__(self) -> None:
        self.ticks: Any = array("i", range(RING_WORDS))
        self.words = array("i", range(RING_WORDS))  # channel, 24 bits of counts, the 25th bit
        self.head = 0
        self.tail = 0
        self.lost = 0


class Hx711:
    def __init__(self, channel: int, wiring: tuple[int, int, int], ring: WordRing) -> None:
        data, self._clock_gpio, machine = wiring
        self._tag = channel << CHANNEL_SHIFT
        self._ring = ring
        # With no chip the line stays high: silence, and not a weight of zero.
        self._data = Pin(data, Pin.IN, Pin.PULL_UP)
        self._machine = rp2.StateMachine(machine)

    def reset(self) -> None:
        """Power the chip down and up, and read it from now on."""
        self.stop()
        clock = Pin(self._clock_gpio, Pin.OUT, value=1)
        sleep_us(_POWER_DOWN_US)
        clock.value(0)
        self._machine.init(read_word, freq=PIO_HZ, in_base=self._data, sideset_base=clock)
        # Hard, so that neither the garbage collector nor the radio delays a timestamp.
        self._machine.irq(self._on_word, hard=True)
        self._machine.active(1)

    def stop(self) -> None:
        self._machine.active(0)

    def _on_word(self, machine: rp2.StateMachine) -> None:
        # This must not allocate.
        ticks = ticks_us()
        ring = self._ring
        head, waiting = ring.head, machine.rx_fifo()
        after = (head + 1) % RING_WORDS
        if waiting == 1 and after != ring.tail:
            ring.ticks[head] = ticks
            ring.words[head] = machine.get() | self._tag
            ring.head = after
            return
        # There is no room, or we come so late that the words' times are unknown.
        while machine.rx_fifo():
            machine.get()
            ring.lost += 1
