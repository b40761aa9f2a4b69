"""What a stranger installs works away from the checkout."""

import os
import shutil
import site
import subprocess
import sys
from itertools import product

import pytest
from trestle_yacht.scoring import BOXES

from tests.support.processes import HostProcess, wait_for
from tests.support.programs import ROOT

pytestmark = pytest.mark.slow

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


def install(tmp_path, *sources):
    """Returns the command, and how to run it away from the checkout."""
    installed = tmp_path / "installed"
    run(sys.executable, "-m", "pip", "install", *OFFLINE, "--target", installed, *sources)
    # With -S, Python does not read the editable install's path to the checkout.
    path = os.pathsep.join([str(installed), *site.getsitepackages()])
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": path}}
    return (sys.executable, "-S", installed / "bin" / "trestle"), away


@pytest.mark.skipif(not shutil.which("git"), reason="No git on PATH.")
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_trestle_runs_the_demo_and_can_flash(tmp_path, source):
    trestle, away = install(tmp_path, source(tmp_path))
    assert "--wifi" in run(*trestle, "flash", "--help", **away)
    where = "from trestle.paths import FIRMWARE_DIR; print(FIRMWARE_DIR)"
    assert run(*trestle[:2], "-c", where, **away).startswith(str(tmp_path / "installed"))
    trained = tmp_path / "installed/trestle/games/railroad/computer/trained"
    assert {path.name for path in trained.iterdir()} == {"base.npz", "variants.npz"}

    flags = ("--speed", "50", "--no-browser")
    with HostProcess(tmp_path / "data", *flags, command=(*trestle, "demo"), **away) as demo:

        def both_under_way():
            return all(table["moves"] for table in demo.call("GET", "/tables", token="x" * 16)[1])

        wait_for(both_under_way, within_s=120, every_s=0.1)
        for path in ("/", "/tables/1/tv", "/tables/2/tv", "/static/highway/game.js"):
            assert demo.page(path)
    assert demo.log.read_text() == ""


def test_a_third_game_is_installed_beside_trestle_and_played_to_its_end(tmp_path):
    trestle, away = install(tmp_path, ROOT, ROOT / "docs" / "examples" / "yacht")
    with HostProcess(tmp_path / "data", command=(*trestle, "serve"), **away) as host:

        def post(action, body):
            status, table = host.call("POST", f"/tables/1/{action}", body, "x" * 16)
            assert status == 200, table
            return table

        post("game", {"game": "yacht", "players": ["Ann", "Bo"], "seats": [0, 1]})
        assert host.page("/tables/1/tv")
        assert host.page("/static/yacht/game.css")
        for box, seat in product(BOXES, range(2)):
            post("moves", {"type": "roll", "seat": seat, "faces": [6 - seat] * 5})
            table = post("moves", {"type": "score", "seat": seat, "box": box})
        assert table["finished"]
        assert [(each["score"], each["won"]) for each in table["players"]] == [(134, 1), (120, 0)]
    assert host.log.read_text() == ""


@pytest.mark.parametrize(
    ("gone", "named", "left"),
    [("railroad", "railroad-ink", "tokyo-highway"), ("highway", "tokyo-highway", "railroad-ink")],
)
def test_either_game_plays_without_the_others_folder(tmp_path, gone, named, left):
    trestle, away = install(tmp_path, ROOT)
    shutil.rmtree(tmp_path / "installed" / "trestle" / "games" / gone)
    flags = ("--speed", "50", "--no-browser")
    with HostProcess(tmp_path / "data", *flags, command=(*trestle, "demo"), **away) as demo:

        def moves():
            (table,) = demo.call("GET", "/tables", token="x" * 16)[1]
            assert table["game"] == left
            return table["moves"]

        wait_for(lambda: moves() > 3, within_s=120, every_s=0.1)
        for path in ("/", "/tables/1/tv", "/tables/2/tv", "/tables/3/new", "/rules"):
            assert demo.page(path)
    (warning,) = demo.log.read_text().splitlines()
    assert warning.startswith(f"The game {named} ")
