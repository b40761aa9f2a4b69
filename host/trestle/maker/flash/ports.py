"""Finding a board among the computer's serial ports."""

from dataclasses import dataclass

from serial.tools import list_ports

from trestle.maker.flash.errors import FlashFailed, Refused

# Raspberry Pi, Espressif, Arduino, and the Silicon Labs and WCH bridges on ESP32 boards.
_USB_VENDORS = {0x2E8A, 0x303A, 0x2341, 0x10C4, 0x1A86}


@dataclass(frozen=True)
class Port:
    device: str
    description: str = ""
    usb_socket: str | None = None

    def current_device(self) -> str:
        """A board that has been reset may come back under another name, but in the same socket."""
        moved = (port.device for port in find_boards() if port.usb_socket == self.usb_socket)
        return next(moved, self.device) if self.usb_socket else self.device


def find_boards() -> list[Port]:
    return [
        Port(port.device, port.description, port.location)
        for port in sorted(list_ports.comports())
        if port.vid in _USB_VENDORS
    ]


def choose_port(device: str | None) -> Port:
    """The port called `device`, or else the only board."""
    boards = find_boards()
    if device is not None:
        return next((port for port in boards if port.device == device), Port(device))
    if not boards:
        raise FlashFailed(
            "No board was found. Use a USB cable with data lines. A new board needs MicroPython "
            "first, from micropython.org/download."
        )
    if len(boards) > 1:
        names = ", ".join(f"{port.device} ({port.description})" for port in boards)
        raise Refused(f"There are several boards: {names}. Choose one with --serial.")
    return boards[0]
