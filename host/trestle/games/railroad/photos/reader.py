"""From a photo to the likeliest board, with the cells that are in doubt."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..rules.board import Board
from ..rules.grid import CELLS, Cell
from ..rules.notation import EMPTY
from ..rules.pieces import SPECIALS
from ..rules.snapshots import Due, loose_routes
from .cells import Sight
from .labels import LABELS, NUMBERS, SYMBOLS, Label
from .likeliest import BoardGuess, kind_of, label_at, likeliest
from .network import Floats, Grey, log_softmax
from .refusals import SENTENCES, refusal
from .sighting import sight_board

_TRUST = 0.8  # the network is surer of itself than it should be on a hand that is new to it
_PLAINEST = 18.0  # the most that a cell's looks can count against a label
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
        raise refusal(sighting.hidden_by or "unclear")
    odd, oddity = _against_the_rules(guess.board, due)
    return Reading(
        board=guess.board,
        sureness=sureness,
        unsure=tuple(cell for cell in CELLS if cell in unclear or cell in odd),
        runners_up=_runners_up(guess, sight),
        corners=np.roll(sighting.corners, turns, axis=0),
        advice=SENTENCES[sighting.hidden_by] if sighting.hidden_by else oddity,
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


def _against_the_rules(board: Board, due: Due | None) -> tuple[set[Cell], str]:
    """Cells that no legal turn explains, and a sentence about them."""
    loose = {cell for group in loose_routes(board, due) for cell in group}
    if due is None:
        return loose, ""
    changed = [cell for cell in CELLS if label_at(board, cell) != label_at(due.board, cell)]
    redrawn = {at for at in changed if label_at(due.board, at) != EMPTY and not due.may_change(at)}
    kinds = {cell: kind_of(label_at(board, cell)) for cell in changed if cell not in redrawn}
    rolled = Counter([*(piece.id for piece in due.pieces), *due.symbols])
    spare = Counter(kinds.values()) - rolled
    del spare[EMPTY]
    held = {kind_of(tile) for tile in due.board.tiles.values()}
    specials = [piece.id for piece in SPECIALS if spare[piece.id] == 1 and piece.id not in held]
    spare -= Counter(specials if len(specials) <= due.specials else ())
    if sum(spare[kind] for kind in rolled) <= due.copies(board):
        spare = Counter({k: n for k, n in spare.items() if k not in rolled or k in SYMBOLS})
    unrolled = {cell for cell, kind in kinds.items() if spare[kind]}
    missing = [
        piece.label
        for piece in dict.fromkeys(due.pieces)
        if rolled[piece.id] > list(kinds.values()).count(piece.id)
        and any(board.placements(piece.tiles))
    ]
    sentences = (
        (redrawn, f"Not as you last confirmed: {_listed(redrawn)}."),
        (unrolled, f"More than the dice allow: {_listed(unrolled)}."),
        (loose, f"Joined to no exit: {_listed(loose)}."),
        (missing and not due.erasing, f"Rolled, but not seen: {', '.join(missing).lower()}."),
    )
    return redrawn | unrolled | loose, " ".join(words for found, words in sentences if found)


def _listed(cells: set[Cell]) -> str:
    return ", ".join(sorted(cells))
