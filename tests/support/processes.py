"""Real hosts and brokers on loopback, for tests and benchmarks."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from tests.support.programs import ROOT

DEPLOY = ROOT / "host" / "deploy"
TRESTLE = (sys.executable, "-m", "trestle")
_open = build_opener(ProxyHandler({})).open


def wait_for(condition, within_s=60, every_s=0.02):
    """Return the first true answer. The limit is only there to end a failing test."""
    deadline_s = time.monotonic() + within_s
    while not (answer := condition()):
        assert time.monotonic() < deadline_s, f"still waiting after {within_s} s"
        time.sleep(every_s)
    return answer


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def accepts(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


class Process:
    process = None

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()


class Mosquitto(Process):
    """Runs the configuration that Trestle ships, moved to loopback and a folder."""

    def __init__(self, program, folder, users):
        self.port = free_port()
        self.passwords = {user: f"secret-of-{user}" for user in ("trestle_host", *users)}
        self.url = f"mqtt://trestle_host:{self.passwords['trestle_host']}@127.0.0.1:{self.port}"
        folder.mkdir(exist_ok=True)
        passwords = folder / "trestle.passwords"
        passwords.write_text("".join(f"{user}:{word}\n" for user, word in self.passwords.items()))
        passwords.chmod(0o600)
        hasher = Path(program).parents[1] / "bin" / "mosquitto_passwd"
        subprocess.run([hasher, "-U", passwords], check=True)
        (folder / "trestle.acl").write_text((DEPLOY / "trestle.acl").read_text())
        settings = (DEPLOY / "mosquitto.conf").read_text()
        settings = settings.replace("/etc/mosquitto", str(folder))
        settings = settings.replace("listener 1883 0.0.0.0", f"listener {self.port} 127.0.0.1")
        assert "0.0.0.0" not in settings
        (folder / "mosquitto.conf").write_text(settings + ("" if os.geteuid() else "user root\n"))
        self._command = [program, "-c", folder / "mosquitto.conf"]

    def start(self):
        self.process = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)
        wait_for(lambda: accepts(self.port))


class HostProcess(Process):
    """`trestle serve` or `demo`. After `kill`, `start` brings it back on the same ports."""

    def __init__(self, folder, *flags, command=(*TRESTLE, "serve"), **popen):
        self.folder = folder
        self.port = self.mqtt_port = 0
        self.log = folder.with_suffix(".log")
        self._command = [*command, "--bind", "127.0.0.1", "--data", folder, *flags]
        self._popen = popen

    def start(self):
        ports = ["--port", str(self.port), "--mqtt-port", str(self.mqtt_port)]
        with self.log.open("a") as errors:
            self.process = subprocess.Popen(
                [*self._command, *ports],
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                **self._popen,
            )
        with self.process.stdout as lines:
            self.greeting = "".join(lines.readline() for _ in range(3))
        found = re.search(r"at (http://\S+:(\d+))\n.*\n.*:(\d+)\n", self.greeting)
        assert found, self.greeting + self.log.read_text()
        self.url, self.port, self.mqtt_port = found[1], int(found[2]), int(found[3])

    @property
    def owner_token(self):
        return (self.folder / "owner-token").read_text().strip()

    @property
    def broker_password(self):
        return (self.folder / "broker-password").read_text().strip()

    def page(self, path):
        with _open(self.url + path) as response:
            return response.read().decode()

    def call(self, method, path, body=None, token=None):
        """Call the API, as the owner unless `token` is given. Returns the status and the JSON."""
        headers = {
            "Authorization": f"Bearer {token or self.owner_token}",
            "Content-Type": "application/json",
        }
        data = None if body is None else json.dumps(body).encode()
        try:
            response = _open(Request(f"{self.url}/api/v1{path}", data, headers, method=method))
        except HTTPError as error:
            response = error
        with response:
            return response.status, json.loads(response.read() or "null")

    def ask(self, method, path, body=None):
        status, answer = self.call(method, path, body)
        assert status < 300, answer
        return answer
