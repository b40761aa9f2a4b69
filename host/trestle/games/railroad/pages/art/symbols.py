"""Arcade symbols, Challenge buildings and the parts of a score, each centred on the origin."""

from .palette import BLUE, GOLD, GREEN, GREY, INK, LILAC, LIME, ORANGE, RED, SKY, VIOLET, WHITE

_NO_LINE = 'stroke="none"'

_PLUCK_MAN = (
    f'<path d="M-8-28q-4-14 4-16q0 7 5 9q2-8 10-8q-4 7-1 16z" fill="{RED}"/>'
    f'<path d="M31-12A34 34 0 1 0 29 24L-2 7z" fill="{ORANGE}"/>'
    f'<path d="M25-8l-1 10l-8-5l-2 8l-7-3z" fill="{WHITE}" stroke-width="2.5"/>'
    f'<circle cx="-4" cy="-11" r="8" fill="{WHITE}" stroke-width="3"/>'
    f'<circle cx="-2" cy="-11" r="3.5" fill="{INK}" {_NO_LINE}/>'
)
_GHOST = (
    '<path d="M0-38c17 0 24 14 24 28l13-4q2 13-12 20c0 12 3 20 9 28q-10 5-17-2q-8 10-17 2'
    f'q-9 8-17-2q-7 7-17 2c6-8 9-16 9-28q-14-7-12-20l13 4c0-14 7-28 24-28z" fill="{LILAC}"/>'
    f'<g fill="{INK}" {_NO_LINE}><ellipse cx="-9" cy="-14" rx="4" ry="6"/>'
    '<ellipse cx="9" cy="-14" rx="4" ry="6"/><ellipse cy="5" rx="5.5" ry="8"/></g>'
)
_FRUIT = (
    f'<path d="M0 40C-18 32-31 10-30-6C-29-27 29-27 30-6C31 10 18 32 0 40z" fill="{RED}"/>'
    f'<path d="M0-39v12M0-27l22-3l-8 10l6 9l-13-3l-7 9l-7-9l-13 3l6-9l-8-10z" fill="{LIME}"/>'
    f'<path d="M-17 0v3M17 0v3M0 5v3M-10 15v3M10 15v3M0 26v3" stroke="{WHITE}"/>'
)
_ALIEN = (
    '<path d="M-13-18l-10-15M13-18l10-15"/>'
    f'<circle cx="-25" cy="-35" r="6" fill="{GOLD}"/><circle cx="25" cy="-35" r="6" fill="{GOLD}"/>'
    f'<path d="M0-24C42-24 40 10 22 27Q0 48-22 27C-40 10-42-24 0-24z" fill="{LIME}"/>'
    f'<path d="M-25-4q19-1 20 17q-19 1-20-17zM25-4q-19-1-20 17q19 1 20-17z" fill="{INK}"'
    ' stroke-width="2"/><path d="M-5 26h10" stroke-width="3"/>'
)
_SHIELDED = (
    f'<path d="M0-54l46 13v36q0 42-46 62q-46-20-46-62v-36z" fill="{BLUE}" stroke-width="5"/>'
    f'<path d="M0-44l37 10v29q0 35-37 52q-37-17-37-52v-29z" fill="{SKY}" {_NO_LINE}/>'
    f'<g transform="scale(.8)">{_ALIEN}</g>'
)
_ATTACK = (
    f'<path d="M-9 0h20l-7 14h13l-24 28l5-20h-14z" fill="{GOLD}"/>'
    f'<path d="M-17-19a17 19 0 0 1 34 0z" fill="{SKY}"/>'
    f'<ellipse cy="-10" rx="39" ry="13" fill="{VIOLET}"/>'
    f'<path d="M-22-10h0M0-7h0M22-10h0" stroke="{WHITE}" stroke-width="7"/>'
)
_NUKE = (
    f'<circle r="38" fill="{GOLD}"/><g fill="{INK}" {_NO_LINE}><circle r="6"/>'
    + "".join(
        f'<path transform="rotate({angle})"'
        ' d="M5 9l10 17a30 30 0 0 1-30 0l10-17a10 10 0 0 0 10 0z"/>'
        for angle in (0, 120, 240)
    )
    + "</g>"
)
_RAINBOW = (
    f'<path d="M-42 26v-8a42 42 0 0 1 84 0v8h-32v-8a10 10 0 0 0-20 0v8z" fill="{WHITE}"/>'
    + "".join(
        f'<path d="M-{radius} 24v-6a{radius} {radius} 0 0 1 {2 * radius} 0v6" stroke="{colour}"'
        ' stroke-width="7.5" stroke-linecap="butt"/>'
        for radius, colour in ((36.5, RED), (29.5, GOLD), (22.5, GREEN), (15.5, BLUE))
    )
)
_CLOUD = (
    '<path d="M-23 12a16 16 0 0 1-2-32a22 22 0 0 1 42-3a17.5 17.5 0 1 1 5 35z"'
    f' fill="{GREY}"/>'
    f'<path d="M-17 22l-5 13M2 22l-5 13M21 22l-5 13" stroke="{BLUE}" stroke-width="6"/>'
)
_CLOVER = (
    '<path d="M0 0q2 26 12 40" stroke-width="5"/><g transform="translate(0 -4) rotate(45)">'
    + "".join(
        f'<path transform="rotate({angle})" d="M0 0C-28-20-14-46 0-31C14-46 28-20 0 0z"'
        f' fill="{GREEN}" stroke-width="3.5"/>'
        for angle in (0, 90, 180, 270)
    )
    + "</g>"
)
_FACTORY = (
    f'<path d="M-36 32v-36l18-13v13l18-13v13h14l3-30h15l4 30v36z" fill="{GREY}"/>'
    f'<path d="M-22 14h6M-3 14h6M16 14h6" stroke-width="9" stroke-linecap="butt"/>'
)
_UNIVERSITY = (
    f'<path d="M-24 0v20q24 18 48 0v-20z" fill="{SKY}"/>'
    f'<path d="M0-30l42 20l-42 20l-42-20z" fill="{BLUE}"/><path d="M36-7v28"/>'
)
_VILLAGE = (
    f'<path d="M2 30v-40l18-20l18 20v40z" fill="{WHITE}"/>'
    f'<path d="M-38 30v-28l22-22l22 22v28z" fill="{LIME}"/>'
    '<path d="M-16 30v-18M21-2v10" stroke-width="10" stroke-linecap="butt"/>'
)
_RESERVED = f'<rect x="-26" y="-26" width="52" height="52" rx="5" fill="{VIOLET}"/>'
_ERASE = (
    f'<g transform="rotate(-40)"><rect x="-36" y="-17" width="72" height="34" rx="6" fill="{SKY}"/>'
    f'<path d="M-8-17h-22q-6 0-6 6v22q0 6 6 6h22z" fill="{WHITE}"/></g>'
)
_GOAL = (
    f'<path d="M-24-32h56l-14 18l14 18h-56z" fill="{GOLD}"/><path d="M-24-36v72" stroke-width="7"/>'
)
_NETWORK = f'<path d="M-26 24L0-24L26 24z" stroke-width="7"/><g fill="{SKY}">' + (
    '<circle cy="-24" r="14"/><circle cx="-26" cy="24" r="14"/><circle cx="26" cy="24" r="14"/></g>'
)
_CENTRE = f'<path d="M-33-33h66v66h-66zM-11-33v66M11-33v66M-33-11h66M-33 11h66" fill="{GOLD}"/>'
_ERROR = (
    f'<circle r="34" fill="{RED}"/>'
    f'<path d="M-13-13l26 26M13-13l-26 26" stroke="{WHITE}" stroke-width="10"/>'
)

