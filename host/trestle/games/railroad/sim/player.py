"""A virtual Railroad Ink player: greedy, quick, and the same for the same seed."""

from dataclasses import replace
from random import Random

from trestle.sdk import Move

from ..rules import (
    CENTRE,
    EXITS,
    NETWORK_POINTS,
    RULES,
    Action,
    Board,
    Cell,
    PadField,
    Score,
    Spot,
    State,
    position,
    seat_view,
    strands,
    write_board,
)
from ..rules.buildings import FACTORIES, VILLAGES
from ..rules.dice import FACE_COUNT
from ..rules.graph import Graph
from ..rules.grid import BLANK, NEIGHBOURS, OPPOSITE
from ..rules.pad import pad_fields
from ..rules.pieces import piece_of
from ..rules.turns import begin

# How good an optional route must look. Specials are kept for a good join until late.
_SPECIAL_BAR = 6.0
_BONUS_BAR = 0.0


def random_roll(state: State, random: Random) -> Move:
    return {
        "type": "roll",
        "round": state.next_round,
        "faces": [random.randint(1, FACE_COUNT) for _ in state.next_slots],
        "seed": random.getrandbits(31),
    }


class RailroadPlayer:
    """On a phone, its move depends only on the seed and the position.

    With `real`, it plays on a board that the table never sees, so ask it after every roll.
    An even seed then hands in a score pad, and an odd one a copy of the board.
    """

    def __init__(self, seat: int, seed: int = 0, real: bool = False) -> None:
        self.seat = seat
        self._seed = seed
        self._real = real
        self.private: State | None = None  # the real board, as a solo game on the table's rolls

    def next_move(self, state: State) -> Move | None:
        """None if it has nothing to do now. It never rolls."""
        sheet = state.sheets[self.seat]
        if state.phase == "over" or sheet.skipped:
            return None
        if sheet.real:
            return None if sheet.handed_in else self._on_real_board(state)
        if self._real:
            return {"type": "board", "seat": self.seat, "real": True}
        return None if sheet.done else self._on_phone(state, self.seat)

    def _on_phone(self, state: State, seat: int) -> Move | None:
        view = seat_view(state, seat)
        actions = [action for action in view.actions if action.status == "open"]
        if not actions:
            return view.done
        board = state.sheets[actions[0].on].board
        random = Random(f"{self._seed} {self.seat} {state.rolls} {len(board.filled)}")
        judge = _Judge(board, state)
        if actions[0].kind == "arcade":
            return _best(judge, actions[:1], random)[1].move
        if bonus := [action for action in actions if action.kind == "university"]:
            value, spot = _best(judge, bonus, random)
            if value > _BONUS_BAR:
                return spot.move
        if dice := {action.tile: action for action in actions if action.required}:
            return _best(judge, list(dice.values()), random)[1].move
        bar = _SPECIAL_BAR * min(1, (state.rounds - state.round + 1) / 4)
        for kind, least in (("factory", _BONUS_BAR), ("special", bar)):
            if extras := [action for action in actions if action.kind == kind]:
                value, spot = _best(judge, extras, random)
                if value > least:
                    return spot.move
        return view.done

    def _on_real_board(self, state: State) -> Move | None:
        self.private = self._catch_up(state)
        sheet, drawn = state.sheets[self.seat], self.private.sheets[0]
        for ours, theirs in zip(drawn.goals, sheet.goals, strict=False):
            if ours.reached and not theirs.reached and ours.card == theirs.card:
                return {"type": "claim", "seat": self.seat, "card": ours.card, "reached": True}
        if not state.last_turn:
            return None
        if self._seed % 2:
            text = write_board(drawn.board, state.setup.challenge)
            return {"type": "copy", "seat": self.seat, "board": text}
        counts = _counts(drawn.score, pad_fields(state.setup.expansion, state.setup.challenge))
        if state.setup.challenge:
            counts["goals"] = sheet.score.goals
        networks = [len(item.exits) for item in drawn.score.parts[0].items]
        return {"type": "pad", "seat": self.seat, "networks": networks, "counts": counts}

    def _catch_up(self, state: State) -> State:
        private = self.private
        if private is None or private.rolls == 0 or private.rolls > state.rolls:
            cards = tuple(goal.card for goal in state.sheets[self.seat].cards)
            private = begin(replace(state.setup, cards=cards, code=""), 1)
        while private.rolls < state.rolls:
            roll = random_roll(private, Random(f"{self._seed} {private.rolls}"))
            if private.next_round == state.round:  # a roll that it never saw stays made up
                roll["faces"] = [state.faces[slot] for slot in private.next_slots]
            private = RULES.apply(private, roll)
            while private.drawing and (move := self._on_phone(private, 0)):
                private = RULES.apply(private, move)
        return private


