"""`trestle tune`, and what a tuning does for the plate that it was fitted to."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from tests.sensing.listening import RIG, Table, kinds
from trestle.cli.main import main
from trestle.sensing.archive import zipped
from trestle.sensing.detector import Detector
from trestle.sensing.recording import write_recording
from trestle.sensing.report import KeptAlarm, dump_report
from trestle.sensing.rig import Tuning
from trestle.sensing.rig_file import dump_rig, pad_rig, parse_rig
from trestle.sensing.takes import Take, dump_trials
from trestle.sensing.tuning import propose

pytestmark = pytest.mark.slow

DEAF = replace(RIG, tuning=Tuning("low", 40, 40))


def a_fall(seed=1, mass_g=2.5, height_mm=27):
    table = Table(seed=seed)
    table.fall(5, mass_g, (0, 0), (20, 0), height_mm)
    return table.samples(7)


def some_play(seed=1):
    table = Table(seed=seed)
    table.put_down(2, 3.5, (100, -50))
    table.lay(3.5, 2.5, (0, 0), (130, 0))
    table.drum(5, (290, 0))
    return table.samples(8)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fall, play = a_fall(), some_play()
    Path("rig.toml").write_text(dump_rig(DEAF))
    for name, samples in {"fall.csv": fall, "play.csv": play}.items():
        with write_recording(Path(name)) as write:
            write(*samples)
    takes = {"stick-1": Take("", fall, True), "place": Take("", play, False)}
    Path("trials.zip").write_bytes(dump_trials(DEAF, takes))
    reports = {
        "missed.zip": (KeptAlarm("reported", 6.9, None, "fell"), DEAF, fall),
        "false.zip": (KeptAlarm("check", 5.5, "plate", "nothing-fell"), DEAF, play),
        "open.zip": (KeptAlarm("check", 5.5, "plate", "unanswered"), DEAF, play),
        "pad.zip": (KeptAlarm("check", 5.5, "pad 1", "played-on"), pad_rig([None], 1), play),
    }
    for name, (alarm, rig, samples) in reports.items():
        Path(name).write_bytes(dump_report(alarm, dump_rig(rig), samples))


def tune(line):
    return CliRunner().invoke(main, ["tune", *line.split()], catch_exceptions=False)


@pytest.mark.parametrize(
    "inputs",
    [
        "trials.zip",
        "unpacked",
        "--rig rig.toml --fall fall.csv --play play.csv",
        "missed.zip false.zip",
    ],
)
def test_a_deaf_rig_hears_again(inputs):
    with ZipFile("trials.zip") as archive:
        archive.extractall("unpacked")
    result = json.loads(tune(f"{inputs} --out tuned.toml --json").stdout)
    assert (result["before"]["heard"], result["after"]["heard"]) == (0, 1)
    assert result["after"]["false_falls"] == 0
    tuned = parse_rig(Path("tuned.toml").read_text())
    assert tuned == replace(DEAF, tuning=Tuning(**result["tuning"]))
    assert tuned.tuning.sensitivity == "low"
    assert "fall" in kinds(Detector(tuned).feed(*a_fall(seed=2)))


def test_what_it_prints_can_be_pasted_into_a_rig():
    verdict, section, _ = tune("trials.zip --sensitivity high").stdout.split("\n\n")
    assert "After: heard 1 of 1 falls" in verdict
    assert parse_rig(dump_rig(RIG) + section).tuning.sensitivity == "high"


def test_the_sensitivity_alone_needs_no_recording():
    assert tune("--rig rig.toml --sensitivity off --out off.toml").exit_code == 0
    assert parse_rig(Path("off.toml").read_text()).tuning == Tuning("off", 40, 40)


def test_bad_input_is_one_line_with_its_cause():
    Path("cut.zip").write_bytes(Path("trials.zip").read_bytes()[:-40])
    Path("photos.zip").write_bytes(zipped({"holiday.csv": ""}))
    Path("garbled.zip").write_bytes(zipped({"rig.toml": dump_rig(RIG), "play/a.csv": "hello"}))
    Path("empty.csv").write_text("time_s,cell,counts\n")
    causes = {
        "": "Tune the alarms",
        "nowhere.zip": "nowhere.zip: No such file",
        "fall.csv": "fall.csv: this is no ZIP file",
        "cut.zip": "cut short",
        "photos.zip": "no rig.toml",
        "garbled.zip": "garbled.zip: play/a.csv: line 1",
        "open.zip": "never said",
        "trials.zip pad.zip": "pad.zip: its rig is not that of trials.zip",
        "--fall fall.csv --play play.csv": "--rig",
        "--rig rig.toml --fall fall.csv": "one in which nothing falls",
        "--rig rig.toml --fall fall.csv --play empty.csv": "empty.csv",
        "trials.zip --out rig.toml": "rig.toml: File exists",
    }
    for line, cause in causes.items():
        result = tune(line)
        (error,) = result.stderr.splitlines()
        assert (result.exit_code, result.stdout, cause in error) == (2, "", True), error


def test_tuning_leaves_a_standard_plate_alone_and_helps_one_with_tiny_cars():
    def tuned(seed, car_g):
        falls = [Take("car", a_fall(10 * seed + each, car_g), True) for each in range(4)]
        return propose(RIG, [*falls, Take("play", some_play(seed), False)]).tuning

    def heard(tuning):
        rig = replace(RIG, tuning=tuning)
        return sum("fall" in kinds(Detector(rig).feed(*a_fall(100 + n, 0.2))) for n in range(10))

    for seed in range(3):
        assert tuned(seed, 0.45).fall_score == pytest.approx(Tuning().fall_score, abs=1.5)
    assert sum(heard(tuned(seed, 0.2)) for seed in range(3)) > 3 * heard(Tuning())
