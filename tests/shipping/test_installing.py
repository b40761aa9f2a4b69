"""What a stranger installs works away from the checkout."""

import os
import shutil
import site
import subprocess
import sys

import pytest

from tests.support.processes import HostProcess, wait_for
from tests.support.programs import ROOT

SHIPPED = ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "host", "firmware")
# The libraries are here already, so nothing is fetched.
OFFLINE = ("--quiet", "--no-index", "--no-deps", "--no-build-isolation")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, ROOT)
    return next(folder.glob("trestle_table-*-py3-none-any.whl"))


def git_url(folder):
    git = ("git", f"--git-dir={folder / 'trestle.git'}", f"--work-tree={ROOT}")
    run("git", "init", "--quiet", "--bare", folder / "trestle.git")
    run(*git, "add", *SHIPPED, cwd=ROOT)
    run(*git, "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "All")
    return f"git+{(folder / 'trestle.git').as_uri()}"


@pytest.mark.skipif(not shutil.which("git"), reason="No git on PATH.")
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_trestle_runs_the_demo_and_can_flash(tmp_path, source):
    installed = tmp_path / "installed"
    run(sys.executable, "-m", "pip", "install", *OFFLINE, "--target", installed, source(tmp_path))
    # With -S, Python does not read the editable install's path to the checkout.
    python = (sys.executable, "-S")
    path = os.pathsep.join([str(installed), *site.getsitepackages()])
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": path}}
    trestle = (*python, installed / "bin" / "trestle")

    assert "--wifi" in run(*trestle, "flash", "--help", **away)
    where = "from trestle.paths import FIRMWARE_DIR; print(FIRMWARE_DIR)"
    assert run(*python, "-c", where, **away).startswith(str(installed))
    flags = ("--speed", "50", "--no-browser")
    with HostProcess(tmp_path / "data", *flags, command=(*trestle, "demo"), **away) as demo:

        def both_under_way():
            return all(table["moves"] for table in demo.call("GET", "/tables", token="x" * 16)[1])

        wait_for(both_under_way, within_s=120, every_s=0.1)
        for path in ("/", "/tables/1/tv", "/tables/2/tv", "/static/highway/game.js"):
            assert demo.page(path)
    assert demo.log.read_text() == ""
