import pytest

from tests.play.playing import draw_round, logged, rolls, throw
from trestle.play.access import OWNER
from trestle.refusals import Refusal
from trestle.sim.board import VirtualRadio

FACES = [3, 5, 2, 6]


def results(evening):
    return [body for body in logged(evening, "die") if body["state"] == "rolled"]


def test_a_roll_counts_once_when_its_acknowledgements_are_lost_and_the_host_restarts(evening):
    dice = evening.add_dice()
    evening.start("railroad-ink", ["Ann"])
    cable = evening.cables["dice-1"]
    cable.down = lambda replies: [each for each in replies if each[1] != "ack"]
    throw(evening, dice, FACES)
    evening.advance(2)
    evening.restart_host(down_s=3)
    cable.down = lambda replies: replies
    evening.advance(10)
    assert (rolls(evening), len(results(evening))) == ([FACES], 4)


def test_a_roll_made_while_the_host_is_down_is_there_when_it_returns(evening):
    dice = evening.add_dice()
    evening.start("railroad-ink", ["Ann"])
    evening.stop_host()
    throw(evening, dice, FACES)
    evening.restart_host(down_s=20)
    evening.advance(8)
    assert rolls(evening) == [FACES]


def test_a_roll_that_is_delivered_late_cannot_slip_into_the_next_round(evening):
    dice = evening.add_dice()
    phones = evening.start("railroad-ink", ["Ann"])
    throw(evening, dice, FACES)
    evening.advance(4)
    node = evening.cables["dice-1"].node
    node.cable.plugged = False
    throw(evening, dice, [1, 1, 1, 1])  # fidgeting, while Ann is still drawing
    evening.advance(6)
    assert evening.notices == ["node-offline"]
    draw_round(evening, phones)
    node.cable.plugged = True
    evening.advance(10)
    assert (rolls(evening), len(results(evening)), evening.notices) == ([FACES], 8, [])


def test_an_unadopted_node_changes_nothing(evening):
    dice = evening.add_dice()
    evening.venue.devices.forget_node("dice-1")
    evening.start("railroad-ink", ["Ann"])
    throw(evening, dice, FACES)
    evening.advance(5)
    evening.venue.devices.adopt("dice-1", "1")
    evening.advance(5)
    assert logged(evening, "die") == []


def test_two_tables_in_radio_range_never_take_each_others_dice(evening):
    radio = VirtualRadio(seed=1)
    window = evening.venue.add_table(OWNER, "Window")
    ours, theirs = evening.add_dice("1", radio), evening.add_dice(window.id, radio)
    evening.start("railroad-ink", ["Ann"])
    evening.start("railroad-ink", ["Bo"], window.id)
    evening.venue.devices.enrol_next_roll("1", 4)
    throw(evening, theirs, FACES)
    evening.advance(5)
    assert (window.view.game.state.faces, logged(evening, "die")) == (tuple(FACES), [])
    enrolled = [die.id for die in evening.venue.devices.dice() if die.enrolled.table_id == "1"]
    assert enrolled == [die.id for die in ours]


def test_two_nodes_at_one_table_hear_one_roll_and_either_is_enough(evening):
    radio = VirtualRadio(seed=1)
    dice = evening.add_dice("1", radio)
    evening.add_node("second", radio=radio, channels=0)
    evening.advance(2)
    phones = evening.start("railroad-ink", ["Ann"])
    throw(evening, dice, FACES)
    evening.advance(5)
    assert len(results(evening)) == 4
    draw_round(evening, phones)
    evening.cables["dice-1"].node.power_off()
    throw(evening, dice, FACES)
    evening.advance(5)
    assert rolls(evening) == [FACES, FACES]


def test_a_die_is_enrolled_by_rolling_it_taught_and_remembered(evening, watcher):
    radio = VirtualRadio(seed=1)
    nudged, rolled = radio.add_pixels(), radio.add_pixels()
    evening.add_node("node", radio=radio, channels=0)
    evening.advance(2)
    devices = evening.venue.devices
    assert watcher.put("/api/v1/tables/1/enrolment", json={"slot": 2}).json["code"] == "owner-only"
    devices.enrol_next_roll("1", 2)
    nudged.nudge()
    rolled.roll(4, seconds=2)
    evening.advance(4)
    with pytest.raises(Refusal, match="a face of its own"):
        devices.teach(rolled.id, [1, 1, 2, 3, 4, 5])
    devices.teach(rolled.id, [6, 5, 4, 3, 2, 1])

    evening.restart_host()
    evening.start("railroad-ink", ["Ann"])
    evening.advance(2)
    rolled.roll(2)
    evening.advance(3)
    assert [(each["slot"], each["face"]) for each in results(evening)] == [(2, 5)]


def test_five_godice_are_spread_over_two_nodes(evening):
    radio = VirtualRadio(seed=1)
    dice = [radio.add_godice() for _ in range(5)]
    evening.add_node("left", board="esp32s3", radio=radio, channels=0)
    evening.advance_until(lambda: len(evening.venue.devices.dice()) == 5)
    for slot, die in enumerate(dice):
        evening.venue.devices.enrol(die.id, "1", slot)
    evening.start("railroad-ink", ["Ann"], expansion="rainbow")
    evening.advance(15)
    assert evening.notices == ["die-no-link"]
    evening.add_node("right", board="esp32s3", radio=radio, channels=0)
    evening.advance(15)
    throw(evening, dice, [*FACES, 1])
    evening.advance(5)
    assert (rolls(evening), evening.notices) == ([[*FACES, 1]], [])


def test_the_screen_says_when_a_node_restarted_even_if_the_host_did_too(evening):
    evening.add_dice()
    evening.start("railroad-ink", ["Ann"])
    evening.advance(1)
    evening.cables["dice-1"].node.reboot()
    evening.advance(3)
    evening.restart_host()
    evening.advance(3)
    assert evening.notices == ["node-restarted"]
    evening.advance(60)
    assert evening.notices == []


def test_a_flooding_or_babbling_node_is_counted_and_the_table_plays_on(evening):
    dice = evening.add_dice()
    evening.start("railroad-ink", ["Ann"])
    junk = [("babbler", "event", b"{"), ("Bad Name", "event", b"{}")] * 100
    evening.cables["dice-1"].up = lambda frames: junk + frames
    throw(evening, dice, FACES)
    evening.advance(4)
    assert rolls(evening) == [FACES]
    rejected = evening.venue.devices.rejected
    assert rejected["flood"] > 3000
    assert rejected["flood"] + rejected["malformed"] == 40 * len(junk)
