import pytest

from tests.games.highway.referee.scene import (
    BLUE,
    BLUE_1,
    BLUE_2,
    BLUE_3,
    PINK,
    PINK_1,
    PINK_2,
    TRACE,
    Scene,
    crossed,
    middle,
)
from trestle.sdk import IllegalMove

pytestmark = pytest.mark.slow

PINKS_STICK, WRECK = middle(PINK_1, PINK_2), (-50, -50)
STICK_AND_CAR_G = 2.9


def marked(scene):
    return {piece["id"] for piece in scene.report["alarm"]["pieces"] if piece["fell"]}


def pinks_road_falls(kind="fall"):
    scene = crossed()
    scene.alarm((-25, -45), 0.7 * STICK_AND_CAR_G, kind)
    moved = (-STICK_AND_CAR_G, PINKS_STICK), (STICK_AND_CAR_G, WRECK)
    scene.weigh(*moved, after=kind, pause_s=1.2)
    return scene


def weight(scene):
    return scene.report["rebuild"]["weight"]


def test_a_fall_stops_play_and_one_tap_pays_the_proposed_penalty():
    scene = pinks_road_falls()
    alarm, before = scene.report["alarm"], scene.city.supplies
    assert marked(scene) == {"road-3", "car-3-0"}
    assert (alarm["offender"], alarm["payments"]) == (BLUE, [{"to": PINK, "discs": 2, "yellow": 0}])
    assert alarm["trace"]["weight_g"] == list(TRACE)
    assert alarm["trace"]["start_s"] == pytest.approx(-0.025)
    scene.wait(600)
    assert scene.city.supplies == before
    scene.press(alarm["buttons"], "Confirm the penalty")
    after = scene.city.supplies
    assert [a.grey - b.grey for a, b in zip(after, before, strict=True)] == [-2, 2]


@pytest.mark.parametrize(
    ("at", "missing_g", "pieces"),
    [
        ((-30, -20), 0.35, {"car-3-0"}),
        ((35, 10), 4.2, {"column-2", "road-2"}),
        ((-150, 10), 2.0, {"road-0", "car-0-0"}),
    ],
)
def test_the_place_and_depth_of_the_dip_say_what_fell(at, missing_g, pieces):
    scene = crossed()
    scene.alarm(at, missing_g)
    ranked = scene.report["alarm"]["pieces"]
    assert marked(scene) == {piece["id"] for piece in ranked[: len(pieces)]} == pieces


def test_players_change_what_fell_and_who_did_it():
    scene = pinks_road_falls()
    car = next(piece for piece in scene.report["alarm"]["pieces"] if piece["id"] == "car-3-0")
    scene.command(car["command"])
    assert scene.report["alarm"]["payments"] == [{"to": PINK, "discs": 1, "yellow": 0}]
    scene.press(scene.report["alarm"]["offenders"], "{1}")
    assert scene.report["alarm"]["payments"] == []


def test_a_builder_who_has_yet_to_place_a_car_is_still_the_one_to_blame():
    scene = Scene()
    scene.road(BLUE_1, BLUE_2, 2)
    scene.road(PINK_1, PINK_2, 2)
    scene.alarm((0, 0), 1.7)
    assert (scene.city.turn, scene.report["alarm"]["offender"]) == (BLUE, PINK)


def test_the_repair_is_weighed_and_none_of_it_is_scored():
    scene = pinks_road_falls()
    roads = scene.roads
    scene.command({"type": "penalty"})
    assert "too far south-west" in weight(scene)["text"]
    scene.weigh((-STICK_AND_CAR_G, WRECK))
    scene.stick(PINK_1, PINK_2)
    assert weight(scene)["text"] == "0.4 g is still missing: about a car."
    scene.alarm(PINKS_STICK, 0.3)
    scene.car(PINK_1, PINK_2)
    assert weight(scene)["ok"]
    scene.press(scene.report["rebuild"]["buttons"], "Rebuilt")
    scene.wait(10)
    assert (scene.roads, scene.notes) == (roads, [])
    scene.road(BLUE_2, BLUE_3, 1)
    assert scene.roads == [*roads, (BLUE, 2, 1, 0)]


def test_the_guide_goes_from_the_bottom_up_through_what_fell_or_the_whole_city():
    scene = crossed()
    scene.play({"type": "collapse", "pieces": [{"kind": "column", "id": 1}]})
    scene.command({"type": "penalty"})
    guide = scene.report["rebuild"]
    assert [step["text"] for step in guide["steps"]] == [
        "Stand {1}’s first column here: 1 disc.",
        "Lay {1}’s entrance.",
        "Put 1 car on {1}’s entrance.",
        "Lay {1}’s second road, over {0}’s second road.",
        "Put 1 car on {1}’s second road.",
    ]
    scene.press(guide["buttons"], "Next")
    assert scene.report["rebuild"]["step"] == 1
    scene.press(guide["buttons"], "Whole city")
    assert len(scene.report["rebuild"]["steps"]) == 4 + 4 + 3


def test_a_stick_that_fell_straight_down_is_not_taken_for_rebuilt():
    scene = crossed()
    scene.alarm(PINKS_STICK, STICK_AND_CAR_G)
    scene.command({"type": "penalty"})
    scene.wait(10)
    assert (weight(scene)["ok"], weight(scene)["text"]) == (False, "Nothing has been put back yet.")


