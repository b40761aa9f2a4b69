"""A game at one moment.

Each roll opens a turn of one or two steps. If the Arcade die sends marks to the neighbours,
everyone does that first; then everyone draws on their own board. In either step each board has
one writer, so moves from different seats give the same state in any order. The last step stays
open until the next roll.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from .board import Board
from .dice import ARCADE_SLOT, BASE_DICE, CHALLENGE_DICE, ROUTE_SLOTS, Die, Face
from .expansion import Cells, Expansion, Task
from .goals import GOALS, Goal
from .graph import Graph
from .pad import Pad, score_pad
from .parts import Score
from .pieces import Tile
from .scoring import score_board

Phase = Literal["roll", "send", "draw", "tally", "over"]


class Turn(NamedTuple):
    round: int
    slots: tuple[int, ...]


@dataclass(frozen=True)
class Setup:
    expansion: Expansion
    challenge: bool
    loops: str
    cards: tuple[str | None, ...] = ()  # the goals; None is dealt with the first roll
    auto_roll: bool = False
    code: str = ""  # that the dice must follow

    @property
    def leaflet(self) -> bool:
        return self.expansion.leaflet

    @cached_property
    def dice(self) -> tuple[Die, ...]:
        routes = CHALLENGE_DICE if self.challenge else BASE_DICE
        return (*routes, self.expansion.die) if self.expansion.die else routes

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """The whole game, starting with a turn of no dice for setting up."""
        together = tuple(range(len(self.dice)))
        rolls = [ROUTE_SLOTS, (ARCADE_SLOT,)] if self.expansion.rolled_last else [together]
        rounds = range(1, self.expansion.rounds + 1)
        return (Turn(0, ()), *(Turn(number, slots) for number in rounds for slots in rolls))


@dataclass(frozen=True)
class Stroke:
    """One thing drawn in this step."""

    use: str
    cells: Cells
    tile: Tile | None
    before: Board
    order: int = 0  # among its writer's strokes, which may be on two boards


class Shown(NamedTuple):
    """A real board as it was known to be at the end of a turn."""

    turn: int
    board: Board


@dataclass(frozen=True)
class Sheet:
    """One seat's board, and where its player stands."""

    setup: Setup
    board: Board
    opening: Board  # before this roll touched it
    strokes: tuple[Stroke, ...] = ()
    done: bool = False
    skipped: bool = False
    specials: tuple[str, ...] = ()  # the uses that drew special routes before this roll
    cards: tuple[Goal, ...] = ()  # as they stood when this round began
    # After the Arcade die is corrected:
    amended: bool = False  # its mark may follow routes that are already drawn
    held: tuple[Stroke, ...] = ()  # routes lifted off until the neighbours have had their go
    # On a real board:
    real: bool = False
    left_at: tuple[int, bool] | None = None  # the step in which they could still switch back
    claims: frozenset[str] = frozenset()  # the goals announced this round
    shown: tuple[Shown, ...] = ()  # the newest, after the one from an earlier round
    seen: bool = False  # the newest is a snapshot, and not what the phone had at the switch
    handed_in: bool = False
    pad: Pad | None = None
    goal_points: int | None = None  # given with a copied board, in place of the claims

    @property
    def on_phone(self) -> bool:
        return not (self.real or self.skipped)

    @cached_property
    def goals(self) -> tuple[Goal, ...]:
        """The cards as they would stand if the round ended now."""
        if not self.cards:
            return ()
        met = self.claims
        if self.seen or not self.real:
            graph, trail = Graph(self.board), self.setup.loops == "trail"
            waiting = (goal.card for goal in self.cards if not goal.reached)
            met |= frozenset(card for card in waiting if GOALS[card].proof(graph, trail))
        return tuple(replace(g, reached=True) if g.card in met else g for g in self.cards)

    @cached_property
    def score(self) -> Score:
        setup = self.setup
        if self.pad:
            return score_pad(self.pad, setup.expansion, setup.challenge)
        goals = self.goals if self.goal_points is None else (Goal("", self.goal_points, True),)
        return score_board(self.board, setup.expansion, setup.loops, setup.challenge, goals)


