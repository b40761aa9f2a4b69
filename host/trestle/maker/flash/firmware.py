"""The firmware as the computer sees it: its own checks, and the files that go on a board."""

import importlib
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType

import mpy_cross

from trestle.maker.flash.errors import FlashFailed
from trestle.paths import FIRMWARE_DIR

_PACKAGE = "trestle_node"
# Not the firmware's own name, under which virtual boards load their copies.
_ALIAS = "_trestle_node_for_flashing"

FOLDERS = (f"lib/{_PACKAGE}",)


def module(name: str) -> ModuleType:
    """One of the firmware's modules that need no board."""
    if _ALIAS not in sys.modules:
        package = sys.modules[_ALIAS] = ModuleType(_ALIAS)
        package.__path__ = [str(FIRMWARE_DIR / _PACKAGE)]
    return importlib.import_module(f"{_ALIAS}.{name}")


def _sources() -> dict[str, Path]:
    paths = sorted((FIRMWARE_DIR / _PACKAGE).glob("*.py"))
    return {f"{_PACKAGE}/{path.stem}": path for path in paths}


def compiled_files() -> dict[str, bytes]:
    """Contents by path on the board."""
    files = {}
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "module.mpy")
        for name, source in _sources().items():
            arguments = ("-s", f"{name}.py", "-o", str(target), str(source))
            compiler = mpy_cross.run(*arguments, stderr=subprocess.PIPE, text=True)
            _, complaint = compiler.communicate()
            if compiler.returncode:
                raise FlashFailed(f"{source} does not compile: {' '.join(complaint.split())}")
            files[f"lib/{name}.mpy"] = target.read_bytes()
    return files | {"main.py": (FIRMWARE_DIR / "main.py").read_bytes()}
