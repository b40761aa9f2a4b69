import pytest

from tests.games.highway.rules.games import BLUE, GREEN, PINK, Game
from trestle.games.highway.rules import RULES, explain, explain_unpaid, open_sides

BLUES_ROAD = 3


def three_players(**options):
    """Blue's road climbs from 1 to 2 along y = 0."""
    game = Game(3, **options)
    game.build(BLUE, (75, 0), 2)
    return game


def test_sloping_sticks_are_compared_where_they_cross():
    game = three_players()
    game.build(PINK, (-40, 40), 2)
    assert game.news.text == "{1} places 1 car: first over {0}’s second road."
    assert open_sides(game.city, BLUES_ROAD) == ("under",)

    game.play("correct", road=2, from_mm=[50, 180], to_mm=[50, 30])
    under = game.build(GREEN, (50, -120), 2)
    assert explain(game.city, under) == ("first under {0}’s second road",)
    assert open_sides(game.city, BLUES_ROAD) == ()


def test_a_side_pays_once():
    game = three_players()
    game.build(PINK, (-40, 40), 2)
    late = game.build(GREEN, (20, -35), 4, junction=True)
    assert late.cars == ()
    assert explain_unpaid(game.city, late) == ("over {0}’s second road: already taken",)


def test_cars_add_up_but_never_beyond_the_supply():
    game = three_players()
    game.build(PINK, (110, -110), 2, cars=6)
    game.force(GREEN, (20, -200), 9, junction=True)
    assert len(game.city.roads[-1].cars) == 2
    game.play("correct", road=4, cars=10)
    assert RULES.scores(game.city) == (1, 8, 3)


@pytest.mark.parametrize(
    ("blockers", "after_owner", "after_pink"),
    [("all", (), ()), ("rivals", ("over",), ()), ("others", ("over",), ("over",))],
)
def test_whose_roads_use_up_a_side(blockers, after_owner, after_pink):
    def top_side(game):
        return tuple(s for s in open_sides(game.city, BLUES_ROAD, PINK) if s == "over")

    game = three_players(blockers=blockers)
    game.force(BLUE, (0, 60), 3)
    own = game.force(BLUE, (0, -60), 4)
    assert explain_unpaid(game.city, own) == ("over {0}’s second road: your own roads pay nothing",)
    assert top_side(game) == after_owner
    game.force(PINK, (-40, 40), 2)
    assert top_side(game) == after_pink


@pytest.mark.parametrize(("both", "sides"), [(True, ("over",)), (False, ("over", "under"))])
def test_whether_a_crossing_uses_up_the_new_road_too(both, sides):
    game = three_players(crossing_uses_both=both)
    road = game.build(PINK, (-40, 40), 2)
    assert open_sides(game.city, road.id) == sides


@pytest.mark.parametrize(("exits_cross", "cars"), [(True, 2), (False, 1)])
def test_whether_an_exit_earns_crossings(exits_cross, cars):
    game = three_players(exits_cross=exits_cross)
    ramp = game.build(PINK, (-40, 40), 0)
    assert explain(game.city, ramp) == ("for the exit ramp", "first under {0}’s second road")[:cars]
    assert len(explain_unpaid(game.city, ramp)) == 2 - cars


@pytest.mark.parametrize(("ramps_pay", "cars"), [(True, 1), (False, 0)])
def test_whether_a_ramp_can_be_crossed_for_a_car(ramps_pay, cars):
    game = three_players(ramps_pay=ramps_pay)
    road = game.build(PINK, (-135, 20), 2)
    assert len(road.cars) == cars
    assert explain_unpaid(game.city, road) == ("over {0}’s entrance: ramps pay nothing",)[cars:]


def test_players_have_the_last_word_on_a_close_crossing():
    game = three_players()
    game.build(PINK, (-40, 40), 2, passes=[{"road": BLUES_ROAD, "side": "under"}])
    assert open_sides(game.city, BLUES_ROAD) == ("over",)
    game.play("correct", road=4, passes=[{"road": BLUES_ROAD, "side": "clear"}])
    assert RULES.scores(game.city) == (1, 1, 1)
    game.play("correct", road=4, passes=[{"road": 0, "side": "over"}])
    assert RULES.scores(game.city) == (1, 3, 1)
    game.play("correct", road=4, cars=1)
    assert explain_unpaid(game.city, game.city.roads[4]) == (
        "over {0}’s second road: no car was placed",
    )


def test_correcting_an_early_road_hands_its_car_to_a_later_one():
    game = three_players()
    game.build(PINK, (-40, 40), 2)
    game.build(GREEN, (20, -35), 4, junction=True)
    assert RULES.scores(game.city) == (1, 2, 1)
    game.play("correct", road=4, to_mm=[110, -110])
    assert (RULES.scores(game.city), game.city.turn) == ((1, 1, 2), BLUE)
    assert game.news.text == "Corrected: {1}’s second road carries 0 cars."


def test_a_correction_obeys_the_rules_unless_overruled():
    game = three_players()
    game.force(BLUE, (75, -150), 3)
    assert game.refusal(game.play, "correct", road=3, height=4).code == "height-step"
    game.play("correct", road=3, height=4, overrule=True)
    game.play("correct", road=3, to_mm=[76, 0])
    assert (game.city.roads[4].from_mm, game.city.roads[4].from_height) == ((76, 0), 4)
    for road, change in [(3, {"height": 0}), (3, {"from_mm": [0, 0]}), (0, {"height": 2})]:
        assert game.refusal(game.play, "correct", road=road, **change).code == "not-correctable"
    assert game.refusal(game.play, "correct", road=3, start=4).code == "no-such-piece"
    assert game.refusal(game.play, "correct", road=5).code == "no-such-piece"


def test_only_the_newest_road_can_be_taken_away():
    game = three_players()
    before = game.city
    game.build(PINK, (-40, 40), 2)
    assert game.refusal(game.play, "remove", road=BLUES_ROAD).code == "not-newest"
    assert game.play("remove", road=4) == before
