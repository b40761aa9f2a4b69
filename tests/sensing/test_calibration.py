"""Calibrating a virtual rig whose gains nobody knows."""

from dataclasses import replace

import numpy as np
import pytest

from tests.sensing.listening import RIG, Table
from trestle.sensing.calibration import (
    BadCalibration,
    Weighing,
    calibrate,
    calibrate_reference,
    marked_spots,
    steady_counts,
    weigh_pieces,
)
from trestle.sensing.detector import Detector
from trestle.sensing.resonance import MIN_RESONANCE_HZ, tap_resonance_hz
from trestle.sensing.rig_file import dump_rig, pad_rig, parse_rig

COINS_G = 22.5
SPOTS = marked_spots((600, 600))


def level(plate):
    plate.samples(plate.now_s + 1.5)
    return steady_counts(plate.samples(plate.now_s + 1.5), [c.cell for c in plate.rig.cells])


def weigh(plate, at_mm=(0, 0), mass_g=COINS_G):
    empty = level(plate)
    plate.put_down(plate.now_s, mass_g, at_mm)
    loaded = level(plate)
    plate.lift(plate.now_s, mass_g, at_mm)
    return Weighing(mass_g, empty, loaded, at_mm)


def refusal(weighings, rig=RIG):
    with pytest.raises(BadCalibration) as caught:
        calibrate(rig, rig.surfaces[0].name, weighings)
    return caught.value


@pytest.fixture(scope="module")
def weighings():
    plate = Table(gain_error=0.2)
    return [weigh(plate, spot) for spot in SPOTS]


@pytest.mark.parametrize("seed", range(4))
def test_unknown_gains_are_recovered_to_2_mm(seed):
    plate = Table(seed=seed, gain_error=0.25, corrupt_share=0.01)
    random = np.random.default_rng(seed)
    aimed = [replace(weigh(plate, tuple(random.normal(s, 0.7))), at_mm=s) for s in SPOTS]
    result = calibrate(RIG, "plate", aimed)
    assert 0 < result.error_mm < 2.5
    assert 0 < result.error_mg < 120

    places_mm = random.uniform(-260, 260, (6, 2))
    for number, at_mm in enumerate(places_mm):
        plate.put_down(plate.now_s + 4 + 3 * number, 30, tuple(at_mm))
    found = Detector(parse_rig(dump_rig(result.rig))).feed(*plate.samples(plate.now_s + 23))
    assert [seen.mass_g for seen in found] == pytest.approx([30] * 6, abs=0.2)
    assert np.hypot(*(places_mm - [seen.at_mm for seen in found]).T).max() < 2


def test_a_reversed_cell_is_accepted_and_named(table):
    table.plant("reversed", 1)
    result = calibrate(RIG, "plate", [weigh(table, spot) for spot in SPOTS])
    assert result.reversed_cells == (1,)
    assert result.rig.cells[1].counts_per_g == pytest.approx(-2147, rel=0.02)


@pytest.mark.parametrize("pair", [(0, 1), (1, 3)])
def test_swapped_cells_are_named(table, pair):
    table.swap(*pair)
    error = refusal([weigh(table, spot) for spot in SPOTS])
    assert (error.code, error.sentence[:13]) == ("swapped", "Cells {} and {}".format(*pair))


@pytest.mark.parametrize(
    ("fault", "code"), [("dead", "dead"), ("silent", "silent"), ("saturated", "saturated")]
)
def test_a_failed_cell_is_named(table, fault, code):
    table.plant(fault, 3)
    with pytest.raises(BadCalibration, match="Cell 3") as caught:
        level(table)
    assert caught.value.code == code


def test_a_reading_with_a_hand_on_the_plate_is_refused(table):
    table.press(0, 15, duration_s=4)
    with pytest.raises(BadCalibration, match="not at rest"):
        level(table)


