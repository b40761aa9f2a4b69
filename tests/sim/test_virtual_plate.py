"""The simulator against the figures that it was built from."""

import numpy as np
import pytest

from tests.sensing.listening import RIG, Table, kinds
from trestle.sensing.detector import Detector
from trestle.sensing.recording import write_recording
from trestle.sensing.rig_file import pad_rig
from trestle.sim.plate import ROOMS, Playback
from trestle.sim.plate.playback import merge
from trestle.sim.plate.room import Draught


def grams(samples, cell):
    own = samples.cell == cell
    counts = samples.counts[own]
    return samples.time_s[own], (counts - counts[:60].mean()) / RIG.cells[cell].counts_per_g


def test_a_seed_gives_the_same_words_however_they_are_asked_for():
    whole, stepped = Table(corrupt_share=0.01), Table(corrupt_share=0.01)
    for plate in (whole, stepped):
        plate.put_down(3.9, 5, (10, 20))
    pieces = merge(stepped.samples(tenth / 10) for tenth in range(1, 91))
    assert all(map(np.array_equal, pieces, whole.samples(9)))
    assert not np.array_equal(pieces.counts[:50], Table(seed=2).samples(9).counts[:50])


def test_noise_has_the_size_and_colour_of_a_real_converters(table):
    samples = table.samples(120)
    seconds = samples.counts[samples.cell == 4][:9000].reshape(-1, 200)
    noise = (seconds - seconds.mean(axis=1, keepdims=True)).ravel()
    assert noise.std() == pytest.approx(75, rel=0.05)
    alike = [np.corrcoef(noise[:-lag], noise[lag:])[0, 1] for lag in (1, 2, 3)]
    assert alike == pytest.approx([0.49, 0.05, 0.0], abs=0.04)


@pytest.mark.parametrize(("room", "rms_g"), [("calm", 0.008), ("nominal", 0.034), ("harsh", 0.135)])
def test_draughts_have_their_estimated_force(room, rms_g):
    _, loads = Draught(np.random.default_rng(0), ROOMS[room], (600, 600)).over(0, 2000)
    assert loads[0].std() == pytest.approx(rms_g, rel=0.12)


def test_a_fall_returns_the_momentum_that_it_took(table):
    table.fall(1, 20, (0, 0), (0, 0), 40)
    times_s, load_g = grams(table.samples(2.5), 0)
    lacking_g_s = np.cumsum(load_g[1:] * np.diff(times_s))
    assert lacking_g_s.min() == pytest.approx(-20 / 4 * 0.09, rel=0.25)
    assert lacking_g_s[-1] == pytest.approx(0, abs=0.08)


def test_a_bump_reaches_plate_and_reference_by_their_masses(table):
    table.footsteps(1, strides=1, m_s2=0.5)
    samples = table.samples(2)
    assert 4 * grams(samples, 0)[1].max() == pytest.approx(23, rel=0.35)
    assert grams(samples, 4)[1].max() == pytest.approx(15, rel=0.2)


def test_music_shakes_plate_and_reference_until_it_ends(table):
    assert table.music(1, 5, m_s2=0.3) == 6
    samples = table.samples(10)
    for cell in (0, 4):
        times_s, load_g = grams(samples, cell)
        assert load_g[(times_s > 1) & (times_s < 6)].std() > 3 * load_g[times_s > 7].std()


def test_drumming_and_a_gust_press_and_leave_nothing(table):
    gust_s = table.drum(1, (250, 250), force_g=20) + 1
    end_s = table.gust(gust_s, 2, (250, 250))
    times_s, load_g = grams(table.samples(end_s + 2), 0)
    assert load_g[times_s < gust_s].max() > 1
    assert load_g[times_s > gust_s].max() == pytest.approx(1.5, rel=0.4)
    assert load_g[times_s > end_s + 1].mean() == pytest.approx(0, abs=0.08)


def test_a_rough_plate_creeps_under_a_load_and_warms():
    creeping, warming = Table(creep_share=0.01), Table(warming_g=2)
    creeping.put_down(1, 400, press_g=0)
    times_s, load_g = grams(creeping.samples(100), 0)
    crept_g = load_g[times_s > 95].mean() - load_g[(times_s > 2) & (times_s < 3)].mean()
    assert crept_g == pytest.approx(1, abs=0.25)
    samples = warming.samples(300)
    assert max(abs(grams(samples, cell)[1][-80:].mean()) for cell in range(5)) > 0.5


def test_the_past_cannot_be_changed(table):
    table.samples(2)
    with pytest.raises(ValueError, match="past"):
        table.put_down(1, 1.75)


def test_each_node_gets_its_own_cells_by_channel():
    plate = Table(pad_rig(["east", "west"], 2))
    east, west = plate.wired_to("east"), plate.wired_to("west")
    plate.put_down(1, 10, surface="pad 4")
    assert np.ptp(grams(east.samples(3), 1)[1]) < 1
    late = merge([west.samples(0.5), west.samples(3)])
    assert set(late.cell.tolist()) == {0, 1}
    assert grams(late, 1)[1][-1] == pytest.approx(10, abs=0.3)


def test_playback_idles_before_and_after_its_recording(tmp_path, table):
    table.fall(2, 2.5, (0, 0), (30, 0), 27)
    with write_recording(tmp_path / "fall.csv") as write:
        write(*table.samples(4))
    playback, detector = Playback(tmp_path / "fall.csv", start_s=5), Detector(RIG)
    found = [seen for tenth in range(150) for seen in detector.feed(*playback.samples(tenth / 10))]
    assert (kinds(found), found[0].at_s) == (["fall", "moved"], pytest.approx(7.1, abs=0.1))
    health = detector.health(15)
    assert (health.trusted, health.gaps) == (True, 0)
