"""The black box, from a fall on a virtual plate to the file that the owner saves."""

import io
import json
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from tests.devices.workshop import drop_a_stick, owners_client, play_highway
from tests.support.evening import EPOCH_S
from tests.support.recordings import detect_recording
from trestle.cli.main import main
from trestle.devices import black_box, tape
from trestle.play.access import OWNER
from trestle.sdk import Observation
from trestle.sensing.detector import Detector
from trestle.sensing.report import open_report
from trestle.sensing.rig_file import default_rig, dump_rig, pad_rig

pytestmark = pytest.mark.slow

ALARMS = "/api/v1/tables/1/alarms"


def kept(evening):
    evening.advance(0.1)
    alarms = owners_client(evening).get(ALARMS).json
    return [(alarm["kind"], alarm["outcome"]) for alarm in alarms]


def save_newest(evening):
    owner = owners_client(evening)
    answer = owner.get(f"{ALARMS}/{owner.get(ALARMS).json[0]['id']}/report")
    path = evening.folder.with_name(answer.headers["Content-Disposition"].partition("filename=")[2])
    path.write_bytes(answer.data)
    return path


def replay(path):
    with open_report(path) as report:
        return report, list(detect_recording(report.recording, Detector(report.rig)))


def detect(*arguments):
    return CliRunner().invoke(main, ["detect", *map(str, arguments)])


def answer(evening, kind, **fields):
    evening.table.command(OWNER, {"type": kind, **fields})


def check_this(evening):
    """A doubtful jolt, handed on as the intake does. What makes one depends on the tuning."""
    seen = Observation("check", evening.clock() - 0.5, evening.clock(), "plate")
    with evening.venue.transactions.begin():
        evening.venue.devices.black_box.hear(evening.table, seen, in_game=True)
        evening.table.observe(seen)


def test_a_report_raises_the_same_alarm_with_the_rig_of_the_time_and_no_names(evening):
    plate = play_highway(evening, names=["Annabel", "Bohdan"])
    evening.venue.rename_table(OWNER, "1", "Window")
    fell_s = drop_a_stick(evening, plate)
    answer(evening, "no_penalty")
    evening.advance(7)
    evening.venue.devices.set_rig("1", pad_rig([None]))
    evening.restart_host()
    assert kept(evening) == [("fall", "fell")]

    path = save_newest(evening)
    report, found = replay(path)
    alarm, aftermath = (seen for seen in found if seen.at_s > report.alarm.at_s - 1)
    assert (alarm.kind, aftermath.after) == ("fall", "fall")
    assert alarm.at_s == pytest.approx(report.alarm.at_s, abs=0.002)
    assert (report.rig, report.alarm.outcome) == (default_rig(), "fell")
    with ZipFile(path) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist()}
    summary = json.loads(texts["report.json"])
    assert summary["started_s"] + summary["at_s"] == pytest.approx(EPOCH_S + fell_s, abs=0.3)
    private = ("Annabel", "Bohdan", "Window", evening.venue.owner_token, evening.game.id)
    assert [word for word in private if word in "".join(texts.values())] == []


def test_detect_replays_a_report_with_its_own_rig_or_another(evening, tmp_path):
    drop_a_stick(evening, play_highway(evening))
    answer(evening, "false_alarm")
    evening.advance(7)
    path = save_newest(evening)
    assert detect(path).stdout.endswith("nothing fell. This replay raises the same alarm.\n")
    result = detect(path, "--json")
    kinds = [json.loads(line)["kind"] for line in result.stdout.splitlines()]
    assert (kinds.count("fall"), result.stderr, result.exit_code) == (1, "", 0)

    rig = default_rig()
    (plate,) = rig.surfaces
    numb = tuple(replace(cell, counts_per_g=1000 * cell.counts_per_g) for cell in plate.cells)
    other = tmp_path / "other.toml"
    other.write_text(dump_rig(replace(rig, surfaces=(replace(plate, cells=numb),))))
    assert detect(path, "--rig", other, "--json").stderr.endswith("raises no alarm for it.\n")

    path.write_bytes(path.read_bytes()[:-40])
    for file, cause in {path: "cut short", other: "--rig", tmp_path / "x": "No such file"}.items():
        result = detect(file)
        (line,) = result.stderr.splitlines()
        assert (result.exit_code, str(file) in line, cause in line) == (2, True, True)


