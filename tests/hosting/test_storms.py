"""`run.py bench faults` in small, and proof that its counting can fail."""

import pytest

from tests.support.faults import CALM, CRASH_STEPS, STORMS, play
from trestle.devices.intake import Intake

pytestmark = pytest.mark.slow

GAME = "railroad-ink"


def test_a_stormy_game_ends_as_a_calm_one_does_and_a_seed_repeats_it(tmp_path):
    calm = play(tmp_path / "calm", GAME, 1, CALM)
    stormy = play(tmp_path / "stormy", GAME, 1, STORMS[GAME])
    assert (stormy.scores, stormy.lost, stormy.doubled) == (calm.scores, 0, 0)
    assert {
        "reboot",
        "twin",
        "clock jump",
        *(f"crash {at}" for at in CRASH_STEPS),
    } <= stormy.faults.keys()
    assert calm.entered_by_hand == 0
    assert play(tmp_path / "again", GAME, 1, STORMS[GAME]) == stormy


def test_a_host_that_took_whatever_came_would_be_caught(tmp_path, monkeypatch):
    monkeypatch.setattr(Intake, "_is_next", lambda _, __, taken, message: message.seq != taken)
    careless = play(tmp_path, GAME, 1, STORMS[GAME])
    assert careless.lost > 0
    assert careless.doubled > 0
