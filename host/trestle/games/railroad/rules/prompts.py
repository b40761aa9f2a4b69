"""What the game asks of whom, in words. "{0}" to "{5}" stand for names."""

from dataclasses import replace

from trestle.sdk.cues import seats_listed

from .expansion import LEFT, Task
from .offers import Offer, offers, owed
from .state import State


def named(*seats: int) -> str:
    return seats_listed(seats)


def table_prompt(state: State) -> str:
    """What the expansion does and asks in this turn."""
    return _joined(_announcement(state), table_task(state))


def table_task(state: State) -> str:
    task, solo = state.task, len(state.sheets) == 1
    if task is None or _is_answered(state):
        return ""
    if not task.towards:
        return _ask("You" if solo else "Everyone", task, "your board" if solo else "their board")
    if solo:
        return _by_chance(state, task)
    side = "left" if task.towards == LEFT else "right"
    return _ask("Everyone", task, f"the board on their {side}")


def _is_answered(state: State) -> bool:
    """Nobody says when a real board has its mark, so that is asked for until the next roll."""
    if any(sheet.real and not sheet.skipped for sheet in state.sheets):
        return False
    if state.seed is None and len(state.sheets) == 1:
        return False  # chance answers with the first roll
    return not any(_has_a_mark_to_make(state, seat) for seat in state.drawing)


def _has_a_mark_to_make(state: State, seat: int) -> bool:
    return any(
        offer.kind == "arcade" and offer.available and offer.fits(state.sheets[board].board)
        for board in state.boards_of(seat)
        for offer in offers(state, board)
    )


def seat_prompt(state: State, seat: int) -> str:
    sheet = state.sheets[seat]
    if state.phase == "over":
        return "The game is over."
    if sheet.skipped:
        return "The game goes on without you until you return."
    if sheet.real:
        return _real_board(state, seat)
    if sheet.done:
        # They may have nothing to tap, yet a real board to draw on.
        ask = _sending(state, seat) if state.sending and not state.boards_of(seat) else ""
        wait = f"Waiting for {named(*state.waiting_for)}." if state.waiting_for else _roll(state)
        return _joined("" if state.has_routes else _announcement(state), ask, wait)
    if state.sending and not _has_a_mark_to_make(state, seat):
        by_hand = _sending(state, seat) if state.sheets[state.receiver(seat)].real else ""
        return _joined(by_hand, "Tap Done when you are ready.")
    if state.sending:
        return _joined(_announcement(state), _sending(state, seat), _receiving(state, seat))
    return _drawing(state, seat, offers(state, seat))


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _announcement(state: State) -> str:
    face = state.arcade_face
    return state.setup.expansion.announcement(face) if face else ""


def _ask(who: str, task: Task, board: str) -> str:
    verb = "must" if task.required else "may"
    when = "Before the routes, " if task.first else ""
    return f"{when}{who.lower() if when else who} {verb} {task.what.format(board=board)}."


def _by_chance(state: State, task: Task) -> str:
    if state.sheets[0].real:
        return f"Pick at random, and {task.what.format(board='your board')}."
    when = "With the first roll, chance will" if state.seed is None else "Chance gets to"
    return f"{when} {task.what.format(board='your board')}."


def _roll(state: State) -> str:
    if state.next_round == state.round:
        return f"Roll the {state.dice[-1].label}."
    return f"Roll for round {state.next_round}."


def _sending(state: State, seat: int) -> str:
    task, receiver = state.task, state.receiver(seat)
    if task is None or not task.towards:
        return ""
    if receiver == seat:
        return _by_chance(state, task)
    if state.sheets[receiver].real:
        return _ask("You", task, f"{named(receiver)}'s real board")
    ask = _ask("You", task, f"{named(receiver)}'s board")
    return f"{ask} Point, and {named(receiver)} taps it in." if state.sheets[seat].real else ask


def _receiving(state: State, seat: int) -> str:
    if state.task is None or state.writer(seat) != seat:
        return ""
    sender = named(state.sender(seat))
    return f"{_ask(sender, state.task, 'your board')} Tap the cell that {sender} points at."


def _drawing(state: State, seat: int, mine: tuple[Offer, ...]) -> str:
    sheet = state.sheets[seat]
    live = [offer for offer in mine if offer.available and offer.fits(sheet.board)]
    kinds = {offer.kind for offer in live}
    if "university" in kinds:
        return "Your third university gives you a special route, if you draw it next."
    return _joined(
        "" if sheet.strokes else _announcement(state),
        # A real board's mark is made by hand, and the step for it may have passed in a moment.
        _sending(state, seat) if _owes_a_real_board(state, seat) else "",
        _ask("You", state.task, "your board") if state.task and "arcade" in kinds else "",
        "Your factory lets you draw one of the dice again." if "factory" in kinds else "",
        "Draw the routes on the dice." if "die" in kinds else "",
        "" if owed(state, seat) else "Tap Done when you are ready.",
    )


def _owes_a_real_board(state: State, seat: int) -> bool:
    """Whoever had something to tap in the step before was asked then."""
    asked = replace(state, sending=True).boards_of(seat)
    return state.sheets[state.receiver(seat)].real and not (asked or state.sheets[seat].strokes)


def _real_board(state: State, seat: int) -> str:
    if state.sheets[seat].handed_in:
        return f"Waiting for {named(*state.waiting_for)}."
    task = state.task
    return _joined(
        _announcement(state),
        _ask("You", task, "your board") if task and not task.towards else _sending(state, seat),
        "Draw the routes on your board." if state.has_routes else "",
        "Then photograph it, or score it below." if state.last_turn else "",
        _roll(state) if state.rolls == 0 and state.wanted else "",
    )
