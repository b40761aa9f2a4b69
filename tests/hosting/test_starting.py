import signal
import socket

import pytest
from click.testing import CliRunner

from tests.support.processes import HostProcess
from trestle.cli.main import main

pytestmark = pytest.mark.slow


def refusal(folder, *flags):
    ports = ["--bind", "127.0.0.1", "--port", "0", "--mqtt-port", "0"]
    result = CliRunner().invoke(main, ["serve", "--data", str(folder), *ports, *map(str, flags)])
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1), result.output
    return result.stderr


@pytest.mark.parametrize("flag", ["--port", "--mqtt-port"])
def test_a_port_in_use_is_one_sentence(tmp_path, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = refusal(tmp_path, flag, port)
    assert f"Port {port} is in use" in said
    assert flag in said


def test_a_missing_serial_port_is_one_line(tmp_path):
    assert "Plug the node in" in refusal(tmp_path, "--serial", tmp_path / "ttyACM9")


def test_a_bad_broker_url_is_refused_without_repeating_its_password(tmp_path):
    said = refusal(tmp_path, "--broker", "http://me:hunter2@127.0.0.1")
    assert "--broker" in said
    assert "hunter2" not in said


def test_a_host_keeps_its_folder_and_its_secrets_and_stops_when_asked(tmp_path):
    with HostProcess(tmp_path / "data") as host:
        assert "Another Trestle is using" in refusal(host.folder)
        host.ask("POST", "/tables", {"name": "Window"})
        host.process.send_signal(signal.SIGTERM)
        assert host.process.wait(60) == 0
    assert host.log.read_text() == ""
    assert host.owner_token not in host.greeting
    assert host.broker_password not in host.greeting
