import json

import pytest
from click.testing import CliRunner

from tests.bench._following import as_line, is_right
from trestle.cli.main import main
from trestle.games.highway.rules import default_options
from trestle.games.highway.sim import Builder, plan_game
from trestle.sensing.recording import write_recording
from trestle.sensing.rig_file import default_rig, dump_rig, pad_rig
from trestle.sim.plate import VirtualPlate

pytestmark = pytest.mark.slow


def follow(*arguments):
    return CliRunner().invoke(main, ["follow", *map(str, arguments)])


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """Five roads, with a collapse and its repair before the last."""
    folder, rig = tmp_path_factory.mktemp("follow"), default_rig()
    city = plan_game(22, 2, default_options(), rig).final
    plate = VirtualPlate(rig, 22)
    builder = Builder(plate, 22, longest_pause_s=5)
    builder.time_s = 4
    for road in city.roads[:4]:
        builder.build(road)
    fallen = builder.knock_down([p.piece for p in builder.placed if p.piece.id == 3])
    builder.time_s += 3
    builder.rebuild(city, fallen)
    builder.build(city.roads[4])
    with write_recording(folder / "game.csv") as write:
        write(*plate.samples(builder.time_s + 3))
    (folder / "rig.toml").write_text(dump_rig(rig))
    return folder / "game.csv", folder / "rig.toml", city.roads[:5]


def test_json_gives_each_road_and_nothing_else(recording):
    file, rig, roads = recording
    lines = follow(file, "--rig", rig, "--players", 2, "--json").output.splitlines()
    for line, road in zip(lines, roads, strict=True):
        assert json.loads(line).keys() == as_line(road).keys()
        assert is_right(json.loads(line), as_line(road))


def test_text_says_why_each_car_was_earned(recording):
    file, rig, _ = recording
    lines = follow(file, "--rig", rig, "--players", 2).output.splitlines()
    assert lines[0].startswith("Blue’s entrance: (")
    assert lines[0].endswith("height 0 to 1, 1 car (for the entrance ramp).")
    assert lines[-1] == "Pink to build."


def test_a_bad_recording_is_one_line_that_names_the_place(recording, tmp_path):
    file = tmp_path / "cut.csv"
    file.write_text("time_s,cell,counts\n0.0,0,12\n0.1,one,12\n")
    result = follow(file, "--rig", recording[1], "--players", 2, "--json")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "cut.csv: line 3" in result.stderr


def test_pads_need_their_places_in_the_rig(recording, tmp_path):
    (tmp_path / "pads.toml").write_text(dump_rig(pad_rig(["node"])))
    result = follow(recording[0], "--rig", tmp_path / "pads.toml", "--players", 2)
    assert result.exit_code == 2
    assert "pads.toml: surface[0]" in result.stderr


def read_beside_real(data_dir, index, file=None):
    """Each road of a reference game, as read from its own recording or from `file`."""
    folder = data_dir / "plate"
    game = json.loads((folder / "games" / "truth.jsonl").read_text().splitlines()[index])
    file, rig = file or folder / "games" / game["file"], folder / "rig.toml"
    lines = follow(file, "--rig", rig, "--players", game["players"], "--json").output.splitlines()
    return zip(map(json.loads, lines), game["roads"], strict=True)


@pytest.mark.parametrize("index", [2, 4])
def test_recorded_games_with_branches_and_with_corrupt_words(data_dir, index):
    pairs = read_beside_real(data_dir, index)
    assert [real for found, real in pairs if not is_right(found, real)] == []


def test_real_converters_drift_costs_few_cars(data_dir):
    right = []
    for index in (0, 4, 6):
        file = data_dir / "recordings" / f"game0{index}-with-real-drift.csv.gz"
        right += [is_right(found, real) for found, real in read_beside_real(data_dir, index, file)]
    assert sum(right) >= 0.95 * len(right)
