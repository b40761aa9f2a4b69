"""Nodes that keep to the protocol, but not to the habits of our firmware."""

import pytest

from tests.play.playing import logged, rolls, throw
from tests.support.evening import Cable
from tests.support.long_batches import send_long_batches
from trestle.devices.health.survey import survey
from trestle.sensing.rig_file import default_rig
from trestle.sim.board import VirtualNode, VirtualRadio
from trestle.sim.plate import VirtualPlate


def weighed(evening):
    return [round(each["change_g"]) for each in logged(evening, "weight")]


def plug_in_a_twin(evening, name, **hardware):
    node = VirtualNode(name, seed=99, start_s=evening.now_s, **hardware)
    evening.cables["twin"] = Cable(node)
    return node


def another_plate(evening):
    plate = VirtualPlate(default_rig(), 9, room="calm")
    plate.samples(evening.now_s)
    return plate


@pytest.mark.parametrize(("size", "after_s"), [(20, 4), (20, 5.2), (45, 7), (45, 12)])
def test_a_piece_in_a_long_batch_counts_once_across_a_crash(evening, size, after_s):
    plate = evening.add_plate(room="calm")
    evening.start("tokyo-highway", ["Ann", "Bo"])
    evening.advance(4)
    send_long_batches(evening, "plate-1", size)
    plate.put_down(evening.now_s + 2, 7, (100, 50))
    plate.put_down(evening.now_s + 9, 4, (-100, 50))
    evening.advance(after_s)
    evening.restart_host(down_s=1)
    evening.advance(22 - after_s)
    assert (weighed(evening), evening.notices) == ([7, 4], [])


def test_twins_are_named_and_the_first_board_keeps_its_dice_across_a_restart(evening):
    dice = evening.add_dice()
    evening.start("railroad-ink", ["Ann"])
    twin = plug_in_a_twin(evening, "dice-1", radio=VirtualRadio(5), channels=0)
    for _ in range(2):
        evening.advance(5)
        (node,) = survey(evening.venue.devices).nodes
        assert [trouble.code for trouble in node.troubles] == evening.notices == ["node-twin"]
        evening.restart_host(down_s=1)
    evening.advance(3)
    throw(evening, dice, [4, 3, 2, 1])
    twin.power_off()
    evening.advance(8)
    assert (rolls(evening), evening.notices) == ([[4, 3, 2, 1]], [])


def test_nothing_on_a_twins_plate_is_weighed(evening):
    plate, other = evening.add_plate(room="calm"), another_plate(evening)
    evening.start("tokyo-highway", ["Ann", "Bo"])
    plug_in_a_twin(evening, "plate-1", cells=other)
    other.put_down(evening.now_s + 4, 20, (0, 0))
    plate.put_down(evening.now_s + 5, 7, (100, 50))
    evening.advance(9)
    assert weighed(evening) == [7]


def test_the_scale_and_the_devices_page_agree_on_a_rigs_node(evening):
    def serving():
        return {cell.node for cell in survey(evening.venue.devices).tables[0].cells}

    plate, other = evening.add_plate(room="calm"), another_plate(evening)
    evening.add_node("a-spare", cells=other)
    evening.start("tokyo-highway", ["Ann", "Bo"])
    evening.restart_host(down_s=1)
    other.put_down(evening.now_s + 3, 20, (0, 0))
    plate.put_down(evening.now_s + 4, 7, (100, 50))
    evening.advance(8)
    assert (serving(), weighed(evening)) == ({"plate-1"}, [7])

    evening.cables["plate-1"].node.power_off()
    other.put_down(evening.now_s + 16, 5, (0, 0))
    evening.advance(20)
    assert (serving(), weighed(evening)[-1]) == ({"a-spare"}, 5)
