"""Rigs in and out as TOML."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from trestle.devices.calibration.calibrations import MAX_RIG_BYTES
from trestle.sensing.rig import DEFAULT_RIG
from trestle.sensing.rig_file import default_rig, dump_rig, pad_rig

RIG = "/api/v1/tables/1/rig"
TEXT = "# Café table, 600 × 600\n" + DEFAULT_RIG.read_text("utf-8")


def test_a_rig_moves_to_another_table_unchanged(evening, owner):
    assert owner.get(RIG).json["code"] == "no-rig"
    pads = pad_rig(["east", "west"], 3)
    owner.put(RIG, data=dump_rig(pads))
    exported = owner.get(RIG)
    assert exported.headers["Content-Disposition"] == "attachment; filename=table-1.rig.toml"
    other = owner.post("/api/v1/tables", json={"name": "Window"}).json["id"]
    owner.put(f"/api/v1/tables/{other}/rig", data=exported.data)
    owner.delete(RIG)
    assert [evening.venue.devices.rig(each) for each in ("1", other)] == [None, pads]
    cell = owner.get("/api/v1/devices").json["tables"][1]["cells"][3]
    assert cell["sentence"] == "Cell 3 needs node west. Adopt it for this table."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_it_is_read_however_an_editor_saved_it(evening, owner, encoding, line_end):
    assert owner.put(RIG, data=TEXT.replace("\n", line_end).encode(encoding)).status_code == 204
    assert evening.venue.devices.rig("1") == default_rig()


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        (TEXT.replace("2147.0", "2147,0", 1), 400, "line 10"),
        (TEXT.replace("counts_per_g = 2147.0", "counts_per_g = 0", 1), 400, "cell 0"),
        (TEXT.replace("length_mm", "lenght_mm"), 400, "lenght_mm"),
        (TEXT.replace("version = 1", "version = 2"), 400, "Upgrade Trestle"),
        ("", 400, "surface"),
        ("#" * (MAX_RIG_BYTES + 1), 413, f"{MAX_RIG_BYTES:,} bytes"),
    ],
    ids=["comma", "zero", "misspelt", "newer", "empty", "huge"],
)
def test_a_bad_file_is_refused_with_its_cause_and_the_rig_stays(
    evening, owner, data, status, cause
):
    owner.put(RIG, data=TEXT)
    answer = owner.put(RIG, data=data)
    assert answer.status_code == status
    assert cause in answer.json["sentence"]
    assert evening.venue.devices.rig("1") == default_rig()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(at=st.integers(0, len(TEXT)), junk=st.binary(max_size=8), cut=st.integers(0, 8))
def test_a_damaged_file_is_refused_or_gives_a_page_that_opens(owner, at, junk, cut):
    data = TEXT.encode()
    answer = owner.put(RIG, data=data[:at] + junk + data[at + cut :])
    assert answer.status_code == 204 or answer.json["code"] == "bad-rig"
    assert owner.get("/devices/tables/1").status_code == 200