def test_a_reading_across_a_step_is_refused(table):
    table.put_down(2.2, COINS_G, press_g=0)
    with pytest.raises(BadCalibration, match="not at rest"):
        level(table)


@pytest.mark.parametrize("slip", [{"at_mm": (40.0, 0.0)}, {"mass_g": 15.0}])
def test_one_bad_weighing_is_named(weighings, slip):
    error = refusal([*weighings[:4], replace(weighings[4], **slip), *weighings[5:]])
    assert (error.code, error.weighing, error.sentence[:6]) == ("bad-spot", 4, "Spot 5")


def test_something_that_touches_the_plate_is_suspected(weighings):
    leaks = np.random.default_rng(0).uniform(1.0, 1.12, len(weighings))
    leaky = [replace(w, mass_g=w.mass_g * leak) for w, leak in zip(weighings, leaks, strict=True)]
    assert refusal(leaky).code == "bad-weights"


def test_marks_at_the_wrong_distance_are_refused(weighings):
    assert (
        refusal(
            [replace(w, at_mm=(w.at_mm[0] + 0.5 * w.at_mm[1], w.at_mm[1])) for w in weighings]
        ).code
        == "bad-places"
    )


def test_a_cell_that_carries_nothing_is_named(weighings):
    error = refusal([replace(w, loaded={**w.loaded, 2: w.empty[2] + 20}) for w in weighings])
    assert (error.code, error.sentence[:6]) == ("unloaded", "Cell 2")


def test_too_little_to_go_on_is_refused(weighings):
    assert refusal([]).code == "too-light"
    assert refusal([replace(w, mass_g=float("nan")) for w in weighings]).code == "too-light"
    assert refusal(weighings[:3]).code == "few-spots"
    assert refusal([replace(w, loaded=w.empty) for w in weighings]).code == "no-mass"


def test_a_pad_needs_one_mass():
    rig = pad_rig([None], 2)
    plate = Table(rig, gain_error=0.25)
    assert calibrate(rig, "pad 1", [weigh(plate)]).error_mg is None
    result = calibrate(rig, "pad 1", [weigh(plate), weigh(plate, mass_g=50)])
    assert (result.error_mm, result.rig.surfaces[1]) == (None, rig.surfaces[1])
    assert result.error_mg < 100
    plate.put_down(plate.now_s + 4, 7.0)
    (seen,) = Detector(result.rig).feed(*plate.samples(plate.now_s + 7))
    assert seen.mass_g == pytest.approx(7.0, abs=0.05)


def test_the_reference_cell_is_calibrated_alike():
    result = calibrate_reference(RIG, [Weighing(20, {4: 1000}, {4: 41_000})])
    assert result.rig.reference.counts_per_g == pytest.approx(2000)


def test_ten_pieces_give_the_mass_of_one(table):
    handful = weigh(table, mass_g=7.0)
    rig = weigh_pieces(RIG, "plate", "car", handful.empty, handful.loaded)
    assert rig.pieces.car.mass_g == pytest.approx(0.7, abs=0.02)
    assert rig.pieces.disc == RIG.pieces.disc
    with pytest.raises(BadCalibration, match="empty reading first"):
        weigh_pieces(RIG, "plate", "car", handful.loaded, handful.empty)


@pytest.mark.parametrize("hz", [12, 18, 23, 28, 36, 42])
def test_a_tap_gives_the_resonance(hz):
    plate = Table(resonance_hz=hz, corrupt_share=0.005)
    plate.tap(1.0, (20, -30))
    found_hz = tap_resonance_hz(plate.samples(3), RIG.surfaces[0])
    assert found_hz == pytest.approx(hz, abs=1)
    assert (found_hz < MIN_RESONANCE_HZ) == (hz < 25)


def test_no_tap_gives_no_resonance(table):
    assert tap_resonance_hz(table.samples(3), RIG.surfaces[0]) is None
    table.put_down(5, 20, press_g=0)
    assert tap_resonance_hz(table.samples(6), RIG.surfaces[0]) is None
