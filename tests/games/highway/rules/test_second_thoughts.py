"""What a correction forgets, what a move warns of, and a game with no map."""

import pytest

from tests.games.highway.rules.games import BLUE, PINK, Game
from trestle.games.highway.rules import RULES, default_options, rulings, was_overruled

UNDER = [{"road": 2, "side": "under"}]


def crossed():
    """Pink's road 3 passes over Blue's road 2."""
    game = Game()
    game.build(BLUE, (75, 0), 2)
    game.build(PINK, (-40, 40), 2)
    return game


def warning(game, move_type, **fields):
    move = {"type": move_type, **fields}
    return RULES.warning(game.city, move, RULES.apply(game.city, move))


@pytest.mark.parametrize(
    ("change", "scores"),
    [
        ({"road": 3, "to_mm": [110, -110]}, (1, 1)),
        ({"road": 2, "to_mm": [-75, 150]}, (1, 1)),  # the road that was crossed
        ({"road": 0, "from_mm": [-75, 250], "to_mm": [75, 150]}, (1, 1)),  # the column before that
        ({"road": 3, "to_mm": [-40, 40]}, (1, 2)),
    ],
)
def test_a_ruling_goes_when_either_road_moves(change, scores):
    game = crossed()
    game.play("correct", road=3, passes=UNDER)
    city = game.play("correct", **change, afresh=True, overrule=True)
    assert bool(rulings(city, city.roads[3])) == (scores == (1, 2))
    assert city.scores == scores


def test_a_new_height_keeps_a_miss_but_not_a_side():
    for side, kept in (("clear", 1), ("under", 0)):
        game = crossed()
        game.play("correct", road=3, passes=[{"road": 2, "side": side}])
        city = game.play("correct", road=3, height=4, junction=True, afresh=True)
        assert len(rulings(city, city.roads[3])) == kept


def test_a_stored_correction_replays_as_it_was_scored():
    game = crossed()
    game.play("correct", road=3, passes=UNDER)
    assert game.play("correct", road=3, to_mm=[110, -110]).scores == (1, 2)


def test_a_game_stored_with_no_entry_option_has_a_map():
    options = default_options()
    del options["entry"]
    assert RULES.start(2, options).settings.has_map


def test_an_overruled_fault_stays_so_through_later_corrections():
    game = crossed()
    game.play("correct", road=3, height=5, overrule=True)
    city = game.play("correct", road=2, junction=True)
    [fault] = city.roads[3].faults
    assert was_overruled(city, city.roads[3], fault)


def test_ordinary_moves_warn_of_nothing():
    game = crossed()
    assert warning(game, "road", start=2, to_mm=[75, 150], height=3) is None
    assert warning(game, "correct", road=3, cars=2) is None
    assert warning(game, "object", kind="airport", at_mm=[0, 0]) is None  # under two roads


def test_moves_that_cost_more_than_they_seem_to():
    game = crossed()
    assert warning(game, "correct", road=3, cars=9) == "That correction ends the game."
    assert warning(game, "correct", road=3, height=0) == "After that correction {1} cannot build."
    assert warning(game, "object", kind="building", at_mm=[30, 0]) == (
        "That puts a building in the way of {0}’s second road."
    )


def test_with_no_map_heights_turns_and_supplies_still_hold():
    game = Game(entrances=[], entry="tally", variant="missions")
    city = game.play("tally", start=PINK, height=2, cars=1)
    assert (city.first, city.turn, city.scores) == (PINK, BLUE, (1, 2))
    assert game.refusal(game.play, "tally", start=0, height=3, cars=0).code == "height-step"
    assert game.refusal(game.play, "tally", start=2, height=3, cars=0).code == "out-of-turn"
    assert game.refusal(game.build, BLUE, (75, 0), 2).code == "no-map"
    game.play("tally", start=0, height=2, cars=0)
    assert game.play("tally", start=2, height=3, cars=1).scores == (1, 5)  # three in a row
    assert game.play("correct", road=2, cars=0).scores == (1, 2)


def test_a_game_with_a_map_takes_no_tally():
    game = Game()
    assert game.refusal(game.play, "tally", start=0, height=2, cars=0).code == "has-map"
