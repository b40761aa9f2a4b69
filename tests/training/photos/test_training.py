"""What trains the board reader. The fitting needs PyTorch, and is far too long for a test."""

from random import Random

import numpy as np
import pytest

from tests.training.photos import camera, handwriting
from tests.training.photos.examples import SLACK_PX, examples
from tests.training.photos.training import gather
from trestle.games.railroad.photos.cells import levelled
from trestle.games.railroad.photos.labels import HIDDEN
from trestle.games.railroad.photos.network import run, trained


@pytest.mark.slow
def test_examples_repeat_and_are_labelled_as_the_weights_in_use_read_them(tmp_path):
    data = gather(6, 1, tmp_path)  # the weights were made with seed 0
    first = examples(1, 0)["cells"]
    assert np.array_equal(gather(6, 1, tmp_path)["cells"][: len(first)], first)
    cells = data["cells"][:, SLACK_PX:-SLACK_PX, SLACK_PX:-SLACK_PX]
    read = run(trained("cells"), levelled(cells))[:, 0, 0, : HIDDEN + 1].argmax(axis=1)
    assert (read == data["labels"]).mean() > 0.9


def test_held_out_styles_are_drawn_only_when_asked_for():
    random = Random(0)
    for habits in (handwriting.STATIONS, handwriting.TIES, handwriting.FILLS, camera.SHADOWS):
        usual, all_of_them = (
            {handwriting.pick(random, habits, unseen) for _ in range(400)}
            for unseen in (False, True)
        )
        assert usual == {name for name, weight in habits.items() if weight} < all_of_them
