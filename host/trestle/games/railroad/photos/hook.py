"""What the host calls with a seat's photo."""

from trestle.sdk import IllegalMove, Json, Photo

from ..rules import State, write_board
from ..rules.snapshots import check_may_show, dues
from .drafts import draft


def read_seats_photo(state: State, seat: int, photo: Photo) -> Json:
    check_may_show(state, seat)
    try:  # only now, so that a host that reads no photo never loads OpenCV
        import numpy as np

        from .files import open_photo
        from .reader import read_photo
    except ImportError as error:
        raise IllegalMove("no-photos", f"This host cannot read photos: {error}") from error

    grey = open_photo(photo.data)
    size_px = np.array(grey.shape[::-1], np.float32)
    corners = np.array(photo.corners, np.float32) * size_px if photo.corners else None
    reading = read_photo(grey, dues(state, seat), corners)
    assert reading.due is not None
    found = draft(reading.due, reading.board)
    marks = {mark.name: mark for mark in state.setup.expansion.marks}
    board = reading.board
    for cell, name in found["marks"].items():
        board = board.with_mark(marks[name], cell)
    return {
        **found,
        "board": write_board(board),
        "unsure": reading.unsure,
        "sureness": {cell: round(chance, 3) for cell, chance in reading.sureness.items()},
        "runners_up": reading.runners_up,
        "corners": (reading.corners / size_px).astype(float).round(4).tolist(),
        "advice": reading.advice,
    }