def test_a_stick_that_went_down_with_the_fall_counts_once_the_city_is_rebuilt():
    scene = crossed()
    scene.discs(BLUE_3)
    scene.alarm(PINKS_STICK, 0.3)
    scene.weigh((scene.stick_g, middle(BLUE_2, BLUE_3)), after="fall", pause_s=1.2)
    scene.command({"type": "penalty"})
    assert weight(scene)["ok"]
    assert len(scene.roads) == 2
    scene.command({"type": "rebuilt"})
    scene.wait(0.1)
    assert scene.roads[2:] == [(BLUE, 2, 1, 0)]


@pytest.mark.parametrize("how", ["button", "undo"])
def test_what_was_built_during_a_false_alarm_counts(how):
    scene = crossed()
    scene.alarm(BLUE_3, 1.0)
    scene.road(BLUE_2, BLUE_3, 1)
    assert len(scene.roads) == 2
    if how == "button":
        scene.press(scene.report["alarm"]["buttons"], "Nothing fell")
    else:
        scene.undo()
    scene.wait(0.1)
    assert scene.roads[2:] == [(BLUE, 2, 1, 0)]


def test_check_this_does_not_stop_play_and_one_tap_clears_it():
    scene = pinks_road_falls("check")
    assert scene.city.collapse is None
    scene.press(scene.report["check"]["buttons"], "All fine")
    assert scene.report["check"] is None


def test_a_check_that_was_a_fall_is_weighed_against_the_city_before_it():
    scene = pinks_road_falls("check")
    scene.press(scene.report["check"]["buttons"], "Something fell")
    assert marked(scene) == {"road-3", "car-3-0"}
    scene.command({"type": "penalty"})
    assert not weight(scene)["ok"]
    scene.slide(STICK_AND_CAR_G, WRECK, PINKS_STICK)
    assert weight(scene)["ok"]


def test_a_piece_that_leaves_the_plate_unheard_is_missed_in_the_repair():
    scene = crossed()
    scene.stick(BLUE_1, BLUE_2, -1)
    scene.play({"type": "collapse"})
    scene.command({"type": "no_penalty"})
    assert weight(scene)["text"] == "2.5 g is still missing: about a stick."
    assert weight(scene)["at_mm"] == [0, 0]


def test_the_same_penalty_cannot_be_confirmed_from_two_phones():
    scene = pinks_road_falls()
    scene.command({"type": "penalty"})
    with pytest.raises(IllegalMove, match="settled already"):
        scene.command({"type": "penalty"})


def put_back(scene):
    scene.weigh((-STICK_AND_CAR_G, WRECK))
    scene.stick(PINK_1, PINK_2)
    scene.car(PINK_1, PINK_2)


def test_the_repair_ends_by_itself_once_all_stands_as_before_and_the_hands_are_off():
    scene = pinks_road_falls()
    scene.command({"type": "penalty"})
    scene.weigh((-STICK_AND_CAR_G, WRECK))
    scene.stick(PINK_1, PINK_2)
    scene.wait(60)
    assert scene.city.collapse.stage == "rebuild"
    scene.car(PINK_1, PINK_2)
    scene.wait(3)
    assert scene.city.collapse
    scene.wait(2)
    assert (scene.city.collapse, len(scene.roads)) == (None, 2)


def test_the_repair_ends_at_once_if_the_next_player_does_not_wait():
    scene = pinks_road_falls()
    scene.command({"type": "penalty"})
    put_back(scene)
    scene.road(BLUE_2, BLUE_3, 1)
    assert (scene.city.collapse, scene.roads[2:]) == (None, [(BLUE, 2, 1, 0)])


def test_a_repair_that_ended_too_soon_stays_open_once_that_is_undone():
    scene = pinks_road_falls()
    scene.command({"type": "penalty"})
    put_back(scene)
    scene.wait(5)
    scene.undo()
    scene.wait(60)
    assert scene.city.collapse.stage == "rebuild"


def test_a_rebuilt_city_still_waits_for_its_penalty():
    scene = pinks_road_falls()
    put_back(scene)
    scene.wait(600)
    assert scene.city.collapse.stage == "alarm"


def test_an_alarm_that_nobody_answers_is_dropped_when_play_goes_on_and_a_note_says_so():
    scene = pinks_road_falls()
    put_back(scene)
    scene.road(BLUE_2, BLUE_3, 1)
    assert (bool(scene.city.collapse), len(scene.roads)) == (True, 2)
    scene.road(PINK_2, (-39, 195), 1)
    scene.wait(0.1)
    assert (scene.city.collapse, len(scene.roads), scene.notes) == (None, 4, ["alarm_lapsed"])
    assert "penalty" not in [move["type"] for move in scene.moves]


def test_an_alarm_that_the_players_are_dealing_with_is_never_dropped():
    scene = pinks_road_falls()
    scene.press(scene.report["alarm"]["offenders"], "{1}")
    put_back(scene)
    scene.road(BLUE_2, BLUE_3, 1)
    scene.road(PINK_2, (-39, 195), 1)
    scene.wait(60)
    assert scene.city.collapse.stage == "alarm"