# Each as (row, column) squares, as it lies on the die.
_TETROMINOES = {
    "o": (((0, 0), (0, 1), (1, 0), (1, 1)), GOLD),
    "t": (((0, 0), (0, 1), (0, 2), (1, 1)), LILAC),
    "s": (((0, 1), (0, 2), (1, 0), (1, 1)), LIME),
    "z": (((0, 0), (0, 1), (1, 1), (1, 2)), RED),
    "l": (((0, 0), (1, 0), (2, 0), (2, 1)), ORANGE),
    "j": (((0, 1), (1, 1), (2, 0), (2, 1)), SKY),
}


def _tetromino(squares: tuple[tuple[int, int], ...], colour: str) -> str:
    side = 25
    top = -side * (max(row for row, _ in squares) + 1) / 2
    left = -side * (max(column for _, column in squares) + 1) / 2
    outlines = "".join(
        f"M{left + column * side:g} {top + row * side:g}h{side}v{side}h-{side}z"
        for row, column in squares
    )
    return f'<path d="{outlines}" fill="{colour}"/>'


_SYMBOLS = {
    "pluck-man": _PLUCK_MAN,
    "ghost": _GHOST,
    "fruit": _FRUIT,
    "alien": _ALIEN,
    "shielded": _SHIELDED,
    "attack": _ATTACK,
    "nuke": _NUKE,
    "rainbow": _RAINBOW,
    "cloud": _CLOUD,
    "clover": _CLOVER,
    "factory": _FACTORY,
    "university": _UNIVERSITY,
    "village": _VILLAGE,
    "reserved": _RESERVED,
    "erase": _ERASE,
    "goal": _GOAL,
    "network": _NETWORK,
    "centre": _CENTRE,
    "error": _ERROR,
    **{letter: _tetromino(*shape) for letter, shape in _TETROMINOES.items()},
}


def symbol(name: str, x: int, y: int, scale: float = 1) -> str:
    return (
        f'<g transform="translate({x} {y}) scale({scale:g})" fill="none" stroke="{INK}"'
        f' stroke-width="4" stroke-linecap="round" stroke-linejoin="round">{_SYMBOLS[name]}</g>'
    )