@dataclass(frozen=True)
class State:
    setup: Setup
    sheets: tuple[Sheet, ...]
    faces: tuple[int | None, ...]  # this round's, by slot
    rolls: int = 0
    sending: bool = False  # this step puts marks on the neighbours' boards
    seed: int | None = None  # fixed by the first roll
    past: tuple[tuple[int | None, ...], ...] = ()  # `faces` as each earlier turn ended
    secret: int | None = None  # the seed of the host's dice, which the last roll gives away
    foreseen: frozenset[int] = frozenset()  # the seats that drew while knowing the next roll

    @property
    def seats(self) -> range:
        return range(len(self.sheets))

    @property
    def dice(self) -> tuple[Die, ...]:
        return self.setup.dice

    @property
    def round(self) -> int:
        return self.setup.turns[self.rolls].round

    @property
    def rounds(self) -> int:
        return self.setup.expansion.rounds

    @property
    def correctable(self) -> tuple[int, ...]:
        """The slots of the newest roll."""
        return self.setup.turns[self.rolls].slots

    @property
    def last_turn(self) -> bool:
        return self.rolls == len(self.setup.turns) - 1

    @property
    def next_slots(self) -> tuple[int, ...]:
        return () if self.last_turn else self.setup.turns[self.rolls + 1].slots

    @property
    def next_round(self) -> int:
        return self.round if self.last_turn else self.setup.turns[self.rolls + 1].round

    @property
    def wanted(self) -> tuple[int, ...]:
        """The slots to roll now."""
        return self.next_slots if self.phase == "roll" else ()

    @property
    def has_routes(self) -> bool:
        """Whether the newest roll gave routes to draw."""
        return ROUTE_SLOTS[0] in self.correctable

    @property
    def step(self) -> tuple[int, bool]:
        return self.rolls, self.sending

    def face(self, slot: int) -> Face:
        number = self.faces[slot]
        assert number is not None, "only rolled dice are asked for"
        return self.dice[slot].faces[number - 1]

    @property
    def arcade_face(self) -> Face | None:
        """The Arcade die's face, if it was in the newest roll."""
        return self.face(ARCADE_SLOT) if ARCADE_SLOT in self.correctable else None

    @cached_property
    def task(self) -> Task | None:
        """What the expansion asks in this turn."""
        if self.rolls == 0:
            return self.setup.expansion.first_task()
        return self.setup.expansion.task(self.arcade_face) if self.arcade_face else None

    @cached_property
    def drawing(self) -> tuple[int, ...]:
        """The seats that have not finished this step."""
        return tuple(s for s, sheet in enumerate(self.sheets) if sheet.on_phone and not sheet.done)

    @cached_property
    def waiting_for(self) -> tuple[int, ...]:
        if self.drawing or not self.last_turn:
            return self.drawing
        return tuple(
            seat
            for seat, sheet in enumerate(self.sheets)
            if sheet.real and not (sheet.handed_in or sheet.skipped)
        )

    @property
    def phase(self) -> Phase:
        if self.drawing:
            return "send" if self.sending else "draw"
        if not self.last_turn:
            return "roll"
        return "tally" if self.waiting_for else "over"

    @cached_property
    def memo(self) -> dict[object, Any]:
        """Answers about this state that one page would otherwise work out several times."""
        return {}

    def receiver(self, sender: int) -> int:
        """The seat whose board gets this seat's mark."""
        return (sender + (self.task.towards if self.task else 0)) % len(self.sheets)

    def sender(self, receiver: int) -> int:
        return (receiver - (self.task.towards if self.task else 0)) % len(self.sheets)

    def writer(self, board: int) -> int | None:
        """The one seat that may write on a board in this step."""
        sheet = self.sheets[board]
        if sheet.real:
            return board if self.last_turn and not sheet.skipped else None
        if self.sending:
            sender = self.sender(board)
            if sender == board or self.sheets[sender].skipped:
                return None
            # A sender on a real board may have no phone, so points for the owner to enter.
            if not self.sheets[sender].real:
                return sender
        return None if sheet.skipped else board

    def boards_of(self, seat: int) -> tuple[int, ...]:
        """The boards that a seat writes on in this step, a neighbour's first."""
        boards = dict.fromkeys((self.receiver(seat), seat)) if self.sending else (seat,)
        return tuple(board for board in boards if self.writer(board) == seat)

    def with_sheet(self, seat: int, sheet: Sheet) -> "State":
        return replace(self, sheets=(*self.sheets[:seat], sheet, *self.sheets[seat + 1 :]))

    def with_done(self, seat: int, done: bool) -> "State":
        sheet = self.sheets[seat]
        return self if sheet.done == done else self.with_sheet(seat, replace(sheet, done=done))
