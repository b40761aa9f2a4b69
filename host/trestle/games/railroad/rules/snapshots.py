"""A real board as its player last showed it, and what the dice have asked of it since."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from trestle.sdk import IllegalMove

from .board import Board
from .buildings import FACTORIES, after_route
from .dice import ARCADE_SLOT, ROUTE_SLOTS, Face
from .expansion import Task
from .graph import Graph, cell_of
from .grid import CELLS, Cell
from .offers import SPECIALS_A_GAME
from .pieces import PIECES, SPECIALS, RoutePiece, piece_of
from .seats import board_for_game
from .state import Setup, Shown, State


class MarkDue(NamedTuple):
    """A mark that does not fill a cell, so that a photo does not give it."""

    round: int
    task: Task
    cells: int  # how many it takes
    becomes: str | None  # its name after the rolls that followed; None takes a mark away


@dataclass(frozen=True)
class Due:
    """What a board should have gained by the end of `round`."""

    setup: Setup
    round: int
    board: Board  # as shown before that round, and as the Arcade die has changed it since
    latest: Board  # the same, but as shown last, which may be in that very round
    pieces: tuple[RoutePiece, ...]
    specials: int  # the most that may be new
    symbols: tuple[str, ...]  # marks that fill a cell
    marks: tuple[MarkDue, ...]
    erasing: bool  # routes may have been erased where no mark is known

    def may_change(self, cell: Cell) -> bool:
        """Whether a later symbol may replace what the cell holds."""
        mark = self.board.marks.get(cell)
        return mark is not None and mark.name == "cloud" and "rainbow" in self.symbols

    def copies(self, board: Board) -> int:
        """How many dice the factories let `board` draw twice."""
        opened = set(FACTORIES).intersection(board.tiles).difference(self.board.activated)
        return len(opened) if self.setup.challenge else 0


def snapshot(state: State, seat: int, after: int, text: str) -> State:
    """Nothing checks it against the dice: the board on the table is the truth."""
    check_may_show(state, seat)
    if after not in range(max(1, seen_round(state, seat) or 0), state.round + 1):
        raise IllegalMove("wrong-round", f"Your board cannot be shown as it was in round {after}.")
    turn = _last_turn_of(state, after)
    earlier = _shown_before(state, seat, after)
    board = _with_history(state, board_for_game(state.setup, text).board, earlier, after)
    sheet = replace(
        state.sheets[seat],
        board=board,
        strokes=(),
        shown=(earlier, Shown(turn, board)),
        seen=True,
        left_at=None,
        pad=None,
        goal_points=None,
        handed_in=state.last_turn and turn == state.rolls,
    )
    return state.with_sheet(seat, sheet)


def check_may_show(state: State, seat: int) -> None:
    if not state.sheets[seat].real:
        raise IllegalMove("not-real-board", "Your board is on the phone, which scores it for you.")
    if state.round == 0:
        raise IllegalMove("not-now", "Show your board after the first roll.")


def seen_round(state: State, seat: int) -> int | None:
    """The round of a seat's newest snapshot."""
    sheet = state.sheets[seat]
    return state.setup.turns[sheet.shown[-1].turn].round if sheet.seen else None


def dues(state: State, seat: int) -> list[Due]:
    """For this round, and for the last too if unseen, since a roll does not wait for a photo."""
    sheet = state.sheets[seat]
    newest = state.setup.turns[sheet.shown[-1].turn].round if sheet.shown else 0
    rounds = [state.round, state.round - 1] if newest < state.round - 1 else [state.round]
    return [due(state, seat, number) for number in rounds]


