"""The printed parts, in their assembled places. Every top fits the same mount."""

from manifold3d import Manifold

from hardware import bought
from hardware.bought import CELL_LENGTH_MM, CELL_TOP_MM, DECK_TOP_MM, HOLE_X_MM, HOLE_Y_MM
from hardware.solids import Span, around, both_sides, box, on_bed, rod, union

MOUNT_MM = (76.0, 34.0)
FIXING_X_MM = 32.0
PAD_DIAMETER_MM = 34.0
STOP_TRAVEL_MM = 1.5  # with the stop screws flush; turning them in shortens it

_FLOOR_MM = 4.0
_CLAMP_X = (CELL_LENGTH_MM / 2 - bought.CELL_END_MM, CELL_LENGTH_MM / 2 + 1.5)
_CLAMP_Y = around(bought.CELL_WIDTH_MM + 4)
_DECK_Z = (CELL_TOP_MM + 2.5, DECK_TOP_MM)
_SLIDING_FIT_MM = 0.4
_WALL_MM = 1.6


def _screw_holes(x: float, heads: Span) -> Manifold:
    shanks = both_sides(rod(x, HOLE_Y_MM, (-1, DECK_TOP_MM + 1), 3.4))
    pocket = both_sides(rod(x, HOLE_Y_MM, heads, bought.HEAD_DIAMETER_MM + _SLIDING_FIT_MM))
    return shanks + pocket.hull()


def mount() -> Manifold:
    """Holds the fixed end. Its two towers take an overload straight from the stop screws."""
    length, width = MOUNT_MM
    corners = (rod(x, width / 2 - 4, (0, _FLOOR_MM), 8) for x in around(length - 8))
    floor = both_sides(union(corners)).hull()
    pedestal = box((-_CLAMP_X[1] - 1, -_CLAMP_X[0]), _CLAMP_Y, (0, bought.CELL_UNDERSIDE_MM))
    tower_top = DECK_TOP_MM - bought.STOP_LENGTH_MM - STOP_TRAVEL_MM
    towers = both_sides(box(around(10), around(7, bought.STOP_Y_MM), (0, tower_top)))
    fixings = union(rod(x, 0, (-1, _FLOOR_MM + 1), 4) for x in (-FIXING_X_MM, FIXING_X_MM))
    holes = _screw_holes(-HOLE_X_MM, (-1, bought.FIXED_SEAT_MM))
    return floor + pedestal + towers - fixings - holes


def _top(deck: Manifold) -> Manifold:
    """Reaches back from the live end, so that the load comes down over the cell's middle."""
    boss = box(_CLAMP_X, _CLAMP_Y, (CELL_TOP_MM, DECK_TOP_MM))
    arm = box((0, _CLAMP_X[1]), _CLAMP_Y, _DECK_Z)
    # Undersized: each stop screw cuts its own thread, and friction keeps its setting.
    stops = both_sides(rod(0, bought.STOP_Y_MM, (CELL_TOP_MM, DECK_TOP_MM + 1), 2.7))
    holes = _screw_holes(HOLE_X_MM, (bought.LIVE_SEAT_MM, DECK_TOP_MM + 1))
    return boss + arm + deck - stops - holes


def saddle() -> Manifold:
    return _top(both_sides(rod(0, bought.STOP_Y_MM - 2, _DECK_Z, 13)).hull())


def column_pad() -> Manifold:
    # Thinner at the rim, which passes over the screws of the fixed end.
    disc = rod(0, 0, (DECK_TOP_MM - 3, DECK_TOP_MM), PAD_DIAMETER_MM, sides=48)
    return _top(disc + box(around(9), around(2 * bought.STOP_Y_MM + 6), _DECK_Z))


def reference_holder() -> Manifold:
    """Hangs a steel bar on each side of the cell, low enough to go under the plate."""
    inside = bought.BAR_SIDE_MM + _SLIDING_FIT_MM
    outside = inside + 2 * _WALL_MM
    mouth, bottom = around(bought.BAR_LENGTH_MM)
    end = _CLAMP_X[1]
    y, z = bought.BAR_Y_MM, bought.BAR_Z_MM
    sleeves = both_sides(box((mouth, end), around(outside, y), (z - outside / 2, DECK_TOP_MM)))
    pockets = both_sides(box((mouth - 1, bottom), around(inside, y), around(inside, z)))
    return _top(box((-7, end), around(2 * y), _DECK_Z) + sleeves - pockets)


def ready_to_print() -> dict[str, Manifold]:
    """Each part by file name, turned so that it needs no supports."""
    return {
        "cell-mount": mount(),
        "saddle": on_bed(saddle(), (180, 0, 0)),
        "column-pad": on_bed(column_pad(), (180, 0, 0)),
        "reference-holder": on_bed(reference_holder(), (0, 90, 0)),
    }
