"""Whatever a stranger does with a phone, the players get their table and their game back."""

import pytest

from tests.play.playing import ROLL
from trestle.play import tabletop
from trestle.play.access import OWNER, Caller
from trestle.refusals import Forbidden, Refusal

ANN, BO, GUEST, ALIAS = (
    Caller(f"the-private-phone-of-{who}") for who in ("Ann", "Bo", "Eve", "Eve-too")
)
GAME = "railroad-ink"


@pytest.fixture
def table(evening):
    """Ann has started a game, Bo has joined it, and a guest has taken its third seat."""
    table = evening.table
    table.start(ANN, GAME, ["Ann", "Bo", "Cy"], {}, own_seats=[0])
    table.claim(BO, 1)
    table.play(ANN, ROLL)
    table.claim(GUEST, 2)
    return table


def take_over(table):
    for seat in (0, 1):
        table.release(GUEST, seat)
        table.claim(ALIAS, seat, "Loser")
    table.stop(GUEST)


def wait(evening, seconds):
    evening.now_s += seconds
    evening.advance(0.1)


def test_evicted_players_take_back_their_seats_their_names_and_their_game(evening, table):
    take_over(table)
    evening.restart_host()
    table = evening.table
    assert table.lost_seat(BO).may_return
    table.claim(BO, 1)
    table.undo(ANN)
    assert [player.name for player in evening.game.players] == ["Ann", "Bo", "Cy"]
    assert (evening.game.stopped, evening.game.moves, table.seats_of(ANN)) == (False, 1, {0})


@pytest.mark.parametrize("by", [ANN, OWNER])
def test_a_guest_whom_the_starter_or_the_owner_turned_out_cannot_push_back_in(table, by):
    table.release(by, 2)
    table.claim(BO, 2)
    with pytest.raises(Forbidden):
        table.claim(GUEST, 2)
    table.stop(BO)
    with pytest.raises(Forbidden):
        table.undo(GUEST)


@pytest.mark.parametrize("then", ["new game", "rematch", "many games"])
def test_a_game_that_a_guest_replaced_is_brought_back_for_good(evening, table, then):
    theirs = evening.game.id
    take_over(table)
    for _ in range(12 * (then == "many games")):
        table.start(ALIAS, GAME, ["Eve"], {}, own_seats=[0])
        table.stop(ALIAS)
    if then == "rematch":
        table.rematch(GUEST)
    else:
        table.start(GUEST, GAME, ["Eve"], {}, own_seats=[0])
    guests = evening.game.id
    table.resume(ANN)
    assert (evening.game.id, evening.game.moves, table.seats_of(ANN)) == (theirs, 1, {0})
    assert guests in [each.id for each in evening.history.page() if each.stopped]
    with pytest.raises(Forbidden):
        table.resume(GUEST)


@pytest.mark.parametrize(("stopper", "wait_s"), [(ANN, 0), (OWNER, 0), (BO, 16 * 60)])
def test_the_next_group_is_safe_from_the_last(evening, table, stopper, wait_s):
    table.stop(stopper)
    wait(evening, wait_s)
    table.start(ALIAS, GAME, ["Di"], {}, own_seats=[0])
    with pytest.raises(Forbidden):
        table.resume(GUEST)


def test_a_watchers_rematch_has_every_seat_open(evening, table):
    table.stop(ANN)
    table.rematch(ALIAS)
    assert [player.claimed for player in evening.game.players] == [False] * 3
    table.claim(ALIAS, 0)
    table.stop(ALIAS)


def test_a_watcher_who_starts_a_game_and_leaves_holds_the_table_for_five_minutes(evening):
    evening.table.start(GUEST, GAME, ["Eve"], {}, own_seats=[0])
    wait(evening, tabletop.UNPLAYED_S - 1)
    with pytest.raises(Refusal, match="being played"):
        evening.table.start(ANN, GAME, ["Ann"], {})
    wait(evening, 2)
    assert evening.table.view.unattended
    evening.table.start(ANN, GAME, ["Ann"], {})


def test_an_abandoned_table_frees_itself_and_its_game_is_kept(evening, table):
    left = evening.game.id
    wait(evening, tabletop.ABANDONED_S - 1)
    assert (table.view.unattended, evening.game.finished) == (True, False)
    wait(evening, 2)
    assert [(each.id, each.stopped) for each in evening.history.page()] == [(left, True)]
    table.start(ALIAS, GAME, ["Di"], {}, own_seats=[0])
    table.stop(ALIAS)
    table.resume(BO)
    assert (evening.game.id, evening.game.moves) == (left, 1)


def test_a_night_with_the_host_off_stops_no_game_but_lets_the_next_group_start(evening, table):
    evening.stop_host()
    evening.now_s += 10 * 3600
    evening.start_host()
    evening.advance(1)
    assert (evening.table.view.unattended, evening.game.finished) == (True, False)


def test_the_page_that_the_qr_code_leads_to_offers_each_way_back(evening, table, bearing):
    def page_of(caller):
        return bearing(caller.token).get("/tables/1", follow_redirects=True).text

    take_over(table)
    table.start(GUEST, GAME, ["Eve"], {}, own_seats=[0])
    assert ["Bring my game back" in page_of(each) for each in (ANN, Caller("a" * 16))] == [
        True,
        False,
    ]
    assert "Theirs is kept" not in page_of(ANN)
    wait(evening, tabletop.UNPLAYED_S + 1)
    assert "Theirs is kept" in page_of(ANN)
    assert "Start the game" in bearing(ANN.token).get("/tables/1/new").text
