import pytest

from tests.games.highway.rules.games import BLUE, PINK, Game
from trestle.games.highway.rules import RULES
from trestle.sdk.views import fill_names


def claims(game, mission):
    return [(c.player, c.points, c.road) for c in game.city.claims if c.mission == mission]


def zigzag(game, cars):
    for step, count in enumerate(cars):
        game.force(BLUE, (-75 + 20 * step, 100 + 100 * (step % 2)), 2 + step % 2, cars=count)


@pytest.mark.parametrize(
    ("options", "cars", "expected"),
    [
        ({}, [1, 1], [(BLUE, 2, 3)]),
        ({}, [1, 0, 1, 1], []),
        ({}, [1, 1, 1, 1], [(BLUE, 2, 3)]),
        ({}, [1, 1, 1, 1, 1], [(BLUE, 2, 3), (BLUE, 2, 6)]),
        ({"run_repeats": False, "run_points": 5}, [1, 1, 1, 1, 1], [(BLUE, 5, 3)]),
        ({"run_points": 0}, [1, 1], []),
    ],
)
def test_three_roads_in_a_row_with_cars(options, cars, expected):
    game = Game(variant="missions", **options)
    zigzag(game, cars)
    assert claims(game, "run") == expected


def test_a_loop_scores_each_building_inside_it_once():
    game = Game(variant="missions")
    for kind, at_mm in [("building", [0, 50]), ("tower", [20, 80]), ("building", [200, 50])]:
        game.play("object", kind=kind, at_mm=at_mm)
    for height, to_mm in enumerate([(75, 0), (75, 150), (-50, 150)], 2):
        game.force(BLUE, to_mm, height)
    assert claims(game, "loop") == []
    closing = game.force(BLUE, (-50, -40), 5)
    assert claims(game, "loop") == [(BLUE, 1, closing.id)] * 2
    game.force(BLUE, (-30, 200), 6)
    assert len(claims(game, "loop")) == 2


def test_two_branches_can_close_a_loop_between_them():
    game = Game(variant="missions")
    game.play("object", kind="building", at_mm=[150, 0])
    fork = game.force(BLUE, (75, 0), 2, junction=True)
    game.force(BLUE, (150, 80), 3)
    game.force(BLUE, (260, -40), 4)
    game.force(BLUE, (150, -80), 1, start=fork.id)
    game.force(BLUE, (260, 40), 2)
    assert "Loop: +1 for {0}" in game.news.text


@pytest.mark.parametrize("kind", ["airport", "green"])
def test_an_exit_must_come_down_on_the_area(kind):
    game = Game(variant="missions")
    game.play("object", kind=kind, at_mm=[-75, 120])
    game.play("object", kind=kind, at_mm=[30, -110])
    game.build(BLUE, (-75, 150), 0)
    game.build(PINK, (110, -110), 0)
    assert claims(game, kind) == [(BLUE, 2, 2)]
    assert RULES.scores(game.city) == (4, 2)


@pytest.mark.parametrize(("angle_deg", "expected"), [(90, [(BLUE, 2, 2)]), (0, [])])
def test_a_road_passes_between_the_rainbows_feet(angle_deg, expected):
    game = Game(variant="missions")
    game.play("object", kind="rainbow", at_mm=[0, 15], angle_deg=angle_deg)
    game.build(BLUE, (75, 0), 2)
    assert claims(game, "rainbow") == expected


def test_a_car_that_matches_the_one_it_crosses_scores_for_the_later_player():
    game = Game(variant="missions")
    game.build(BLUE, (75, 0), 2)
    game.build(PINK, (-135, 20), 2)
    game.play("car-type", road=0, car=0, car_type=4)
    game.play("car-type", road=3, car=0, car_type=5)
    assert (claims(game, "match"), game.news) == ([], None)
    game.play("car-type", road=3, car=0, car_type=4)
    assert claims(game, "match") == [(PINK, 1, 3)]
    assert "Matching car: +1 for {1}" in game.news.text
    assert game.refusal(game.play, "car-type", road=1, car=0, car_type=4).code == "type-used"
    assert game.refusal(game.play, "car-type", road=2, car=0, car_type=1).code == "no-such-piece"
    game.play("car-type", road=1, car=0, car_type=4, overrule=True)
    game.play("car-type", road=3, car=0, car_type=None)
    assert claims(game, "match") == []


def test_players_award_a_mission_by_hand_in_their_own_words():
    game = Game(variant="missions")
    game.play("award", player=PINK, points=3, label="スタジアム {9}")
    assert RULES.scores(game.city) == (1, 4)
    assert fill_names(game.news.text, ["A", "B"]) == "B is awarded 3 points: スタジアム (9)."
    basic = Game()
    assert basic.refusal(basic.play, "award", player=PINK, points=3).code == "no-missions"
