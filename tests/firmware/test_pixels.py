import pytest

from trestle.sim.board.die import advertising_field
from trestle.sim.board.pixels import GENERATIONS, pixels_packets

MOVING = ("moving", None)


def hear(host, packets, address=b"\x01" * 6):
    for kind, packet in zip((0, 4), packets, strict=False):
        host.node.ble.deliver(5, 1, address, kind, -50, packet)


@pytest.mark.parametrize("board", ["pico2w", "picow", "esp32s3"])
@pytest.mark.parametrize("generation", GENERATIONS)
def test_every_face_of_every_generation(bench, generation, board):
    die, host = bench.radio.add_pixels(6, generation), bench.add_node(board=board)
    bench.wait(1)
    for face in (6, 1, 2, 3, 4, 5):
        die.roll(face)
        bench.wait(1.5)
    rolls = [step for face in (6, 1, 2, 3, 4, 5) for step in (MOVING, ("rolled", face))]
    assert host.story(die) == [("placed", 6), *rolls]


@pytest.mark.parametrize("generation", GENERATIONS)
def test_picking_up_turning_and_nudging_are_no_rolls(bench, generation):
    die, host = bench.radio.add_pixels(2, generation), bench.add_node()
    for act in (die.pick_up, lambda: die.put_down(5), die.nudge):
        bench.wait(1)
        act()
    bench.wait(1)
    assert host.story(die) == [("placed", 2), MOVING, ("placed", 5), MOVING, ("placed", 5)]


def test_a_die_that_was_rolled_before_the_node_started_is_only_a_position(bench):
    die = bench.radio.add_pixels()
    die.roll(4, seconds=0)
    host = bench.add_node()
    bench.wait(2)
    assert host.story(die) == [("placed", 4)]


def test_a_roll_whose_rolling_went_unheard_still_counts_on_current_firmware(bench):
    new, old = bench.radio.add_pixels(1, "2025"), bench.radio.add_pixels(1, "2024-10")
    host = bench.add_node()
    bench.wait(1)
    new.roll(3, seconds=0)
    old.roll(3, seconds=0)
    bench.wait(1)
    assert host.story(new)[1:] == [("rolled", 3)]
    assert host.story(old)[1:] == [("placed", 3)]


def test_a_falling_battery_does_not_repeat_a_roll(bench):
    die, host = bench.radio.add_pixels(), bench.add_node()
    bench.wait(1)
    die.roll(3)
    bench.wait(2)
    die.battery, die.rssi = 9, -81
    bench.wait(2)
    assert host.story(die)[1:] == [MOVING, ("rolled", 3)]
    assert host.status(die).items() >= {"battery": 9, "rssi": -81, "face": 3}.items()


def test_a_cocked_die_gives_no_face(bench):
    die, host = bench.radio.add_pixels(1, "2024-10"), bench.add_node()
    bench.wait(1)
    die.land_cocked(3)
    bench.wait(2)
    assert host.story(die)[-1] == ("cocked", None)


def test_a_magnet_cuts_the_power_in_mid_roll(bench):
    die, host = bench.radio.add_pixels(), bench.add_node()
    bench.wait(1)
    die.roll(5)
    bench.wait(0.5)
    die.go_flat()
    bench.wait(7)
    assert host.status(die)["age_ms"] > 5000
    die.come_back()
    bench.wait(2)
    assert host.story(die)[1:] == [MOVING, ("lost", None), MOVING, ("placed", 5)]


def test_a_die_that_dozed_off_is_found_again_by_rolling_it(bench):
    die, host = bench.radio.add_pixels(1, "factory"), bench.add_node()
    bench.wait(70)
    die.roll(2)
    bench.wait(2)
    assert host.story(die) == [("placed", 1), ("lost", None), MOVING, ("rolled", 2)]


def test_a_die_back_in_range_does_not_repeat_its_old_roll(bench):
    die, host = bench.radio.add_pixels(), bench.add_node()
    for act in (lambda: die.roll(4), die.vanish, die.come_back):
        bench.wait(6)
        act()
    bench.wait(1)
    assert host.story(die)[2:] == [("rolled", 4), ("lost", None), ("placed", 4)]


def test_five_dice_with_half_their_packets_lost(bench):
    bench.radio.loss = 0.5
    dice, host = [bench.radio.add_pixels() for _ in range(5)], bench.add_node()
    bench.wait(5)
    faces = [2, 3, 4, 5, 6, 1] * 2
    for face in faces:
        for die in dice:
            die.roll(face)
        bench.wait(4)
    for die in dice:
        assert [face for state, face in host.story(die) if state == "rolled"] == faces


def test_other_gadgets_and_other_dice_make_no_events(bench):
    host = bench.add_node()
    advertisement, response = pixels_packets(0xD20, 1, 1)
    d20 = advertisement.replace(b"\xff\xff\x06\x21", b"\xff\xff\x14\x72")
    seventh_face = advertisement.replace(b"\x21\x01\x00", b"\x21\x01\x06")
    for _ in range(3):
        hear(host, [advertising_field(0xFF, b"\xff\xff12345"), b"\x02\x0a\x04"], b"gadget")
        hear(host, [advertisement], b"no-ans")
        hear(host, [d20, response], b"a--d20")
        hear(host, [seventh_face, response], b"face-7")
        bench.wait(1)
    assert host.events == host.heartbeat["dice"] == []
    assert host.problems["unsupported_die"]["text"] == "Die pixels-00000d20 is not six-sided."


def test_a_die_with_a_new_address_is_the_same_die(bench):
    host = bench.add_node()
    hear(host, pixels_packets(7, 5, 1), b"before")
    hear(host, pixels_packets(7, 5, 2), b"after!")
    bench.wait(2)
    assert [(die["die"], die["face"]) for die in host.heartbeat["dice"]] == [("pixels-00000007", 2)]


def test_in_a_crowded_cafe_the_nearest_dice_are_followed(bench):
    for _ in range(40):
        bench.radio.add_pixels().rssi = -85
    host = bench.add_node()
    bench.wait(2)
    ours = [bench.radio.add_pixels() for _ in range(5)]
    bench.wait(2)
    for die in ours:
        die.roll(6)
    bench.wait(2)
    assert [host.story(die) for die in ours] == [[("placed", 1), MOVING, ("rolled", 6)]] * 5
    assert len(host.heartbeat["dice"]) == 20
    assert host.heartbeat["counters"]["packets_ignored"] > 0


def test_a_handler_that_micropython_dropped_is_put_back(bench):
    die, host = bench.radio.add_pixels(), bench.add_node()
    bench.wait(1)
    host.node.ble.irq(None)
    bench.wait(32)
    die.roll(3)
    bench.wait(2)
    assert host.story(die)[-1] == ("rolled", 3)
