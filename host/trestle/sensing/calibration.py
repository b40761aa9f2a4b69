"""From known masses on marked spots to a rig's gains."""

from trestle.sensing.observation import Point


def marked_spots(size_mm: Point) -> tuple[Point, ...]:
    """The nine marks of a plate, from its middle, in reading order from the north-west."""
    width_mm, depth_mm = size_mm
    return tuple((x * width_mm / 3, y * depth_mm / 3) for y in (1, 0, -1) for x in (-1, 0, 1))
