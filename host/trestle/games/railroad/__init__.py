"""The rules of Railroad Ink: both core sets and the four Arcade expansions."""

from trestle.games.railroad.arcade import EXPANSIONS
from trestle.games.railroad.board import Board, Mark
from trestle.games.railroad.buildings import BUILDINGS
from trestle.games.railroad.dice import BASE_DICE, CHALLENGE_DICE, Die, Face
from trestle.games.railroad.game import RULES
from trestle.games.railroad.goals import GOALS, Goal
from trestle.games.railroad.grid import CELLS, CENTRE, EXITS, Cell, position
from trestle.games.railroad.notation import Written, read_board, write_board
from trestle.games.railroad.parts import NETWORK_POINTS, Item, PadField, Part, Score
from trestle.games.railroad.pieces import PIECES, SPECIALS, Piece, Tile, piece_of, strands
from trestle.games.railroad.prompts import table_prompt
from trestle.games.railroad.scoring import score_board
from trestle.games.railroad.state import Sheet, State
from trestle.games.railroad.unconfirmed import UNCONFIRMED
from trestle.games.railroad.view import Action, SeatView, Spot, seat_view

_ARCADE_DICE = tuple(kind.die for kind in EXPANSIONS.values() if kind.die)
DICE = {die.id: die for die in (*BASE_DICE, *CHALLENGE_DICE, *_ARCADE_DICE)}

__all__ = [
    "BUILDINGS",
    "CELLS",
    "CENTRE",
    "DICE",
    "EXITS",
    "EXPANSIONS",
    "GOALS",
    "NETWORK_POINTS",
    "PIECES",
    "RULES",
    "SPECIALS",
    "UNCONFIRMED",
    "Action",
    "Board",
    "Cell",
    "Die",
    "Face",
    "Goal",
    "Item",
    "Mark",
    "PadField",
    "Part",
    "Piece",
    "Score",
    "SeatView",
    "Sheet",
    "Spot",
    "State",
    "Tile",
    "Written",
    "piece_of",
    "position",
    "read_board",
    "score_board",
    "seat_view",
    "strands",
    "table_prompt",
    "write_board",
]