def test_an_alarm_outlives_a_crash_just_after_it_and_its_answer_still_counts(evening):
    plate = play_highway(evening)
    drop_a_stick(evening, plate)
    evening.restart_host()
    evening.advance(3)
    answer(evening, "false_alarm")
    assert kept(evening) == [("fall", "nothing-fell")]
    assert "fall" in [seen.kind for seen in replay(save_newest(evening))[1]]
    evening.table.undo(OWNER)
    assert kept(evening) == [("fall", "unanswered")]


def test_a_collapse_entered_by_hand_is_kept_with_what_led_up_to_it(evening):
    plate = play_highway(evening)
    plate.put_down(evening.now_s + 0.5, 30, (100, 0), press_g=0)
    evening.advance(12)
    evening.table.play(OWNER, {"type": "collapse"})
    answer(evening, "no_penalty")
    assert kept(evening) == [("reported", "fell")]
    report, (added,) = replay(save_newest(evening))
    assert report.alarm.at_s - added.at_s == pytest.approx(11.5, abs=0.5)
    assert "Players entered a collapse at" in detect(save_newest(evening)).stdout


def test_each_check_keeps_its_own_answer_and_a_fall_in_the_rebuild_takes_none(evening):
    plate = play_highway(evening)
    check_this(evening)
    answer(evening, "dismiss", what="check")
    evening.advance(2)
    check_this(evening)
    answer(evening, "fell")
    evening.advance(2)
    plate.fall(evening.now_s + 0.1, 3, (0, 0), (30, 0), 27)
    evening.advance(2)
    answer(evening, "no_penalty")
    assert kept(evening) == [("fall", "not-asked"), ("check", "fell"), ("check", "nothing-fell")]


def test_a_collapse_with_no_samples_is_not_kept_and_changes_no_other(evening):
    drop_a_stick(evening, play_highway(evening))
    answer(evening, "false_alarm")
    evening.venue.devices.set_rig("1", None)
    evening.table.play(OWNER, {"type": "collapse"})
    answer(evening, "no_penalty")
    assert kept(evening) == [("fall", "nothing-fell")]


def test_only_so_many_alarms_and_bytes_are_kept(evening, monkeypatch):
    monkeypatch.setattr(black_box, "MOST_ASKED", 2)
    monkeypatch.setattr(black_box, "MOST_UNASKED", 1)
    monkeypatch.setattr(tape, "MAX_SAMPLES", 1000)
    plate = play_highway(evening)
    for _ in range(3):
        evening.table.play(OWNER, {"type": "collapse"})
        answer(evening, "false_alarm")
    evening.table.stop(OWNER)
    for _ in range(2):
        drop_a_stick(evening, plate)
    assert kept(evening) == [("fall", "not-asked"), *[("reported", "nothing-fell")] * 2]
    owner = owners_client(evening)
    assert owner.get(f"{ALARMS}/1/report").json["code"] == "no-such-alarm"
    with ZipFile(io.BytesIO(owner.get(f"{ALARMS}/5/report").data)) as archive:
        assert 900 < archive.read("recording.csv").count(b"\n") <= 1001

    rig_toml, samples = evening.store.alarms.samples(5)
    monkeypatch.setattr(black_box, "MOST_BYTES", 1.5 * (len(rig_toml) + len(samples)))
    drop_a_stick(evening, plate)
    assert kept(evening) == [("fall", "not-asked")]


def test_a_full_disk_delays_the_black_box_and_loses_nothing(evening):
    play_highway(evening)
    evening.table.play(OWNER, {"type": "collapse"})
    evening.store.connection.execute("PRAGMA query_only = ON")
    assert kept(evening) == []
    evening.store.connection.execute("PRAGMA query_only = OFF")
    evening.advance(3)
    assert kept(evening) == [("reported", "unanswered")]


def test_a_table_takes_its_alarms_with_it(evening, owner):
    evening.venue.add_table(OWNER, "")
    play_highway(evening)
    for _ in range(2):  # one is written, and one still waits
        evening.advance(0.1)
        evening.table.play(OWNER, {"type": "collapse"})
        answer(evening, "false_alarm")
    assert owner.get("/api/v1/tables/2/alarms/1/report").json["code"] == "no-such-alarm"
    evening.table.stop(OWNER)
    evening.venue.remove_table(OWNER, "1")
    evening.advance(7)
    assert evening.store.alarms.of_table("1") == {}
    assert owner.get(ALARMS).json["code"] == "no-such-table"
