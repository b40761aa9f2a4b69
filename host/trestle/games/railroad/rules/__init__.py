"""The rules of Railroad Ink: both core sets and the four Arcade expansions."""

from .arcade import EXPANSIONS
from .board import Board, Mark
from .buildings import BUILDINGS
from .dice import BASE_DICE, CHALLENGE_DICE, Die, Face
from .goals import GOALS, Goal
from .grid import CELLS, CENTRE, EXITS, Cell, position
from .notation import Written, read_board, write_board
from .parts import NETWORK_POINTS, Item, PadField, Score, ScorePart
from .pieces import PIECES, SPECIALS, RoutePiece, Tile, piece_of, strands
from .prompts import table_prompt
from .railroad_rules import RULES
from .scoring import score_board
from .state import Sheet, State
from .unconfirmed import UNCONFIRMED
from .view import Action, SeatView, Spot, seat_view

_ARCADE_DICE = tuple(kind.die for kind in EXPANSIONS.values() if kind.die)
DICE = {die.id: die for die in (*BASE_DICE, *CHALLENGE_DICE, *_ARCADE_DICE)}
