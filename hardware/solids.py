"""Shorthand for solids in millimetres, and their export as STL."""

import struct
from collections.abc import Iterable

import numpy as np
from manifold3d import Manifold, OpType
from numpy.typing import NDArray

Span = tuple[float, float]

_SEGMENTS = 24
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])


def around(size: float, centre: float = 0) -> Span:
    return centre - size / 2, centre + size / 2


def box(x: Span, y: Span, z: Span) -> Manifold:
    return Manifold.cube((x[1] - x[0], y[1] - y[0], z[1] - z[0])).translate((x[0], y[0], z[0]))


def rod(x: float, y: float, z: Span, diameter: float, sides: int = _SEGMENTS) -> Manifold:
    """An upright cylinder, or with few sides a prism."""
    return Manifold.cylinder(z[1] - z[0], diameter / 2, quality=sides).translate((x, y, z[0]))


def union(solids: Iterable[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(solids), OpType.Add)


def both_sides(solid: Manifold) -> Manifold:
    return solid + solid.mirror((0, 1, 0))


def on_bed(solid: Manifold, turn_degrees: tuple[float, float, float]) -> Manifold:
    turned = solid.rotate(turn_degrees)
    return turned.translate((0, 0, -turned.bounding_box()[2]))


def triangles(solid: Manifold) -> NDArray[np.float64]:
    """Corners to a micrometre, in an order that depends on nothing but the mesh's shape."""
    mesh = solid.to_mesh64()
    corners = np.round(mesh.vert_properties[:, :3], 3)[mesh.tri_verts] + 0.0  # no minus zero
    ordered = (min(t, t[1:] + t[:1], t[2:] + t[:2]) for t in corners.tolist())
    return np.array(sorted(ordered))


def normals(corners: NDArray[np.float64]) -> NDArray[np.float64]:
    cross = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    unit: NDArray[np.float64] = cross / np.linalg.norm(cross, axis=1, keepdims=True).clip(1e-12)
    return unit


def stl(solid: Manifold, name: str) -> bytes:
    corners = triangles(solid)
    facets = np.zeros(len(corners), _FACET)
    facets["corners"] = corners
    facets["normal"] = np.round(normals(corners), 4) + 0.0
    return struct.pack("<80sI", f"Trestle {name}, mm".encode(), len(facets)) + facets.tobytes()
