"""Pieces that come, go and slide."""

import json

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from tests.sensing.listening import RIG, Table, kinds, only
from trestle.sdk import Observation
from trestle.sensing.detector import Detector
from trestle.sensing.rig import Rig
from trestle.sensing.rig_file import pad_rig


def play_a_turn(plate):
    plate.put_down(2, 5.25, (100, -50))
    plate.lay(4, 2.5, (-30, -50), (100, -50))
    plate.put_down(7, 0.4, (35, -50))
    plate.bump(9, 1.0)
    plate.fall(12, 2.5, (35, -50), (40, -20), 27)
    return plate.samples(15)


def test_a_column_a_stick_and_a_car_are_weighed_and_placed(table):
    column, stick, car, *_ = table.detector.feed(*play_a_turn(table))
    assert kinds([column, stick, car]) == ["added"] * 3
    assert [column.mass_g, stick.mass_g, car.mass_g] == pytest.approx([5.25, 2.5, 0.4], abs=0.15)
    assert [column.at_s, stick.at_s, car.at_s] == pytest.approx([2, 4, 7], abs=0.2)
    assert column.at_mm == pytest.approx((100, -50), abs=6)
    assert stick.at_mm == pytest.approx((35, -50), abs=12)


def test_a_lifted_stick_is_removed(table):
    table.lift(2, 2.5, (-120, 80))
    (seen,) = table.listen(4)
    assert (seen.kind, seen.mass_g) == ("removed", pytest.approx(2.5, abs=0.15))
    assert seen.change_g == -seen.mass_g
    assert seen.at_mm == pytest.approx((-120, 80), abs=12)


def test_a_slide_gives_mass_times_distance(table):
    table.slide(2, 7.0, (0, 100), (30, 100))
    (seen,) = table.listen(5)
    assert seen.kind == "moved"
    assert seen.moment_g_mm == pytest.approx((210, 0), abs=25)


def test_a_finger_places_a_car_better_than_its_weight_can(table):
    table.put_down(2, 0.4, (-200, 150), press_g=8)
    (seen,) = table.listen(5)
    assert seen.press_g == pytest.approx(8, rel=0.25)
    assert seen.to_mm == pytest.approx((-200, 150), abs=5)


@pytest.mark.parametrize(("force_g", "duration_s"), [(0.6, 0.7), (15, 0.3), (1200, 8)])
def test_a_touch_or_a_lean_changes_nothing(table, force_g, duration_s):
    table.press(2, force_g, (200, 200), duration_s)
    assert table.listen(4 + duration_s) == []


def test_a_stick_put_straight_back_changes_nothing(table):
    table.put_down(table.lift(2, 2.5, (50, 50)) + 0.4, 2.5, (50, 50), press_g=0)
    assert table.listen(5) == []


@pytest.mark.parametrize("room", ["calm", "nominal", "harsh"])
def test_the_stated_uncertainty_is_about_right(room):
    table = Table(room=room, gain_error=0)
    for disc in range(30):
        table.put_down(10 + 3 * disc, 1.75, (0, 0))
    found = table.listen(101)
    assert kinds(found) == ["added"] * 30
    assert 0.4 < np.std([(seen.change_g - 1.75) / seen.sd_g for seen in found]) < 1.5
    assert 0.4 < np.std([np.divide(seen.moment_g_mm, seen.sd_g_mm) for seen in found]) < 1.5


@pytest.mark.parametrize("rows", [1, 41, 1000])
def test_batching_makes_no_difference(rows):
    samples = play_a_turn(Table(corrupt_share=0.01))
    detector = Detector(RIG)
    batches = (only(samples, slice(at, at + rows)) for at in range(0, len(samples.cell), rows))
    piecemeal = [seen for batch in batches for seen in detector.feed(*batch)]
    assert piecemeal == Detector(RIG).feed(*samples)
    assert "fall" in kinds(piecemeal)


def test_nothing_is_decided_from_the_future(table):
    samples = play_a_turn(table)
    for seen in Detector(RIG).feed(*samples):
        assert seen in Detector(RIG).feed(*only(samples, samples.time_s <= seen.decided_s))


def test_epoch_times_work_as_well(table):
    samples = play_a_turn(table)
    late = Detector(RIG).feed(*samples._replace(time_s=samples.time_s + 1.8e9))
    early = Detector(RIG).feed(*samples)
    assert kinds(late) == kinds(early)
    assert [seen.at_s - 1.8e9 for seen in late] == pytest.approx(
        [seen.at_s for seen in early], abs=0.02
    )


def test_starting_in_the_middle_of_anything_invents_nothing(table):
    samples = play_a_turn(table)
    whole = Detector(RIG).feed(*samples)
    for start_s in np.arange(1.9, 12.6, 0.37):
        for seen in Detector(RIG).feed(*only(samples, samples.time_s > start_s)):
            assert any(seen.kind == s.kind and abs(seen.at_s - s.at_s) < 0.25 for s in whole)


def test_observations_survive_the_log(table):
    for seen in table.detector.feed(*play_a_turn(table)):
        stored = json.dumps(msgspec.to_builtins(seen), allow_nan=False)
        assert msgspec.json.decode(stored, type=Observation) == seen


def test_a_tile_reports_places_on_the_table():
    cells = [replace(c, at_mm=(c.at_mm[0] / 2 + 150, c.at_mm[1] / 2)) for c in RIG.cells[:4]]
    table = Table(Rig((replace(RIG.surfaces[0], size_mm=(300, 300), cells=tuple(cells)),)))
    table.put_down(2, 3.5, (200, 40))
    (seen,) = table.listen(5)
    assert seen.at_mm == pytest.approx((200, 40), abs=5)
    assert seen.moment_g_mm == pytest.approx((700, 140), abs=25)


def test_a_pad_feels_its_share_of_a_car():
    table = Table(pad_rig([None], 2))
    table.put_down(3, 0.15, surface="pad 2")
    (seen,) = table.listen(6)
    assert (seen.kind, seen.surface, seen.at_mm, seen.moment_g_mm) == ("added", "pad 2", None, None)


def test_a_late_node_holds_up_no_other():
    table = Table(pad_rig(["east", "west"], 1))
    table.put_down(2, 3.5, surface="pad 1")
    table.put_down(2, 7.0, surface="pad 2")
    samples = table.samples(25)
    (east,) = table.detector.feed(*only(samples, samples.cell == 0))
    assert table.detector.health().untrusted == ("pad 2",)
    (west,) = table.detector.feed(*only(samples, samples.cell == 1))
    assert [east.mass_g, west.mass_g] == pytest.approx([3.5, 7.0], abs=0.1)
    assert west.decided_s < 4
    assert table.detector.health().trusted


def test_odd_batches_are_harmless(table):
    assert table.detector.feed([], [], []) == []
    assert not table.detector.health().trusted
    assert table.detector.feed([float("nan"), 0.0], [0, 77], [1, 1]) == []
    assert table.detector.unknown_samples == 1
    table.put_down(2, 1.75)
    assert kinds(table.listen(5)) == ["added"]
