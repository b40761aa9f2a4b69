"""Games that roll without being asked, and those that must not."""

import pytest

from tests.games.railroad.pages.railroad_evening import RailroadEvening
from tests.support.evening import evening  # noqa: F401
from trestle.games.railroad.game import GAME
from trestle.games.railroad.sim.player import RailroadPlayer
from trestle.sdk import MemoryTable, Sensors


@pytest.fixture
def solo(evening):  # noqa: F811
    night = RailroadEvening(evening, ["Ann"], dice=0, auto_roll=True)
    evening.advance(0.1)
    return night


def with_computers(players, computers, **options):
    table = MemoryTable(GAME, players, options, Sensors())
    table.context.computers = frozenset(computers)
    return table


def draw(table):
    while table.state.drawing:
        table.play(RailroadPlayer(table.state.drawing[0]).next_move(table.state))


def test_a_solo_game_needs_no_tap_but_the_drawing(solo):
    for number in range(1, 8):
        assert solo.state.round == number
        solo.draw()
        solo.evening.advance(1)
    assert solo.evening.game.finished


@pytest.mark.parametrize(
    "table",
    [
        {"names": ["Ann"], "dice": 0},
        {"names": ["Ann"], "dice": 5, "auto_roll": True},
        {"names": ["Ann"], "dice": 0, "auto_roll": True, "real_boards": True},
        {"names": ["Ann", "Bo"], "dice": 0, "auto_roll": True},
    ],
    ids=["a program", "electronic dice", "a real board", "two people"],
)
def test_other_games_wait(evening, table):  # noqa: F811
    night = RailroadEvening(evening, **table)
    evening.advance(5)
    assert (night.state.rolls, night.report["by_itself"]) == (0, False)


def test_an_undo_gets_past_the_roll_even_across_a_restart(solo):
    solo.draw()
    solo.evening.advance(1)
    solo.evening.table.undo(solo.phones[0])
    solo.evening.restart_host()
    solo.evening.advance(5)
    assert (solo.state.round, solo.state.phase) == (1, "roll")
    solo.evening.table.undo(solo.phones[0])
    solo.draw()
    solo.evening.advance(1)
    assert solo.state.round == 2


@pytest.mark.parametrize("how", ["set", "roll"])
def test_a_player_who_enters_real_dice_is_left_to_go_on_so(solo, how):
    solo.evening.table.undo(solo.phones[0])
    solo.roll() if how == "set" else solo.play(type="roll", faces=[1, 2, 3, 4])
    solo.draw()
    solo.evening.restart_host()
    solo.evening.advance(5)
    assert (solo.state.round, solo.state.phase) == (1, "roll")


def test_computers_alone_roll_at_once_whatever_the_table_has():
    table = MemoryTable(GAME, 2)
    table.context.computers = frozenset({0, 1})
    for _ in range(7):
        table.tick(0)
        draw(table)
    assert table.view.finished


def test_one_person_among_computers_is_waited_for_while_skipped():
    table = with_computers(2, {1}, auto_roll=True)
    table.tick(0)
    table.play({"type": "skip", "seat": 0})
    draw(table)
    table.tick(10)
    assert table.state.round == 1
    table.play({"type": "return", "seat": 0})
    draw(table)
    table.tick(20)
    assert table.state.round == 2
