"""A set that is not as the rig says is measured in play, and offered to the owner."""

import pytest
from msgspec.structs import replace

from tests.games.highway.referee.scene import Scene
from trestle.games.highway.rules import default_options
from trestle.games.highway.sim import plan_game
from trestle.sensing.rig_file import default_rig

pytestmark = pytest.mark.slow

USUAL = default_rig().pieces
OTHER = replace(
    USUAL,
    disc=replace(USUAL.disc, mass_g=2.2),
    stick=replace(USUAL.stick, mass_g=1.9, length_mm=125),
    car=replace(USUAL.car, mass_g=0.6),
)


def ten_roads(pieces, seed, **options):
    real = replace(default_rig(), pieces=pieces)
    roads = plan_game(seed, 2, default_options(), real).final.roads[:10]
    scene = Scene(pieces=pieces, entrances=False, **options)
    for road in roads:
        scene.road(road.from_mm, road.to_mm, road.to_height, len(road.cars))
    assert [road.to_height for road in scene.city.roads] == [road.to_height for road in roads]
    return scene


@pytest.mark.parametrize("seed", range(3))
def test_another_set_is_measured_and_the_rules_are_told_its_length(seed):
    scene = ten_roads(OTHER, seed)
    assert scene.report["measured_set"]["pieces"] == {
        "disc": {"mass_g": pytest.approx(2.2, rel=0.03)},
        "stick": {"mass_g": pytest.approx(1.9, rel=0.03), "length_mm": pytest.approx(125, abs=4)},
        "car": {"mass_g": pytest.approx(0.6, rel=0.1)},
    }
    assert scene.city.sizes.stick_mm == pytest.approx(125, abs=8)
    assert not any(road.faults for road in scene.city.roads)


def test_nothing_is_offered_when_the_rig_is_right():
    assert ten_roads(USUAL, 0).report["measured_set"] is None


def test_a_length_that_the_players_set_is_kept():
    assert ten_roads(OTHER, 0, stick_mm=135).city.sizes.stick_mm == 135
