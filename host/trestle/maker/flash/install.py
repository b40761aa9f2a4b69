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
    settings: BoardSettings = field(repr=False)
    files_written: int
    files_verified: int
    networks: frozenset[str] | None = None  # on Wi-Fi: the names that the board could see


def _copy_all(repl: Repl, files: dict[str, bytes], progress: OnProgress) -> int:
    differing = board.differing(repl, files)
    files = {path: data for path, data in files.items() if path in differing}
    total = sum(map(len, files.values()))
    before = 0
    doing = ""

    def report(sent: int) -> None:
        progress(doing, (before + sent) / total)

    for path, data in files.items():
        doing = f"Copying {path}"
        report(0)
        board.copy(repl, path, data, report)
        before += len(data)
    return len(files)


def install(port: Port, changes: SettingChanges, progress: OnProgress) -> Installed:
    """Ends as the node starts. Raises Refused or FlashFailed."""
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
        networks = None
        if settings["wifi"]:
            # Now, while no watchdog runs, in case the node then fails to join.
            progress("Looking for Wi-Fi networks", 1)
            networks = board.visible_networks(parked, settings["wifi"].get("country"))
        progress("Starting the node", 1)
        board.launch(parked)
    title = firmware.module("pins").BOARDS[name].title
    return Installed(title, identity, settings, written, len(files), networks)