def _counts(score: Score, fields: tuple[PadField, ...]) -> dict[str, int]:
    """Read a score back into the numbers that a person would count."""
    counts = dict.fromkeys((field.key for field in fields), 0)
    for part in score.parts[1:]:
        for item in part.items:
            field = next(
                field
                for field in fields
                if field.part == part.key
                and item.points * field.worth > 0
                and item.points % field.worth == 0
            )
            counts[field.key] += item.points // field.worth
    return counts


def _best(judge: "_Judge", actions: list[Action], random: Random) -> tuple[float, Spot]:
    valued = (
        (judge.value(action, spot) + random.random() / 2, spot)
        for action in actions
        for spots in action.spots.values()
        for spot in spots
    )
    return max(valued, key=lambda pair: pair[0])


def _from_middle(cell: Cell) -> int:
    column, row = position(cell)
    return abs(column - 3) + abs(row - 3)


class _Judge:
    """Rough points for a stroke, from the cells round it and the networks that it would join."""

    def __init__(self, board: Board, state: State) -> None:
        self._board = board
        self._challenge = state.setup.challenge
        self._time_left = 1 - state.round / state.rounds
        self._facing = {cell: board.facing(cell) for cell in board.empty}
        graph = Graph(board)
        self._exits = [len(network.exits) for network in graph.networks]
        self._network_at = {
            arm: number
            for number, network in enumerate(graph.networks)
            for arm in graph.arms(network.nodes)
        }

    def value(self, action: Action, spot: Spot) -> float:
        if spot.tile:
            return self._route(spot.cells[0], spot.tile)
        return sum(self._mark(action.mark, cell) for cell in spot.cells)

    def _mark(self, name: str | None, cell: Cell) -> float:
        leads = 4 - self._facing.get(cell, BLANK * 4).count(BLANK)
        if name == "clover":
            return 3 * self._facing[cell].count("*") - leads
        if name == "nuke":
            return 2 * (cell in self._board.tiles) - leads
        if name == "alien":  # in a corner it is hard to reach
            return _from_middle(cell) / 2 - leads
        return leads - _from_middle(cell) / 3

    def _route(self, cell: Cell, tile: str) -> float:
        value = (cell in CENTRE) + sum(self._joined(cell, sides) for sides in strands(tile))
        value += sum(self._side(cell, side, kind) for side, kind in enumerate(tile.upper()))
        if mark := self._board.marks.get(cell):
            value += {"reserved": 2, "alien": 1, "shielded": -2}.get(mark.name, 0)
        if self._challenge:
            value += (cell in FACTORIES) + 2 * (cell in VILLAGES and piece_of(tile).station)
        return value

    def _joined(self, cell: Cell, sides: tuple[int, ...]) -> float:
        met = {self._network_at.get((NEIGHBOURS[cell][s] or cell, OPPOSITE[s])) for s in sides}
        sizes = [self._exits[number] for number in met if number is not None]
        if cell in EXITS and EXITS[cell].side in sides:
            sizes.append(1)
        return NETWORK_POINTS[sum(sizes)] - sum(NETWORK_POINTS[size] for size in sizes)

    def _side(self, cell: Cell, side: int, kind: str) -> float:
        met, beyond = self._facing[cell][side], NEIGHBOURS[cell][side]
        if kind == BLANK:
            return 0 if met in (BLANK, "*") else -3 * self._time_left - 0.5
        if met != BLANK:
            return 1.5 if beyond else 0.5
        if beyond is None:
            return -self._time_left
        if beyond not in self._facing:
            return -1 - 2 * self._time_left
        # An open end is an error so far, and a chance if something else leads to the same cell.
        others = 4 - self._facing[beyond].count(BLANK)
        inward = _from_middle(beyond) < _from_middle(cell)
        return -1 + min(1, 2 * self._time_left) * (2 * min(others, 1) + 0.7 * inward)
