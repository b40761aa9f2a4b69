"""The bought parts of one cell assembly, which the printed parts are built round.

The origin is on the base, under the middle of the cell. The cell lies along x with its fixed
end at -x; z is up.
"""

from manifold3d import Manifold

from hardware.load_cell import GRIP_MM, LoadCell
from hardware.solids import around, both_sides, box, rod, union

HEAD_DIAMETERS_MM = {3: 5.5, 4: 7.0, 5: 8.5}
_NUT_CORNERS_MM = {3: 6.35, 4: 8.1, 5: 9.25}

STOP_Y_MM = 13.0
STOP_LENGTH_MM = 10.0
DOME_DIAMETER_MM = 11.0
DOME_HEIGHT_MM = 5.0
BAR_SIDE_MM = 20.0
BAR_LENGTH_MM = 43.0
BAR_Y_MM = 32.0


def bar(cell: LoadCell) -> Manifold:
    height = (cell.underside_mm, cell.top_mm)
    length, width, thickness = cell.cover_mm
    metal = box(around(cell.length_mm), around(cell.width_mm), height)
    covers = box(around(length), around(width), (height[0] - thickness, height[1] + thickness))
    holes = union(
        rod(side * x, y, height, screw + 0.2)
        for side, screw in ((-1, cell.fixed_screw), (1, cell.live_screw))
        for x, y in cell.holes
    )
    window = box(around(22), around(cell.width_mm + 2), around(cell.height_mm / 2, sum(height) / 2))
    return metal + covers - holes - window


def _screws(cell: LoadCell, side: int, thread: int, seat: float) -> Manifold:
    """Those of the live end point down, and those of the fixed end up."""
    shank = sorted((seat, seat - side * cell.screw_length_mm))
    head = sorted((seat, seat + side * thread))
    return union(
        rod(side * x, y, (shank[0], shank[1]), thread)
        + rod(side * x, y, (head[0], head[1]), HEAD_DIAMETERS_MM[thread])
        for x, y in cell.holes
    )


def fixed_screws(cell: LoadCell) -> Manifold:
    return _screws(cell, -1, cell.fixed_screw, cell.underside_mm - GRIP_MM)


def live_screws(cell: LoadCell) -> Manifold:
    return _screws(cell, 1, cell.live_screw, cell.top_mm + GRIP_MM)


def _nuts(cell: LoadCell, side: int, thread: int, underside: float) -> Manifold:
    height = (underside, underside + 0.8 * thread)
    return union(
        rod(side * x, y, height, _NUT_CORNERS_MM[thread], sides=6)
        - rod(side * x, y, height, thread)
        for x, y in (cell.holes if cell.nuts else ())
    )


def fixed_nuts(cell: LoadCell) -> Manifold:
    return _nuts(cell, -1, cell.fixed_screw, cell.top_mm)


def live_nuts(cell: LoadCell) -> Manifold:
    return _nuts(cell, 1, cell.live_screw, cell.underside_mm - 0.8 * cell.live_screw)


def stop_screws(cell: LoadCell) -> Manifold:
    """Flush with the deck, which is as far out as they need go."""
    return both_sides(rod(0, STOP_Y_MM, (cell.deck_mm - STOP_LENGTH_MM, cell.deck_mm), 3))


def dome(cell: LoadCell) -> Manifold:
    ball = Manifold.sphere(1, 32).trim_by_plane((0, 0, 1), 0)
    radius = DOME_DIAMETER_MM / 2
    return ball.scale((radius, radius, DOME_HEIGHT_MM)).translate((0, 0, cell.deck_mm))


def steel_centre_mm(cell: LoadCell) -> tuple[float, float]:
    """Its x and z. The holder is printed on its live end, so the bars reach nearly to that."""
    return cell.length_mm / 2 - 2 - BAR_LENGTH_MM / 2, cell.deck_mm - 11.8


def steel_bars(cell: LoadCell) -> Manifold:
    x, z = steel_centre_mm(cell)
    return both_sides(
        box(around(BAR_LENGTH_MM, x), around(BAR_SIDE_MM, BAR_Y_MM), around(BAR_SIDE_MM, z))
    )
