"""Fell, check this, or fine. Each claim is a rate over many plates, none of them trained on."""

from collections import Counter
from math import dist
from statistics import median

import numpy as np
import pytest
from msgspec.structs import replace

from tests.bench import _episodes
from tests.bench._following import grade_alarms, simulated
from tests.bench.sensing import score
from tests.sensing.listening import RIG, Table, kinds
from tests.support.recordings import detect_recording
from trestle.sensing.detector import Detector
from trestle.sensing.rig import Tuning
from trestle.sensing.rig_file import pad_rig, parse_rig

pytestmark = pytest.mark.slow

ALARMS = {"fall", "check"}


def tables(count=20, rig=RIG, **conditions):
    """Each with a source of chance for what is done on it."""
    for seed in range(count):
        yield Table(rig, seed, **conditions), np.random.default_rng(seed)


def outcomes(act, until_s=5, **setting):
    """The share of plates on which `act` ends as a `fall`, a `check` or `fine`."""
    counts = Counter()
    for table, random in tables(**setting):
        act(table, random)
        found = kinds(table.listen(until_s))
        counts["fall" if "fall" in found else "check" if "check" in found else "fine"] += 1
    return Counter({outcome: count / counts.total() for outcome, count in counts.items()})


def spot(random):
    return tuple(random.uniform(-220, 220, 2))


def drop(table, random, mass_g, at_s=3.0):
    x_mm, y_mm = spot(random)
    table.fall(at_s, mass_g, (x_mm, y_mm), (x_mm + 20, y_mm), random.uniform(18, 54))


def test_a_falling_stick_raises_the_alarm_at_once_and_is_then_weighed():
    delays_s, errors_g, errors_mm, errors_g_mm = [], [], [], []
    for table, _ in tables():
        table.fall(3, 2.5, (100, 100), (100, 130), 27)
        alarm, settled = table.listen(6)
        assert (alarm.kind, settled.kind, settled.after) == ("fall", "moved", "fall")
        delays_s.append(alarm.decided_s - table.falls_s[0])
        errors_g.append(abs(alarm.mass_g - 2.5))
        errors_mm.append(dist(alarm.at_mm, (100, 100)))
        errors_g_mm.append(dist(settled.moment_g_mm, (0, 75)))
    assert median(delays_s) < 0.25
    assert median(errors_g) < 0.5
    assert median(errors_mm) < 20
    assert median(errors_g_mm) < 20


def test_an_alarm_keeps_the_signal_around_it():
    for table, random in tables(5):
        drop(table, random, 2.5)
        alarm, settled = table.listen(6)
        trace = alarm.trace
        peak = trace.weight_g.index(max(trace.weight_g))
        assert trace.start_s + peak * trace.step_s == pytest.approx(alarm.at_s, abs=0.1)
        assert min(trace.weight_g[:peak]) < -2
        assert len(trace.table_g) == len(trace.weight_g) < len(settled.trace.weight_g)


def test_a_collapse_is_one_alarm():
    for table, _ in tables(10):
        for piece in range(6):
            table.fall(3 + 0.15 * piece, 1.75, (0, 0), (20 * piece, 0), 45 - 5 * piece)
        assert kinds(table.listen(7)).count("fall") == 1


@pytest.mark.parametrize("resonance_hz", [20, 30, 42])
def test_a_falling_car_is_heard_on_a_soft_plate_and_a_stiff_one(resonance_hz):
    found = outcomes(lambda table, random: drop(table, random, 0.4), resonance_hz=resonance_hz)
    assert found["fall"] >= 0.85
    assert found["fine"] <= 0.05


@pytest.mark.parametrize(("mass_g", "heard", "missed"), [(2.5, 0.9, 0.05), (0.4, 0.6, 0.15)])
def test_a_piece_that_falls_under_a_steadying_finger_is_heard(mass_g, heard, missed):
    def act(table, random):
        table.press(2.2, random.uniform(2, 15), spot(random), 1.6)
        drop(table, random, mass_g)

    found = outcomes(act, count=30)
    assert found["fall"] >= heard
    assert found["fine"] <= missed


def test_a_stick_that_leaves_the_plate_is_no_removal():
    doubted = 0
    for table, _ in tables():
        table.fall(3, 2.5, (280, 0), None, 27)
        *alarms, settled = table.listen(6)
        assert settled.kind == "removed"
        doubted += (kinds(alarms), settled.after) == (["check"], "check")
        assert all(dist(alarm.at_mm, (280, 0)) < 30 for alarm in alarms)
    assert doubted >= 17


def test_a_fall_in_a_bump_is_known_by_what_moved():
    def act(table, _):
        table.bump(3, 2.0)
        table.fall(3.05, 5.0, (0, 0), (40, 0), 18)

    assert outcomes(act, 7)["fall"] >= 0.9


@pytest.mark.parametrize("noise", ["footsteps", "music"])
def test_a_stick_is_heard_over(noise):
    def act(table, random):
        getattr(table, noise)(1, 8, m_s2=0.04)
        drop(table, random, 2.5, at_s=random.uniform(3, 4))

    assert outcomes(act)["fall"] >= 0.9


