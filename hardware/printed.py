"""The printed parts for a cell, in their assembled places. Every top fits the same mount."""

from manifold3d import Manifold

from hardware import bought
from hardware.load_cell import GRIP_MM, LoadCell
from hardware.solids import Span, around, both_sides, box, on_bed, rod, union

MOUNT_MM = (108.0, 34.0)
FIXING_X_MM = 48.0
PAD_DIAMETER_MM = 34.0
STOP_TRAVEL_MM = 1.5  # with the stop screws flush; turning them in shortens it

_FLOOR_MM = 4.0
_SLIDING_FIT_MM = 0.4
_WALL_MM = 1.6


def _clamp(cell: LoadCell) -> tuple[Span, Span]:
    return (cell.length_mm / 2 - cell.end_mm, cell.length_mm / 2 + 1.5), around(cell.width_mm + 4)


def _deck_z(cell: LoadCell) -> Span:
    return cell.top_mm + cell.cover_mm[2] + 1.5, cell.deck_mm


def _screw_holes(cell: LoadCell, side: int, thread: int, heads: Span) -> Manifold:
    diameter = bought.HEAD_DIAMETERS_MM[thread] + _SLIDING_FIT_MM
    shanks = union(
        rod(side * x, y, (-1, cell.deck_mm + 1), thread + _SLIDING_FIT_MM) for x, y in cell.holes
    )
    pockets = union(rod(side * x, y, heads, diameter) for x, y in cell.holes)
    side_by_side = len({x for x, _ in cell.holes}) == 1  # with too thin a wall between to print
    return shanks + (pockets.hull() if side_by_side else pockets)


def mount(cell: LoadCell) -> Manifold:
    """Holds the fixed end. Its two towers take an overload straight from the stop screws."""
    length, width = MOUNT_MM
    (inner, outer), across = _clamp(cell)
    seat = cell.underside_mm - GRIP_MM
    corners = (rod(x, width / 2 - 4, (0, _FLOOR_MM), 8) for x in around(length - 8))
    floor = both_sides(union(corners)).hull()
    pedestal = box((-outer - 1, -inner), across, (0, cell.underside_mm))
    round_the_heads = box((-outer - 1, 2 - inner), across, (0, seat + 1))
    tower_top = cell.deck_mm - bought.STOP_LENGTH_MM - STOP_TRAVEL_MM
    towers = both_sides(box(around(10), around(7, bought.STOP_Y_MM), (0, tower_top)))
    fixings = union(rod(x, 0, (-1, _FLOOR_MM + 1), 4) for x in (-FIXING_X_MM, FIXING_X_MM))
    holes = _screw_holes(cell, -1, cell.fixed_screw, (-1, seat))
    return floor + pedestal + round_the_heads + towers - fixings - holes


def _top(cell: LoadCell, deck: Manifold) -> Manifold:
    """Reaches back from the live end, so that the load comes down over the cell's middle."""
    along, across = _clamp(cell)
    above = cell.deck_mm + 1
    boss = box(along, across, (cell.top_mm, cell.deck_mm))
    arm = box((0, along[1]), across, _deck_z(cell))
    # Undersized: each stop screw cuts its own thread, and friction keeps its setting.
    stops = both_sides(rod(0, bought.STOP_Y_MM, (cell.top_mm, above), 2.7))
    holes = _screw_holes(cell, 1, cell.live_screw, (cell.top_mm + GRIP_MM, above))
    return boss + arm + deck - stops - holes


def saddle(cell: LoadCell) -> Manifold:
    return _top(cell, both_sides(rod(0, bought.STOP_Y_MM - 2, _deck_z(cell), 13)).hull())


def column_pad(cell: LoadCell) -> Manifold:
    # Thinner at the rim, which may pass over the screws of the fixed end.
    disc = rod(0, 0, (cell.deck_mm - 3, cell.deck_mm), PAD_DIAMETER_MM, sides=48)
    return _top(cell, disc + box(around(9), around(2 * bought.STOP_Y_MM + 6), _deck_z(cell)))


def reference_holder(cell: LoadCell) -> Manifold:
    """Hangs a steel bar on each side of the cell, low enough to go under the plate."""
    inside = bought.BAR_SIDE_MM + _SLIDING_FIT_MM
    outside = inside + 2 * _WALL_MM
    (x, z), y = bought.steel_centre_mm(cell), bought.BAR_Y_MM
    mouth, bottom = around(bought.BAR_LENGTH_MM, x)
    end = _clamp(cell)[0][1]
    sleeves = both_sides(box((mouth, end), around(outside, y), (z - outside / 2, cell.deck_mm)))
    pockets = both_sides(box((mouth - 9, bottom), around(inside, y), around(inside, z)))
    beam = box((-7, end), around(2 * y - inside), _deck_z(cell))
    # It prints on end, so the heads' pockets lie sideways, and get a pointed roof.
    half = (bought.HEAD_DIAMETERS_MM[cell.live_screw] + _SLIDING_FIT_MM) / 2**1.5
    heads = (cell.top_mm + GRIP_MM, cell.deck_mm + 1)
    roofs = union(rod(x - half + 0.1, y, heads, 2 * half, sides=4) for x, y in cell.holes)
    return _top(cell, beam + sleeves - pockets) - roofs


def ready_to_print(cell: LoadCell) -> dict[str, Manifold]:
    """Each part by file name, turned so that it needs no supports."""
    return {
        "cell-mount": mount(cell),
        "saddle": on_bed(saddle(cell), (180, 0, 0)),
        "column-pad": on_bed(column_pad(cell), (180, 0, 0)),
        "reference-holder": on_bed(reference_holder(cell), (0, 90, 0)),
    }
