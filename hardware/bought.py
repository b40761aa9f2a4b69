"""The bought parts of one cell assembly, which the printed parts are built round.

The origin is on the base, under the middle of the cell. The cell lies along x with its fixed
end at -x; z is up. Its size is that of a TAL221.
"""

from manifold3d import Manifold

from hardware.solids import around, both_sides, box, rod, union

CELL_LENGTH_MM = 47.0
CELL_WIDTH_MM = 12.0
CELL_END_MM = 7.0  # how much of each end may be clamped
CELL_UNDERSIDE_MM = 10.0
CELL_TOP_MM = CELL_UNDERSIDE_MM + 6.0
HOLE_X_MM = 20.0
HOLE_Y_MM = 3.0
GAUGE_COVER_MM = (30.0, 6.0, 1.0)

SCREW_LENGTH_MM = 16.0
HEAD_DIAMETER_MM = 5.5
HEAD_HEIGHT_MM = 3.0
# Each screw passes through 6 mm of print, then the cell, and has enough left for a nut.
FIXED_SEAT_MM = CELL_UNDERSIDE_MM - 6.0
LIVE_SEAT_MM = CELL_TOP_MM + 6.0

DECK_TOP_MM = LIVE_SEAT_MM + 4.0
STOP_Y_MM = 13.0
STOP_LENGTH_MM = 10.0
DOME_DIAMETER_MM = 11.0
DOME_HEIGHT_MM = 5.0
BAR_SIDE_MM = 20.0
BAR_LENGTH_MM = 43.0
BAR_Y_MM = 32.0
BAR_Z_MM = 14.2


def cell() -> Manifold:
    height = (CELL_UNDERSIDE_MM, CELL_TOP_MM)
    length, width, thickness = GAUGE_COVER_MM
    bar = box(around(CELL_LENGTH_MM), around(CELL_WIDTH_MM), height)
    covers = box(around(length), around(width), (height[0] - thickness, height[1] + thickness))
    holes = union(both_sides(rod(x, HOLE_Y_MM, height, 3.2)) for x in (-HOLE_X_MM, HOLE_X_MM))
    window = box(around(22), around(CELL_WIDTH_MM + 2), around(3, sum(height) / 2))
    return bar + covers - holes - window


def _screws(x: float, seat: float, direction: int) -> Manifold:
    shank = sorted((seat, seat + direction * SCREW_LENGTH_MM))
    head = sorted((seat, seat - direction * HEAD_HEIGHT_MM))
    return both_sides(
        rod(x, HOLE_Y_MM, (shank[0], shank[1]), 3)
        + rod(x, HOLE_Y_MM, (head[0], head[1]), HEAD_DIAMETER_MM)
    )


def fixed_screws() -> Manifold:
    return _screws(-HOLE_X_MM, FIXED_SEAT_MM, 1)


def live_screws() -> Manifold:
    return _screws(HOLE_X_MM, LIVE_SEAT_MM, -1)


def _nuts(x: float, underside: float) -> Manifold:
    height = (underside, underside + 2.4)
    return both_sides(rod(x, HOLE_Y_MM, height, 6.35, sides=6) - rod(x, HOLE_Y_MM, height, 3))


def fixed_nuts() -> Manifold:
    return _nuts(-HOLE_X_MM, CELL_TOP_MM)


def live_nuts() -> Manifold:
    return _nuts(HOLE_X_MM, CELL_UNDERSIDE_MM - 2.4)


def stop_screws() -> Manifold:
    """Flush with the deck, which is as far out as they need go."""
    return both_sides(rod(0, STOP_Y_MM, (DECK_TOP_MM - STOP_LENGTH_MM, DECK_TOP_MM), 3))


def dome() -> Manifold:
    ball = Manifold.sphere(1, 32).trim_by_plane((0, 0, 1), 0)
    radius = DOME_DIAMETER_MM / 2
    return ball.scale((radius, radius, DOME_HEIGHT_MM)).translate((0, 0, DECK_TOP_MM))


def steel_bars() -> Manifold:
    return both_sides(
        box(around(BAR_LENGTH_MM), around(BAR_SIDE_MM, BAR_Y_MM), around(BAR_SIDE_MM, BAR_Z_MM))
    )