def bumps_under_a_city(table, random):
    table.put_down(0, random.uniform(0, 550), press_g=0)
    table.bump(3)
    table.bump(5.5)


def drumming(table, random):
    table.drum(2, (290, random.uniform(-290, 290)))
    table.drum(5, (random.uniform(-290, 290), -290))


def building_under_a_wrist(table, random):
    table.press(2, random.uniform(80, 500), (270, 0), 2.5)
    table.put_down(3, 3.5, spot(random))
    table.lay(3.8, 2.5, (0, 0), (130, 0))


def building_to_music(table, random):
    table.music(0, 8)
    table.put_down(2, 3.5, spot(random))
    table.lift(4, 3.5, spot(random))
    table.lay(5, 2.5, (0, 0), (130, 0))


@pytest.mark.parametrize(
    "act", [bumps_under_a_city, drumming, building_under_a_wrist, building_to_music]
)
def test_nothing_falls_in(act):
    found = outcomes(act, 8, count=25, corrupt_share=0.002)
    assert found["fall"] == 0
    assert found["fine"] >= 0.9


@pytest.mark.parametrize(("m_s2", "felt"), [(0.1, 5), (0.5, 10), (3.0, 10)])
def test_a_bump_alone_is_a_bump_unless_it_is_too_faint_to_feel(m_s2, felt):
    found = []
    for table, _ in tables(10):
        table.bump(3, m_s2)
        found.append(kinds(table.listen(7)))
    assert all(each in (["bump"], []) for each in found)
    assert found.count(["bump"]) >= felt


def test_a_pad_tells_a_fall_from_a_lift_and_a_bump():
    right = 0
    for table, _ in tables(rig=pad_rig([None], 2)):
        table.bump(2, 2.0)
        table.lift(5, 1.25, surface="pad 1")
        table.fall(5, 1.25, (0, 0), None, 27, surface="pad 2")
        found = {(seen.surface, seen.kind) for seen in table.listen(8)}
        right += found == {("pad 1", "removed"), ("pad 2", "fall"), ("pad 2", "removed")}
    assert right >= 17


def test_idle_minutes_with_corrupt_words_give_nothing():
    assert [table.listen(30) for table, _ in tables(8, corrupt_share=0.01)] == [[]] * 8


def test_each_sensitivity_hears_more_than_the_last_and_off_still_weighs():
    def faint(table, random):
        table.fall(3, random.uniform(0.1, 0.4), (0, 0), (20, 0), 12)

    rigs = [replace(RIG, tuning=Tuning(each)) for each in ("off", "low", "normal", "high")]
    off, low, normal, high = (1 - outcomes(faint, 4, rig=rig)["fine"] for rig in rigs)
    assert 0 == off < low < normal < high
    for table, _ in tables(5, rigs[0]):
        table.bump(3, 2.0)
        table.fall(3.05, 5.0, (0, 0), (40, 0), 18)
        table.fall(7, 2.5, (280, 0), None, 27)
        assert kinds(table.listen(10)) == ["bump", "moved", "removed"]


def test_a_room_is_too_loud_only_while_the_bass_drowns_a_car():
    def is_loud(table, until_s):
        table.listen(until_s)
        return "loud" in [problem.code for problem in table.detector.health().problems]

    for m_s2, expected in ((0.005, 0), (0.15, 4)):
        loud = 0
        for table, _ in tables(5):
            table.music(0, 20, m_s2)
            loud += is_loud(table, 20)
            assert not is_loud(table, 32)
        assert loud >= expected if expected else loud == 0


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
    assert_meets_the_targets(score(RIG, _episodes.simulated(RIG, seed=1000, each=20)))


def test_a_whole_game_with_corrupt_words_has_no_alarm(data_dir):
    rig = parse_rig((data_dir / "plate" / "rig.toml").read_text())
    found = kinds(detect_recording(data_dir / "plate" / "games" / "04.csv.gz", Detector(rig)))
    assert found.count("added") > 80
    assert not ALARMS & set(found)


def test_whole_games_with_ordinary_habits_and_collapses():
    counts, plain, games = Counter(), Counter(), 5
    for seed in range(games):
        game = simulated("brisk+steadying+wrist+fidget+collapses", seed)
        detector = Detector(game.rig)
        seen = [each for batch in game.samples for each in detector.feed(*batch)]
        falls = game.truth["falls"]
        counts += grade_alarms(seen, falls)
        # A finger can tremble by ten times a car's weight. That case has a rate of its own, above.
        plain += grade_alarms(seen, [f for f in falls if f["kind"] != "car" or not f["under_hand"]])
    assert plain["falls"] >= 10
    assert plain["heard"] >= 0.85 * plain["falls"]
    assert plain["noticed"] >= 0.95 * plain["falls"]
    assert counts["false_falls"] <= 1
    assert counts["false_checks"] <= games
