#!/usr/bin/env python3
"""Sets Trestle up in .venv and runs it.

python3 run.py               the demo
python3 run.py test          lint, types and all tests
python3 run.py test quick    the same, without the slow tests
python3 run.py bench NAME    one benchmark
python3 run.py train NAME    a model afresh: alarms, computer or photos
python3 run.py pictures      the pictures in docs/images
python3 run.py ARGS          trestle ARGS
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
DEVELOPER_COMMANDS = {
    "test": "tests.check",
    "bench": "tests.bench",
    "train": "tests.training",
    "hardware": "hardware",
    "pictures": "tests.support.screenshots",
}


def install(for_development: bool) -> None:
    """Install on the first run, and again when pyproject.toml has changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / "installed"
    installed = stamp.read_text().split() if stamp.exists() else []
    if wanted in installed and ("dev" in installed or not for_development):
        return
    print("Setting up .venv. This needs the internet, once.", file=sys.stderr)
    if not installed and subprocess.call([sys.executable, "-m", "venv", VENV], stdout=sys.stderr):
        sys.exit("Could not make .venv. On Debian or Ubuntu, install python3-venv and try again.")
    # Most of what the tools bring is never imported, so it is left to compile as it is used.
    target = [".[dev]", "--no-compile"] if for_development else ["."]
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", *target], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Could not install the libraries. Check the internet connection and try again.")
    stamp.write_text(f"{wanted} dev" if for_development else wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Trestle needs Python 3.11 or later.")
    module = DEVELOPER_COMMANDS.get(arguments[0])
    install(for_development=module is not None)
    if module:
        os.chdir(ROOT)
    command = [
        str(PYTHON),
        "-m",
        *([module, *arguments[1:]] if module else ["trestle", *arguments]),
    ]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)  # signals then reach Trestle itself


if __name__ == "__main__":
    main(sys.argv[1:] or ["demo"])
