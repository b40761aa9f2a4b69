"""Rolls, corrections, and the passage from one step to the next."""

from collections.abc import Sequence
from dataclasses import replace

from trestle.sdk import IllegalMove

from .chance import lot
from .codes import read_code
from .dice import ARCADE_SLOT
from .goals import BEST_POINTS, GOALS, Goal, marked_down, on_the_clock
from .offers import offers, owed
from .parts import counted
from .state import Setup, Sheet, State
from .strokes import redrawn, stroked


def begin(setup: Setup, player_count: int) -> State:
    board = setup.expansion.first_board()
    cards = _deal(setup, 0) if all(setup.cards) else ()
    sheets = (Sheet(setup, board, board, cards=cards),) * player_count
    return _open_turn(State(setup, sheets, (None,) * len(setup.dice)))


def roll(state: State, faces: Sequence[int], seed: int) -> State:
    if state.last_turn:
        raise IllegalMove("no-more-rolls", f"Round {state.rounds} is the last. No roll is left.")
    if state.drawing:
        raise IllegalMove("still-drawing", "Wait until everyone is done, then roll.")
    slots = state.next_slots
    if len(faces) != len(slots):
        raise IllegalMove("wrong-dice", f"This roll needs {counted(len(slots), 'face')}.")
    if state.seed is None:
        code = state.setup.code
        state = _with_chance(state, read_code(code).chance if code else lot(seed, *faces))
    shown = dict(enumerate(state.faces))
    if state.next_round != state.round:
        state, shown = _close_round(state), dict.fromkeys(shown)
    shown.update(zip(slots, faces, strict=True))
    sheets = tuple(map(_inked_in, state.sheets))
    rolled, past = tuple(shown.values()), (*state.past, state.faces)
    return _open_turn(replace(state, sheets=sheets, faces=rolled, rolls=len(past), past=past))


def correct(state: State, slot: int, face: int) -> State:
    if slot not in state.correctable:
        raise IllegalMove("wrong-dice", "Only a die of the newest roll can be corrected.")
    fixed = replace(state, faces=(*state.faces[:slot], face, *state.faces[slot + 1 :]))
    if fixed.face(slot) == state.face(slot):
        return fixed
    # Somebody on a real board can no longer pick up from the phone's stale drawing.
    sheets = tuple(replace(sheet, left_at=None) for sheet in fixed.sheets)
    fixed = replace(fixed, sheets=sheets)
    if slot == ARCADE_SLOT:
        return _restart_turn(fixed)
    return fixed if fixed.sending else _recheck_routes(fixed)


def settle(state: State) -> State:
    """Make the moves that need no player, and open the next step if this one is over."""
    if state.sending:
        state = _send_for_the_absent(state)
    elif state.has_routes:
        return state
    for seat in state.drawing:
        if _idle(state, seat):
            state = state.with_done(seat, True)
    if state.sending and state.has_routes and not state.drawing:
        return _open_drawing(state)
    return state


def _deal(setup: Setup, seed: int) -> tuple[Goal, ...]:
    deck = iter(sorted(GOALS.keys() - set(setup.cards), key=lambda card: lot(seed, card)))
    return tuple(Goal(card or next(deck), BEST_POINTS) for card in setup.cards)


def _with_chance(state: State, seed: int) -> State:
    """Finish the parts of setting up that had to wait for a seed."""
    cards = _deal(state.setup, seed)
    sheets = tuple(replace(sheet, cards=cards) for sheet in state.sheets)
    return settle(replace(state, sheets=sheets, seed=seed))


def _close_round(state: State) -> State:
    if not state.setup.cards or state.round == 0:
        return state
    taken = {
        now.card
        for sheet in state.sheets
        for now, before in zip(sheet.goals, sheet.cards, strict=True)
        if now.reached and not before.reached
    }
    sheets = []
    for sheet in state.sheets:
        if len(state.sheets) == 1:
            cards = on_the_clock(sheet.goals, state.next_round)
        else:
            cards = marked_down(sheet.goals, taken)
        sheets.append(replace(sheet, cards=cards, claims=frozenset()))
    return replace(state, sheets=tuple(sheets))


def _inked_in(sheet: Sheet) -> Sheet:
    specials = (s.use for s in sheet.strokes if s.use.startswith(("special", "university")))
    return replace(
        sheet,
        opening=sheet.board,
        strokes=(),
        specials=(*sheet.specials, *specials),
        amended=False,
        held=(),
    )


def _open_turn(state: State) -> State:
    face, task = state.arcade_face, state.task
    sheets = []
    for sheet in state.sheets:
        board = sheet.board
        if face and not sheet.real:
            board = state.setup.expansion.on_roll(board, face)
        sheets.append(replace(sheet, board=board, done=False))
    return settle(replace(state, sheets=tuple(sheets), sending=bool(task and task.towards)))


def _open_drawing(state: State) -> State:
    sheets = tuple(
        sheet if sheet.real else replace(sheet, strokes=(), held=(), done=False)
        for sheet in state.sheets
    )
    return _put_back(state, replace(state, sheets=sheets, sending=False))


def _put_back(holding: State, state: State) -> State:
    for seat, sheet in enumerate(holding.sheets):
        if sheet.held and not sheet.real:
            state = redrawn(state, seat, sheet.held)
    return state


def _restart_turn(state: State) -> State:
    """Undo what the Arcade die did, and keep what players drew wherever it is still legal."""
    sheets = []
    for sheet in state.sheets:
        if sheet.real:
            sheets.append(sheet)
            continue
        held = sheet.held if state.sending else sheet.strokes
        routes = any(stroke.tile for stroke in held)
        sheets.append(replace(sheet, board=sheet.opening, strokes=(), held=held, amended=routes))
    state = _open_turn(replace(state, sheets=tuple(sheets)))
    if state.sending:
        return state
    sheets = [replace(sheet, held=()) for sheet in state.sheets]
    return _put_back(state, replace(state, sheets=tuple(sheets)))


def _recheck_routes(state: State) -> State:
    for seat, sheet in enumerate(state.sheets):
        if sheet.real:
            continue
        if sheet.strokes:
            bare = replace(sheet, board=sheet.strokes[0].before, strokes=())
            state = redrawn(state.with_sheet(seat, bare), seat, sheet.strokes)
        if len(state.sheets[seat].strokes) < len(sheet.strokes) or owed(state, seat):
            state = state.with_done(seat, False)
    return state


def _idle(state: State, seat: int) -> bool:
    return not any(
        state.sheets[board].strokes
        or any(offer.fits(state.sheets[board].board) for offer in offers(state, board))
        for board in state.boards_of(seat)
    )


def _send_for_the_absent(state: State) -> State:
    """The house rule: with no neighbour to choose a cell, chance does."""
    if state.seed is None:
        return state
    for seat in state.seats:
        sender = state.sender(seat)
        had_a_go = sender != seat and state.sheets[sender].done
        if state.sheets[seat].real or state.writer(seat) is not None or had_a_go:
            continue
        while not (offer := offers(state, seat)[0]).spent:
            sheet = state.sheets[seat]
            lots = {lot(state.seed, state.rolls, seat, *at): at for at in offer.places(sheet.board)}
            if not lots:
                break
            state = state.with_sheet(seat, stroked(state, sheet, offer, lots[min(lots)], None))
    return state
