"""What a game asks of its nodes, and what their buttons ask of it."""

import pytest

from tests.devices.test_black_box import check_this
from tests.devices.workshop import drop_a_stick, play_highway
from trestle.devices.health.survey import survey
from trestle.play.access import OWNER

pytestmark = pytest.mark.slow


def scanning(evening):
    evening.advance(2)
    return [node.heartbeat.scan_percent for node in evening.venue.devices.nodes()]


def test_nodes_rest_their_radios_during_a_weighing_game(evening):
    evening.add_dice()
    evening.add_plate()
    assert scanning(evening) == [100, 100]
    evening.start("tokyo-highway", ["Ann", "Bo"])
    assert scanning(evening) == [0, 0]
    assert not any(die.trouble.serious for die in survey(evening.venue.devices).dice)
    evening.venue.devices.enrol_next_roll("1", 0)
    evening.advance(1)
    assert scanning(evening) == [100, 100]
    evening.venue.devices.enrol_next_roll("1", None)
    evening.advance(1)
    assert scanning(evening) == [0, 0]
    evening.table.stop(OWNER)
    evening.start("railroad-ink", ["Ann"])
    assert scanning(evening) == [100, 100]
    assert [die.present for die in evening.venue.devices.dice()] == [True] * 5


def test_a_fall_sounds_the_buzzer_and_the_button_calls_it_off_once(evening):
    plate = play_highway(evening)
    node = evening.cables["plate-1"].node
    node.reflash(buzzer=20, button=21)
    evening.advance(5)
    node.panel.press()  # idly, before anything has fallen
    evening.advance(1)
    node.panel.sound.clear()
    fell_s = drop_a_stick(evening, plate)
    assert evening.table.scene.stage == "alarm"
    assert 0 < node.panel.sound[0][0] - fell_s < 1

    node.panel.press()
    evening.advance(0.5)
    assert evening.table.scene.stage is None
    evening.table.undo(OWNER)
    evening.restart_host()
    evening.advance(3)
    assert evening.table.scene.stage == "alarm"


def test_the_button_answers_a_check_but_not_one_that_came_after_the_press(evening):
    play_highway(evening)
    cable = evening.cables["plate-1"]
    cable.node.reflash(buzzer=20, button=21)
    evening.advance(5)
    cable.up = lambda frames: []
    cable.node.panel.press()
    evening.advance(0.5)
    check_this(evening)
    cable.up = lambda frames: frames
    cable.node.panel.sound.clear()
    evening.advance(2)
    assert (evening.table.scene.stage, list(cable.node.panel.sound)) == ("check", [])
    cable.node.panel.press()
    evening.advance(0.5)
    assert evening.table.scene.stage is None
