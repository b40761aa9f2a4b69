"""The STL files as a slicer reads them, and the fit of the parts in CAD."""

import struct
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner
from manifold3d import Manifold, Mesh

from hardware import bought, layout, printed
from hardware.__main__ import main
from hardware.load_cell import CELLS, USUAL_CELL, known_cells, read_cell
from hardware.solids import around, box, stl, union
from trestle.sensing.rig_file import default_rig

PARTS = list(printed.ready_to_print(USUAL_CELL))
TOPS = [printed.saddle, printed.column_pad, printed.reference_holder]
TOUCHING_MM3 = 1e-6


@pytest.fixture(params=known_cells())
def cell(request):
    return read_cell(request.param)


def read_stl(cell, name):
    data = stl(printed.ready_to_print(cell)[name], name)
    facets = np.array(list(struct.iter_unpack("<12fH", data[84:])))
    assert struct.unpack_from("<I", data, 80) == (len(facets),)
    points, corners = np.unique(facets[:, 3:12].reshape(-1, 3), axis=0, return_inverse=True)
    return points, corners.reshape(-1, 3), facets[:, :3]


def lowered(solid, mm):
    return solid.translate((0, 0, -mm))


def overlap(one, other):
    return (one ^ other).volume()


@pytest.mark.parametrize("name", PARTS)
def test_an_stl_is_one_watertight_solid(cell, name):
    points, triangles, _ = read_stl(cell, name)
    edges = Counter(edge for a, b, c in triangles.tolist() for edge in ((a, b), (b, c), (c, a)))
    assert all(a != b and count == edges[b, a] == 1 for (a, b), count in edges.items())
    solid = Manifold(Mesh(points.astype(np.float32), triangles.astype(np.uint32)))
    assert len(solid.decompose()) == 1
    assert solid.volume() == pytest.approx(printed.ready_to_print(cell)[name].volume(), rel=1e-4)


@pytest.mark.parametrize("name", PARTS)
def test_a_part_lies_on_the_bed_and_overhangs_only_inside_screw_holes(cell, name):
    points, triangles, normals = read_stl(cell, name)
    corners = points[triangles]
    sides = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(sides, axis=1) / 2
    on_bed = corners[:, :, 2].max(axis=1) == 0
    assert points[:, 2].min() == 0
    assert areas[on_bed].sum() > 400
    assert areas[(normals[:, 2] < -0.72) & ~on_bed].sum() < 120


def cell_beyond(cell, clamped_end):
    """The cell without the end that a part is screwed to, and without a millimetre more."""
    edge = cell.length_mm / 2 - cell.end_mm - 1
    return bought.bar(cell).trim_by_plane((-clamped_end, 0, 0), -edge)


def test_the_mount_holds_the_fixed_end_and_clears_the_rest_of_the_cell(cell):
    mount = printed.mount(cell)
    assert overlap(mount, bought.bar(cell)) < TOUCHING_MM3
    assert overlap(mount, lowered(bought.bar(cell), 0.1)) > 5
    assert mount.min_gap(lowered(cell_beyond(cell, -1), printed.STOP_TRAVEL_MM), 5) >= 0.99


@pytest.mark.parametrize("top", TOPS)
def test_a_top_holds_the_live_end_and_clears_the_rest_of_the_cell(cell, top):
    assert overlap(top(cell), bought.bar(cell)) < TOUCHING_MM3
    assert overlap(lowered(top(cell), 0.1), bought.bar(cell)) > 5
    assert top(cell).min_gap(cell_beyond(cell, 1), 5) >= 0.99


@pytest.mark.parametrize("top", TOPS)
def test_under_an_overload_the_stops_touch_before_anything_else(cell, top):
    ground = box(around(200), around(200), (-1, 0))
    still = union([printed.mount(cell), bought.fixed_screws(cell), bought.fixed_nuts(cell), ground])
    moving = union([top(cell), bought.live_screws(cell), bought.live_nuts(cell)])
    travel = printed.STOP_TRAVEL_MM
    assert still.min_gap(bought.stop_screws(cell), 5) == pytest.approx(travel)
    assert overlap(still, lowered(bought.stop_screws(cell), travel + 0.1)) > 1
    assert still.min_gap(lowered(moving, travel), 5) >= 0.49


@pytest.mark.parametrize("top", TOPS)
def test_the_screws_fit_and_their_heads_are_sunk(cell, top):
    screws = bought.fixed_screws(cell) + bought.live_screws(cell)
    assert overlap(screws, union([printed.mount(cell), bought.bar(cell), top(cell)])) < TOUCHING_MM3
    _, _, lowest, _, _, highest = screws.bounding_box()
    assert 0 < lowest < highest < cell.deck_mm


def test_the_reference_mass_fits_under_the_plate_and_weighs_what_the_rig_expects(cell):
    holder, bars = printed.reference_holder(cell), bought.steel_bars(cell)
    assert overlap(holder, bars) < TOUCHING_MM3
    assert cell.deck_mm + layout.ABOVE_DECK_MM - (holder + bars).bounding_box()[5] >= 5
    steel_g, printed_g = bars.volume() * 7.85e-3, holder.volume() * 1.0e-3
    assert steel_g + printed_g == pytest.approx(default_rig().reference.mass_g, rel=0.03)


def test_a_maker_measures_a_cell_and_gets_its_parts_or_the_mistake(tmp_path):
    def make(text):
        (tmp_path / "mine.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
        flags = ["--cell", str(tmp_path / "mine.toml"), "--out", str(tmp_path / "out")]
        return CliRunner().invoke(main, flags, catch_exceptions=False)

    usual = (CELLS / "bar-80.toml").read_text()
    for wrong, cause in {
        ("length_mm = 80", "length_mm = 130"): "length_mm",
        ("[20, 0]", "[30, 0]"): "within the clamped end",
        ("end_mm = 25", "end_mm = 30"): "short of the cover",
        ("nuts = false", "nuts = no"): "line",
    }.items():
        refused = make(usual.replace(*wrong))
        assert (refused.exit_code, cause in refused.stderr) == (2, True)
    assert make(usual.replace("live_screw = 4", "live_screw = 3")).exit_code == 0
    assert "M3 x 16" in (tmp_path / "out/parts.csv").read_text()
    assert len(list(tmp_path.glob("out/print/*.stl"))) == len(PARTS)
