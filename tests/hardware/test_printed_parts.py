"""The STL files as a slicer reads them, and the fit of the parts in CAD."""

import struct
from collections import Counter

import numpy as np
import pytest
from manifold3d import Manifold, Mesh

from hardware import bought, layout, printed
from hardware.catalogue import GENERATED
from hardware.solids import around, box, union
from trestle.sensing.rig_file import default_rig

PARTS = list(printed.ready_to_print())
TOPS = [printed.saddle, printed.column_pad, printed.reference_holder]
TOUCHING_MM3 = 1e-6


def read_stl(name):
    data = (GENERATED / "print" / f"{name}.stl").read_bytes()
    facets = np.array(list(struct.iter_unpack("<12fH", data[84:])))
    assert struct.unpack_from("<I", data, 80) == (len(facets),)
    points, corners = np.unique(facets[:, 3:12].reshape(-1, 3), axis=0, return_inverse=True)
    return points, corners.reshape(-1, 3), facets[:, :3]


def lowered(solid, mm):
    return solid.translate((0, 0, -mm))


def overlap(one, other):
    return (one ^ other).volume()


@pytest.mark.parametrize("name", PARTS)
def test_an_stl_is_one_watertight_solid(name):
    points, triangles, _ = read_stl(name)
    edges = Counter(edge for a, b, c in triangles.tolist() for edge in ((a, b), (b, c), (c, a)))
    assert all(a != b and count == edges[b, a] == 1 for (a, b), count in edges.items())
    solid = Manifold(Mesh(points.astype(np.float32), triangles.astype(np.uint32)))
    assert len(solid.decompose()) == 1
    assert solid.volume() == pytest.approx(printed.ready_to_print()[name].volume(), rel=1e-4)


@pytest.mark.parametrize("name", PARTS)
def test_a_part_lies_on_the_bed_and_overhangs_only_inside_screw_holes(name):
    points, triangles, normals = read_stl(name)
    corners = points[triangles]
    sides = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(sides, axis=1) / 2
    on_bed = corners[:, :, 2].max(axis=1) == 0
    assert points[:, 2].min() == 0
    assert areas[on_bed].sum() > 400
    assert areas[(normals[:, 2] < -0.72) & ~on_bed].sum() < 120


def cell_beyond(clamped_end):
    """The cell without the end that a part is screwed to, and without a millimetre more."""
    edge = bought.CELL_LENGTH_MM / 2 - bought.CELL_END_MM - 1
    return bought.cell().trim_by_plane((-clamped_end, 0, 0), -edge)


def test_the_mount_holds_the_fixed_end_and_clears_the_rest_of_the_cell():
    mount = printed.mount()
    assert overlap(mount, bought.cell()) < TOUCHING_MM3
    assert overlap(mount, lowered(bought.cell(), 0.1)) > 5
    assert mount.min_gap(lowered(cell_beyond(-1), printed.STOP_TRAVEL_MM), 5) >= 0.99


@pytest.mark.parametrize("top", TOPS)
def test_a_top_holds_the_live_end_and_clears_the_rest_of_the_cell(top):
    assert overlap(top(), bought.cell()) < TOUCHING_MM3
    assert overlap(lowered(top(), 0.1), bought.cell()) > 5
    assert top().min_gap(cell_beyond(1), 5) >= 0.99


@pytest.mark.parametrize("top", TOPS)
def test_under_an_overload_the_stops_touch_before_anything_else(top):
    ground = box(around(200), around(200), (-1, 0))
    still = union([printed.mount(), bought.fixed_screws(), bought.fixed_nuts(), ground])
    moving = union([top(), bought.live_screws(), bought.live_nuts()])
    travel = printed.STOP_TRAVEL_MM
    assert still.min_gap(bought.stop_screws(), 5) == pytest.approx(travel)
    assert overlap(still, lowered(bought.stop_screws(), travel + 0.1)) > 1
    assert still.min_gap(lowered(moving, travel), 5) >= 0.49


@pytest.mark.parametrize("top", TOPS)
def test_the_screws_fit_and_their_heads_are_sunk(top):
    screws = bought.fixed_screws() + bought.live_screws()
    assert overlap(screws, union([printed.mount(), bought.cell(), top()])) < TOUCHING_MM3
    _, _, lowest, _, _, highest = screws.bounding_box()
    assert 0 < lowest < highest < bought.DECK_TOP_MM


def test_the_reference_mass_fits_under_the_plate_and_weighs_what_the_rig_expects():
    holder, bars = printed.reference_holder(), bought.steel_bars()
    assert overlap(holder, bars) < TOUCHING_MM3
    assert layout.PLATE_UNDERSIDE_MM - (holder + bars).bounding_box()[5] >= 5
    steel_g, printed_g = bars.volume() * 7.85e-3, holder.volume() * 1.0e-3
    assert steel_g + printed_g == pytest.approx(default_rig().reference.mass_g, rel=0.03)
