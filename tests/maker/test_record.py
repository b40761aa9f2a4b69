import json
import signal

import numpy as np
import pytest
from click.testing import CliRunner

from tests.devices.workshop import plug_in
from trestle.cli.main import main
from trestle.play.access import OWNER
from trestle.sensing.recording import Samples, read_recording
from trestle.sensing.rig_file import default_rig, pad_rig
from trestle.sim.plate import VirtualPlate

pytestmark = pytest.mark.slow


def detected(summary):
    result = CliRunner().invoke(
        main, ["detect", summary["file"], "--rig", summary["rig"], "--json"]
    )
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def at(evening, trestle, after_s, action):
    """Do `action` once, that long into the command."""
    due_s = [evening.now_s + after_s]

    def check():
        if due_s and evening.now_s >= due_s[0]:
            due_s.clear()
            action()

    trestle.while_waiting.append(check)


def assert_every_word_once(path, seed):
    """The same seed gives the same words, so an idle twin of the plate knows what was sent."""
    rows, sent = (
        Samples.joined(list(read_recording(path))),
        VirtualPlate(default_rig(), seed).samples(90),
    )
    for cell in range(5):
        recorded, words = rows.counts[rows.cell == cell], sent.counts[sent.cell == cell]
        assert recorded.tobytes() in words.tobytes()
    return rows


def test_detect_reads_what_was_recorded(evening, trestle, tmp_path):
    plate = evening.add_plate()
    plate.put_down(evening.now_s + 4, 7.0, (100, -50))
    result = trestle("record", tmp_path / "evening.csv.gz", "--seconds", 8, "--json")
    (summary,) = result.objects
    assert summary["rig"] == str(tmp_path / "evening.rig.toml")
    assert summary["seconds"] == pytest.approx(8, abs=0.02)
    assert (summary["gaps"], summary["silent_cells"]) == (0, [])
    (added,) = detected(summary)
    assert added["at_s"] == pytest.approx(4, abs=0.3)
    assert [added["mass_g"], *added["at_mm"]] == pytest.approx([7, 100, -50], rel=0.1)


def test_pads_on_two_nodes_keep_the_rigs_cell_numbers(evening, trestle, tmp_path):
    rig = pad_rig(["east", "west"], 2)
    plate = plug_in(evening, rig, channels=2)
    evening.venue.devices.set_rig("1", rig)
    plate.put_down(evening.now_s + 4, 7.0, surface="pad 4")
    (summary,) = trestle("record", tmp_path / "pads.csv", "--seconds", 8, "--json").objects
    assert [(each["kind"], each["surface"]) for each in detected(summary)] == [("added", "pad 4")]


def test_ctrl_c_ends_with_a_whole_file(evening, trestle, tmp_path):
    evening.add_plate(seed=7)
    at(evening, trestle, 3, lambda: signal.raise_signal(signal.SIGINT))
    result = trestle("record", tmp_path / "short.csv.gz")
    assert result.exit_code == 0
    rows = assert_every_word_once(tmp_path / "short.csv.gz", seed=7)
    assert f"in {len(rows.cell):,} rows" in result.stdout
    assert 2.5 < rows.time_s.max() < 3.5
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_an_outage_of_the_node_loses_no_word(evening, trestle, tmp_path):
    evening.add_plate(seed=7)
    cable = evening.cables["plate-1"].node.cable
    at(evening, trestle, 2, lambda: setattr(cable, "plugged", False))
    at(evening, trestle, 17, lambda: setattr(cable, "plugged", True))
    (summary,) = trestle("record", tmp_path / "outage.csv", "--seconds", 12, "--json").objects
    rows = assert_every_word_once(tmp_path / "outage.csv", seed=7)
    assert (summary["gaps"], np.ceil(rows.time_s.max())) == (0, 12)


def test_it_goes_on_after_the_host_has_restarted(evening, trestle, tmp_path):
    evening.add_plate()
    at(evening, trestle, 2, evening.stop_host)
    at(evening, trestle, 6, evening.start_host)
    result = trestle("record", tmp_path / "restart.csv", "--seconds", 10, "--json")
    assert (result.exit_code, round(result.objects[0]["seconds"])) == (0, 10)
    assert detected(result.objects[0]) == []


def test_a_host_that_stays_away_leaves_what_came_before(evening, trestle, tmp_path):
    evening.add_plate(seed=7)
    at(evening, trestle, 2, lambda: (evening.stop_host(), evening.cables.clear()))
    result = trestle("record", tmp_path / "cut.csv")
    assert result.exit_code == 1
    assert "Nothing answers" in result.stderr
    assert len(assert_every_word_once(tmp_path / "cut.csv", seed=7).cell) > 500


@pytest.mark.parametrize("taken", ["old.csv", "old.rig.toml"])
def test_nothing_is_overwritten(evening, trestle, tmp_path, taken):
    evening.add_plate()
    (tmp_path / taken).write_text("precious")
    result = trestle("record", tmp_path / "old.csv", "--seconds", 1)
    assert (result.exit_code, result.stderr) == (2, f"Error: {tmp_path / taken}: File exists\n")
    assert {path.name: path.read_text() for path in tmp_path.glob("old*")} == {taken: "precious"}


def test_with_nothing_to_record_it_says_why_and_makes_no_file(evening, trestle, tmp_path):
    def refusal(*flags):
        result = trestle("record", tmp_path / "none.csv", *flags)
        assert result.exit_code == 2
        assert not list(tmp_path.glob("none*"))
        return result.stderr

    assert "No table has a rig" in refusal()
    assert "no table 7" in refusal("--table", 7)
    assert "not a number" in refusal("--seconds", "nan")
    evening.venue.devices.set_rig("1", default_rig())
    assert "cell 0 is not online" in refusal()
    evening.venue.devices.set_rig(evening.venue.add_table(OWNER, "").id, default_rig())
    assert "Choose one with --table" in refusal()
