"""The fast search against one that tries every line."""

from itertools import pairwise
from random import Random

import pytest

from tests.games.railroad.rules import plain
from trestle.games.railroad.rules import CELLS, Board, score_board
from trestle.games.railroad.rules.graph import Graph
from trestle.games.railroad.rules.longest import longest_line

BY_SIDES = ["H...", "HH..", "H.H.", "HHH.", "HHH.", "HHH.", "HHHH", "HhhH", "HHhh", "hrhr"]


def tangle(seed):
    """A patch of highways, dense enough for loops and small enough for the plain search."""
    random = Random(seed)
    width, height = random.choice([(4, 4), (3, 6), (7, 3), (5, 4)])
    tiles = {}
    for cell in (c for c in CELLS if c[0] < "ABCDEFGH"[width] and int(c[1]) <= height):
        tile, turn = random.choice(BY_SIDES), random.randrange(4)
        tiles[cell] = tile if "h" in tile else tile[turn:] + tile[:turn]
    return tiles


@pytest.mark.parametrize("trail", [False, True])
def test_it_finds_a_real_line_as_long_as_any(trail):
    for seed in range(600):
        tiles = tangle(seed)
        links = Graph(Board(tiles)).lines["H"]
        line = longest_line(links, trail)
        assert len(line) == plain.depth_first(plain.graph(tiles, "H"), trail)[0], seed
        assert all(second in links[first] for first, second in pairwise(line)), seed
        once = [frozenset(step) for step in pairwise(line)] if trail else line
        assert len(set(once)) == len(once), seed


def test_a_board_full_of_crossings_is_scored():
    board = Board(dict.fromkeys(CELLS, "HHHH"))
    assert score_board(board).highway == 49
    # Each border has five cells with three links. Pairing off all but two takes 10 of the 84
    # links: two on each border, and two more round one corner.
    assert score_board(board, loops="trail").highway == 84 - 10 + 1
