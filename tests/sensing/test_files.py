"""Rigs and recordings, as people save them and as they get them wrong."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sensing.listening import RIG
from trestle.sensing.recording import read_recording, write_recording
from trestle.sensing.rig import DEFAULT_RIG
from trestle.sensing.rig_file import dump_rig, pad_rig, parse_rig
from trestle.sim.plate.playback import merge

RIG_TEXT = DEFAULT_RIG.read_text()
CSV = "time_s,cell,counts\n0.5,0,-12\n0.75,1,345678\n"


@pytest.mark.parametrize("rig", [RIG, pad_rig(["east", "west"])])
def test_a_rig_survives_export(rig):
    assert parse_rig(dump_rig(rig)) == rig


def test_a_rig_needs_no_version_and_only_the_pieces_that_differ():
    rig = parse_rig(
        '[[surface]]\nname = "scale"\nsize_mm = [90, 90]\ncells = [{cell = 0, counts_per_g = 1540}]'
        "\n[pieces]\nstick = { length_mm = 120 }"
    )
    assert (rig.pieces.stick.length_mm, rig.pieces.car) == (120, RIG.pieces.car)
    assert not rig.surfaces[0].locates


def test_each_node_has_its_own_channels():
    assert pad_rig(["east", "west"], 2).wiring("west") == {0: 2, 1: 3}
    assert RIG.wiring("any") == {cell: cell for cell in range(5)}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "this rig is version 2"),
        ("version = 1", "version = true", "version: Expected `int`"),
        ("2147.0 }", '"high" }', r"surface\[0\].cells\[0\].counts_per_g: Expected `float`"),
        ("2147.0 }", "nan }", r"cells\[0\].counts_per_g"),
        ("2147.0 }", "0 }", "cell 0: counts_per_g is zero"),
        ("cell = 4", "cell = 3", "cell 3: listed twice"),
        ("cell = 4", "cell = 4\nchannel = 1", "cell 4: channel 1 is taken by cell 1"),
        ("at_mm = [250, 250]", "at = [250, 250]", r"surface\[0\].cells\[0\]: .*unknown field `at`"),
        ("[reference]", "[refrence]", "top level: .*unknown field `refrence`"),
        (", -250]", ", 250]", "they lie in one line"),
        ("mass_g = 0.4", "mass_g = -1", "pieces.car.mass_g"),
        ('name = "plate"', "name = plate", "line 6"),
        ("[[surface]]", "[[surfaces]]", "unknown field `surfaces`"),
        ("version = 1", "a = " + "[" * 5000, "nested too deeply"),
        ("version = 1", "#" * 100_001, "limit"),
        ("version = 1", "a." * 10_000 + "a = 1", "line \\d: over the limit of 64 dots"),
        ("version = 1", "[" + '"a b" . ' * 5000 + "a]", "over the limit of 64 dots"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_rig_names_the_place_and_the_cause(old, new, message):
    with pytest.raises(ValueError, match=message):
        parse_rig(RIG_TEXT.replace(old, new))


@given(st.integers(0, len(RIG_TEXT)), st.integers(0, 12), st.text('[]{}=,."\n-0e9a', max_size=6))
def test_a_mangled_rig_is_read_or_refused(at, cut, junk):
    with suppress(ValueError):
        rig = parse_rig(RIG_TEXT[:at] + junk + RIG_TEXT[at + cut :])
        assert parse_rig(dump_rig(rig)) == rig


def rows(folder, data, **limits):
    path = folder / "recording"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return list(zip(*merge(read_recording(path, **limits)), strict=True))


@pytest.mark.parametrize(
    "data",
    [
        CSV.rstrip(),
        gzip.compress(CSV.encode()),
        CSV.encode("utf-8-sig"),
        CSV.replace(",", "\t").encode("utf-16"),
        CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.replace(",", ";").replace(".", ","),
        CSV.replace(",", " , ").upper(),
        ("Café plate,,\n,,\n\n" + CSV.replace("\n", "\n,,\n")).encode("cp1252"),
        '"counts","note","cell","time_s"\n"-12","a, b","0","0,5"\n345678.0,,1,0.75,\n',
    ],
    ids=range(10),
)
def test_a_recording_is_read_however_it_was_saved(tmp_path, data):
    assert rows(tmp_path, data) == [(0.5, 0, -12), (0.75, 1, 345678)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "line 1: expected the header"),
        (b"\x00\xff" * 40, "line 1: expected the header"),
        (CSV + "1,0,lots\n", "line 4: counts is 'lots'"),
        (CSV + "1,0\n", "line 4: expected 3 values, found 2"),
        (CSV + "1,5,0,12\n", "line 4: expected 3 values, found 4"),
        (CSV + '1,0,"112,000"\n', "line 4: .* no separators"),
        (CSV + "1,0,1.5\n", "line 4: .* whole number"),
        (CSV + "nan,0,1\n", "line 4: time_s is nan"),
        (CSV + "1,-1,1\n", "line 4: cell must be"),
        (CSV + "1,0,8388608\n", "line 4: counts must fit 24 bits"),
        (CSV + "0.1,0,1\n", "line 4: time_s goes back"),
        (CSV + "9" * 2000, "line 4: over the limit"),
        (gzip.compress(CSV.encode())[:-12], "damaged or cut short"),
    ],
    ids=range(13),
)
def test_a_bad_recording_names_the_line_and_the_cause(tmp_path, data, message):
    with pytest.raises(ValueError, match=message):
        rows(tmp_path, data)


@pytest.mark.parametrize(
    ("row", "times", "limit"),
    [
        ("\n", 1_200_000, "empty rows"),
        (",,\r\n", 1_200_000, "empty rows"),
        ("#\n", 101_000, "without data"),
    ],
)
def test_endless_rows_without_data_are_refused(tmp_path, row, times, limit):
    with pytest.raises(ValueError, match=f"over the limit of .* {limit}"):
        rows(tmp_path, CSV + row * times)


def test_a_spreadsheets_million_empty_rows_change_nothing_but_the_line_numbers(tmp_path):
    assert rows(tmp_path, CSV + ",,\r\n" * 1_048_000) == rows(tmp_path, CSV)
    with pytest.raises(ValueError, match="line 50004: counts is 'lots'"):
        rows(tmp_path, CSV + "\n" * 50_000 + "1,0,lots\n")


def test_a_small_file_cannot_unpack_without_limit(tmp_path):
    with pytest.raises(ValueError, match="limit of 5,000 characters"):
        rows(tmp_path, gzip.compress(CSV.encode() + b"\n" * 100_000), max_characters=5000)


@given(st.binary(max_size=20) | st.text('0123456789,;.-e"\n\r', max_size=40).map(str.encode))
def test_a_mangled_recording_is_read_or_refused(tmp_path_factory, junk):
    with suppress(ValueError):
        assert rows(tmp_path_factory.getbasetemp(), CSV.encode() + junk)


@pytest.mark.parametrize("name", ["play.csv", "play.csv.gz"])
def test_a_written_recording_reads_back(tmp_path, table, name):
    samples = table.samples(12)
    with write_recording(tmp_path / name) as write:
        write(*samples)
    batches = list(read_recording(tmp_path / name))
    assert len(batches) > 1
    assert merge(batches).counts.tolist() == samples.counts.tolist()
    assert merge(batches).time_s == pytest.approx(samples.time_s, abs=1e-4)
