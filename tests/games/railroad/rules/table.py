"""A game in the players' own verbs, and boards from a few cells."""

from dataclasses import replace

import pytest

from trestle.games.railroad.rules import RULES, read_board, score_board, seat_view
from trestle.games.railroad.rules.grid import ROWS
from trestle.sdk import IllegalMove

RULE_SETS = ["publisher", "leaflet"]
HIGHWAYS = "straight-highway straight-highway straight-highway overpass"
CHALLENGE_DICE = "straight-highway straight-railway overpass highway-end"


def text_of(routes="", *notes):
    """`routes` is like "B1=H.H. B2=HH..". Each note is a line of the notation."""
    tiles = dict(pair.split("=") for pair in routes.split())
    rows = [" ".join(tiles.get(cell, "....") for cell in row) for row in ROWS]
    return "\n".join([*rows, *notes]) + "\n"


def board_of(routes="", *notes):
    return read_board(text_of(routes, *notes)).board


def score_of(routes="", *notes, loops="path"):
    written = read_board(text_of(routes, *notes))
    return score_board(written.board, written.expansion, loops, written.challenge)


def row(number, tile):
    return " ".join(f"{cell}={tile}" for cell in ROWS[number - 1])


def column(letter, tile):
    return " ".join(f"{letter}{number}={tile}" for number in range(1, 8))


def refused(code):
    return pytest.raises(IllegalMove, check=lambda error: error.code == code)


class Table:
    def __init__(self, players=1, **options):
        self.state = RULES.start(players, options)

    def play(self, kind, **fields):
        self.state = RULES.apply(self.state, {"type": kind, **fields})

    def lay_out(self, routes="", *notes, seat=0):
        """Give a seat a board that earlier rounds might have left."""
        board = board_of(routes, *notes)
        sheet = replace(self.state.sheets[seat], board=board, opening=board, strokes=())
        self.state = self.state.with_sheet(seat, sheet)

    def roll(self, routes=HIGHWAYS, arcade=None, seed=0):
        """Roll whichever dice are due, to show these faces."""
        names = [*routes.split(), arcade]
        faces = [self._number(slot, names[slot]) for slot in self.state.next_slots]
        self.play("roll", faces=faces, seed=seed)

    def correct(self, slot, name):
        self.play("correct", slot=slot, face=self._number(slot, name))

    def _number(self, slot, name):
        return [face.id for face in self.state.dice[slot].faces].index(name) + 1

    def draw(self, use, route, seat=0, **fields):
        cell, tile = route.split("=")
        self.play("draw", seat=seat, use=use, cells=[cell], tile=tile, **fields)

    def mark(self, cells, use="arcade", seat=0):
        self.play("draw", seat=seat, use=use, cells=cells.split())

    def done(self, *seats):
        for seat in seats or (0,):
            self.play("done", seat=seat)

    def finish(self, *seats):
        """Do whatever is compulsory in this step, in the last place that it fits."""
        for seat in seats or self.state.drawing:
            while not (view := self.view(seat)).done:
                action = next(a for a in view.actions if a.required and a.status == "open")
                self.state = RULES.apply(self.state, action.spots[max(action.spots)][0].move)
            self.done(seat)

    def pass_turn(self):
        """End the step as it stands, for a test that cares about a later round."""
        for seat in self.state.seats:
            self.state = self.state.with_done(seat, True)

    def view(self, seat=0):
        return seat_view(self.state, seat)

    def action(self, use, seat=0):
        return next((action for action in self.view(seat).actions if action.use == use), None)

    def tiles(self, seat=0):
        return dict(self.state.sheets[seat].board.tiles)

    def marks(self, seat=0):
        return {cell: mark.name for cell, mark in self.state.sheets[seat].board.marks.items()}

    def score(self, seat=0):
        return self.state.sheets[seat].score
