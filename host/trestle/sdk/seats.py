"""How a seat looks: a colour, and a shape for those who cannot tell colours apart."""

_DARK, _LIGHT = "#101828", "#ffffff"
# A fill, and the ink that reads on it.
_PAINTS = {
    "blue": ("#2b6fdb", _LIGHT),
    "red": ("#d3372c", _LIGHT),
    "green": ("#3fae5f", _DARK),
    "yellow": ("#f4c630", _DARK),
    "purple": ("#8a55d6", _LIGHT),
    "orange": ("#f58a2e", _DARK),
    "teal": ("#27b3b0", _DARK),
    "pink": ("#f27bb1", _DARK),
    "grey": ("#98a1b0", _DARK),
    "white": ("#f5f5f0", _DARK),
    "black": ("#30343d", _LIGHT),
    "brown": ("#94623a", _LIGHT),
}

COLOURS = tuple(name.capitalize() for name in _PAINTS)
# Path data in a box from -10 to 10: circle, square, triangle, diamond, hexagon, star, cross,
# wedge, hourglass, dome, chevron, house.
SEAT_SHAPES = (
    "M-8.5 0a8.5 8.5 0 1 0 17 0a8.5 8.5 0 1 0-17 0Z",
    "M-7.5-7.5h15v15h-15Z",
    "M0-8.5 9.2 7.5H-9.2Z",
    "M0-9.4 9.4 0 0 9.4-9.4 0Z",
    "M-4.6-8h9.2L9.2 0 4.6 8h-9.2L-9.2 0Z",
    "M0-9.2 3-3.3 9.4-2.3 4.8 2.3 5.8 8.8 0 5.8-5.8 8.8-4.8 2.3-9.4-2.3-3-3.3Z",
    "M-3-9h6v6h6v6H3v6h-6V3h-6v-6h6Z",
    "M0 8.5-9.2-7.5H9.2Z",
    "M-8-8H8L2 0l6 8H-8l6-8Z",
    "M-9 6V2a9 9 0 0 1 18 0v4Z",
    "M-8-8h8l9 8-9 8h-8l7-8Z",
    "M0-9 8-2V8H-8V-2Z",
)
MAX_PLAYERS = len(SEAT_SHAPES)


def seat_fill(colour: str) -> str:
    return _PAINTS.get(colour.lower(), _PAINTS["grey"])[0]


def colours_css() -> str:
    """A class for each colour, so that pages and pictures share one palette."""
    return "".join(
        f".colour-{name}{{--seat:{fill};--seat-ink:{ink}}}\n"
        for name, (fill, ink) in _PAINTS.items()
    )
