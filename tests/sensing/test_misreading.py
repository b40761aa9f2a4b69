"""However a recording was made or saved, it is read, or the command says why not."""

import json
import re
from datetime import datetime, timedelta

import numpy as np
import pytest
from click.testing import CliRunner

from tests.sensing.listening import RIG, Table, only
from trestle.cli.main import main
from trestle.sdk import Observation
from trestle.sensing.ledger import Ledger
from trestle.sensing.recording import Samples, read_recording, write_recording
from trestle.sensing.rig_file import dump_rig, parse_rig

pytestmark = pytest.mark.slow

GRAM = 2147
PAD = (
    f'[[surface]]\nname = "pad"\nsize_mm = [30, 30]\ncells = [{{cell = 0, counts_per_g = {GRAM}}}]'
)
LATE = datetime(2030, 1, 1, 23, 59, 56)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the exit status, the objects on standard output, and standard error."""
    monkeypatch.chdir(tmp_path)

    def run(rows, header="time_s,cell,counts", rig=None, command=("detect",)):
        (tmp_path / "rig.toml").write_text(rig or dump_rig(RIG))
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        (tmp_path / "play.csv").write_text("\n".join(lines))
        result = CliRunner().invoke(main, [*command, "play.csv", "--rig", "rig.toml", "--json"])
        return result.exit_code, list(map(json.loads, result.stdout.splitlines())), result.stderr

    return run


def as_rows(samples):
    return list(zip(samples.time_s.round(4).tolist(), *samples[1:], strict=True))


@pytest.fixture(scope="module")
def rows():
    """Two pieces and a fall, in more rows than a batch holds."""
    table = Table()
    table.put_down(3, 3.5, (100, -50))
    table.put_down(7, 1.75, (-80, 20))
    table.fall(10, 2.5, (0, 0), (30, 0), 27)
    return as_rows(table.samples(13))


def on_a_pad(grams, rate_hz=80, seconds=30):
    times_s = np.arange(0, seconds, 1 / rate_hz)
    noise = np.random.default_rng(0).normal(100_000, 75, len(times_s))
    counts = (noise + GRAM * grams(times_s)).astype(int)
    return Samples(times_s, np.zeros(len(counts), int), counts)


def unlisted(errors):
    """The grams of each warning about weight."""
    found = re.findall(r"(rose|fell) by ([\d.]+) g", errors)
    return [float(grams) * (1 if way == "rose" else -1) for way, grams in found]


@pytest.mark.parametrize(
    "order",
    [
        lambda rows: rows[::-1],
        lambda rows: sorted(rows, key=lambda row: row[1]),
        lambda rows: sorted(rows, key=lambda row: row[1])[::-1],
        lambda rows: sorted(rows, key=lambda row: row[0] + 6 * (row[1] == 2)),
    ],
    ids=["newest first", "by cell", "by cell, newest first", "one cell late"],
)
def test_the_order_of_rows_changes_nothing(run, rows, order):
    status, found, errors = run(rows)
    assert (status, len(found), errors) == (0, 4, "")
    assert run(order(rows)) == (status, found, errors)


def test_a_long_file_sorted_by_cell_is_merged_a_little_at_a_time(tmp_path, table):
    samples = table.samples(300)
    with write_recording(tmp_path / "cells.csv") as write:
        write(*only(samples, np.argsort(samples.cell, kind="stable")))
    batches = [batch.time_s for batch in read_recording(tmp_path / "cells.csv")]
    assert np.concatenate(batches) == pytest.approx(samples.time_s, abs=1e-4)
    assert max(map(len, batches)) < len(samples.cell) / 4


@pytest.mark.parametrize(
    ("column", "written"),
    [
        ("time_ms", lambda s: round(s * 1e3, 1)),
        ("Time (µs)", lambda s: round(s * 1e6)),
        ("timestamp [ms]", lambda s: 1_900_000_000_000 + round(s * 1e3)),
        ("time_min", lambda s: s / 60),
        ("time", lambda s: f"{LATE + timedelta(seconds=s):%H:%M:%S.%f}"),
        ("time_s", lambda s: f"{LATE + timedelta(seconds=s):%M:%S.%f}"),
        ("time_s", lambda s: f"{LATE + timedelta(seconds=s)}"),
        ("timestamp", lambda s: f"{(LATE + timedelta(seconds=s)).isoformat()}+02:00"),
    ],
    ids=["ms", "us", "epoch ms", "minutes", "past midnight", "past the hour", "date", "zone"],
)
def test_times_are_read_in_the_unit_that_they_state(run, rows, column, written):
    _, found, errors = run([(written(s), *rest) for s, *rest in rows], f"{column},cell,counts")
    assert errors == ""
    assert [seen["kind"] for seen in found] == ["added", "added", "fall", "moved"]
    assert found[0]["mass_g"] == pytest.approx(3.5, abs=0.15)
    assert found[1]["at_s"] - found[0]["at_s"] == pytest.approx(4, abs=0.3)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (lambda s: s * 1e3, "too slow a rate.*time_ms"),
        (lambda s: round(s * 1e6), "too slow a rate.*time_us"),
        (lambda s: 1.9e12 + s * 1e3, "line 2: .*not a time in seconds.*time_ms"),
        (lambda s: s / 60, "faster than.*time_min"),
        (lambda s: round(45000 + s / 86400, 9), "faster than"),
        (lambda s: int(s), "rounded to 1 s"),
        (lambda s: 0, "the same time"),
        (lambda s: s % 7, r"line \d+: time_s goes back.*clock restarted"),
        (lambda s: "7:30 PM", "line 2: time_s is '7:30 PM'; write seconds"),
    ],
    ids=["ms", "us", "epoch ms", "minutes", "days", "whole", "none", "restart", "no seconds"],
)
def test_times_that_cannot_be_seconds_are_refused(run, rows, written, cause):
    status, found, errors = run([(written(s), *rest) for s, *rest in rows])
    assert (status, found, errors.count("\n")) == (2, [], 1)
    assert re.search(cause, errors)


def test_times_rounded_to_a_tenth_are_read_with_a_warning(run, rows):
    status, found, errors = run([(round(s, 1), *rest) for s, *rest in rows])
    assert (status, found[0]["mass_g"]) == (0, pytest.approx(3.5, abs=0.2))
    assert "If the times were rounded" in errors


@pytest.mark.parametrize("rate_hz", [0.2, 1, 2, 2.5, 5, 10])
def test_a_slow_logger_is_read_or_refused_for_its_rate(run, rate_hz):
    status, found, errors = run(as_rows(on_a_pad(lambda s: 2.5 * (s > 12), rate_hz)), rig=PAD)
    if rate_hz > 2:
        assert [seen["mass_g"] for seen in found] == pytest.approx([2.5], abs=0.15)
        assert ("too slow to hear falls" in errors, unlisted(errors)) == (True, [])
    else:
        assert (status, f"one sample every {1 / rate_hz:g} s" in errors) == (2, True)


@pytest.mark.parametrize("column", range(3))
@pytest.mark.parametrize("hole", ["#N/A", "#DIV/0!", "#WERT!", "", "NA"])
def test_rows_that_lack_a_value_are_left_out_and_counted(run, column, hole):
    rows = [list(row) for row in as_rows(on_a_pad(lambda s: 2.5 * (s > 4), seconds=8))]
    for row in rows[100:600:50]:
        row[column] = hole
    _, found, errors = run(rows, rig=PAD)
    assert [seen["mass_g"] for seen in found] == pytest.approx([2.5], abs=0.15)
    assert "lack of a value: 10, from line 102" in errors


def test_a_gap_is_named(run, rows):
    _, _, errors = run([row for row in rows if not 5 < row[0] < 6])
    assert "Samples are missing between 5.0 s and 6.0 s" in errors


def test_a_logger_that_is_slow_for_a_while_is_one_gap(run):
    rows = as_rows(on_a_pad(lambda s: 2.5 * (s > 4), seconds=20))
    _, _, errors = run(rows[:640:80] + rows[640:], rig=PAD)
    assert re.findall("Samples are missing.*", errors) == [
        "Samples are missing between 0.0 s and 8.0 s."
    ]


def test_a_few_rows_are_not_taken_for_a_quiet_table(run):
    assert "too few good samples" in run(as_rows(on_a_pad(lambda s: s, seconds=0.3)), rig=PAD)[2]


@pytest.mark.parametrize("rate_hz", [3, 80])
def test_a_pour_that_fills_the_recording_is_given(run, rate_hz):
    _, found, errors = run(as_rows(on_a_pad(lambda s: 2 * s, rate_hz, seconds=8)), rig=PAD)
    assert (found, sum(unlisted(errors))) == ([], pytest.approx(15, abs=2))


def test_a_recording_of_a_larger_rig_is_pointed_out(run, rows):
    assert "not in the rig, such as cell 1" in run(rows, rig=PAD)[2]


@pytest.mark.parametrize("fault", ["noisy", "dead", "silent", "saturated"])
@pytest.mark.parametrize("command", [["detect"], ["follow", "--players", "2"]], ids=lambda c: c[0])
def test_weight_that_came_while_a_cell_was_unfit_is_given_with_the_cause(run, fault, command):
    table = Table()
    table.plant(fault, 2, at_s=4, until_s=19)
    table.put_down(16, 5.0, (100, 100))
    status, found, errors = run(as_rows(table.samples(32)), command=command)
    assert (status, found, unlisted(errors)) == (0, [], pytest.approx([5], abs=0.5))
    assert re.search(r"Cell 2 \(plate\) .* This was so between", errors)
    assert f"cell 2 was unfit to weigh ({fault})" in errors


@pytest.mark.parametrize(
    ("grams", "rise_g", "cause"),
    [
        (lambda s: -4.0 * (s > 0.3), -4, "must start with"),
        (lambda s: 4.0 * (s > 59.7), 4, "must end with"),
        (lambda s: 0.035 * s, 1.9, "too slowly"),
    ],
    ids=["at once", "at the last moment", "a trickle"],
)
def test_weight_that_makes_no_step_between_levels_is_still_given(run, grams, rise_g, cause):
    _, found, errors = run(as_rows(on_a_pad(grams, seconds=60)), rig=PAD)
    assert (found, unlisted(errors)) == ([], pytest.approx([rise_g], abs=0.3))
    assert cause in errors


@pytest.mark.parametrize(
    ("reported_g", "left_g"), [([2.5, 0.4], []), ([2.5], [0.4]), ([1.0, 0.4], [1.5])]
)
def test_the_ledger_finds_a_change_that_was_lost_or_misweighed(reported_g, left_g):
    ledger = Ledger(parse_rig(PAD).surfaces[0], 1 / 80)
    resting_hand = lambda s: 200 * (abs(s - 40) < 1.5)  # noqa: E731
    ledger.weigh(on_a_pad(lambda s: 2.5 * (s > 10) + 0.4 * (s > 25) + resting_hand(s), seconds=50))
    for at_s, grams in zip((10, 25), reported_g, strict=False):
        ledger.credit(Observation("added", at_s, at_s + 1, "pad", change_g=grams, sd_g=0.02))
    assert [left.change_g for left in ledger.leftovers()] == pytest.approx(left_g, abs=0.05)


def test_quiet_play_in_any_room_leaves_nothing_over(run):
    for seed, room in enumerate(["calm", "nominal", "harsh"]):
        table = Table(seed=seed, room=room)
        for turn in range(8):
            table.put_down(3 + 4 * turn, 1.75, (20 * turn, 0))
        table.press(36, 80, duration_s=2)
        _, found, errors = run(as_rows(table.samples(45)))
        assert (len(found) >= 8, errors) == (True, "")
