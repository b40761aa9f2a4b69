"""The boards and their default wiring. It imports nothing, so a desktop can read it too."""

# A row for each load-cell channel: the GPIO on the HX711's DOUT, the GPIO on its PD_SCK, and the
# PIO state machine that clocks it. Machine 4 belongs to the radio.
PICO_CELLS = (
    {"data": 2, "clock": 3, "machine": 0},
    {"data": 6, "clock": 7, "machine": 1},
    {"data": 10, "clock": 11, "machine": 2},
    {"data": 14, "clock": 15, "machine": 3},
    {"data": 16, "clock": 17, "machine": 5},
)

PICO_BUZZER, PICO_BUTTON = 20, 21
PICO_LED = "LED"  # the board's own, which is on the radio chip

# GPIO 23-25 and 29 are wired to the radio.
PICO_GPIOS = tuple(range(23)) + (26, 27, 28)
# Not those of its USB, console, flash, memory or boot mode.
_ESP32S3_GPIOS = (1, 2) + tuple(range(4, 19)) + (21, 38, 39, 40, 41, 42, 47, 48)

_PICO_MACHINES = (0, 1, 2, 3, 5, 6, 7)


class Board:
    def __init__(
        self,
        title: str = "",
        mark: str = "",
        max_links: int = 0,
        machines: tuple[int, ...] = (),
        spool_bytes: int = 0,
        max_dice: int = 20,
        packets_per_s: int = 1800,
    ) -> None:
        self.title = title
        self.mark = mark  # found in MicroPython's name for the board
        self.max_links = max_links  # Bluetooth connections in the stock build
        self.machines = machines  # PIO state machines that are ours to use
        self.spool_bytes = spool_bytes  # for samples that the host has not acknowledged
        self.max_dice = max_dice  # that it can follow at once
        self.packets_per_s = packets_per_s  # strangers' Bluetooth packets that it has time for
        self.esp32 = "ESP32" in mark
        self.gpios = _ESP32S3_GPIOS if self.esp32 else PICO_GPIOS


BOARDS = {
    "pico2w": Board("Raspberry Pi Pico 2 W", "Pico 2 W", 1, _PICO_MACHINES, 192_000),
    "picow": Board("Raspberry Pi Pico W", "Pico W", 1, _PICO_MACHINES, 70_000, 10, 900),
    "esp32s3": Board("ESP32-S3", "ESP32S3", 4),
}


def board_for(machine: str) -> str | None:
    """The key in BOARDS for `sys.implementation._machine`."""
    for name, board in BOARDS.items():
        if board.mark in machine.replace("ESP32-S3", "ESP32S3"):
            return name
    return None
