"""The search is narrow while play is plain, and loses nothing by it."""

import pytest

from tests.games.highway.referee.scene import BLUE_2, BLUE_3, PINK_2, crossed
from trestle.games.highway.referee.following import trail

PINK_3 = (-39, 195)


@pytest.fixture
def beams(monkeypatch):
    """The costs of the hypotheses that each search has kept."""
    kept, search = [], trail.carry_on

    def carry_on(*given):
        beam, surprise = search(*given)
        kept.append([hypothesis.cost for hypothesis in beam])
        return beam, surprise

    monkeypatch.setattr(trail, "carry_on", carry_on)
    return kept


def two_plain_roads(scene):
    scene.road(BLUE_2, BLUE_3, 1)
    scene.road(PINK_2, PINK_3, 1)


def narrow_and_wide(monkeypatch, beams, play):
    """What was searched for `play`, as usual and with no search narrow."""
    for scope in trail._NARROW, trail._WIDE:
        monkeypatch.setattr(trail, "_NARROW", scope)
        scene = crossed()
        beams.clear()
        play(scene)
        yield list(beams)


def test_plain_play_finds_the_same_best_with_far_fewer_rivals(monkeypatch, beams):
    narrow, wide = narrow_and_wide(monkeypatch, beams, two_plain_roads)
    assert [costs[0] for costs in narrow] == [costs[0] for costs in wide]
    assert sum(map(len, narrow)) < sum(map(len, wide)) / 2


@pytest.mark.parametrize(
    "surprise",
    [
        lambda scene: scene.weigh((-3 * scene.disc_g, (200, 200))),
        lambda scene: scene.weigh((scene.stick_g / 2, PINK_3), rested_s=0.3),
        lambda scene: scene.weigh((scene.car_g, PINK_3), after="gap"),
    ],
    ids=["weight from nowhere", "a stick left half laid", "a gap in the samples"],
)
def test_a_surprise_brings_back_every_rival_that_was_dropped(monkeypatch, beams, surprise):
    def play(scene):
        two_plain_roads(scene)
        surprise(scene)

    narrow, wide = narrow_and_wide(monkeypatch, beams, play)
    assert narrow[3] != wide[3]
    assert narrow[-1] == wide[-1]
