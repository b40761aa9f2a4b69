"""Seeded games of every kind, played sensibly and played wildly."""

import json
from functools import cache, reduce
from itertools import product
from random import Random

import pytest

from tests.games.railroad.rules import plain
from tests.games.railroad.rules.table import RULE_SETS
from trestle.games.railroad.rules import (
    CELLS,
    EXPANSIONS,
    PIECES,
    RULES,
    Board,
    position,
    read_board,
    score_board,
    seat_view,
    write_board,
)
from trestle.games.railroad.rules.grid import cell_at
from trestle.games.railroad.rules.pieces import mirrored, turned
from trestle.games.railroad.sim.player import RailroadPlayer, random_roll
from trestle.sdk import IllegalMove

pytestmark = pytest.mark.slow

CORES = ["base", "challenge"]
KINDS = list(product(EXPANSIONS, CORES))
MOST_MOVES = 3000


def options_for(expansion, core, seed):
    loops = "trail" if seed % 3 == 0 else "path"
    return {"expansion": expansion, "core": core, "ruleset": RULE_SETS[seed % 2], "loops": loops}


def play(start, players, dice, order):
    """`order` decides whose phone is faster."""
    state, moves = start, []
    while not RULES.finished(state):
        assert len(moves) < MOST_MOVES
        racing = order.sample(players, len(players))
        move = next((move for player in racing if (move := player.next_move(state))), None)
        moves.append(move or random_roll(state, dice))
        state = RULES.apply(state, moves[-1])
    return state, moves


@cache
def game(expansion, core, count, order=0):
    seed = count + len(expansion) + CORES.index(core)
    start = RULES.start(count, options_for(expansion, core, seed))
    players = [RailroadPlayer(seat, seed) for seat in range(count)]
    return start, *play(start, players, Random(seed), Random(order))


def replay(start, moves):
    return reduce(RULES.apply, json.loads(json.dumps(moves)), start)


@pytest.mark.parametrize("count", range(1, 7))
@pytest.mark.parametrize(("expansion", "core"), KINDS)
def test_every_game_reaches_its_end_and_replays_to_the_same_state(expansion, core, count):
    start, end, moves = game(expansion, core, count)
    assert end.round == end.rounds
    assert RULES.winners(end)
    assert replay(start, moves) == end
    for sheet in end.sheets:
        assert sum(part.points for part in sheet.score.parts) == sheet.score.total
        text = write_board(sheet.board, end.setup.challenge)
        again = score_board(
            read_board(text).board,
            end.setup.expansion,
            end.setup.loops,
            end.setup.challenge,
            sheet.goals,
        )
        assert again.parts == sheet.score.parts


@pytest.mark.parametrize("count", [2, 3])  # one of each rule set
@pytest.mark.parametrize(("expansion", "core"), KINDS)
def test_the_result_does_not_depend_on_whose_phone_is_faster(expansion, core, count):
    _, end, moves = game(expansion, core, count)
    _, other_end, other_moves = game(expansion, core, count, order=1)
    assert other_moves != moves
    assert other_end == end


def moved(board, move_cell, move_tile):
    tiles = {cell_at(*move_cell(*position(c))): move_tile(tile) for c, tile in board.tiles.items()}
    marks = {cell_at(*move_cell(*position(c))): mark for c, mark in board.marks.items()}
    return Board(tiles, marks)


def other_kind(tile):
    return tile.translate(str.maketrans("HRhr", "RHrh"))


@pytest.mark.parametrize(("expansion", "core"), KINDS)
def test_turning_or_mirroring_a_board_keeps_its_score(expansion, core):
    end = game(expansion, core, 6)[1]
    for sheet, loops in product(end.sheets, ["path", "trail"]):
        boards = [
            sheet.board,
            moved(sheet.board, lambda x, y: (6 - x, y), mirrored),
            moved(sheet.board, lambda x, y: (6 - x, 6 - y), lambda tile: turned(turned(tile))),
            # A quarter turn fits the exits only if highways and railways change places.
            moved(sheet.board, lambda x, y: (6 - y, x), lambda tile: other_kind(turned(tile))),
        ]
        first, mirror, half, quarter = (score_board(b, end.setup.expansion, loops) for b in boards)
        assert first == mirror == half
        assert (quarter.total, quarter.highway) == (first.total, first.railway)


