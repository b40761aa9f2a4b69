"""Alarm reports as they come back: unpacked, packed again, damaged, or not reports at all."""

import io
import json
import struct
from zipfile import ZIP_BZIP2, ZipFile

import numpy as np
import pytest

from trestle.sdk import Observation
from trestle.sensing import report
from trestle.sensing.archive import zipped
from trestle.sensing.recording import Samples, read_recording
from trestle.sensing.report import KeptAlarm, dump_report, is_report, open_report
from trestle.sensing.rig_file import default_rig, dump_rig

SAMPLES = Samples(1_800_000_000.25 + np.arange(50) / 400, np.arange(50) % 5, np.arange(50) - 7)
ALARM = KeptAlarm("check", 1_800_000_000.3, "plate", "nothing-fell")
WHOLE = dump_report(ALARM, dump_rig(default_rig()), SAMPLES)
with ZipFile(io.BytesIO(WHOLE)) as _archive:
    PARTS = {name: _archive.read(name).decode() for name in _archive.namelist()}


def read(path):
    assert is_report(path)
    with open_report(path) as opened:
        (samples,) = read_recording(opened.recording)
    return opened.alarm, opened.rig, samples


def with_summary(**changes):
    return zipped(PARTS | {"report.json": json.dumps(json.loads(PARTS["report.json"]) | changes)})


def packed_with_bzip2():
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_BZIP2) as archive:
        for name, text in PARTS.items():
            archive.writestr(name, text)
    return file.getvalue()


def with_a_false_size():
    data = bytearray(zipped(PARTS | {"recording.csv": "0" * 100_000}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 10)
    return bytes(data)


def test_a_report_reads_the_same_as_saved_unpacked_and_packed_again(tmp_path):
    (tmp_path / "saved").write_bytes(WHOLE)
    (tmp_path / "unpacked").mkdir()
    for name, text in PARTS.items():
        (tmp_path / "unpacked" / name).write_text(text, "utf-8-sig", newline="\r\n")
    again = {f"folder/{name}": text for name, text in PARTS.items()}
    (tmp_path / "again").write_bytes(zipped(again | {"__MACOSX/folder/._rig.toml": "\0"}))
    for name in ("saved", "unpacked", "again"):
        alarm, rig, samples = read(tmp_path / name)
        assert (alarm, rig) == (KeptAlarm("check", 0.3, "plate", "nothing-fell"), default_rig())
        assert samples.time_s == pytest.approx(SAMPLES.time_s - 1_800_000_000, abs=1e-6)
        assert (samples.counts == SAMPLES.counts).all()


@pytest.mark.parametrize(
    ("kept", "replayed", "same", "ending"),
    [
        ("fall", {"check": 59.5, "fall": 60.0}, True, "the same alarm."),
        ("fall", {"check": 60.0, "fall": 55.0}, False, "a check at 60.00 s."),
        ("check", {}, False, "no alarm for it."),
        ("reported", {"fall": 20.0}, True, "no alarm for it."),
        ("reported", {"fall": 52.0}, False, "a fall at 52.00 s."),
    ],
)
def test_a_replay_is_compared_with_what_the_host_did(kept, replayed, same, ending):
    alarm = KeptAlarm(kept, 60.0, None, "fell")
    alarms = [Observation(kind, at_s, at_s, "plate") for kind, at_s in replayed.items()]
    assert (alarm.is_among(alarms), alarm.compared_with(alarms).endswith(ending)) == (same, True)


BAD = {
    "damaged or cut short": WHOLE[:-30],
    "is damaged": with_a_false_size(),
    "no report.json": zipped({"holiday.csv": ""}),
    "rig.toml is missing": zipped({"report.json": PARTS["report.json"]}),
    "version 2, and this Trestle reads up to version 1": with_summary(version=2, kind="new"),
    "report.json: format": with_summary(format="trestle-game"),
    "report.json: .*at_s": with_summary(at_s="soon"),
    "report.json: JSON is malformed": zipped(PARTS | {"report.json": "{]"}),
    "rig.toml: .*line 1": zipped(PARTS | {"rig.toml": "surface = ?"}),
    "recording.csv: line 1": zipped(PARTS | {"recording.csv": "hello"}),
    "report.json: larger than the limit of 10,000": zipped(PARTS | {"report.json": " " * 10_001}),
    "pack it with deflate": packed_with_bzip2(),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_report_is_refused_with_its_cause(tmp_path, cause):
    (tmp_path / "report.zip").write_bytes(BAD[cause])
    with pytest.raises(ValueError, match=cause):
        read(tmp_path / "report.zip")


def test_a_large_file_is_refused_unopened(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MAX_REPORT_BYTES", 100)
    (tmp_path / "report.zip").write_bytes(WHOLE[:101])
    with pytest.raises(ValueError, match="limit of 100 bytes"):
        read(tmp_path / "report.zip")
