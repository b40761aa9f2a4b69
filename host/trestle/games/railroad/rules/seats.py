"""Finishing a step, leaving and returning, and playing on a real board."""

from dataclasses import replace

from trestle.sdk import IllegalMove

from .notation import Written, read_board
from .offers import owed
from .pad import Pad, check_pad, pad_fields
from .state import Setup, Sheet, Shown, State


def unfinished(state: State, seat: int) -> str:
    """Why a seat may not say that it is done; empty if it may."""
    labels = [offer.label for offer in owed(state, seat)]
    return f"Still to use: {', '.join(labels)}." if labels else ""


def finish(state: State, seat: int) -> State:
    _check_on_phone(state, seat)
    if reason := unfinished(state, seat):
        raise IllegalMove("unfinished", reason)
    return state.with_done(seat, True)


def resume(state: State, seat: int) -> State:
    _check_on_phone(state, seat)
    return state.with_done(seat, False)


def skip(state: State, seat: int) -> State:
    if all(sheet.skipped for other, sheet in enumerate(state.sheets) if other != seat):
        raise IllegalMove("last-player", "Nobody else is playing. Stop the game instead.")
    return _with_role(state, seat, replace(state.sheets[seat], skipped=True))


def bring_back(state: State, seat: int) -> State:
    return _with_role(state, seat, replace(state.sheets[seat], skipped=False))


def may_switch(state: State, seat: int) -> bool:
    sheet = state.sheets[seat]
    return not sheet.real or sheet.left_at == state.step


def switch_board(state: State, seat: int, real: bool) -> State:
    sheet = state.sheets[seat]
    if real == sheet.real:
        return state
    if not may_switch(state, seat):
        raise IllegalMove(
            "missed-play", "The phone has missed part of your game. Copy your board in at the end."
        )
    left_at = state.step if real else None
    known = (Shown(state.rolls - 1, sheet.opening), Shown(state.rolls, sheet.board))
    shown = known if real and state.rolls else ()
    sheet = replace(sheet, real=real, left_at=left_at, claims=frozenset(), shown=shown)
    return _with_role(state, seat, sheet)


def claim(state: State, seat: int, card: str, reached: bool) -> State:
    sheet = state.sheets[seat]
    if not sheet.real:
        raise IllegalMove("not-real-board", "Goals on a phone's board are noticed for you.")
    if state.round == 0 or card not in (goal.card for goal in sheet.cards if not goal.reached):
        raise IllegalMove("no-such-goal", f"Goal {card} is not open to you.")
    claims = sheet.claims | {card} if reached else sheet.claims - {card}
    return state.with_sheet(seat, replace(sheet, claims=claims))


def hand_in_pad(state: State, seat: int, pad: Pad) -> State:
    sheet = _scoring_sheet(state, seat)
    check_pad(pad, pad_fields(state.setup.expansion, state.setup.challenge))
    return state.with_sheet(seat, replace(sheet, pad=pad))


def hand_in_copy(state: State, seat: int, text: str | None, goal_points: int | None) -> State:
    sheet, setup = _scoring_sheet(state, seat), state.setup
    if text is not None:
        written = board_for_game(setup, text)
        sheet = replace(sheet, board=written.board, strokes=())
        if goal_points is None:
            goal_points = written.goal_points or None
    if goal_points and not setup.challenge:
        raise IllegalMove("bad-count", "Only Challenge has goals.")
    return state.with_sheet(seat, replace(sheet, pad=None, goal_points=goal_points))


def board_for_game(setup: Setup, text: str) -> Written:
    try:
        written = read_board(text)
    except ValueError as error:
        raise IllegalMove("bad-board", f"That board cannot be read: {error}") from error
    if written.expansion.die and written.expansion.id != setup.expansion.id:
        raise IllegalMove("bad-board", f"This game has no {written.expansion.title} marks.")
    if written.challenge and not setup.challenge:
        raise IllegalMove("bad-board", "That is a Challenge board, and this game is not.")
    return written


def _scoring_sheet(state: State, seat: int) -> Sheet:
    sheet = state.sheets[seat]
    if not sheet.real:
        raise IllegalMove("not-real-board", "Your board is on the phone, which scores it for you.")
    if not state.last_turn:
        raise IllegalMove("not-now", "Score your board after the last roll.")
    return replace(sheet, handed_in=True, left_at=None)


def _check_on_phone(state: State, seat: int) -> None:
    if state.sheets[seat].real:
        raise IllegalMove("real-board", "Rounds do not wait for a real board. Just roll again.")


def _with_role(state: State, seat: int, sheet: Sheet) -> State:
    """Whoever gains a board to write on is no longer done."""
    after = state.with_sheet(seat, sheet)
    for other in state.seats:
        if set(after.boards_of(other)) - set(state.boards_of(other)):
            after = after.with_done(other, False)
    return after
