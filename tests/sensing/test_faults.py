"""What goes wrong with real converters must never become a move or an alarm."""

import numpy as np
import pytest

from tests.sensing.listening import RIG, Table, kinds, only
from trestle.sensing.recording import Samples

pytestmark = pytest.mark.slow

GRAM = RIG.cells[0].counts_per_g
CORRUPTIONS = {
    "zero": lambda words: 0,
    "all ones": lambda words: -1,
    "upper rail": lambda words: 0x7FFFFF,
    "lower rail": lambda words: -0x800000,
    "ones from bit 21": lambda words: 0x3FFFFF,
    "halved": lambda words: words // 2,
    "doubled": lambda words: words * 2,
    "4 g high": lambda words: words + int(4 * GRAM),
    "9 g low": lambda words: words - int(9 * GRAM),
}


def some(samples, share):
    return np.random.default_rng(0).random(len(samples.cell)) < share


@pytest.mark.parametrize("corrupt", CORRUPTIONS.values(), ids=CORRUPTIONS)
def test_corrupt_words_are_counted_and_change_nothing(table, corrupt):
    table.put_down(8, 1.75, (100, 0))
    table.fall(14, 2.5, (0, 0), (20, 0), 27)
    samples = table.samples(20)
    bad = some(samples, 0.03)
    samples.counts[bad] = corrupt(samples.counts[bad])
    found = table.detector.feed(*samples)
    assert kinds(found) == ["added", "fall", "moved"]
    assert found[0].mass_g == pytest.approx(1.75, abs=0.15)
    health = table.detector.health()
    assert sum(cell.rejected for cell in health.cells) == pytest.approx(bad.sum(), rel=0.08)
    assert health.trusted


def test_a_real_impact_is_not_taken_for_a_corrupt_word(table):
    for blow in range(20):
        table.fall(2 + blow, 2.5, (240, 240), (240, 240), 10 + 2 * blow)
    table.listen(23)
    assert [cell.rejected for cell in table.detector.health().cells] == [0] * 5


def test_a_wild_word_before_a_late_one_is_dropped(table):
    samples = table.samples(6)
    own = np.flatnonzero((samples.cell == 2) & (samples.time_s > 3))
    samples.counts[own[[0, 5]]] -= 30_000
    assert (
        table.detector.feed(*only(samples, np.delete(np.arange(len(samples.cell)), own[1:5]))) == []
    )
    assert table.detector.health().cells[2].rejected > 0


def test_words_that_end_in_ones_or_cross_zero_are_data(table):
    table.put_down(3, 8.0)
    samples = table.samples(6)
    samples.counts[samples.cell == 0] -= samples.counts[samples.cell == 0][:100].max() - 100
    samples.counts[(samples.cell == 1) & some(samples, 0.2)] |= 0xFF
    (seen,) = table.detector.feed(*samples)
    assert seen.mass_g == pytest.approx(8.0, abs=0.15)
    assert table.codes() == {}


def test_a_cell_that_reads_all_ones_half_the_time_is_named(table):
    samples = table.samples(8)
    samples.counts[some(samples, 0.5) & (samples.cell == 3) & (samples.time_s > 3)] = -1
    assert table.detector.feed(*samples) == []
    assert table.codes() == {3: "corrupt"}


@pytest.mark.parametrize("rate_hz", [70, 100])
def test_any_rate_near_80_is_measured_and_works(rate_hz):
    table = Table(rates_hz=(rate_hz, rate_hz + 0.5))
    table.fall(3, 2.5, (0, 0), (20, 0), 27)
    assert "fall" in kinds(table.listen(6))
    assert [cell.rate_hz for cell in table.detector.health().cells] == pytest.approx(
        [rate_hz] * 5, abs=1
    )


def test_a_slow_converter_weighs_but_says_that_it_is_deaf(table):
    table.plant("slow", 1)
    table.put_down(4, 3.5, (-100, 100))
    (seen,) = table.listen(8)
    assert seen.mass_g == pytest.approx(3.5, abs=0.15)
    health = table.detector.health()
    assert (health.trusted, health.hears_falls, table.codes()) == (True, False, {1: "slow"})
    assert 9.5 < health.cells[1].rate_hz < 12


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("dead", "dead"),
        ("stuck", "dead"),
        ("silent", "silent"),
        ("saturated", "saturated"),
        ("drifting", "drifting"),
        ("noisy", "noisy"),
    ],
)
@pytest.mark.parametrize("seed", [1, 2])
def test_a_failing_cell_is_named_and_play_resumes_after_it(fault, code, seed):
    table = Table(seed=seed)
    table.plant(fault, 2, at_s=4.3, until_s=20.3)
    table.put_down(17, 5.0, (-100, -100))  # entered by hand, so it must not count again
    assert table.listen(20) == []
    health = table.detector.health(20)
    assert (health.trusted, health.untrusted, table.codes()) == (False, ("plate",), {2: code})
    assert health.problems[0].sentence.startswith("Cell 2 (plate) ")

    assert table.listen(30) == []
    table.put_down(31, 1.75)
    assert kinds(table.listen(34)) == ["added"]
    assert table.detector.health(34).trusted


