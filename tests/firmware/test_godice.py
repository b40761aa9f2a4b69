import pytest

MOVING = ("moving", None)


def table(bench, count=1, board="esp32s3"):
    dice = [bench.radio.add_godice(face=2) for _ in range(count)]
    host = bench.add_node(board=board)
    host.connect = [die.id for die in dice]
    return host, *dice


@pytest.mark.parametrize("board", ["esp32s3", "pico2w"])
def test_rolls_count_and_other_moves_do_not(bench, board):
    host, die = table(bench, board=board)
    for act in (
        lambda: die.roll(6),
        die.nudge,
        lambda: die.put_down(3),
        lambda: die.land_cocked(4),
    ):
        bench.wait(2)
        act()
    bench.wait(2)
    rests = [("placed", 2), ("rolled", 6), ("placed", 6), ("placed", 3), ("cocked", None)]
    assert host.story(die)[::2] == rests
    assert host.story(die)[1::2] == [MOVING] * 4
    assert host.status(die).items() >= {"linked": True, "battery": 80, "rssi": -58}.items()


def test_a_die_that_the_host_did_not_ask_for_is_listed_and_left_alone(bench):
    die, host = bench.radio.add_godice(), bench.add_node(board="esp32s3")
    bench.wait(3)
    assert host.status(die).items() >= {"linked": False, "state": None, "rssi": -58}.items()
    assert die.central is None


def test_five_dice_over_two_nodes(bench):
    dice = [bench.radio.add_godice() for _ in range(5)]
    first, second = bench.add_node(board="esp32s3"), bench.add_node(board="esp32s3")
    first.connect, second.connect = [die.id for die in dice[:3]], [die.id for die in dice[3:]]
    bench.wait(5)
    for face, die in enumerate(dice, 1):
        die.roll(face)
    bench.wait(2)
    rolls = [
        (it["die"], it["face"]) for it in first.events + second.events if it["state"] == "rolled"
    ]
    assert sorted(rolls) == [(die.id, face) for face, die in enumerate(dice, 1)]
    assert first.problems == second.problems == {}


@pytest.mark.parametrize(("board", "limit"), [("esp32s3", 4), ("picow", 1)])
def test_a_board_asked_for_too_many_says_so_and_holds_what_it_can(bench, board, limit):
    host, *dice = table(bench, 5, board)
    bench.wait(6)
    assert host.heartbeat["max_links"] == limit
    assert f"hold {limit} GoDice and was given 5" in host.problems["too_many_godice"]["text"]
    assert [host.status(die)["linked"] for die in dice] == [True] * limit + [False] * (5 - limit)
    assert "godice_failures" not in host.heartbeat["counters"]


@pytest.mark.parametrize("board", ["esp32s3", "pico2w"])
def test_after_a_drop_in_mid_roll_the_face_is_a_position(bench, board):
    host, die = table(bench, board=board)
    bench.wait(3)
    die.roll(5)
    bench.wait(0.5)
    die.drop_link()
    bench.wait(6)
    die.roll(1)
    bench.wait(2)
    assert host.story(die)[1:] == [MOVING, ("placed", 5), MOVING, ("rolled", 1)]
    assert die.commands == ["init", "init"]


def test_the_answer_to_a_greeting_is_no_roll_even_just_after_a_roll_starts(bench):
    host, die = table(bench)
    obey = die.obey
    die.obey = lambda *command: (die.extra.append(b"R"), obey(*command))
    bench.wait(3)
    assert host.story(die) == [MOVING, ("placed", 2)]


def test_a_flat_die_is_reported_lost_and_rejoins_once_charged(bench):
    host, die = table(bench)
    bench.wait(3)
    die.go_flat()
    bench.wait(10)
    assert host.story(die)[-1] == ("lost", None)
    assert host.status(die)["linked"] is False
    die.come_back()
    bench.wait(4)
    assert host.story(die)[-1] == ("placed", 2)
    assert host.status(die)["battery"] == 100


@pytest.mark.parametrize(
    "step", ["connect", "services", "characteristics", "descriptors", "subscribe"]
)
def test_a_die_that_hangs_its_set_up_holds_up_no_other(bench, step):
    host, stuck, good = table(bench, 2)
    pixels = bench.radio.add_pixels()
    stuck.stalls_at = step
    bench.wait(22)
    good.roll(4)
    pixels.roll(5)
    bench.wait(5)
    assert host.story(good)[-1] == ("rolled", 4)
    assert host.story(pixels)[-1] == ("rolled", 5)
    assert ("lost", None) not in host.story(pixels)
    assert host.problems["godice_unreachable"]["die"] == stuck.id

    stuck.stalls_at = None
    bench.wait(8)
    assert host.status(stuck)["linked"]
    assert host.problems == {}
    assert len(host.node.ble.links) == 2


def test_a_pico_cancels_an_attempt_that_would_wait_for_ever(bench):
    host, die = table(bench, board="picow")
    die.stalls_at = "connect"
    bench.wait(3)
    die.stalls_at = None
    bench.wait(7)
    assert host.story(die) == [("placed", 2)]


def test_the_address_type_comes_from_the_scan(bench):
    host, die = table(bench)
    die.address_type = 0
    bench.wait(3)
    assert host.status(die)["linked"]


def test_a_link_that_nobody_waits_for_is_closed(bench):
    host, _ = table(bench)
    stranger = bench.radio.add_godice()
    bench.wait(3)
    host.node.ble.gap_connect(stranger.address_type, stranger.address)
    bench.wait(0.15)
    bench.wait(1)
    assert [link.die for link in host.node.ble.links.values()] == bench.radio.dice[:1]
    assert stranger.central is None


def test_notifications_in_a_burst_keep_their_order_and_an_overflow_is_counted(bench):
    host, die = table(bench)
    bench.wait(3)
    die.extra += [b"R", b"S\x40\x00\x00", b"S\x40", b"Tap", b"R", b"S\xc0\x00\x00"]
    bench.wait(1)
    assert host.story(die)[1:] == [MOVING, ("rolled", 6), MOVING, ("rolled", 1)]
    die.extra += [b"Tap"] * 70
    bench.wait(2)
    assert host.heartbeat["counters"].items() >= {"bad_packets": 1, "radio_events_lost": 6}.items()


def test_a_roll_that_never_ends_is_asked_about(bench):
    host, die = table(bench)
    bench.wait(3)
    die.extra.append(b"R")
    bench.wait(12)
    assert host.story(die)[1:] == [MOVING, ("placed", 2)]


def test_the_charge_is_kept_fresh(bench):
    host, die = table(bench)
    bench.wait(3)
    die.battery = 12
    bench.wait(61)
    assert host.status(die)["battery"] == 12


def test_a_die_moves_to_another_node_without_being_called_lost(bench):
    first, die = table(bench)
    second = bench.add_node(board="esp32s3")
    bench.wait(3)
    first.connect, second.connect = [], [die.id]
    bench.wait(12)
    assert first.story(die) == second.story(die) == [("placed", 2)]


def test_dice_are_held_again_after_a_reboot(bench):
    host, die = table(bench)
    bench.wait(3)
    host.node.reboot()
    bench.wait(3)
    die.roll(3)
    bench.wait(2)
    assert host.story(die) == [("placed", 2), ("placed", 2), MOVING, ("rolled", 3)]
