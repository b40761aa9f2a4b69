"""Fell, check this, or fine."""

import pytest

from tests.bench import _episodes
from tests.bench.sensing import score
from tests.sensing.listening import RIG, Table, kinds
from trestle.sensing.detector import Detector, detect_recording
from trestle.sensing.rig_file import pad_rig, parse_rig


def test_a_falling_stick_raises_the_alarm_and_is_then_weighed(table):
    table.fall(3, 2.5, (100, 100), (100, 130), 27)
    alarm, settled = table.listen(6)
    assert alarm.kind == "fall"
    assert alarm.decided_s - table.falls_s[0] < 0.25
    assert alarm.mass_g == pytest.approx(2.5, abs=0.7)
    assert alarm.at_mm == pytest.approx((100, 100), abs=30)
    assert (settled.kind, settled.after) == ("moved", "fall")
    assert settled.moment_g_mm == pytest.approx((0, 75), abs=25)


def test_an_alarm_keeps_the_signal_around_it(table):
    table.fall(3, 2.5, (0, 0), (10, 0), 27)
    alarm, settled = table.listen(6)
    trace = alarm.trace
    peak = trace.weight_g.index(max(trace.weight_g))
    assert trace.start_s + peak * trace.step_s == pytest.approx(alarm.at_s, abs=0.05)
    assert min(trace.weight_g[:peak]) < -2
    assert len(trace.table_g) == len(trace.weight_g) < len(settled.trace.weight_g)


def test_a_collapse_is_one_alarm(table):
    for piece in range(6):
        table.fall(3 + 0.15 * piece, 1.75, (0, 0), (20 * piece, 0), 45 - 5 * piece)
    assert kinds(table.listen(7)).count("fall") == 1


def test_a_car_that_falls_under_a_pressing_hand_is_worth_a_check(table):
    table.press(3, 6, (0, 0), 1.0)
    table.fall(3.4, 0.4, (60, 0), (70, 0), 40)
    assert kinds(table.listen(6)) == ["check", "moved"]


def test_a_stick_that_leaves_the_plate_is_no_removal(table):
    table.fall(3, 2.5, (280, 0), None, 27)
    alarm, settled = table.listen(6)
    assert (alarm.kind, settled.kind, settled.after) == ("check", "removed", "check")
    assert alarm.at_mm == pytest.approx((280, 0), abs=25)


def test_a_fall_in_a_bump_is_known_by_what_moved(table):
    table.bump(3, 2.0)
    table.fall(3.05, 5.0, (0, 0), (40, 0), 18)
    assert "fall" in kinds(table.listen(7))


def test_a_fall_is_heard_over_footsteps(table):
    table.footsteps(2, steps=8, m_s2=0.04)
    table.fall(3.3, 2.5, (0, 0), (2, 0), 36)
    assert {"fall", "check"} & set(kinds(table.listen(4)))


@pytest.mark.parametrize("m_s2", [0.1, 0.5, 3.0])
def test_a_bump_alone_is_fine(table, m_s2):
    table.bump(3, m_s2)
    assert kinds(table.listen(7)) == ["bump"]


@pytest.mark.parametrize("seed", range(4))
def test_bumps_are_still_fine_when_a_city_has_doubled_the_plates_weight(seed):
    table = Table(seed=seed)
    table.put_down(0, 550, press_g=0)
    for bump in range(6):
        table.bump(3 + 3 * bump, 2.0)
    assert "fall" not in kinds(table.listen(21))


def test_a_pad_tells_a_fall_from_a_lift_and_a_bump():
    table = Table(pad_rig([None], 2))
    table.bump(2, 2.0)
    table.lift(5, 1.25, surface="pad 1")
    table.fall(5, 1.25, (0, 0), None, 27, surface="pad 2")
    found = {(seen.surface, seen.kind) for seen in table.listen(8)}
    assert found == {("pad 1", "removed"), ("pad 2", "fall"), ("pad 2", "removed")}


def test_idle_minutes_with_corrupt_words_give_nothing():
    assert Table(corrupt_share=0.01).listen(240) == []


def assert_meets_the_targets(figures):
    assert figures["fall_road_as_fall_percent"] >= 98
    assert figures["fall_car_as_fall_percent"] >= 95
    assert figures["fall_while_placing_as_fall_or_check_percent"] >= 75
    assert figures["other_with_no_fall_percent"] >= 99
    assert figures["other_with_no_fall_or_check_percent"] >= 95
    assert figures["median_fall_delay_s"] <= 0.25


def test_the_reference_episodes(data_dir):
    rig = parse_rig((data_dir / "plate" / "rig.toml").read_text())
    assert_meets_the_targets(score(rig, _episodes.recorded(data_dir)))


def test_simulated_episodes():
    assert_meets_the_targets(score(RIG, _episodes.simulated(RIG, seed=1000, each=12)))


def test_a_whole_game_with_corrupt_words_has_no_alarm(data_dir):
    rig = parse_rig((data_dir / "plate" / "rig.toml").read_text())
    found = kinds(detect_recording(data_dir / "plate" / "games" / "04.csv.gz", Detector(rig)))
    assert found.count("added") > 80
    assert not {"fall", "check"} & set(found)