@pytest.mark.parametrize("fault", ["dead", "silent", "saturated"])
def test_without_its_reference_a_plate_weighs_and_raises_no_alarm(table, fault):
    table.plant(fault, 4, at_s=3)
    for at_s in (3.1, 6, 8):
        table.bump(at_s, 1.0)
    table.put_down(11, 1.75)
    assert kinds(table.listen(14)) == ["added"]
    health = table.detector.health()
    assert (health.trusted, health.hears_falls) == (True, False)
    assert health.problems[0].sentence.startswith("Cell 4 (reference) ")


def test_each_cells_noise_and_drift_are_measured(table):
    table.plant("drifting", 0)
    table.listen(15)
    drifting, sound, *_ = table.detector.health().cells
    assert drifting.drift_g_per_min == pytest.approx(9, abs=2)
    assert sound.drift_g_per_min == pytest.approx(0, abs=2)
    assert sound.noise_g == pytest.approx(75 / GRAM, rel=0.2)


@pytest.mark.parametrize("seed", range(20))
def test_a_touch_as_a_cell_starts_to_drift_adds_no_car(seed):
    table = Table(seed=seed)
    table.plant("drifting", 1, at_s=3)
    table.press(7, 5, duration_s=0.8)
    assert table.listen(11) == []


def test_building_disc_by_disc_is_no_drift(table):
    for disc in range(15):
        table.put_down(2 + 1.8 * disc, 1.75, (200, 200))
    assert kinds(table.listen(31)) == ["added"] * 15


@pytest.mark.parametrize("missing_s", [0.1, 0.6, 30])
def test_a_gap_with_nothing_in_it_gives_nothing(table, missing_s):
    table.listen(4)
    table.samples(4 + missing_s)
    assert table.listen(7 + missing_s) == []
    assert table.detector.health().gaps == (missing_s > 0.5)


def test_a_gap_is_reported_and_bridged(table):
    table.put_down(6, 3.5, (100, 100))
    table.fall(8, 0.4, (0, 0), (10, 0), 30)
    table.listen(4)
    table.samples(12)
    (seen,) = table.listen(15)
    assert (seen.kind, seen.after, seen.mass_g) == ("added", "gap", pytest.approx(3.5, abs=0.2))
    health = table.detector.health()
    assert health.last_gap_s == pytest.approx((4, 12), abs=0.1)
    assert [problem.code for problem in health.problems] == ["gap"]


def test_a_short_gap_cannot_turn_a_lift_into_a_fall(table):
    table.lift(3, 2.5)
    table.listen(3.0)
    table.samples(3.2)
    assert kinds(table.listen(6)) == ["removed"]


def test_a_node_that_stops_is_silent(table):
    table.listen(3)
    assert {cell.code for cell in table.detector.health(now_s=6).cells} == {"silent"}


def test_samples_sent_twice_count_once(table):
    table.put_down(2, 1.75)
    found = []
    for tenth in range(1, 50):
        batch = table.samples(tenth / 10)
        found += table.detector.feed(*batch) + table.detector.feed(*batch)
    assert kinds(found) == ["added"]


def test_a_clock_that_is_set_back_loses_only_a_moment(table):
    table.listen(10)
    table.put_down(13, 1.75)
    time_s, cell, counts = table.samples(16)
    (seen,) = table.detector.feed(*Samples(time_s - 8, cell, counts))
    assert (seen.kind, seen.at_s) == ("added", pytest.approx(5, abs=0.2))


@pytest.mark.parametrize(("room", "problems"), [("nominal", []), ("harsh", ["draughty"])])
def test_a_draught_is_measured(room, problems):
    table = Table(room=room)
    assert table.listen(40) == []
    assert [problem.code for problem in table.detector.health().problems] == problems


def test_a_plate_that_never_rests_is_reported(table):
    table.press(2, 20, duration_s=40)
    table.listen(35)
    assert [problem.code for problem in table.detector.health().problems] == ["restless"]
