import pytest

from tests.games.highway.rules.games import BLUE, GREEN, PINK, Game
from trestle.games.highway.rules import RULES, Piece, propose_penalty

WRECK = [Piece("road", 1), Piece("car", 1), Piece("column", 2), Piece("road", 0)]


def collapse(game, offender, **payment):
    game.play("collapse", player=offender)
    game.play("penalty", player=offender, payments=[payment])
    return game.play("rebuilt")


def test_a_collapse_stops_play_until_it_is_paid_for_and_rebuilt():
    game = Game(3)
    game.play("collapse", at_mm=[0, 0], pieces=[{"kind": p.kind, "id": p.id} for p in WRECK])
    assert (game.news.kind, game.news.player) == ("collapse", BLUE)
    assert game.city.collapse.pieces == tuple(WRECK)
    assert game.refusal(game.force, BLUE, (75, 0), 2).code == "collapsed"
    assert game.refusal(game.play, "collapse").code == "collapsed"
    assert game.refusal(game.play, "rebuilt").code == "penalty-first"

    proposal = propose_penalty(game.city, BLUE, WRECK)
    game.play("penalty", player=BLUE, payments=proposal["payments"])
    assert game.news.text == "{0} pays 2 discs to {1}, 1 disc to {2}."
    assert [supply.grey for supply in game.city.supplies] == [21, 26, 25]
    assert RULES.status(game.city) == "{0} is rebuilding"
    assert game.refusal(game.build, BLUE, (75, 0), 2).code == "collapsed"
    assert game.refusal(game.play, "penalty", player=BLUE, payments=[]).code == "already-paid"

    game.play("rebuilt")
    game.build(BLUE, (75, 0), 2)
    game.play("correct", road=3, to_mm=[70, 0])
    assert [supply.grey for supply in game.city.supplies] == [19, 26, 25]


def test_a_false_alarm_leaves_no_trace():
    game = Game()
    before = game.city
    assert game.refusal(game.play, "dismiss").code == "no-collapse"
    game.play("collapse")
    assert game.play("dismiss") == before


def test_a_flat_penalty_is_one_disc_to_the_worst_hit():
    proposal = propose_penalty(Game(3, penalty="flat").city, BLUE, WRECK)
    assert proposal["payments"] == [{"to": PINK, "grey": 1, "yellow": 0}]


def test_nobody_pays_more_than_they_have():
    game = Game(3)
    collapse(game, BLUE, to=GREEN, grey=23, yellow=1)
    assert propose_penalty(game.city, BLUE, WRECK)["payments"] == [
        {"to": PINK, "grey": 1, "yellow": 0},
        {"to": GREEN, "grey": 0, "yellow": 1},
    ]
    game.play("collapse")
    for payment in ({"to": PINK, "grey": 2}, {"to": PINK, "yellow": 2}, {"to": BLUE, "grey": 1}):
        refused = game.refusal(game.play, "penalty", player=BLUE, payments=[payment])
        assert refused.code == "cannot-pay"


def test_paying_away_your_last_discs_puts_you_out():
    game = Game()
    game.build(BLUE, (75, 0), 2)
    game.build(PINK, (110, -110), 2)
    collapse(game, BLUE, to=PINK, grey=27)
    assert (game.city.out, RULES.winners(game.city)) == ((BLUE,), (PINK,))


def test_a_penalty_in_the_turn_before_yours_keeps_you_in():
    game = Game(3)
    game.build(BLUE, (75, 0), 2)
    game.build(PINK, (110, -110), 2)
    collapse(game, BLUE, to=PINK, grey=22)
    game.build(GREEN, (190, 110), 2)
    assert (game.city.out, game.city.turn) == ((BLUE,), PINK)
    collapse(game, GREEN, to=BLUE, grey=1)
    assert (game.city.out, game.city.turn) == ((), BLUE)


def test_the_last_car_wins_at_once_and_a_correction_can_reopen_the_game():
    game = Game()
    game.build(BLUE, (75, 0), 2)
    game.build(PINK, (-40, 40), 2, cars=9)
    assert (RULES.finished(game.city), RULES.status(game.city)) == (True, "{1} wins")
    assert game.refusal(game.force, BLUE, (75, 150), 3).code == "game-over"
    assert game.refusal(game.play, "retire", player=BLUE).code == "game-over"
    assert RULES.winners(game.play("correct", road=2, cars=9)) == (BLUE,)
    game.play("correct", road=2, cars=None)
    game.play("correct", road=3, cars=None)
    assert (RULES.winners(game.city), game.city.turn) == ((), BLUE)


def test_the_last_player_left_wins():
    game = Game(3)
    game.play("retire", player=PINK)
    assert game.refusal(game.play, "retire", player=PINK).code == "already-out"
    game.build(BLUE, (75, 0), 2)
    assert game.play("correct", road=3, to_mm=[70, 0]).turn == GREEN
    game.play("retire", player=GREEN)
    assert RULES.winners(game.city) == (BLUE,)


@pytest.mark.parametrize(
    ("cars", "award", "status"),
    [(9, 0, "{0} and {1} share the win"), (8, 1, "{0} wins"), (8, 2, "{1} wins")],
)
def test_missions_finish_the_round_and_break_ties_by_cars(cars, award, status):
    game = Game(variant="missions")
    game.build(BLUE, (75, 0), 2, cars=9)
    assert RULES.status(game.city) == "Last round: {1} to build"
    game.build(PINK, (110, -110), 2, cars=cars)
    game.play("award", player=PINK, points=award, label="Stadium")
    assert RULES.status(game.city) == status


def test_in_missions_the_last_player_left_builds_on():
    game = Game(variant="missions")
    game.play("retire", player=BLUE)
    assert game.build(PINK, (110, -110), 2).faults == ()
    assert game.city.turn == PINK
    assert RULES.finished(game.play("retire", player=PINK))