@pytest.mark.parametrize("core", CORES)
def test_the_legal_places_are_those_that_a_plain_check_allows(core):
    start, _, moves = game("none", core, 1)
    for length in range(0, len(moves), 5):
        board = replay(start, moves[:length]).sheets[0].board
        for piece in PIECES.values():
            offered = {(at, tile) for at, tiles in board.placements(piece.tiles) for tile in tiles}
            everywhere = product(CELLS, piece.tiles)
            assert offered == {each for each in everywhere if plain.may_draw(board.tiles, *each)}


@pytest.mark.parametrize("seed", [0, 1])  # a pad, then a copy
@pytest.mark.parametrize(("expansion", "core"), KINDS)
def test_a_real_board_ends_with_the_score_that_its_player_drew(expansion, core, seed):
    start = RULES.start(3, options_for(expansion, core, seed + CORES.index(core)))
    players = [RailroadPlayer(seat, seed, real=seat == 1) for seat in range(3)]
    end, moves = play(start, players, Random(seed), Random(seed))
    handed_in, drawn = end.sheets[1].score, players[1].private.sheets[0].score
    assert ["pad", "copy"][seed] in [move["type"] for move in moves]
    assert handed_in.total - handed_in.goals == drawn.total - drawn.goals
    assert handed_in.errors == drawn.errors


def test_the_virtual_player_plays_like_a_fair_beginner():
    scores = [
        score for count in range(1, 7) for score in RULES.scores(game("none", "base", count)[1])
    ]
    assert sum(scores) / len(scores) > 30


def offered_move(state, random):
    """Any move that a page would show a button for."""
    seat = random.choice(state.waiting_for or state.seats)
    if random.random() < 0.1:
        seat = random.choice(state.seats)
    view = seat_view(state, seat)
    assert view.prompt
    if view.done and random.random() < 0.6:
        return view.done
    actions = [action for action in (*view.actions, view.last) if action and action.spots]
    moves = [
        random.choice(random.choice(list(action.spots.values()))).move
        for action in random.sample(actions, min(len(actions), 1))
    ]
    if not moves or random.random() < 0.1:
        moves += filter(None, [view.take_back, view.resume, view.done])
    assert moves or seat not in state.waiting_for, "the table waits for a seat with nothing to tap"
    return random.choice(moves) if moves else None


def mishap(state, random):
    seat = random.choice(state.seats)
    return random.choice(
        [
            {"type": "correct", "slot": random.choice([0, 3, 4, 4]), "face": random.randint(1, 6)},
            {"type": "correct", "slot": 4, "face": random.randint(1, 6)},
            {"type": "skip", "seat": seat},
            {"type": "return", "seat": seat},
            {"type": "return", "seat": seat},
            {"type": "board", "seat": seat, "real": random.random() < 0.2},
        ]
    )


def play_wildly(expansion, core, seed):
    random = Random(f"{expansion} {core} {seed}")
    start = state = RULES.start(1 + seed % 6, options_for(expansion, core, seed // 6 + seed))
    moves = []
    for _ in range(MOST_MOVES):
        if RULES.finished(state):
            return start, state, moves
        before = state
        if random.random() < 0.08:
            move = mishap(state, random)
            try:
                state = RULES.apply(state, move)
            except IllegalMove:
                continue
        elif state.wanted and random.random() < 0.7:
            state = RULES.apply(state, move := random_roll(state, random))
        elif move := offered_move(state, random):
            state = RULES.apply(state, move)
        else:
            continue
        moves.append(move)
        RULES.news(before, move, state)
        if len(moves) % 20 == 0:
            assert json.loads(json.dumps(RULES.describe(state))) == RULES.describe(state)
    raise AssertionError("the game is stuck")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("expansion", "core"), KINDS)
def test_no_mix_of_taps_corrections_and_absences_gets_stuck(expansion, core, seed):
    start, end, moves = play_wildly(expansion, core, seed)
    assert replay(start, moves) == end
