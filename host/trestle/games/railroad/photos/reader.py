"""From a photo to the likeliest board, with the cells that are in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..rules.board import Board
from ..rules.grid import CELLS, Cell
from ..rules.snapshots import Due
from .cells import Sight
from .labels import LABELS, NUMBERS, Label, label_at
from .likeliest import BoardGuess, likeliest
from .network import Floats, Grey, log_softmax
from .oddities import against_the_rules
from .refusals import SENTENCES, refusal
from .sighting import sight_board

_TRUST = 0.8  # the network is surer of itself than it should be on a hand that is new to it
_PLAINEST = 25.0  # the most that a cell's looks can count against a label
_SURE = 0.97
_SURE_BY_LOOKS = 0.6
_MOST_UNSURE = 16
_LATE = 2.0  # the cost of taking a photo to show the round before
_RUNNERS_UP = 5


@dataclass(frozen=True)
class Reading:
    board: Board
    sureness: Mapping[Cell, float]  # from 0 to 1
    unsure: tuple[Cell, ...]
    runners_up: Mapping[Cell, tuple[Label, ...]]
    corners: Floats  # in the photo, clockwise from the north-west
    advice: str
    due: Due | None


def read_photo(photo: Grey, dues: Sequence[Due] = (), corners: Floats | None = None) -> Reading:
    """`dues` are the rounds that it may show, the likeliest first. May raise a Refusal."""
    sighting = sight_board(photo, corners)
    options = [
        (guess.cost + turn_cost + _LATE * late, guess, sight, turns, due)
        for turn_cost, turns, sight in _ways_up(sighting.sight)
        for late, due in enumerate(dues or [None])
        for guess in [likeliest(_costs(sight), due)]
    ]
    options.sort(key=lambda option: option[0])
    cost, guess, sight, turns, due = options[0]
    sureness = _sureness(guess, sight)
    for rival_cost, rival, *_ in options[1:]:
        doubt = 1 / (1 + np.exp(min(rival_cost - cost, 50)))
        for cell in CELLS:
            if label_at(rival.board, cell) != label_at(guess.board, cell):
                sureness[cell] = min(sureness[cell], float(1 - doubt))
    unclear = {cell for cell in CELLS if sureness[cell] < _SURE}
    if len(unclear) > _MOST_UNSURE:
        raise refusal(sighting.flaw or "unclear")
    odd, oddity = against_the_rules(guess.board, due)
    return Reading(
        board=guess.board,
        sureness=sureness,
        unsure=tuple(cell for cell in CELLS if cell in unclear or cell in odd),
        runners_up=_runners_up(guess, sight),
        corners=np.roll(sighting.corners, turns, axis=0),
        advice=SENTENCES[sighting.flaw] if sighting.flaw and unclear else oddity,
        due=due,
    )


def _ways_up(sight: Sight) -> list[tuple[float, int, Sight]]:
    """North is where each cell has its box at the top right. If that is unclear, exits decide."""
    ways = []
    for turns in range(4):
        # Cells share their light and their print, so they are far from 49 separate witnesses.
        ways.append((float(-sight.box[:, 0] @ (1 - sight.hidden)) / 4, turns, sight))
        sight = sight.turned()
    least = min(cost for cost, _, _ in ways)
    return [way for way in ways if way[0] < least + 12]


def _looks(sight: Sight) -> Floats:
    seen = 1 - sight.hidden[:, None]
    chances = seen * np.exp(log_softmax(sight.labels * _TRUST)) + (1 - seen) / len(LABELS)
    return chances.astype(np.float32)


def _costs(sight: Sight) -> Floats:
    costs: Floats = -np.log(_looks(sight) + np.float32(np.exp(-_PLAINEST)))
    return costs


def _sureness(guess: BoardGuess, sight: Sight) -> dict[Cell, float]:
    """The rules can settle a close call, but cannot make a cell sure against its looks."""
    looks, sureness = _looks(sight), {}
    for number, cell in enumerate(CELLS):
        chosen = number, NUMBERS[label_at(guess.board, cell)]
        sureness[cell] = float(min(guess.chances[chosen], looks[chosen] / _SURE_BY_LOOKS, 1))
    return sureness


def _runners_up(guess: BoardGuess, sight: Sight) -> dict[Cell, tuple[Label, ...]]:
    ranked = np.argsort(-(guess.chances + _looks(sight)), axis=1)[:, : _RUNNERS_UP + 1].tolist()
    return {
        cell: tuple(LABELS[n] for n in best if LABELS[n] != label_at(guess.board, cell))
        for cell, best in zip(CELLS, ranked, strict=True)
    }