def due(state: State, seat: int, after: int) -> Due:
    setup, sheet, last = state.setup, state.sheets[seat], _last_turn_of(state, after)
    earlier = _shown_before(state, seat, after)
    newest = sheet.shown[-1].turn if sheet.shown else -1
    turns = range(earlier.turn + 1, last + 1)
    drawing = [turn for turn in turns if ROUTE_SLOTS[0] in setup.turns[turn].slots]
    tasks = {turn: task for turn in turns if (task := _task(state, turn))}
    used = sum(piece_of(tile) in SPECIALS for tile in earlier.board.tiles.values())
    bonus = setup.challenge  # from the universities
    return Due(
        setup=setup,
        round=after,
        board=_carried(state, earlier.board, turns),
        latest=_carried(state, sheet.board, range(newest + 1, last + 1)),
        pieces=tuple(PIECES[_face(state, t, slot).id] for t in drawing for slot in ROUTE_SLOTS),
        specials=max(0, min(len(drawing) + bonus, SPECIALS_A_GAME + bonus - used)),
        symbols=tuple(task.mark.name for task in tasks.values() if task.mark and task.mark.fills),
        marks=tuple(
            _mark_due(state, task, turn, last)
            for turn, task in tasks.items()
            if turn > newest and not (task.mark and task.mark.fills)
        ),
        erasing=len(drawing) > 1 and _erases(state, turns),
    )


def loose_routes(board: Board, since: Due | None) -> list[set[Cell]]:
    """Each group of routes that joins no exit, rainbow or route that was there before."""
    if since and since.erasing:
        return []
    graph = Graph(board)
    anchors = {cell for cell, mark in board.marks.items() if mark.joins}
    anchors.update(since.board.tiles if since else ())
    nodes = [node for line in graph.lines.values() for node in line]
    groups: list[set[Cell]] = []
    for network in graph.networks_at(nodes):
        cells = {cell_of(node) for node in network.nodes}
        if network.exits:
            anchors |= cells
        # The two levels of an overpass are drawn together, so either may be what it joined.
        joined = [group for group in groups if group & cells]
        groups = [group for group in groups if group not in joined] + [cells.union(*joined)]
    return [group for group in groups if not group & anchors]


def _last_turn_of(state: State, number: int) -> int:
    return max(t for t in range(state.rolls + 1) if state.setup.turns[t].round == number)


def _shown_before(state: State, seat: int, number: int) -> Shown:
    turns = state.setup.turns
    earlier = [each for each in state.sheets[seat].shown if turns[max(0, each.turn)].round < number]
    return earlier[-1] if earlier else Shown(-1, state.setup.expansion.first_board())


def _face(state: State, turn: int, slot: int) -> Face:
    number = (*state.past, state.faces)[turn][slot]
    assert number is not None, "only rolled dice are asked for"
    return state.dice[slot].faces[number - 1]


def _arcade_face(state: State, turn: int) -> Face | None:
    return _face(state, turn, ARCADE_SLOT) if ARCADE_SLOT in state.setup.turns[turn].slots else None


def _task(state: State, turn: int) -> Task | None:
    if face := _arcade_face(state, turn):
        return state.setup.expansion.task(face)
    return state.setup.expansion.first_task() if turn == 0 else None


def _carried(state: State, board: Board, turns: range) -> Board:
    for face in filter(None, (_arcade_face(state, turn) for turn in turns)):
        board = state.setup.expansion.on_roll(board, face)
    return board


def _erases(state: State, turns: range) -> bool:
    for mark in state.setup.expansion.marks:
        trial = Board({CELLS[0]: "H.H."}, {CELLS[0]: mark})
        if not _carried(state, trial, turns).tiles:
            return True
    return False


def _mark_due(state: State, task: Task, turn: int, last: int) -> MarkDue:
    face = _arcade_face(state, turn)
    trial = _carried(state, task.done_at(Board(), CELLS[:1]), range(turn + 1, last + 1))
    becomes = trial.marks[CELLS[0]].name if task.mark else None
    cells = len(face.cells) if face and face.cells else task.count
    return MarkDue(state.setup.turns[turn].round, task, cells, becomes)


def _with_history(state: State, board: Board, earlier: Shown, after: int) -> Board:
    """With the rounds in which routes were drawn, where those are known, and their buildings."""
    before = earlier.board
    one_round = state.setup.turns[max(0, earlier.turn)].round == after - 1
    rounds = {cell: after for cell in board.tiles if one_round and cell not in before.tiles}
    rounds |= {cell: number for cell, number in before.rounds.items() if cell in board.tiles}
    # A building outlives a route that an attack erased, but not one that was misread.
    erased = {cell for cell in before.activated if cell in board.marks}
    board = replace(board, rounds=rounds, activated=board.activated | erased)
    for cell in board.tiles if state.setup.challenge else ():
        board = after_route(board, cell)
    return board
