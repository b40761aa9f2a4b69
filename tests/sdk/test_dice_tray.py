"""Throws in which the player chooses the dice. Railroad Ink's tests cover whole throws."""

from dataclasses import replace

import pytest
from trestle_yacht import GAME

from trestle.sdk import DieSignal, IllegalMove, MemoryTable, Sensors

FIRST = (1, 2, 3, 4, 5)


@pytest.fixture
def table():
    table = MemoryTable(GAME, 2)
    table.throw(dict(enumerate(FIRST)))
    return table


def hear(table, slot, state, face=None):
    table.observe(DieSignal(slot, state, face, table.now_s + 0.1))


def statuses(table):
    table.tick(table.now_s + 5)
    return [die.status for die in table.report.dice]


def test_dice_that_only_lie_there_are_no_roll(table):
    hear(table, 0, "moving")
    hear(table, 0, "placed", 1)
    assert statuses(table) == ["held"] * 5
    assert table.state.rolls == 1


def test_the_roll_waits_for_a_die_that_is_in_the_hand_or_cocked(table):
    hear(table, 1, "moving")
    table.throw({0: 6})
    assert statuses(table) == ["rolled", "moving", "held", "held", "held"]
    hear(table, 1, "cocked", 5)
    assert (statuses(table)[1], table.report.trouble) == ("cocked", (1,))
    table.throw({1: 6})
    assert (table.state.faces, table.state.rolls) == ((6, 6, 3, 4, 5), 2)


def test_a_silent_die_may_have_been_thrown_so_it_is_asked_for(table):
    *heard, last = table.context.sensors.dice
    table.context.sensors = Sensors((*heard, replace(last, present=False)))
    table.throw({0: 6})
    assert table.report.text == "Die 5 is not answering. Set it on a phone."
    table.command({"type": "set", "slot": 4, "face": 6})
    assert table.state.faces == (6, 2, 3, 4, 6)


def test_trestle_rolls_only_the_picked_dice(table, monkeypatch):
    monkeypatch.setattr(table.context.random, "randint", lambda low, high: high)
    with pytest.raises(IllegalMove, match="Choose the dice"):
        table.command({"type": "roll"})
    for slot, picked in ((0, True), (2, True), (3, True), (2, False)):
        table.command({"type": "pick", "slot": slot, "picked": picked})
    assert statuses(table) == ["picked", "held", "held", "picked", "held"]
    table.command({"type": "roll"})
    assert table.state.faces == (6, 2, 3, 6, 5)
    assert statuses(table) == ["held"] * 5


def test_plain_dice_are_entered_one_by_one_and_then_kept():
    table = MemoryTable(GAME, 1, sensors=Sensors())
    for slot, face in (*enumerate(FIRST), (0, 6), (1, 6)):
        table.command({"type": "set", "slot": slot, "face": face})
    assert (statuses(table)[:3], table.state.faces) == (["set", "set", "held"], FIRST)
    table.command({"type": "keep"})
    assert table.state.faces == (6, 6, 3, 4, 5)


def test_no_die_can_be_picked_out_of_a_whole_throw(table):
    table.undo()
    with pytest.raises(IllegalMove, match="not part of this roll"):
        table.command({"type": "pick", "slot": 0})
