"""Everybody builds their entrance at once, anybody begins, and one tap says who it was."""

import math

import pytest

from tests.games.highway.referee.scene import BLUE, GREEN, PINK, Scene, middle
from trestle.sdk import IllegalMove

pytestmark = pytest.mark.slow

# Evenly round the middle: each is a foot, a column, and the column of its first road.
EAST = (232, 20), (84, 0), (150, -135)
NORTH = (-90, 215), (-42, 73), (100, 120)
SOUTH = (-140, -187), (-42, -73), (-187, -35)


def discs(scene, *sites):
    return [(scene.disc_g, column) for _, column, _ in sites]


def sticks(scene, *sites):
    return [(scene.stick_g, middle(foot, column)) for foot, column, _ in sites]


def cars(scene, *sites):
    return [(scene.car_g, middle(foot, column)) for foot, column, _ in sites]


def set_up_together():
    scene = Scene(3, entrances=False, asks_who_began=True)
    scene.weigh(*discs(scene, EAST, SOUTH), lasted_s=1)
    scene.weigh(*discs(scene, NORTH), *sticks(scene, SOUTH), lasted_s=1)
    scene.weigh((4.6, (200, 200)))  # a flat area
    scene.weigh(*sticks(scene, EAST, NORTH), *cars(scene, SOUTH), lasted_s=2)
    scene.weigh(*cars(scene, NORTH))
    scene.weigh(*cars(scene, EAST))
    return scene


def build_from(scene, *sites):
    for _, column, next_column in sites:
        scene.road(column, next_column, 2)


def owners(scene, *sites):
    def owner(column):
        return min(scene.city.roads[:3], key=lambda road: math.dist(road.to_mm, column)).player

    return [owner(column) for _, column, _ in sites]


def test_entrances_that_go_down_together_are_each_drawn_where_they_stand():
    scene = set_up_together()
    build_from(scene, NORTH, SOUTH, EAST)
    for foot, column, _ in (EAST, NORTH, SOUTH):
        road = min(scene.city.roads[:3], key=lambda road: math.dist(road.to_mm, column))
        assert math.dist(road.to_mm, column) < 10
        assert math.dist(road.from_mm, foot) < 30
    assert [(player, height) for player, _, height, _ in scene.roads] == [(0, 2), (1, 2), (2, 2)]


@pytest.mark.parametrize("order", [(NORTH, SOUTH, EAST), (EAST, SOUTH, NORTH)])
def test_with_no_tap_whoever_begins_is_the_first_player(order):
    scene = set_up_together()
    build_from(scene, *order)
    assert owners(scene, *order) == [BLUE, PINK, GREEN]


def test_one_tap_says_who_began_and_the_order_of_play_gives_the_rest():
    scene = set_up_together()
    assert scene.report["question"] is None
    build_from(scene, SOUTH)
    question = scene.report["question"]
    assert math.dist(question["at_mm"], SOUTH[1]) < 10
    scene.press(question["answers"], "{2}")
    build_from(scene, EAST, NORTH)
    assert owners(scene, SOUTH, EAST, NORTH) == [GREEN, BLUE, PINK]
    assert (scene.city.first, scene.report["question"]) == (GREEN, None)


def test_the_tap_may_come_after_the_first_round():
    scene = set_up_together()
    build_from(scene, SOUTH, EAST, NORTH)
    scene.press(scene.report["question"]["answers"], "{1}")
    assert owners(scene, SOUTH, EAST, NORTH) == [PINK, GREEN, BLUE]
    assert scene.city.turn == PINK


def test_a_set_up_that_was_one_long_blur_is_found_from_the_first_round():
    scene, sites = Scene(3, entrances=False), (SOUTH, NORTH, EAST)
    pieces = (*discs(scene, *sites), *sticks(scene, *sites), *cars(scene, *sites))
    scene.weigh(*pieces, (5.2, (200, 200)), lasted_s=9)
    build_from(scene, *sites)
    assert owners(scene, *sites) == [BLUE, PINK, GREEN]
    for road, (_, _, column) in zip(scene.city.roads[3:], sites, strict=True):
        assert math.dist(road.to_mm, column) < 10


@pytest.mark.parametrize("felt", [(NORTH, EAST), (NORTH, EAST, SOUTH)])
def test_a_misread_first_round_is_put_in_order_by_the_next_two(felt):
    scene, order = set_up_together(), (NORTH, SOUTH, EAST)
    build_from(scene, *felt)
    second, third = [(250, 120), (-250, 101), (150, -285)], [(160, 240), (-160, 221), (0, -285)]
    for (_, _, start), end in zip(order, second, strict=True):
        scene.road(start, end, 3)
    for start, end in zip(second, third, strict=True):
        scene.road(start, end, 2)
    assert owners(scene, *order) == [BLUE, PINK, GREEN]
    assert [player for player, *_ in scene.roads] == [BLUE, PINK, GREEN] * 3


def test_a_building_on_its_flat_area_is_one_object_and_no_column():
    scene = set_up_together()
    scene.weigh((38, (200, 200)))
    build_from(scene, NORTH)
    assert [thing.kind for thing in scene.city.objects] == ["building"]
    assert len(scene.roads) == 1


def test_only_an_entrance_can_be_claimed():
    scene = set_up_together()
    build_from(scene, SOUTH)
    with pytest.raises(IllegalMove, match="not an entrance"):
        scene.command({"type": "claim", "road": 3, "player": BLUE})
