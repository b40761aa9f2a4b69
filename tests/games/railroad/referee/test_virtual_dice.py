"""From the dice's advertisements, through the firmware and the log, to the round's roll."""

from tests.games.railroad.pages.railroad_evening import RailroadEvening
from trestle.sim.board import VirtualRadio


def test_five_dice_become_the_roll(evening):
    night = RailroadEvening(evening, expansion="tetromino")
    night.roll(6, 5, 4, 3, 2)
    assert night.state.faces == (6, 5, 4, 3, 2)


def test_handling_the_dice_is_no_roll(evening):
    night = RailroadEvening(evening)
    for die in night.dice:
        die.pick_up()
    evening.advance(2)
    assert night.report["text"] == "Rolling…"
    for die in night.dice:
        die.put_down(4)
    evening.advance(3)
    night.dice[0].nudge()
    evening.advance(3)
    assert (night.state.rolls, night.statuses) == (0, ["waiting"] * 4)


def test_a_cocked_godice_is_named_and_rolled_again(evening):
    radio = VirtualRadio(seed=3)
    godice = radio.add_godice()
    pixels = evening.add_dice(radio=radio, count=3)
    evening.venue.devices.enrol(godice.id, "1", 3)
    night = RailroadEvening(evening, dice=0)
    night.dice = [*pixels, godice]
    evening.advance_until(lambda: night.statuses[3] == "waiting")
    godice.land_cocked(2)
    night.throw({0: 1, 1: 2, 2: 3})
    evening.advance(2)
    assert night.statuses == ["rolled", "rolled", "rolled", "cocked"]
    night.throw({3: 5})
    evening.advance(1.5)
    assert night.state.faces == (1, 2, 3, 5)


def test_a_die_that_runs_flat_is_named_and_set_by_hand(evening):
    night = RailroadEvening(evening)
    night.dice[1].battery = 1
    evening.advance(2)
    night.dice[1].go_flat()
    night.throw({0: 1, 2: 3, 3: 4})
    evening.advance_until(lambda: night.statuses[1] == "flat")
    night.command(type="set", slot=1, face=6)
    evening.advance_until(lambda: night.state.rolls)
    assert night.state.faces == (1, 6, 3, 4)


def test_an_early_roll_held_up_by_a_pulled_cable_stays_out_of_the_next_round(evening):
    night = RailroadEvening(evening)
    night.roll(1, 2, 3, 4)
    cable = evening.cables["dice-1"].node.cable
    cable.plugged = False
    night.throw(dict.fromkeys(range(4), 6))
    evening.advance(1)
    night.draw()
    cable.plugged = True
    evening.advance(8)
    assert (night.state.rolls, night.report["late"]) == (1, [0, 1, 2, 3])


def test_half_a_roll_survives_a_restart(evening):
    night = RailroadEvening(evening)
    night.throw({0: 2, 1: 3})
    night.command(type="set", slot=2, face=4)
    evening.restart_host(down_s=2)
    night.throw({3: 5})
    evening.advance_until(lambda: night.state.rolls)
    assert night.state.faces == (2, 3, 4, 5)


def test_an_undone_roll_does_not_come_back_with_a_restart(evening):
    night = RailroadEvening(evening)
    night.roll()
    evening.table.undo(night.phones[0])
    evening.restart_host()
    evening.advance(5)
    assert (night.state.rolls, night.report["needed"]) == (0, [0, 1, 2, 3])
