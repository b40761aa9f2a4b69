"""The position as JSON."""

from dataclasses import asdict

from trestle.sdk import Json

from .goals import GOALS
from .notation import write_board
from .parts import Score
from .prompts import table_prompt
from .snapshots import seen_round
from .state import State
from .view import seat_view


def describe(state: State) -> Json:
    return {
        "round": state.round,
        "rounds": state.rounds,
        "phase": state.phase,
        "wanted": list(state.wanted),
        "waiting_for": list(state.waiting_for),
        "prompt": table_prompt(state),
        "dice": [_die(state, slot) for slot in range(len(state.dice))],
        "sheets": [_sheet(state, seat) for seat in state.seats],
    }


def score_figures(score: Score, challenge: bool) -> dict[str, int]:
    keys = ["networks", "highway", "railway", "centre", "errors", "expansion"]
    keys += ["villages", "goals"] if challenge else []
    return {key: getattr(score, key) for key in [*keys, "total"]}


def _die(state: State, slot: int) -> Json:
    number = state.faces[slot]
    shows = state.face(slot).id if number else None
    return {"die": state.dice[slot].id, "face": number, "shows": shows}


def _sheet(state: State, seat: int) -> Json:
    sheet, view, challenge = state.sheets[seat], seat_view(state, seat), state.setup.challenge
    return {
        "status": view.status,
        "real": sheet.real,
        "seen": seen_round(state, seat),
        "board": write_board(sheet.board, challenge, sheet.score.goals),
        "drawn_in": dict(sheet.board.rounds),
        "score": score_figures(sheet.score, challenge),
        "goals": [{**asdict(goal), "label": GOALS[goal.card].label} for goal in sheet.goals],
        "actions": [
            {
                key: getattr(action, key)
                for key in ("use", "on", "tile", "mark", "status", "required")
            }
            for action in view.actions
        ],
    }
