"""Who begins, and whose entrance is whose."""

import pytest

from tests.games.highway.rules.games import BLUE, ENTRANCES, GREEN, PINK, Game, random_game
from trestle.games.highway.rules import RULES

FIRST_COLUMNS = {BLUE: (-75, 150), PINK: (110, -110), GREEN: (190, 110)}


def last_round(game, first, **fields):
    """The seats that build once the first player has placed every car."""
    game.build(first, FIRST_COLUMNS[first], 2, cars=9, **fields)
    seats = []
    while (seat := game.city.turn) is not None:
        seats.append(seat)
        game.build(seat, FIRST_COLUMNS[seat], 2)
    return seats


def test_the_status_invites_entrances_in_any_order_and_then_anyone_to_begin():
    game = Game(3, entrances=[])
    said = [RULES.status(game.city)]
    for seat in (GREEN, BLUE, PINK):
        game.play("entrance", player=seat, from_mm=ENTRANCES[seat][0], to_mm=ENTRANCES[seat][1])
        said.append(RULES.status(game.city))
    said.append(RULES.status(game.play("seating", owners=[GREEN, BLUE, PINK], first=PINK)))
    assert said == [
        "Everyone builds an entrance",
        "{0} and {1} build their entrances",
        "{1} builds an entrance",
        "Anyone may begin",
        "{1} begins",
    ]


def test_whoever_begins_is_first_and_play_goes_on_in_seat_order():
    game = Game(3)
    assert game.build(GREEN, FIRST_COLUMNS[GREEN], 2).faults == ()
    assert (game.city.first, game.city.turn) == (GREEN, BLUE)
    refused = game.refusal(game.build, PINK, FIRST_COLUMNS[PINK], 2)
    assert (refused.code, refused.sentence) == ("out-of-turn", "It is Blue’s turn, not Pink’s.")
    assert game.force(PINK, FIRST_COLUMNS[PINK], 2).faults[0].code == "out-of-turn"
    assert (game.city.first, game.city.turn) == (GREEN, GREEN)


@pytest.mark.parametrize("fields", [{}, {"overrule": True, "begins": True}])
def test_the_last_round_ends_before_the_first_player(fields):
    game = Game(3, variant="missions")
    assert last_round(game, PINK, **fields) == [GREEN, BLUE]
    assert game.city == game.play("correct", road=0)


def test_a_stored_game_that_overruled_the_first_turn_still_counts_rounds_from_blue():
    assert last_round(Game(3, variant="missions"), PINK, overrule=True) == [GREEN]


def test_correcting_whose_the_first_road_is_changes_the_first_player():
    game = Game(3, variant="missions")
    game.build(BLUE, FIRST_COLUMNS[BLUE], 2)
    city = game.play("correct", road=3, start=PINK, to_mm=FIRST_COLUMNS[PINK])
    assert (city.first, city.turn) == (PINK, GREEN)


def test_taking_the_first_road_away_opens_the_start_again():
    game = Game(3)
    before = game.city
    game.build(PINK, FIRST_COLUMNS[PINK], 2)
    assert game.play("remove", road=3) == before


def test_an_entrance_can_go_to_a_seat_that_has_none_without_news():
    game = Game(3, entrances=ENTRANCES[:2])
    city = game.play("seating", owners=[GREEN, BLUE])
    assert [road.player for road in city.roads] == [GREEN, BLUE]
    assert (city.scores, city.turn, game.news) == ((1, 0, 1), PINK, None)


@pytest.mark.parametrize("variant", ["basic", "missions"])
@pytest.mark.parametrize("seed", range(3))
def test_a_finished_game_moved_one_seat_round_is_the_same_game(seed, variant):
    game = random_game(seed, 3, variant=variant)
    before = game.city
    after = game.play("seating", owners=[PINK, GREEN, BLUE])
    assert after.scores == (before.scores[-1], *before.scores[:-1])
    assert set(RULES.winners(after)) == {(seat + 1) % 3 for seat in RULES.winners(before)}
    assert (after.first, any(road.faults for road in after.roads)) == (PINK, False)
    assert game.news.text.startswith("Corrected: {0}, {1} and {2} change highways.")
    assert game.play("seating", owners=[BLUE, PINK, GREEN]) == before


def test_penalties_retirements_and_awards_go_with_the_highway_even_during_a_rebuild():
    game = Game(3, variant="missions")
    game.build(BLUE, FIRST_COLUMNS[BLUE], 2)
    game.play("award", player=BLUE, points=5)
    game.play("retire", player=GREEN)
    game.play("collapse", player=PINK)
    game.play("penalty", player=PINK, payments=[{"to": BLUE, "grey": 3}])
    city = game.play("seating", owners=[PINK, GREEN, BLUE])
    assert (city.scores, city.out, city.collapse.player) == ((1, 6, 1), (BLUE,), GREEN)
    assert [supply.grey for supply in city.supplies] == [24, 25, 21]
    assert game.play("rebuilt").turn == GREEN


def test_naming_another_first_player_moves_the_end_of_the_last_round():
    game = Game(3, variant="missions")
    last_round(game, PINK, overrule=True)
    assert game.play("seating", owners=[BLUE, PINK, GREEN], first=PINK).turn == BLUE
    assert game.news.text == "Corrected: {1} began."


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"owners": [BLUE]}, "one-each"),
        ({"owners": [PINK, PINK]}, "one-each"),
        ({"owners": [BLUE, GREEN]}, "no-such-player"),
        ({"owners": [BLUE, PINK], "first": GREEN}, "no-such-player"),
    ],
)
def test_a_seating_names_one_player_for_each_entrance(fields, code):
    game = Game()
    assert game.refusal(game.play, "seating", **fields).code == code
