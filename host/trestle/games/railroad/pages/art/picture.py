"""Boards with their scores, as SVG documents to keep."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import escape

from ...rules import Board, Score, ScorePart
from . import palette
from .board import SIZE, board_art
from .lights import error_marks, part_icon, signed

_GAP = 48
_HEADING = 84
_ROW = 60
_LONGEST_TITLE = 60
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Panel(NamedTuple):
    title: str  # users' text
    board: Board | None  # None for a real board that was not copied in
    score: Score
    emblem: str = ""  # SVG content before the title, in a box from -10 to 10


def board_picture(board: Board, score: Score, challenge: bool, title: str = "") -> str:
    return picture([Panel(title or "Railroad Ink", board, score)], challenge)


def picture(panels: Sequence[Panel], challenge: bool) -> str:
    rows = math.ceil(len(panels) / 3)
    columns = math.ceil(len(panels) / rows)
    lines = math.ceil(len(panels[0].score.parts) / 2)
    pitch_x, pitch_y = SIZE + _GAP, _HEADING + SIZE + 20 + lines * _ROW + _GAP
    width, height = _GAP + columns * pitch_x, _GAP // 2 + rows * pitch_y
    summary = ", ".join(f"{_text(panel.title)} {panel.score.total}" for panel in panels)
    body = "".join(
        f'<g transform="translate({_GAP + index % columns * pitch_x}'
        f' {_GAP // 2 + index // columns * pitch_y})">{_panel(panel, challenge)}</g>'
        for index, panel in enumerate(panels)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        f' width="{width // 2}" height="{height // 2}" role="img" font-family="{palette.FONT}"'
        f' fill="{palette.INK}"><title>{summary}</title>'
        f'<rect width="{width}" height="{height}" fill="{palette.WHITE}"/>{body}</svg>\n'
    )


def _panel(panel: Panel, challenge: bool) -> str:
    title = panel.title[:_LONGEST_TITLE]
    left = 60 if panel.emblem else 0
    ems = sum(1 if unicodedata.east_asian_width(c) in "WF" or c in "MW" else 0.64 for c in title)
    font_size = min(46, int((SIZE - left - 130) / max(ems, 1)))
    parts = panel.score.parts
    lines = math.ceil(len(parts) / 2)
    return "".join(
        [
            f'<g transform="translate(22 40) scale(2.4)">{panel.emblem}</g>',
            f'<g font-weight="800"><text x="{left}" y="57" font-size="{font_size}">{_text(title)}',
            f'</text><text x="{SIZE}" y="60" font-size="64" text-anchor="end">',
            f'{panel.score.total}</text></g><g transform="translate(0 {_HEADING})">',
            _board(panel, challenge),
            *(_line(part, *divmod(index, lines)) for index, part in enumerate(parts)),
            "</g>",
        ]
    )


def _board(panel: Panel, challenge: bool) -> str:
    if panel.board:
        return board_art(panel.board, challenge) + error_marks(panel.score)
    return (
        f'<g opacity=".35">{board_art(Board(), challenge)}</g><text x="{SIZE // 2}"'
        f' y="{SIZE // 2 + 14}" font-size="44" font-weight="700" text-anchor="middle">'
        "Played on a real board</text>"
    )


def _line(part: ScorePart, column: int, row: int) -> str:
    width = (SIZE - _GAP) // 2
    return (
        f'<g transform="translate({column * (width + _GAP)} {SIZE + 20 + row * _ROW})"'
        f' font-size="26"><g transform="translate(0 6) scale(.46)">{part_icon(part)}</g>'
        f'<text x="60" y="39">{_text(part.label)}</text><text x="{width}" y="40" font-size="32"'
        f' font-weight="800" text-anchor="end">{signed(part.points)}</text>'
        f'<path d="M0 {_ROW - 1}h{width}" stroke="{palette.FRAME}" stroke-width="2"/></g>'
    )


def _text(text: str) -> str:
    return str(escape(_NOT_XML.sub(" ", text)))
