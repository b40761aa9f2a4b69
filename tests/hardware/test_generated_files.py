"""The committed files are current, and say what the firmware and the host expect."""

import csv
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import ezdxf
import pytest

from hardware import parts, stickers, wiring
from hardware.catalogue import GENERATED, outputs
from hardware.output import Output
from tests.support.programs import ROOT
from trestle.games.railroad.rules import DICE
from trestle.maker.flash import firmware
from trestle.sensing.calibration import marked_spots
from trestle.sensing.rig_file import default_rig

pytestmark = pytest.mark.slow

SVG = "{http://www.w3.org/2000/svg}"
GUIDE = ROOT / "docs" / "building.md"
PLATE = default_rig().surfaces[0]


@pytest.fixture(scope="module")
def everything():
    return {output.name: output for output in outputs()}


def test_the_committed_files_are_current(everything):
    stale = [name for name, output in everything.items() if not output.is_current(GENERATED)]
    assert not stale, "Run `python3 run.py hardware`."
    files = {p.relative_to(GENERATED).as_posix() for p in GENERATED.rglob("*") if p.is_file()}
    assert files == set(everything)


def test_another_process_makes_the_same_files():
    check = (
        "from hardware.catalogue import *; assert all(o.is_current(GENERATED) for o in outputs())"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, env=environment, check=True)


@pytest.mark.parametrize(
    "name", ["parts.csv", "wiring/converter.svg", "cut/rim.svg", "figures/pad.png"]
)
def test_a_file_is_current_only_until_its_source_changes(everything, name, tmp_path):
    output = everything[name]
    assert not output.is_current(tmp_path)
    output.write(tmp_path)
    assert output.is_current(tmp_path)
    assert not Output(name, output.source + b"!", output.draw).is_current(tmp_path)


def drawn_wires(name):
    """The labels at the two ends of each wire."""
    root = ElementTree.parse(GENERATED / "wiring" / name).getroot()
    ends = [text.text for text in root.iter(f"{SVG}text") if re.match(r"[A-Z].*:", text.text)]
    return list(zip(ends[::2], ends[1::2], strict=True))


def test_the_wiring_follows_the_firmwares_pin_map_with_separate_supplies():
    at_node = {converter: node for node, converter in drawn_wires("plate.svg")}
    cells = firmware.module("pins").PICO_CELLS
    assert len(at_node) == 5 * len(cells)
    for channel, cell in enumerate(cells):
        assert at_node[f"HX711 {channel}:DAT"].endswith(f":GP{cell['data']}")
        assert at_node[f"HX711 {channel}:CLK"].endswith(f":GP{cell['clock']}")
        assert at_node[f"HX711 {channel}:GND"].endswith(":GND")
        assert at_node[f"HX711 {channel}:VDD"] == "Node:36:3V3"
        assert at_node[f"HX711 {channel}:VCC"] == "Node:40:VBUS"


def test_the_converter_diagram_has_the_rate_link_and_the_ground_fix():
    wires = drawn_wires("converter.svg")
    assert ("Supplies:VDD:3.3 V logic", "HX711:RATE") in wires
    assert ("Supplies:GND:ground", "HX711:E-") in wires


def circle_centres(name, layer):
    drawing = ezdxf.readfile(GENERATED / "cut" / name)
    assert drawing.units == ezdxf.units.MM
    assert not drawing.audit().has_errors
    circles = drawing.modelspace().query(f"CIRCLE[layer=='{layer}']")
    return [(circle.dxf.center.x, circle.dxf.center.y) for circle in circles]


def test_the_plate_is_marked_where_calibration_asks_for_coins():
    assert circle_centres("plate.dxf", "MARK") == list(marked_spots(PLATE.size_mm))


def test_the_base_is_drilled_for_cells_where_the_default_rig_has_them():
    holes = circle_centres("base.dxf", "DRILL")
    between = [((a[0] + b[0]) / 2, a[1]) for a, b in zip(holes[::2], holes[1::2], strict=True)]
    assert between == [*(cell.at_mm for cell in PLATE.cells), (0, 0)]


def test_the_sticker_sheet_has_every_die_in_face_order_at_true_size():
    root = ElementTree.parse(GENERATED / "stickers.svg").getroot()
    _, _, width, height = map(int, root.get("viewBox").split())
    assert (root.get("width"), root.get("height")) == (f"{width}mm", f"{height}mm")
    assert width <= 210 - 20  # A4 is the narrower paper and Letter the shorter
    assert height <= 279 - 20
    drawn = {symbol.get("id") for symbol in root.findall(f"{SVG}symbol")}
    expected = [face.id for die in ["route", "route", *DICE] for face in DICE[die].faces]
    assert drawn == set(expected)
    for size in stickers.SIZES_MM:
        uses = root.findall(f"{SVG}use[@width='{size}']")
        assert [use.get("{http://www.w3.org/1999/xlink}href")[1:] for use in uses] == expected
        assert all(float(use.get("x")) + size < width for use in uses)
        assert all(float(use.get("y")) + size < height for use in uses)


def test_the_parts_list_adds_up_and_lists_everything_that_is_made():
    with (GENERATED / "parts.csv").open(newline="") as file:
        *rows, total = csv.DictReader(file)
    for column in (f"quantity_{build}" for build in parts.BUILDS):
        cost = sum(float(row["estimated_usd_each"]) * int(row[column]) for row in rows)
        assert float(total[column]) == pytest.approx(cost)
    made = [*GENERATED.glob("*/*.stl"), *GENERATED.glob("*/*.dxf"), GENERATED / "stickers.svg"]
    assert {GENERATED / row["file"] for row in rows if row["file"]} == set(made)


def test_the_guide_shows_every_file_and_quotes_current_prices_and_pins(everything):
    guide = GUIDE.read_text("utf-8")
    assert set(re.findall(r"\(\.\./hardware/generated/([^)]+)\)", guide)) == set(everything)
    for build in parts.BUILDS:
        assert f"${parts.total_usd(build):.0f} |" in guide
    for channel, cell in enumerate(wiring.CELL_PINS):
        pins = wiring.header_pins(channel)
        data, clock = f"GP{cell['data']} ({pins['DAT']})", f"GP{cell['clock']} ({pins['CLK']})"
        assert f"| {data} | {clock} | {pins['GND']} |" in guide
