"""The Raspberry Pi's installer, in a folder, with the system's own commands replaced by notes."""

import os
import subprocess
import sys

import pytest

from tests.support.processes import DEPLOY
from trestle.store.store import Store

pytestmark = pytest.mark.slow

NOTE = 'echo "$(basename "$0") $1" >> "$LOG"; [ "$(basename "$0") $1" != "$FAILING" ]'
SYSTEM = {
    **dict.fromkeys(("useradd", "usermod", "systemctl", "curl"), NOTE),
    "id": '[ "$1" = -u ] && echo 0',
    "getconf": "echo 64",
    "python3": "true",
    "runuser": 'shift 3; exec "$@"',
}


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.fixture
def install(tmp_path):
    for name, text in SYSTEM.items():
        write_script(tmp_path / "bin" / name, text)
    write_script(tmp_path / "opt/trestle/bin/pip", NOTE)
    (tmp_path / "var/lib/trestle").mkdir(parents=True)
    (tmp_path / "var/lib/trestle/owner-token").write_text("the-token\n")

    def install(failing=""):
        (tmp_path / "log").write_text("")
        environment = os.environ | {
            "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}",
            "TRESTLE_INSTALL_ROOT": str(tmp_path),
            "TRESTLE_INSTALL_PATIENCE_S": "1",
            "LOG": str(tmp_path / "log"),
            "FAILING": failing,
        }
        done = subprocess.run(
            [DEPLOY / "install.sh"], env=environment, capture_output=True, text=True
        )
        return done, (tmp_path / "log").read_text().splitlines()

    return install


def test_a_first_install_starts_the_service_and_gives_the_owners_link(install, tmp_path):
    done, notes = install()
    assert done.stdout.endswith(".local:8000/owner?token=the-token\n"), done.stderr
    assert notes[-3:] == ["systemctl daemon-reload", "systemctl enable", "curl --silent"]
    unit = (tmp_path / "etc/systemd/system/trestle.service").read_text()
    assert "/opt/trestle/bin/trestle serve --data /var/lib/trestle" in unit
    assert os.access(tmp_path / "usr/local/bin/trestle", os.X_OK)


def test_an_upgrade_backs_the_games_up_before_it_stops_anything(install, tmp_path):
    data = tmp_path / "var/lib/trestle"
    Store(data).close()
    games = (data / "trestle.db").read_bytes()
    write_script(
        tmp_path / "opt/trestle/bin/trestle", f'{NOTE} && {sys.executable} -m trestle "$@"'
    )
    done, notes = install()
    assert done.returncode == 0, done.stderr
    steps = ["pip wheel", "trestle backup", "systemctl stop", "pip install", "systemctl enable"]
    assert [note for note in notes if note in steps] == steps
    assert len(list(data.glob("before-upgrades/trestle-*.db"))) == 1
    assert (data / "trestle.db").read_bytes() == games

    for failing in ("pip wheel", "trestle backup"):
        done, notes = install(failing)
        assert (done.returncode, "othing was changed" in done.stderr) == (1, True)
        assert "systemctl stop" not in notes


def test_a_host_that_does_not_come_up_is_not_called_running(install):
    done, _ = install("curl --silent")
    assert (done.returncode, done.stdout, "journalctl" in done.stderr) == (1, "", True)
