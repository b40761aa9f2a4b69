"""A board for its player to check, correct and confirm. It needs no photo, and no OpenCV."""

from trestle.sdk import Json

from ..rules.board import Board
from ..rules.grid import CELLS
from ..rules.notation import EMPTY
from ..rules.snapshots import Due, MarkDue
from .labels import label_at


def draft(due: Due, seen: Board | None = None) -> Json:
    """Of the board that was `seen`, or else of the one last shown, to be copied onto."""
    routes = seen or due.latest
    marked = Board(
        routes.tiles, {at: mark for at, mark in due.latest.marks.items() if not mark.fills}
    )
    for cell in routes.tiles.keys() - due.latest.tiles.keys():
        marked = due.setup.expansion.on_route(marked, cell)
    return {
        "after": due.round,
        "cells": _labels(routes),
        "marks": {cell: mark.name for cell, mark in marked.marks.items()},
        "before": _labels(due.board),
        "rolled": [*(piece.id for piece in due.pieces), *due.symbols],
        "asks": [_ask(mark) for mark in due.marks],
    }


def _labels(board: Board) -> dict[str, str]:
    return {cell: label for cell in CELLS if (label := label_at(board, cell)) != EMPTY}


def _ask(due: MarkDue) -> Json:
    task = due.task
    if task.mark is None:
        where = "the alien that you removed"
    elif task.mark.at_exit:
        where = "the exit where you drew it"
    else:
        where = "its cell" if due.cells == 1 else f"the {due.cells} cells"
    when = f"Round {due.round}" if due.round else "At the start"
    return {"text": f"{when}, {task.label}: tap {where}.", "mark": due.becomes, "cells": due.cells}
