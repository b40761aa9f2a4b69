"""The command that makes the alarms' model. The whole run is far too long for a test."""

import numpy as np
import pytest
from click.testing import CliRunner

from tests.training.alarms import training
from tests.training.alarms.learning import NO_FALL
from trestle.sensing.features import INPUTS
from trestle.sensing.model import fall_model, parse_model

pytestmark = pytest.mark.slow


def ranked_right(model, features, falls):
    """How often a fall's best jolt scores above a jolt of anything else."""
    scores = model.score(features)
    best = np.array([scores[falls == fall].max() for fall in set(falls) - {NO_FALL}])
    return (best[:, None] > scores[falls == NO_FALL]).mean()


def test_a_short_training_learns_and_repeats_and_the_full_one_is_better(tmp_path):
    def train(name):
        flags = ["--plates", "8", "--jobs", "1", "--keep", tmp_path, "--out", tmp_path / name]
        assert CliRunner().invoke(training.main, list(map(str, flags))).exit_code == 0
        return (tmp_path / name).read_text()

    text = train("first.json")
    assert train("resumed.json") == text
    with np.load(tmp_path / "0-0-8.npz") as kept:
        again, _ = training.examples(0, 0)
        assert again.shape[1] == len(INPUTS)
        assert np.array_equal(kept["features"][: len(again)], again)

    unseen = training.join(training.examples(1, number) for number in range(6))
    short, full = (ranked_right(model, *unseen) for model in (parse_model(text), fall_model()))
    assert 0.7 < short < full
    assert full > 0.97
