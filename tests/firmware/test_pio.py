"""The PIO program that ships, cycle by cycle, against an HX711 built from its datasheet."""

from collections import deque
from dataclasses import dataclass, field, replace
from types import FunctionType, SimpleNamespace

import adafruit_pioasm
import pytest
from pioemu import State, emulate

from trestle.sim.board.loader import Loader

DOUT, PD_SCK = 0, 1
IRQ, NOP, SIDE_SET_AND_DELAY = 0xC000, 0xA042, 0x1F00
# Far more often than a real chip, to spare the emulator the waiting.
PERIOD_US, UPDATE_US = 300, 75


class Line:
    def __init__(self, lines, text):
        self._lines = lines
        lines.append(text)

    def side(self, value):
        self._lines[-1] += f" side {value}"
        return self

    def __getitem__(self, delay):
        self._lines[-1] += f" [{delay}]"


def shipped_program():
    """Its opcodes, its options and its clock rate."""
    lines, options = [".side_set 1"], {}

    def asm_pio(**given):
        options.update(given)
        names = {"pin": "pin", "pins": "pins", "x": "x", "x_dec": "x--", "noblock": "noblock"}
        for name in ("wait", "set", "nop", "in_", "jmp", "push", "irq"):
            names[name] = lambda *operands, name=name: Line(
                lines, " ".join([name.rstrip("_"), *map(str, operands)])
            )
        names |= {"label": lambda name: lines.append(f"{name}:"), "rel": lambda n: f"{n} rel"}
        # As on a board, the program cannot see its module's globals.
        return lambda program: FunctionType(program.__code__, names)()

    rp2 = SimpleNamespace(asm_pio=asm_pio, PIO=SimpleNamespace(OUT_LOW="low", SHIFT_LEFT="left"))
    machine, time = SimpleNamespace(Pin=None), SimpleNamespace(sleep_us=None, ticks_us=None)
    hx711 = Loader({"rp2": rp2, "machine": machine, "time": time}, {}).load("trestle_node.hx711")
    return list(adafruit_pioasm.assemble("\n".join(lines))), options, hx711.PIO_HZ


@dataclass
class Chip:
    """It starts with an unread result, which its first update is about to replace."""

    results: list
    first_update_us: float = 20
    highs_us: list = field(default_factory=list)
    lows_us: list = field(default_factory=list)
    pulses: dict = field(default_factory=dict)  # by result
    pulses_during_updates: int = 0
    clock: int = 0
    edge_us: float = 0

    def position(self, t_us):
        number, into_us = divmod(t_us - self.first_update_us, PERIOD_US)
        return int(number), into_us < UPDATE_US and number >= 0

    def see_clock(self, level, t_us):
        if level == self.clock:
            return
        (self.lows_us if level else self.highs_us).append(t_us - self.edge_us)
        self.clock, self.edge_us = level, t_us
        if level:
            number, updating = self.position(t_us)
            self.pulses_during_updates += updating
            self.pulses[number] = self.pulses.get(number, 0) + 1

    def data(self, t_us):
        number, updating = self.position(t_us)
        pulses = self.pulses.get(number, 0)
        if self.clock and t_us - self.edge_us < 0.1:  # a bit takes this long to appear
            pulses -= 1
        if updating or pulses > 24 or number >= len(self.results):
            return 1
        return self.results[number] >> (24 - pulses) & 1 if pulses else 0


def run(chip, duration_us, drain=True):
    """Returns the words that the interrupt handler would find."""
    opcodes, options, hz = shipped_program()
    assert options == {"sideset_init": "low", "in_shiftdir": "left"}
    # The emulator has no interrupts, so we watch for that instruction ourselves.
    (interrupt_at,) = [at for at, opcode in enumerate(opcodes) if opcode & 0xE000 == IRQ]
    opcodes[interrupt_at] = NOP | opcodes[interrupt_at] & SIDE_SET_AND_DELAY

    def pins(state: State):
        return chip.data(state.clock * 1e6 / hz) << DOUT

    words, state = [], State(pin_directions=1 << PD_SCK)
    while state.clock * 1e6 / hz < duration_us:
        for before, state in emulate(
            opcodes,
            initial_state=state,
            stop_when=lambda _, state: state.clock * 1e6 / hz >= duration_us,
            input_source=pins,
            shift_isr_right=False,
            side_set_base=PD_SCK,
            side_set_count=1,
        ):
            chip.see_clock(state.pin_values >> PD_SCK & 1, before.clock * 1e6 / hz)
            if drain and before.program_counter == interrupt_at:
                words += state.receive_fifo
                state = replace(state, receive_fifo=deque())
                break
    return words


RESULTS = [0x7FFFFF, 0x800000, 0xFFFFFF, 0xFFFFFE, 0, 1, 2, 0xAAAAAA, 0x555555, 0x0123FF]


def test_every_code_is_read_exactly_and_ends_in_a_high_bit():
    words = run(Chip(RESULTS), (len(RESULTS) + 1) * PERIOD_US)
    assert words == [result << 1 | 1 for result in RESULTS]


def test_the_clock_keeps_the_datasheets_timing():
    chip = Chip(RESULTS)
    run(chip, (len(RESULTS) + 1) * PERIOD_US)
    assert chip.pulses == dict.fromkeys(range(len(RESULTS)), 25)
    assert set(chip.highs_us) == {1.0}  # allowed: 0.2 to 50; power-down at 60
    assert min(chip.lows_us) == 1.0
    assert chip.clock == 0


@pytest.mark.parametrize("first_update_us", [5, 30, 55, 200])
def test_a_read_starts_only_on_a_fresh_result(first_update_us):
    chip = Chip([0x123456], first_update_us)
    assert run(chip, 2 * PERIOD_US) == [0x123456 << 1 | 1]
    assert chip.pulses_during_updates == 0


def test_a_full_fifo_never_holds_up_the_clock():
    chip = Chip(RESULTS)
    run(chip, (len(RESULTS) + 1) * PERIOD_US, drain=False)
    assert list(chip.pulses.values()) == [25] * len(RESULTS)
    assert max(chip.highs_us) == 1.0


def test_with_no_chip_there_is_no_word():
    chip = Chip([], first_update_us=0)
    assert run(chip, 2 * PERIOD_US) == []
    assert chip.pulses == {}
