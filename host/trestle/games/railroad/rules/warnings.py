"""What a legal move costs that its player may not expect."""

from . import moves
from .offers import offers
from .parts import counted
from .prompts import named
from .state import State

_UNUSED = {"factory": "Your factory’s extra route", "university": "Your university’s special route"}


def warning(before: State, move: moves.RailroadMove, after: State) -> str | None:
    match move:
        case moves.Done():
            return _unused(before, move.seat)
        case moves.CorrectDie():
            return _rubbed_out(before, after)
        case moves.Skip() if after.phase == "over":
            return f"Without {named(move.seat)} the game ends now, with their score as it stands."
        case moves.Skip():
            return f"The game goes on without {named(move.seat)}, who can come back at any time."
        case moves.SwitchBoard() if move.real and before.rolls:
            return "Once this round is over, you cannot switch back from a real board."
        case moves.HandInCopy() if not after.sheets[move.seat].board.tiles:
            return "Your copy has no routes on it, so none will score."
        case moves.HandInPad() if not (any(move.networks) or any(move.counts.values())):
            return "Your pad is empty, so you will score nothing."
    return None


def _unused(state: State, seat: int) -> str | None:
    for board in state.boards_of(seat):
        for offer in offers(state, board):
            lapses = offer.kind == "arcade" or offer.kind in _UNUSED
            if lapses and offer.available and offer.fits(state.sheets[board].board):
                what = _UNUSED.get(offer.kind, f"The {offer.label}")
                return f"{what} is not drawn, and will be lost."
    return None


def _rubbed_out(before: State, after: State) -> str | None:
    """Routes that are only lifted until the neighbours have had their go are not lost yet."""
    losses = []
    for seat, (was, now) in enumerate(zip(before.sheets, after.sheets, strict=True)):
        drawn, kept = ({(s.cells, s.tile) for s in (*x.strokes, *x.held)} for x in (was, now))
        routes = sum(tile is not None for _, tile in drawn - kept)
        lost = {"route": routes, "mark": len(drawn - kept) - routes}
        if what := " and ".join(counted(n, noun) for noun, n in lost.items() if n):
            losses.append(f"{what} on {named(seat)}’s board")
    return f"That rubs out {', '.join(losses)}." if losses else None
