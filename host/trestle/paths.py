"""Where the files that ship with Trestle are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the firmware inside the package; a checkout keeps it at the top.
FIRMWARE_DIR = (
    _PACKAGE / "firmware" if (_PACKAGE / "firmware").is_dir() else _PACKAGE.parents[1] / "firmware"
)
