"""The node's settings file. It runs on a desktop too, to check a file before it is copied."""

import json

from .pins import BOARDS, PICO_LED, Board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PATH = "settings.json"
MAX_BYTES = 2048
_ID_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789-"


class Settings:
    def __init__(self, device: str, board: str) -> None:
        self.device = device
        self.board = board
        self.wifi: tuple[str, str, str] | None = None  # network name, password, country
        self.broker: tuple[str, int, str] | None = None  # host, port, password
        self.cells: list[tuple[int, int, int]] = []  # data GPIO, clock GPIO, state machine
        self.scan_percent = 100
        self.led: int | str | None = None  # GPIOs
        self.buzzer: int | None = None
        self.button: int | None = None


def load() -> Settings:
    try:
        with open(PATH, "rb") as file:
            return parse(file.read(MAX_BYTES + 1))
    except OSError:
        raise ValueError("the file is missing") from None


def parse(text: bytes) -> Settings:
    """Raises ValueError with the cause, which never quotes a password."""
    if len(text) > MAX_BYTES:
        raise ValueError(f"the file is longer than {MAX_BYTES} bytes")
    try:
        # Windows editors start a file with a byte order mark.
        found = json.loads(text[3:] if text.startswith(b"\xef\xbb\xbf") else text)
    except (ValueError, RuntimeError):
        raise ValueError("the file is not JSON") from None
    if _whole(found, "v") != 1:
        raise ValueError("this firmware reads only version 1")
    settings = Settings(_text(found, "device", 1, 32), _text(found, "board", 1, 32))
    if any(character not in _ID_CHARACTERS for character in settings.device):
        raise ValueError("device may hold only a-z, 0-9 and -")
    if settings.board not in BOARDS:
        raise ValueError("board must be one of " + ", ".join(sorted(BOARDS)))
    wifi, broker = found.get("wifi"), found.get("broker")
    if (wifi is None) != (broker is None):
        raise ValueError("wifi and broker go together: give both or neither")
    if wifi is not None:
        name = _text(wifi, "ssid", 1, 32)
        country = "" if wifi.get("country") is None else _text(wifi, "country", 2, 2)
        settings.wifi = (name, _text(wifi, "password", 0, 64), country)
        port = _whole(broker, "port")
        if not 0 < port < 65536:
            raise ValueError("port must be from 1 to 65535")
        settings.broker = (_text(broker, "host", 1, 253), port, _text(broker, "password", 0, 256))
    board = BOARDS[settings.board]
    gpios = list(board.gpios)
    settings.cells = _cells(found.get("cells", []), board, gpios)
    own_led = found.get("led") == PICO_LED and not board.esp32
    settings.led = PICO_LED if own_led else _gpio(found, "led", gpios)
    settings.buzzer, settings.button = _gpio(found, "buzzer", gpios), _gpio(found, "button", gpios)
    if found.get("scan_percent") is not None:
        settings.scan_percent = _whole(found, "scan_percent")
        if not 0 <= settings.scan_percent <= 100:
            raise ValueError("scan_percent must be from 0 to 100")
    return settings


def _gpio(table: "Any", key: str, free: list[int]) -> int | None:
    if table.get(key) is None:
        return None
    number = _whole(table, key)
    if number not in free:
        raise ValueError(f"{key}: GPIO {number} is taken or does not exist")
    free.remove(number)
    return number


def _cells(rows: "Any", board: Board, gpios: list[int]) -> list[tuple[int, int, int]]:
    if not isinstance(rows, list):
        raise ValueError("cells must be a list")
    if len(rows) > len(board.machines):
        raise ValueError(f"the {board.title} can read {len(board.machines)} cells, not {len(rows)}")
    cells = [(_whole(row, "data"), _whole(row, "clock"), _whole(row, "machine")) for row in rows]
    machines = list(board.machines)
    for channel, (data, clock, machine) in enumerate(cells):
        for what, number, free in (
            ("GPIO", data, gpios),
            ("GPIO", clock, gpios),
            ("state machine", machine, machines),
        ):
            if number not in free:
                raise ValueError(f"channel {channel}: {what} {number} is taken or does not exist")
            free.remove(number)
    return cells


def _whole(table: "Any", key: str) -> int:
    value = table.get(key) if isinstance(table, dict) else None
    if type(value) is not int:
        raise ValueError(f"{key} must be a whole number")
    return value


def _text(table: "Any", key: str, least: int, most: int) -> str:
    value = table.get(key) if isinstance(table, dict) else None
    if not isinstance(value, str) or not least <= len(value.encode()) <= most:
        raise ValueError(f"{key} must be text of {least} to {most} bytes")
    return value
