import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.railroad.rules.table import CHALLENGE_DICE, Table, refused, text_of
from trestle.games.railroad.rules import RULES
from trestle.sdk import IllegalMove

DRAW = {"type": "draw", "seat": 0, "round": 7, "use": "die-0", "cells": ["B1"], "tile": "H.H."}
GOOD = [
    DRAW,
    {"type": "draw", "seat": 0, "use": "arcade", "cells": ["A1", "B1", "A2", "B2"]},
    {"type": "draw", "seat": 1, "use": "copy-overpass", "cells": ["D4"], "tile": "hrhr"},
    {"type": "correct", "slot": 4, "face": 2},
    {"type": "skip", "seat": 0},
    {"type": "board", "seat": 0, "real": True},
    {"type": "claim", "seat": 1, "card": "A", "reached": True},
    {"type": "pad", "seat": 1, "networks": [3], "counts": {"centre": 4}},
    {"type": "copy", "seat": 1, "board": text_of(), "goals": 3},
]
FIELDS = sorted({key for move in GOOD for key in move} | {"faces", "seed", "instead"})
ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=6)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | ANY_TEXT
    | st.sampled_from(["A1", "hhhh", "\ud800" * 4, "roll", "done", "arcade", 10**400]),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(ANY_TEXT, inner, max_size=2),
    max_leaves=5,
)


def last_round():
    table = Table(2, core="challenge", goal_1="A", expansion="tetromino", ruleset="leaflet")
    table.play("board", seat=1, real=True)
    for _ in range(7):
        table.pass_turn()
        table.roll(CHALLENGE_DICE, "o")
    return table.state


STATE = last_round()


def survives(move):
    owner = RULES.owner(move)
    try:
        after = RULES.apply(STATE, move)
    except IllegalMove as error:
        said = error.sentence
    else:
        said = str(RULES.news(STATE, move, after))
        assert owner in (None, move.get("seat"))
        assert json.dumps(RULES.describe(after))
    assert len(said.encode()) < 1000


@pytest.mark.parametrize("move", GOOD)
def test_the_moves_that_the_fuzzing_starts_from_are_legal(move):
    assert RULES.apply(STATE, move) != STATE


@settings(max_examples=500)
@given(st.sampled_from(GOOD), st.sampled_from(FIELDS) | ANY_TEXT, JSON)
def test_a_move_with_a_field_spoiled_is_played_or_refused(move, field, value):
    survives({**move, field: value})
    survives({key: move[key] for key in move if key != field})
    survives(value)


@pytest.mark.parametrize(
    "move",
    [
        None,
        [],
        {},
        {"type": "fly"},
        {"type": ["draw"]},
        {"type": "\ud800"},
        {"type": "done"},
        {"type": "done", "seat": True},
        {"type": "done", "seat": "0"},
        {"type": "done", "seat": -1},
        {"type": "done", "seat": 0, "extra": 1},
        {"type": "roll", "faces": [0, 1, 2, 3, 4]},
        {"type": "roll", "faces": [1] * 1000},
        {**DRAW, "cells": ["H8"]},
        {**DRAW, "cells": ["B1", "B2"]},
        {**DRAW, "tile": None},
        {**DRAW, "use": "arcade"},
    ],
)
def test_a_wrong_shape_is_malformed(move):
    with refused("malformed"):
        RULES.apply(STATE, move)


def test_a_seat_that_the_game_lacks_is_refused():
    with refused("no-such-seat"):
        RULES.apply(STATE, {"type": "done", "seat": 2})
