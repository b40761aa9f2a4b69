"""Every later release must open this. The sample, which is simulated, is never made again."""

import gzip
import io
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

from tests.support.evening import Evening

SAMPLES = Path(__file__).with_name("v2")


def test_the_database_with_its_black_box(tmp_path):
    (tmp_path / "trestle.db").write_bytes(gzip.decompress((SAMPLES / "trestle.db.gz").read_bytes()))
    with closing(Evening(tmp_path)) as opened:
        alarm, report = opened.venue.devices.black_box.report("1", 1)
    assert (alarm.kind, alarm.outcome) == ("fall", "fell")
    with (
        ZipFile(io.BytesIO(report)) as now,
        ZipFile(SAMPLES.with_name("v1") / "report.zip") as then,
    ):
        assert now.read("recording.csv") == then.read("recording.csv")
