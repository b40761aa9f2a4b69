"""What the caller says of each move."""

from collections import Counter

from trestle.sdk import Cue
from trestle.sdk.cues import listed, spoken

from . import moves
from .dice import ARCADE_SLOT, ROUTE_SLOTS
from .goals import GOALS
from .prompts import named
from .state import State

_TIMES = {2: "two", 3: "three", 4: "four"}


def move_cue(before: State, move: moves.RailroadMove, after: State) -> Cue | None:
    """None leaves it to the news."""
    match move:
        case moves.Roll():
            return _roll(after)
        case moves.CorrectDie() if before.face(move.slot) != after.face(move.slot):
            old, new = (state.face(move.slot).label.lower() for state in (before, after))
            return Cue(f"Correction: {new}, not {old}.", sound="dice")
        case moves.ClaimGoal() if move.reached:
            return Cue(
                f"{named(move.seat)} claims a goal: {GOALS[move.card].label}.", None, "score"
            )
        case moves.Snapshot() | moves.HandInPad() | moves.HandInCopy() if after.phase != "over":
            points = after.sheets[move.seat].score.total
            return Cue(f"{named(move.seat)} has {spoken(points)}.", "", "score")
        case moves.SwitchBoard():
            return Cue("")
    return Cue("") if after.phase == "over" else None  # the result is a cue of its own


def _roll(state: State) -> Cue:
    parts = []
    if state.has_routes:
        parts += ["Last round" if state.round == state.rounds else f"Round {state.round}"]
        parts += [_routes(state)]
    if face := state.arcade_face:
        parts += [f"{state.dice[ARCADE_SLOT].label}: {face.label}"]
    brief = " ".join(f"{part}." for part in parts)
    event = state.setup.expansion.announcement(face) if face else ""
    return Cue(f"{brief} {event}".strip(), brief, "dice")


def _routes(state: State) -> str:
    faces = Counter(state.face(slot).label.lower() for slot in ROUTE_SLOTS)
    parts = [face if n == 1 else f"{_TIMES[n]} {face}s" for face, n in faces.items()]
    return listed(parts).capitalize()
