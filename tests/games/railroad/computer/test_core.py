"""The search's compiled core against the rules: scores, goal cards, and the strokes on offer."""

from importlib import import_module
from itertools import product
from math import dist
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.railroad.rules import plain
from tests.games.railroad.rules.table import RULE_SETS
from tests.games.railroad.rules.test_longest import tangle
from trestle.games.railroad.rules import (
    BUILDINGS,
    CELLS,
    EXITS,
    EXPANSIONS,
    GOALS,
    RULES,
    Board,
    Goal,
    Sheet,
    position,
    read_board,
)
from trestle.games.railroad.rules.board import clash
from trestle.games.railroad.rules.buildings import UNIVERSITIES
from trestle.games.railroad.rules.offers import offers, owed
from trestle.games.railroad.rules.options import setup_from
from trestle.games.railroad.rules.pieces import TILES
from trestle.games.railroad.sim.player import RailroadPlayer, random_roll

pytestmark = pytest.mark.slow

LOOP_RULES = ["path", "trail"]
kinds = pytest.mark.parametrize(
    ("expansion", "box"), list(product(EXPANSIONS, ["base", "challenge"]))
)


@pytest.fixture(scope="module")
def core():
    return import_module("tests.games.railroad.computer.core")


def assert_scored_alike(core, board, /, cards=(), tireless=False, **options):
    sheet = Sheet(setup_from(options), board, board, cards=cards)
    assert core.sheet_scores(sheet, tireless) == core.rules_scores(sheet.score), board
    return sheet


def any_board(random, expansion):
    """From bare to full, and from scattered tiles to well-joined ones."""
    board, tidiness = Board(), random.choice([1, 4, 30])
    for mark in EXPANSIONS[expansion].marks:
        cells = random.sample(list(EXITS if mark.at_exit else CELLS), random.randint(0, 5))
        board = board.with_mark(mark, *cells)
    for cell in random.sample(board.empty, min(len(board.empty), random.randint(0, 60))):
        facing = board.facing(cell)
        tiles = [
            tile for tile in random.sample(list(TILES), tidiness) if clash(tile, facing) is None
        ]
        if tiles:
            agreeing = (
                sum(map(str.__eq__, tile.upper(), facing.replace(".", "?"))) for tile in tiles
            )
            board = board.with_tile(
                cell, max(zip(agreeing, tiles, strict=True), key=lambda pair: pair[0])[1]
            )
    return board


@kinds
@settings(max_examples=30)
@given(seed=st.integers(0, 2**32), loops=st.sampled_from(LOOP_RULES))
def test_any_board_scores_as_by_the_rules(core, expansion, box, seed, loops):
    random = Random(seed)
    dealt = random.sample(list(GOALS), 3) if box == "challenge" else ()
    cards = tuple(Goal(card, random.choice([1, 2, 4]), random.random() < 0.1) for card in dealt)
    board = any_board(random, expansion)
    assert_scored_alike(core, board, cards, expansion=expansion, core=box, loops=loops)


def test_each_goal_card_is_met_and_missed_as_by_the_rules(core):
    outcomes = set()
    for seed in range(60):
        board = any_board(Random(seed), "rainbow")
        for card in GOALS:
            sheet = assert_scored_alike(
                core, board, (Goal(card, 4),), expansion="rainbow", core="challenge"
            )
            outcomes.add((card, sheet.score.goals))
    assert outcomes == set(product(GOALS, [0, 4]))


@pytest.mark.parametrize("loops", LOOP_RULES)
def test_lines_round_loops_are_as_long_as_by_the_rules(core, loops):
    for seed in range(200):
        tiles = {cell: tile for cell, tile in tangle(seed).items() if tile in TILES}
        assert_scored_alike(core, Board(tiles), tireless=True, loops=loops)


@pytest.mark.parametrize("loops", LOOP_RULES)
def test_the_reference_boards_score_as_by_the_rules(core, data_dir, loops):
    for case in plain.cases(data_dir, "boards.jsonl"):
        assert_scored_alike(core, read_board("\n".join(case["board"])).board, loops=loops)


@pytest.mark.parametrize("loops", LOOP_RULES)
def test_in_a_mesh_of_junctions_the_search_settles_for_a_shorter_line(core, data_dir, loops):
    shortfalls = []
    for case in plain.cases(data_dir, "slow-boards.jsonl"):
        board = read_board("\n".join(case["board"])).board
        sheet = assert_scored_alike(core, board, tireless=True, loops=loops)
        shortfalls.append(sheet.score.total - core.sheet_scores(sheet)["total"])
    assert 0 <= min(shortfalls) <= max(shortfalls) <= 4


def strokes_by_the_rules(state):
    """Of dice that show the same, only the first that is left."""
    routes = [offer for offer in offers(state, 0) if offer.piece and offer.available]
    firsts = {(offer.kind, offer.piece.id): offer for offer in reversed(routes)}
    return {
        (offer.use, cell, tile)
        for offer in firsts.values()
        for cell, tiles in offer.routes(state.sheets[0].board)
        for tile in tiles
    }


def lure(use, cell, tile):
    """Chance alone would seldom reach three universities."""
    steps = min(dist(position(cell), position(other)) for other in UNIVERSITIES)
    return 1 / (1 + steps) + (steps == 0) + (cell in BUILDINGS) / 4 + use.startswith("university")


def draw_at_random(core, state, random, uses):
    turn = core.CoreTurn(state)
    while True:
        sheet = state.sheets[0]
        assert sorted(turn.strokes) == sorted(strokes_by_the_rules(state))
        assert core.CoreTurn(state).strokes == turn.strokes  # as when a hint is asked for midway
        assert (turn.board.tiles, turn.board.marks) == (sheet.board.tiles, sheet.board.marks)
        assert turn.scores == core.rules_scores(sheet.score)
        assert turn.may_end == (not any(offer.piece for offer in owed(state, 0)))
        if not turn.strokes or (turn.may_end and random.random() < 0.3):
            return state
        use, cell, tile = stroke = max(turn.strokes, key=lambda each: random.random() + lure(*each))
        turn.draw(stroke)
        uses.add(use.split("-")[0])
        state = RULES.apply(
            state, {"type": "draw", "seat": 0, "use": use, "cells": [cell], "tile": tile}
        )


@kinds
def test_a_whole_game_offers_the_strokes_that_the_rules_do(core, expansion, box):
    uses = set()
    for seed in range(3):
        options = {"expansion": expansion, "core": box, "ruleset": RULE_SETS[seed % 2]}
        state, random, player = RULES.start(1, options), Random(seed), RailroadPlayer(0, seed)
        while not RULES.finished(state):
            move = player.next_move(state) or random_roll(state, random)
            if move.get("tile"):  # so its mark is drawn
                state, move = draw_at_random(core, state, random, uses), {"type": "done", "seat": 0}
            state = RULES.apply(state, move)
    assert uses == {"die", "special", *(("factory", "university") if box == "challenge" else ())}
