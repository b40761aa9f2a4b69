"""`python3 run.py test`: set up, then lint, types and all tests. Arguments go to pytest.

With `quick` as the first, only what takes under a minute and needs no other program.
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support import firmware_types, javascript, programs

SCRIPTS = Path(sys.executable).parent
CONDA_PROGRAMS = ("micropython", "mosquitto", "geckodriver")


def install_programs():
    missing = [name for name in CONDA_PROGRAMS if not programs.find(name)]
    if missing and shutil.which("micromamba"):
        # `create` would refuse or wipe a folder that holds our other tools.
        (programs.TOOLS / "conda-meta").mkdir(parents=True, exist_ok=True)
        (programs.TOOLS / "conda-meta" / "history").touch()
        channel = ["--override-channels", "--channel", "conda-forge"]
        passes("micromamba", "install", "-y", "-q", "-p", programs.TOOLS, *channel, *missing)
    for name in (*CONDA_PROGRAMS, "chromium"):
        if not programs.find(name):
            print(f"{programs.how_to_get(name)} Its tests will be skipped.")


def passes(*command):
    return subprocess.call(command, cwd=programs.ROOT) == 0


CHECKS = {
    "mypy": lambda: passes(SCRIPTS / "mypy"),
    "ruff": lambda: passes(SCRIPTS / "ruff", "check"),
    "format": lambda: passes(SCRIPTS / "ruff", "format", "--check"),
    "firmware types": firmware_types.check,
    "imports": lambda: passes(SCRIPTS / "lint-imports", "--no-cache"),
    "javascript": javascript.check,
}


QUICK = ("mypy", "ruff", "format", "imports")


def main(pytest_arguments):
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process compiles Trestle again
    if pytest_arguments[:1] == ["quick"]:
        names, pytest_arguments = QUICK, ["-m", "not slow", *pytest_arguments[1:]]
    else:
        names = CHECKS
        install_programs()
    with ThreadPoolExecutor(3) as pool:
        results = dict(zip(names, pool.map(lambda name: CHECKS[name](), names), strict=True))
    # One worker more than there are cores, since many tests wait for a browser or a process.
    workers = f"--numprocesses={(os.cpu_count() or 1) + 1}", "--dist=worksteal"
    results["pytest"] = passes(SCRIPTS / "pytest", *workers, *pytest_arguments)
    if failed := [name for name, passed in results.items() if not passed]:
        sys.exit(f"Failed: {', '.join(failed)}.")
    print("All checks passed.")


if __name__ == "__main__":
    main(sys.argv[1:])
