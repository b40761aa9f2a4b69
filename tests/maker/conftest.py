import json
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from trestle.cli.main import main
from trestle.maker import host_api


@pytest.fixture
def trestle(evening, monkeypatch):
    """Runs a command against the evening's own host. While it waits, the evening goes on."""
    url = evening.serve()
    while_waiting = []

    def sleep(seconds):
        evening.advance(seconds + 0.05)  # to the nearest step, and never none
        for action in while_waiting:
            action()

    monkeypatch.setattr(host_api, "time", SimpleNamespace(sleep=sleep))

    def run(command, *flags):
        own = ["--host", url, "--data", evening.folder]
        words = [str(word) for word in (command, *own, *flags)]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        if "--json" in flags:
            result.objects = [json.loads(line) for line in result.stdout.splitlines()]
        return result

    run.while_waiting = while_waiting
    return run
