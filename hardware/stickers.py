"""The sticker sheet, at true size, in the art that the screens use. It fits A4 and Letter."""

from collections import Counter
from html import escape

from trestle.games.railroad.pages.art.dice import face_svg
from trestle.games.railroad.rules import DICE
from trestle.games.railroad.rules.dice import BASE_DICE, CHALLENGE_DICE, Die, Face

PAGE_MM = (190, 252)
SIZES_MM = (12, 15)  # smart dice differ, so each sticker comes in two sizes
RULER_MM = 100

_TOP_MM = 23
_ROW_MM = 23
_GAP_MM = 1.5
_COLUMNS_MM = (2, 90)


def _dice() -> list[Die]:
    """Enough for either core set, and one of every other die."""
    cores = Counter(die.id for die in BASE_DICE) | Counter(die.id for die in CHALLENGE_DICE)
    return [die for die in DICE.values() for _ in range(cores[die.id] or 1)]


def _text(x: float, y: float, size: float, text: str, more: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" font-size="{size}"{more}>{escape(text)}</text>'


def _symbol(face: Face) -> str:
    # Some programs draw nothing for a nested <svg> that has no size of its own.
    sized = face_svg(face).replace("<svg ", '<svg width="100" height="100" ', 1)
    return f'<symbol id="{face.id}" viewBox="0 0 100 100">{sized}</symbol>'


def _sticker(die: Die, number: int, x: float, y: float, size: float) -> str:
    place = f'x="{x:g}" y="{y:g}" width="{size}" height="{size}"'
    return (
        f'<use xlink:href="#{die.faces[number - 1].id}" {place}/>'
        f'<rect {place} rx="1" fill="none" stroke="#999" stroke-width="0.1"/>'
        + _text(x + size / 2, y + size + 2.5, 2.3, str(number), ' text-anchor="middle"')
    )


def _heading() -> list[str]:
    ticks = "".join(f"M{x + 2} 15v-2" for x in range(0, RULER_MM + 1, 10))
    return [
        _text(2, 5.5, 5, "Trestle dice stickers", ' font-weight="bold"'),
        _text(2, 10.5, 3, "Put each sticker on the face with its number. Use the size that fits."),
        f'<path d="M2 15h{RULER_MM}{ticks}" fill="none" stroke="#222" stroke-width="0.2"/>',
        _text(RULER_MM + 5, 15, 3, f"Print at 100%: this line is {RULER_MM} mm."),
    ]


def sheet() -> bytes:
    dice = _dice()
    faces = {face.id: face for die in dice for face in die.faces}
    art = [_symbol(face) for face in faces.values()]
    rows = []
    for row, die in enumerate(dice):
        y = _TOP_MM + row * _ROW_MM
        for left, size in zip(_COLUMNS_MM, SIZES_MM, strict=True):
            rows.append(_text(left, y - 1, 2.6, f"{die.label}, {size} mm", ' font-weight="bold"'))
            rows += [
                _sticker(die, index + 1, left + index * (size + _GAP_MM), y, size)
                for index in range(len(die.faces))
            ]
    width, height = PAGE_MM
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif">'
    )
    paper = f'<rect width="{width}" height="{height}" fill="#fff"/>'
    return "\n".join([opening, paper, *art, *_heading(), *rows, "</svg>\n"]).encode()
