"""Type-checks the firmware against each port's stubs, which are installed under .tools.

python -m tests.support.firmware_types
"""

import subprocess
import sys

from filelock import FileLock

from tests.support.programs import ROOT, TOOLS

PORT_STUBS, LIBRARY_STUBS = "1.29.0.post1", "1.29.0.post2"
# The modules that a port never imports.
NOT_FOR = {"rp2": (), "esp32": ("cells", "hx711")}


def install(port):
    pins = [f"micropython-{port}-stubs=={PORT_STUBS}", f"micropython-stdlib-stubs=={LIBRARY_STUBS}"]
    home = TOOLS / "stubs" / f"{port}-{PORT_STUBS}-{LIBRARY_STUBS}"
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "lock"):
        if not (home / "installed").exists():
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade"]
            subprocess.run([*pip, "--target", home / "stubs", *pins], check=True)
            (home / "installed").touch()
    return home


def check_port(port):
    home = install(port)
    config = home / "mypy.ini"
    config.write_text(
        f"""[mypy]
strict = True
mypy_path = {home / "stubs"}
custom_typeshed_dir = {home / "stubs"}
cache_dir = {home / "cache"}
no_site_packages = True
follow_imports = silent
follow_imports_for_stubs = True
"""
    )
    files = [path for path in (ROOT / "firmware").rglob("*.py") if path.stem not in NOT_FOR[port]]
    print(f"Firmware against the {port} stubs:", flush=True)
    command = [sys.executable, "-m", "mypy", "--config-file", config, *files]
    return subprocess.call(command, cwd=ROOT) == 0


def check():
    """Return whether the firmware passes on every port."""
    results = [check_port(port) for port in NOT_FOR]
    return all(results)


if __name__ == "__main__":
    sys.exit(0 if check() else 1)
