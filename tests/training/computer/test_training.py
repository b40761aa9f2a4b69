"""The command that makes the computers' weights. The whole run is far too long for a test."""

from statistics import fmean

import numpy as np
import pytest
from click.testing import CliRunner

from tests.training.computer import training
from trestle.games.railroad.computer import weights

pytestmark = pytest.mark.slow


def test_a_short_training_learns_and_the_full_one_is_better(tmp_path):
    from tests.training.computer.learning import untrained  # loads Numba
    from tests.training.computer.practice import play
    from trestle.games.railroad.computer.beam import Beam, Effort

    def mean_score(network):
        dice = np.random.default_rng(1)
        return fmean(play(Beam(network, Effort(width=2), dice), {}, dice) for _ in range(30))

    done = CliRunner().invoke(training.main, ["--games", "20", "--out", str(tmp_path)])
    assert done.exit_code == 0, done.output
    short, full = (weights.load(folder / "base.npz") for folder in (tmp_path, weights.FOLDER))
    assert mean_score(untrained(np.random.default_rng(0))) < mean_score(short) < mean_score(full)
    assert weights.load(tmp_path / "variants.npz").rows.shape == full.rows.shape
