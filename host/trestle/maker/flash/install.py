"""The whole flash, in an order that can be cut short at any point."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from trestle.maker.flash import board, firmware
from trestle.maker.flash.ports import Port
from trestle.maker.flash.repl import Repl
from trestle.maker.flash.settings import BoardSettings, SettingChanges, encode, merge

OnProgress = Callable[[str, float], None]  # what is happening, and the share of bytes copied


@dataclass(frozen=True)
class Installed:
    board_title: str
    identity: board.Identity
    firmware_version: str
    settings: BoardSettings = field(repr=False)
    files_written: int
    files_verified: int


def _copy_all(repl: Repl, files: dict[str, bytes], progress: OnProgress) -> int:
    total = sum(map(len, files.values()))
    before = written = 0
    doing = ""

    def report(sent: int) -> None:
        progress(doing, (before + sent) / total)

    for path, data in files.items():
        doing = f"Copying {path}"
        report(0)
        written += board.copy(repl, path, data, report)
        before += len(data)
    return written


def install(port: Port, changes: SettingChanges, progress: OnProgress) -> Installed:
    """Raises Refused or FlashFailed."""
    progress("Compiling", 0)
    files = firmware.compiled_files()

    progress(f"Connecting to {port.device}", 0)
    with closing(Repl(port.device)) as running:
        try:
            identity = board.inspect(running)
            name = identity.supported_board()
            settings = merge(changes, identity.settings, name, identity.unique_id)
        except BaseException:
            running.reset()  # so that it goes back to what it was doing
            raise
        progress("Restarting the board", 0)
        parked = board.park(running, port, identity)

    # Settings go first, so that a second try needs no flags.
    files = {firmware.module("settings").PATH: encode(settings), **files}
    with closing(parked):
        written = _copy_all(parked, files, progress)
        board.remove_leftovers(parked, set(files))
        progress("Starting the node", 1)
        heartbeat = board.launch(parked, port, settings["device"])
    title = firmware.module("pins").BOARDS[name].title
    return Installed(title, identity, str(heartbeat.get("firmware")), settings, written, len(files))
