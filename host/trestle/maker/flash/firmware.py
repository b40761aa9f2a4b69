"""The firmware as the computer sees it: its own checks, and the files that go on a board."""

import importlib
import importlib.util
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType

import mpy_cross

from trestle.maker.flash.errors import FlashFailed
from trestle.paths import FIRMWARE_DIR

# The libraries also hold TLS certificates, test aids and other runtimes' code, which stay behind.
_LIBRARIES = {
    "chumicro_mqtt": ("__init__", "_wire", "client"),
    "chumicro_sockets": (
        *("__init__", "_connector", "sockets_factory"),
        *("_adapters/__init__", "_adapters/mp"),
    ),
    "chumicro_timing": ("__init__", "deadline", "ticks"),
}
_PACKAGE = "trestle_node"
# Not the firmware's own name, under which virtual boards load their copies.
_ALIAS = "_trestle_node_for_flashing"

FOLDERS = tuple(f"lib/{name}" for name in (_PACKAGE, *_LIBRARIES))


def module(name: str) -> ModuleType:
    """One of the firmware's modules that need no board."""
    if _ALIAS not in sys.modules:
        package = sys.modules[_ALIAS] = ModuleType(_ALIAS)
        package.__path__ = [str(FIRMWARE_DIR / _PACKAGE)]
    return importlib.import_module(f"{_ALIAS}.{name}")


def _sources() -> dict[str, Path]:
    paths = {
        f"{_PACKAGE}/{path.stem}": path for path in sorted((FIRMWARE_DIR / _PACKAGE).glob("*.py"))
    }
    for library, names in _LIBRARIES.items():
        spec = importlib.util.find_spec(library)
        if spec is None or spec.origin is None:
            raise FlashFailed(f"The library {library} is missing. Install Trestle again.")
        paths |= {f"{library}/{name}": Path(spec.origin).parent / f"{name}.py" for name in names}
    return paths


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
