"""The computer's date may do anything, while the host runs or while it is off."""

import json

import pytest

from tests.play.playing import ROLL, draw_round, logged, rolls, throw
from trestle.play.access import OWNER

JUMPS_S = [-1800, -20, -(10**9), 45, 10**9]


@pytest.mark.parametrize("jump_s", JUMPS_S)
@pytest.mark.parametrize("restart", [None, "host", "host and node"])
def test_dice_go_on_counting(evening, jump_s, restart):
    dice = evening.add_dice()
    phones = evening.start("railroad-ink", ["Ann"])
    evening.table.play(OWNER, ROLL)
    draw_round(evening, phones)
    version, evening.date_ahead_s = evening.table.view.version, jump_s
    if restart == "host and node":
        evening.cables["dice-1"].node.reboot()
    if restart:
        evening.restart_host(down_s=3)
    evening.advance(6)
    throw(evening, dice, [4, 3, 2, 1])
    evening.advance(4)
    assert rolls(evening)[1:] == [[4, 3, 2, 1]]
    # With no node to say otherwise, a later date is only a longer stop.
    unknowable = restart == "host and node" and jump_s > 0
    assert ("clock-changed" in evening.notices) == (abs(jump_s) > 30 and not unknowable)
    assert evening.table.view.version > version


def test_a_roll_made_during_a_power_cut_counts_though_the_host_wakes_in_the_past(evening):
    dice = evening.add_dice()
    evening.start("railroad-ink", ["Ann"])
    evening.stop_host()
    throw(evening, dice, [4, 3, 2, 1])
    evening.advance(90)
    evening.date_ahead_s = -3600
    evening.start_host()
    evening.advance(8)
    assert rolls(evening) == [[4, 3, 2, 1]]


@pytest.mark.parametrize(
    ("jump_s", "down_s"), [(-1800, 0), (10**7, 0), (-1800, 9), (-6, 9), (10**7, 9)]
)
def test_no_piece_is_lost_or_doubled(evening, jump_s, down_s):
    plate = evening.add_plate(room="calm")
    evening.start("tokyo-highway", ["Ann", "Bo"])
    for after_s, mass_g in ((2, 7), (6, 4), (17, 3)):
        plate.put_down(evening.now_s + after_s, mass_g, (100, 50))
    evening.advance(5.5)
    evening.date_ahead_s = jump_s
    if down_s:
        evening.restart_host(down_s)
    evening.advance(16 - down_s)
    seen = [(round(each["mass_g"]), each["after"]) for each in logged(evening, "weight")]
    assert seen == [(7, None), (4, None), (3, None)]


def test_a_game_is_dated_by_the_date_and_the_jump_is_told_once(evening):
    evening.date_ahead_s = -86400
    evening.advance(1)
    assert evening.table.view.notices[0].text.startswith("The host's clock went back by 24 hours")
    evening.start("railroad-ink", ["Ann"])
    evening.advance(70)
    evening.table.play(OWNER, ROLL)
    evening.table.stop(OWNER)
    file = json.loads(evening.history.export(evening.game.id))
    times_s = [file["started_s"] + 70, file["ended_s"], file["moves"][0]["at_s"]]
    assert times_s == pytest.approx([evening.date()] * 3, abs=0.01)
    evening.restart_host(down_s=5)
    evening.advance(1)
    assert evening.notices == []
