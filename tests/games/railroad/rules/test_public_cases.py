"""Boards, sequences and turns whose results other authors have stated."""

from dataclasses import replace

import pytest

from tests.games.railroad.rules.plain import cases
from tests.games.railroad.rules.table import Table
from trestle.games.railroad.rules import RULES, Board, piece_of, read_board, score_board, seat_view
from trestle.sdk import IllegalMove


def board_in(case):
    return read_board("\n".join(case["board"])).board


def figures(board, loops, keys):
    score = score_board(board, loops=loops)
    basic = score.networks + score.centre - score.errors
    return {key: basic if key == "basic" else getattr(score, key) for key in keys}


def test_every_board_scores_as_stated(data_dir):
    boards = cases(data_dir, "boards.jsonl")
    assert len(boards) == 501
    for case in boards:
        for loops in ["path", "trail"] if case["reading"] == "either" else [case["reading"]]:
            assert figures(board_in(case), loops, case["expect"]) == case["expect"], case["id"]


@pytest.mark.parametrize("loops", ["path", "trail"])
def test_the_slow_boards_score_as_stated(data_dir, loops):
    boards = cases(data_dir, "slow-boards.jsonl")
    assert len(boards) == 4
    for case in boards:
        assert figures(board_in(case), loops, case[loops]) == case[loops], case["id"]


def is_legal(moves):
    board = Board()
    for cell, tile in moves:
        offered = tile in dict(board.placements(piece_of(tile).tiles)).get(cell, ())
        try:
            board.check_route(cell, tile)
        except IllegalMove:
            assert not offered
            return False
        assert offered
        board = board.with_tile(cell, tile)
    return True


def test_every_sequence_is_judged_as_stated(data_dir):
    sequences = cases(data_dir, "sequences.jsonl")
    assert len(sequences) == 126
    for case in sequences:
        assert is_legal(case["moves"]) == case["legal"], case["id"]


def complete_turns(state, drawn=frozenset(), seen=None):
    """Every set of dice strokes after which the rules let the player finish."""
    seen = set() if seen is None else seen
    view = seat_view(state, 0)
    if view.done:
        yield drawn
    for action in view.actions:
        for spots in action.spots.values() if action.kind == "die" else ():
            for spot in spots:
                more = drawn | {(spot.cells[0], spot.tile)}
                if more not in seen:
                    seen.add(more)
                    yield from complete_turns(RULES.apply(state, spot.move), more, seen)


def test_every_position_allows_exactly_the_stated_turns(data_dir):
    positions = cases(data_dir, "turns.jsonl")
    assert len(positions) == 8
    for case in positions:
        table, board = Table(), board_in(case)
        table.state = table.state.with_sheet(0, replace(table.state.sheets[0], board=board))
        table.roll(" ".join(piece_of(tile).id for tile in case["dice"]))
        stated = {
            frozenset(map(tuple, turn))
            for turn in case["valid_turns"]
            if not any(piece_of(tile).id.startswith("special") for _, tile in turn)
        }
        assert set(complete_turns(table.state)) == stated, case["id"]
