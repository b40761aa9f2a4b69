import pytest

from tests.games.highway.rules.games import BLUE, GREEN, PINK, Game
from trestle.games.highway.rules import (
    OVERRULABLE,
    RULES,
    Build,
    Piece,
    Supply,
    builds,
    new_city,
    open_ends,
    preview,
)
from trestle.sdk import IllegalMove


@pytest.mark.parametrize(
    ("players", "variant", "left"),
    [
        (2, "basic", Supply(9, 29, 3, 14)),
        (3, "basic", Supply(7, 24, 2, 11)),
        (4, "basic", Supply(6, 19, 2, 8)),
        (4, "missions", Supply(9, 19, 2, 8)),
    ],
)
def test_entrances_come_out_of_the_supply(players, variant, left):
    city = Game(players, variant=variant).city
    assert city.supplies == (left,) * players
    assert RULES.scores(city) == (1,) * players
    assert RULES.status(city) == "Anyone may begin"


@pytest.mark.parametrize("players", [1, 5])
def test_it_takes_two_to_four(players):
    with pytest.raises(IllegalMove, match="2 to 4"):
        new_city(players)


def test_entrances_go_down_in_any_order_but_before_any_road():
    game = Game(entrances=[])
    game.play("entrance", player=PINK, from_mm=[0, 0], to_mm=[150, 0])
    assert RULES.status(game.city) == "{0} builds an entrance"
    assert game.refusal(game.build, PINK, (150, 150), 2).code == "entrances-first"
    assert game.refusal(game.play, "retire", player=PINK).code == "entrances-first"
    again = {"from_mm": [0, 99], "to_mm": [150, 99]}
    assert game.refusal(game.play, "entrance", player=PINK, **again).code == "has-entrance"
    assert game.refusal(game.play, "entrance", player=GREEN, **again).code == "no-such-player"
    assert game.play("entrance", player=BLUE, **again).turn == BLUE


@pytest.mark.parametrize(
    ("player", "to_mm", "height", "fields", "code", "words"),
    [
        (BLUE, (75, 0), 1, {}, "height-step", "Blue’s first column comes a column of 2 discs"),
        (BLUE, (75, 0), 3, {}, "height-step", "not 3"),
        (BLUE, (75, 0), 1, {"junction": True}, "low-junction", "grey disc under it"),
        (BLUE, (75, 0), 2, {"from_junction": True}, "low-junction", "grey disc under it"),
        (BLUE, (105, 0), 2, {}, "too-long", "11 mm closer"),
        (BLUE, (45, 0), 2, {}, "too-short", "10 mm further"),
        (BLUE, (-28, -140), 2, {}, "covers-column", "covers Pink’s first column"),
        (BLUE, (-33, -126), 2, {}, "column-clash", "runs into Pink’s first column"),
        (BLUE, (-220, 8), 2, {}, "under-road", "Blue’s entrance"),
    ],
)
def test_a_broken_rule_is_named_and_can_be_overruled(player, to_mm, height, fields, code, words):
    game = Game()
    refused = game.refusal(game.build, player, to_mm, height, **fields)
    assert (refused.code, code in OVERRULABLE) == (code, True)
    assert words in refused.sentence
    assert game.force(player, to_mm, height, **fields).faults[0].code == code


def test_sticks_that_meet_at_one_height_touch():
    game = Game(entrances=[((-225, 0), (-75, 0)), ((0, -225), (0, -75))])
    game.build(BLUE, (75, 0), 2)
    refused = game.refusal(game.build, PINK, (0, 75), 2)
    assert (refused.code, refused.faults[0].piece) == ("touches-road", Piece("road", 2))


def test_slack_forgives_a_measuring_error_and_no_more():
    game = Game()
    assert game.refusal(game.build, BLUE, (105, 0), 2, slack_mm=8).code == "too-long"
    assert game.build(BLUE, (105, 0), 2, slack_mm=12).faults == ()


def test_sizes_come_from_the_options_or_a_move():
    game = Game()
    game.play("sizes", stick_mm=120)
    assert game.news is None
    assert game.refusal(game.build, BLUE, (75, 0), 2).code == "too-long"
    assert game.build(BLUE, (45, 0), 2).faults == ()
    assert new_city(2, stick_mm=120).sizes == game.city.sizes


def test_roads_avoid_buildings_and_columns_avoid_flat_areas():
    game = Game()
    game.play("object", kind="tower", at_mm=[0, 0])
    game.play("object", kind="airport", at_mm=[-75, 130])
    assert "runs into the tower" in game.refusal(game.build, BLUE, (75, 0), 2).sentence
    assert game.refusal(game.build, BLUE, (-75, 150), 2).code == "on-area"
    game.play("object", id=1, kind="airport", at_mm=[-75, 75])
    game.build(BLUE, (-75, 150), 2)
    game.play("remove-object", id=0)
    assert [thing.kind for thing in game.city.objects] == ["airport"]
    assert game.refusal(game.play, "remove-object", id=0).code == "no-such-piece"


def test_a_junction_is_any_height_and_branches_once():
    game = Game()
    junction = game.build(BLUE, (70, 0), 5, junction=True)
    assert game.city.supplies[BLUE] == Supply(9, 25, 2, 13)
    game.build(PINK, (110, -110), 2)
    assert game.refusal(game.build, BLUE, (70, 150), 2).code == "height-step"
    first = game.build(BLUE, (70, 150), 4)
    game.build(PINK, (110, -260), 3)
    second = game.build(BLUE, (220, 0), 6, start=junction.id)
    game.build(PINK, (260, -260), 2)
    assert open_ends(game.city, BLUE) == (first, second)
    assert game.refusal(game.build, BLUE, (176, 106), 4, start=junction.id).code == "closed-end"


def test_a_second_road_can_reveal_that_a_column_was_yellow():
    game = Game()
    column = game.build(BLUE, (75, 0), 2)
    game.build(PINK, (110, -110), 2)
    game.build(BLUE, (75, 150), 3)
    game.build(PINK, (110, -260), 3)
    assert game.refusal(game.build, BLUE, (225, 0), 1, start=column.id).code == "closed-end"
    game.build(BLUE, (225, 0), 1, start=column.id, from_junction=True)
    assert game.city.roads[column.id].junction
    assert game.city.supplies[BLUE] == Supply(9, 30 - 1 - 1 - 3 - 1, 2, 11)


def test_an_exit_leaves_a_column_of_one_and_ends_the_branch():
    game = Game(3)
    ramp = game.build(BLUE, (-75, 150), 0)
    assert (len(ramp.cars), open_ends(game.city, BLUE)) == (1, ())
    assert game.refusal(game.force, BLUE, (0, 0), 1, start=ramp.id).code == "no-such-piece"
    game.build(PINK, (110, -110), 2)
    game.build(GREEN, (190, 110), 2)
    assert (game.city.out, game.city.turn) == ((BLUE,), PINK)
    assert "{0} cannot build, and is out" in game.news.text
    assert game.refusal(game.build, PINK, (260, -110), 0).code == "high-exit"


def test_the_supply_limits_what_can_be_built():
    game = Game(4)
    game.force(BLUE, (-75, 70), 17, junction=True)
    assert builds(game.city, 4) == tuple(Build(height, True) for height in (2, 3, 4))
    move = {"type": "road", "start": 4, "to_mm": [-225, 70], "height": 16}
    sentences = [fault.sentence for fault in preview(game.city, move).faults]
    assert "That takes 16 grey discs, and {0} has 3." in sentences
    assert game.refusal(preview, game.city, {"type": "dismiss"}).code == "malformed"
