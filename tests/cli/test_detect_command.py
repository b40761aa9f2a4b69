"""`trestle detect`, also on recordings of a real cell."""

import csv
import json

import pytest
from click.testing import CliRunner

from tests.sensing.listening import RIG
from trestle.cli.main import main
from trestle.sensing.recording import write_recording
from trestle.sensing.rig_file import dump_rig

SCALE = """
[[surface]]
name = "scale"
size_mm = [120, 120]
cells = [{ cell = 0, at_mm = [0, 0], counts_per_g = 1540.0 }]
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, table):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rig.toml").write_text(dump_rig(RIG))
    table.put_down(2, 3.5, (100, -50))
    table.fall(5, 2.5, (0, 0), (30, 0), 27)
    with write_recording(tmp_path / "play.csv.gz") as write:
        write(*table.samples(8))


def detect(*arguments):
    return CliRunner().invoke(main, ["detect", *arguments])


def test_json_has_an_object_for_each_observation_of_each_file():
    result = detect("play.csv.gz", "play.csv.gz", "--rig", "rig.toml", "--json")
    found = [json.loads(line) for line in result.output.splitlines()]
    assert [seen["kind"] for seen in found] == ["added", "fall", "moved"] * 2
    added = found[0]
    assert added["file"] == "play.csv.gz"
    assert added["at_s"] < added["decided_s"] < 4
    assert [added["mass_g"], *added["at_mm"]] == pytest.approx([3.5, 100, -50], rel=0.15)
    assert "mass_g" not in found[2]


def test_text_has_a_line_for_each_observation():
    added, fall, moved = detect("play.csv.gz", "--rig", "rig.toml").output.splitlines()
    assert ("added" in added, "fall" in fall, moved.endswith("after the fall")) == (True,) * 3


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("rig.toml", "version = 9", "rig.toml: version: this rig is version 9"),
        ("play.csv.gz", "time_s,cell,counts\n0,0,x\n", "play.csv.gz: line 2: counts"),
        ("play.csv.gz", "time_s,cell,counts\n0,0,5\n", "play.csv.gz: cell 1: it is in the rig"),
        ("play.csv.gz", None, "play.csv.gz: No such file"),
    ],
)
def test_bad_input_is_one_line_and_status_2(tmp_path, name, text, message):
    (tmp_path / name).unlink()
    if text:
        (tmp_path / name).write_text(text)
    result = detect("play.csv.gz", "--rig", "rig.toml", "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert message in line


def test_a_failed_cell_is_named_beside_the_json(tmp_path, table):
    table.plant("dead", 2, at_s=9)
    with write_recording(tmp_path / "dead.csv") as write:
        write(*table.samples(13))
    result = detect("dead.csv", "--rig", "rig.toml", "--json")
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr.startswith("dead.csv: Cell 2 (plate) sends the same reading")


@pytest.fixture
def real_cell(data_dir, tmp_path):
    def observations(name):
        with (data_dir / "hx711" / f"coffee_{name}.csv").open() as file:
            lines = [f"{row['time']},0,{row['data']}\n" for row in csv.DictReader(file)]
        (tmp_path / "real.csv").write_text("time_s,cell,counts\n" + "".join(lines))
        (tmp_path / "scale.toml").write_text(SCALE)
        result = detect("real.csv", "--rig", "scale.toml", "--json")
        assert result.exit_code == 0
        return [json.loads(line) for line in result.stdout.splitlines()]

    return observations


@pytest.mark.parametrize("name", ["steadystate", "startup"])
def test_a_real_cell_at_rest_gives_nothing(real_cell, name):
    assert real_cell(name) == []


def test_a_real_brew_gives_its_five_pours(real_cell):
    found = real_cell("brew")
    assert {seen["kind"] for seen in found} == {"added"}
    *pours, top_up = (seen["mass_g"] for seen in found)
    assert pours == pytest.approx([50] * 5, abs=5)
    assert top_up == pytest.approx(
        1.5, abs=0.2
    )  # plain in the signal, two seconds after the last pour
