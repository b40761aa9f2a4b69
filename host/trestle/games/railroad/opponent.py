"""Railroad Ink's computer, as a table sees it."""

from collections.abc import Sequence
from dataclasses import replace

from trestle.sdk import Computer, Move

from .computer import LEVELS, choose_turn
from .rules import Sheet, State
from .rules.state import Setup


class RailroadComputer(Computer[State]):
    levels = LEVELS

    def position(self, state: State, seat: int) -> State | None:
        return known_to(state, seat) if seat in state.drawing else None

    def turn(self, position: State, seat: int, level: str, seed: int) -> Sequence[Move]:
        return choose_turn(position, seat, level, seed)

    def sit_down(self, state: State, seat: int) -> Sequence[Move]:
        """It has no marker, and after the first roll it could not switch."""
        return [{"type": "board", "seat": seat, "real": False}] * state.sheets[seat].real


def known_to(state: State, seat: int) -> State:
    """Without what foretells dice or chance, and without what the others draw in this step.

    It names what it keeps, so that nothing added to a state later is passed on by mistake.
    """
    setup = Setup(
        state.setup.expansion, state.setup.challenge, state.setup.loops, state.setup.cards
    )
    own = state.boards_of(seat)
    sheets = []
    for number, sheet in enumerate(state.sheets):
        if number not in own and state.writer(number) is not None:
            sheet = before_its_strokes(sheet)
        sheets.append(replace(sheet, setup=setup, done=False))
    seed = None if state.seed is None else 0
    return State(setup, tuple(sheets), state.faces, state.rolls, state.sending, seed, state.past)


def before_its_strokes(sheet: Sheet) -> Sheet:
    return replace(sheet, board=sheet.strokes[0].before, strokes=()) if sheet.strokes else sheet
