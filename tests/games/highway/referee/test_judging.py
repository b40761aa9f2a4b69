import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.highway.referee.scene import (
    BLUE,
    BLUE_1,
    BLUE_2,
    BLUE_3,
    PINK,
    PINK_1,
    PINK_2,
    Scene,
    crossed,
    middle,
)
from trestle.sdk import IllegalMove

pytestmark = pytest.mark.slow


def without_its_car():
    scene = Scene()
    scene.road(BLUE_1, BLUE_2, 2)
    scene.road(PINK_1, PINK_2, 2)
    return scene


def test_a_forgotten_car_is_pointed_out_after_a_pause_until_it_is_placed():
    scene = without_its_car()
    assert scene.notes == []
    scene.wait(7)
    assert scene.report["notes"][0]["text"] == (
        "{1}’s second road earns 1 car (first over {0}’s second road), but carries 0."
    )
    scene.discs(BLUE_3)
    assert scene.notes == ["cars_missing"]
    scene.car(PINK_1, PINK_2)
    scene.stick(BLUE_2, BLUE_3)
    assert (scene.notes, scene.roads[1:]) == ([], [(PINK, 1, 2, 1), (BLUE, 2, 1, 0)])


def test_a_car_too_many_earns_nothing_unless_the_players_count_it():
    scene = crossed()
    scene.car(PINK_1, PINK_2)
    assert (scene.notes, scene.city.scores) == (["cars_extra"], (1, 2))
    scene.press(scene.report["notes"][0]["buttons"], "Count 2 cars")
    assert (scene.notes, scene.city.scores) == ([], (1, 3))


def test_a_note_about_cars_can_be_left():
    scene = without_its_car()
    scene.wait(7)
    scene.press(scene.report["notes"][0]["buttons"], "Leave it")
    assert (scene.notes, scene.city.scores) == ([], (1, 2))


@pytest.mark.parametrize(("past_the_foot_mm", "cars"), [(6, 0), (6, 1), (-6, 0), (-6, 1)])
def test_the_cars_placed_settle_a_crossing_at_the_very_foot_of_a_ramp(past_the_foot_mm, cars):
    scene = Scene(entrances=False)
    scene.road((0, 225), (0, 75), 1, cars=1)
    scene.road((past_the_foot_mm, 0), (past_the_foot_mm + 150, 0), 1, cars=1)
    scene.road((0, 75), (0, -75), 2, cars=cars)
    scene.discs((150, 150))
    assert (scene.roads, scene.notes) == ([(BLUE, 0, 2, cars)], [])


def over_pinks_column():
    scene = Scene(entrances=False)
    scene.road((-225, 0), BLUE_1, 1, cars=1)
    scene.road((0, -150), (0, 0), 1, cars=1)
    scene.road(BLUE_1, BLUE_2, 2)
    return scene


def test_a_broken_rule_is_named_and_the_road_waits_for_the_players():
    scene = over_pinks_column()
    broken = scene.report["broken_rule"]
    assert broken["code"] == "covers-column"
    assert "{1}’s first column" in broken["text"]
    assert scene.roads == []
    scene.press(broken["buttons"], "Allow it")
    assert (len(scene.roads), scene.report["broken_rule"]) == (1, None)


def test_building_on_accepts_a_road_that_breaks_a_rule():
    scene = over_pinks_column()
    scene.road((0, 0), (0, 150), 2)
    assert [road[0] for road in scene.roads] == [BLUE, PINK]


def test_a_road_that_breaks_a_rule_can_be_put_right_on_the_plate():
    scene, clear = over_pinks_column(), (31, 106)
    scene.stick(BLUE_1, BLUE_2, -1)
    assert scene.report["broken_rule"] is None
    scene.slide(2 * scene.disc_g, BLUE_2, clear)
    scene.stick(BLUE_1, clear)
    assert scene.roads == [(BLUE, 0, 2, 0)]
    assert not scene.city.roads[2].faults


def test_building_out_of_turn_is_named():
    scene = crossed()
    scene.road(PINK_2, (-39, 195), 1)
    assert (scene.report["broken_rule"]["code"], len(scene.roads)) == ("out-of-turn", 2)


def test_a_column_between_two_heights_brings_one_question():
    scene = Scene()
    scene.weigh((4.5 * scene.disc_g, BLUE_2))
    scene.stick(BLUE_1, BLUE_2)
    question = scene.report["question"]
    assert question["text"] == "What did {0} build?"
    assert {a["label"] for a in question["answers"]} == {"A junction of 4", "A junction of 5"}
    scene.press(question["answers"], "A junction of 4")
    assert (scene.roads, scene.report["question"]) == ([(BLUE, 0, 4, 0)], None)


def test_a_yellow_top_is_one_tap_away():
    scene = Scene()
    scene.road(BLUE_1, BLUE_2, 2)
    scene.press(scene.report["alternatives"], "A junction of 2")
    scene.weigh((scene.car_g / 8, middle(BLUE_1, BLUE_2)))
    assert scene.city.roads[2].junction


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ({"type": "penalty"}, "too-late"),
        ({"type": "fell"}, "too-late"),
        ({"type": "allow"}, "too-late"),
        ({"type": "retire", "player": 0}, "malformed"),
        ({"type": "dismiss", "what": "everything"}, "malformed"),
        ({"type": "place_pad", "pad": "plate", "at_mm": [0, 0]}, "no-such-pad"),
        ({"type": "aim_ramp", "road": 2, "at_mm": [0, 0]}, "no-such-piece"),
        ({"type": "correct", "road": 9, "height": 2}, "no-such-piece"),
    ],
)
def test_a_command_that_does_not_fit_is_refused_and_changes_nothing(command, code):
    scene = crossed()
    before = scene.city, scene.report
    with pytest.raises(IllegalMove) as refused:
        scene.command(command)
    assert refused.value.code == code
    assert (scene.city, scene.report) == before


KINDS = "allow dismiss fell mark blame penalty guide rebuilt place_pad aim_ramp correct object"
KINDS += " claim place_column"
KEYS = "what piece fell player step whole pad at_mm road height kind"
scalars = st.none() | st.booleans() | st.integers(-2, 5) | st.floats() | st.text(max_size=5)
values = scalars | st.lists(scalars, max_size=3) | st.sampled_from(["road-2", "check", "turn"])


@given(
    st.sampled_from(KINDS.split()) | values,
    st.dictionaries(st.sampled_from(KEYS.split()), values, max_size=2),
    st.booleans(),
)
def test_any_command_is_obeyed_or_refused(kind, fields, collapsed):
    scene = Scene(entrances=False)
    for player, (foot, column) in enumerate([((-225, 0), BLUE_1), ((0, -250), PINK_1)]):
        scene.play({"type": "entrance", "player": player, "from_mm": foot, "to_mm": column})
    if collapsed:
        scene.play({"type": "collapse"})
    before = scene.city
    try:
        scene.command({"type": kind, **fields})
    except IllegalMove:
        assert scene.city is before
    assert bool(scene.report["alarm"] or scene.report["rebuild"]) == bool(scene.city.collapse)
