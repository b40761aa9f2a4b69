"""What holds for every game, and for any JSON sent as a move."""

import json
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.highway.rules import pencil
from tests.games.highway.rules.games import Game, random_game
from trestle.games.highway.rules import RULES
from trestle.sdk import IllegalMove
from trestle.sdk.views import fill_names

pytestmark = pytest.mark.slow

EXAMPLES = [
    {"type": "sizes", "stick_mm": 120, "disc_mm": 18, "table_mm": [500, 500]},
    {"type": "entrance", "player": 0, "from_mm": [0, 0], "to_mm": [150, 0]},
    {"type": "road", "start": 0, "to_mm": [-75, 0], "height": 2, "cars": 1, "overrule": True},
    {"type": "road", "start": 4, "to_mm": [0, 0], "height": 0, "slack_mm": 9, "overrule": True},
    {"type": "correct", "road": 4, "start": 1, "to_mm": [0, 0], "height": 3, "overrule": True},
    {"type": "correct", "road": 5, "passes": [{"road": 0, "side": "over"}], "cars": 9},
    {"type": "seating", "owners": [2, 0, 1], "first": 1},
    {"type": "remove", "road": 9},
    {"type": "object", "kind": "rainbow", "at_mm": [0, 0], "size_mm": 60, "angle_deg": 9, "id": 1},
    {"type": "remove-object", "id": 0},
    {"type": "car-type", "road": 0, "car": 0, "car_type": 3},
    {"type": "award", "player": 0, "points": 2, "label": "Stadium"},
    {"type": "retire", "player": 0},
    {"type": "collapse", "at_mm": [0, 0], "player": 1, "pieces": [{"kind": "car", "id": 0}]},
    {"type": "dismiss"},
    {"type": "penalty", "player": 0, "payments": [{"to": 1, "grey": 1}]},
    {"type": "rebuilt"},
]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 12) | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


@st.composite
def mangled_moves(draw):
    move = dict(draw(st.sampled_from(EXAMPLES)))
    if draw(st.booleans()):
        move[draw(st.sampled_from(sorted(move)))] = draw(st.integers(0, 12) | ANY_JSON)
    return move


@cache
def mid_game():
    return random_game(1, 3, roads=10, variant="missions").city


@pytest.mark.parametrize("variant", ["basic", "missions"])
@pytest.mark.parametrize("seed", range(6))
def test_random_games_end_on_the_score_worked_out_with_a_pencil(seed, variant):
    players = 2 + seed % 3
    game = random_game(seed, players, variant=variant)
    city = game.city
    assert RULES.scores(city) == pencil.final_scores(game.moves, players, variant == "missions")
    assert RULES.winners(city)
    for seat, supply in enumerate(city.supplies):
        own = [road for road in city.roads if road.player == seat]
        box = city.settings.supply
        assert supply.sticks + len(own) == box.sticks
        assert supply.grey + supply.yellow + sum(r.to_height for r in own) == box.grey + box.yellow
    assert game.play("correct", road=0) == city


@settings(max_examples=120)
@given(st.lists(mangled_moves() | ANY_JSON, min_size=1, max_size=8))
def test_any_json_is_played_or_refused(moves):
    city = mid_game()
    for move in moves:
        assert RULES.owner(move) is None
        with suppress(IllegalMove):
            before, city = city, RULES.apply(city, move)
            news = RULES.news(before, move, city)
            fill_names(RULES.status(city) + (news.text if news else ""), "ABC").encode()
            json.dumps(RULES.describe(city), allow_nan=False)
            assert bool(RULES.winners(city)) == RULES.finished(city)


@pytest.mark.parametrize(
    "change",
    [
        {"to_mm": [float("nan"), 0]},
        {"to_mm": [float("inf"), 0]},
        {"to_mm": [10**400, 0]},
        {"to_mm": [1e9, 0]},
        {"to_mm": [0]},
        {"height": True},
        {"height": 2.0},
        {"height": 10**30},
        {"start": -1},
        {"slack_mm": float("nan")},
        {"overrule": "yes"},
        {"colour\ud800": 1},
        {"type": None},
        {"type": "x" * 9999},
    ],
)
def test_a_move_of_the_wrong_shape_is_malformed(change):
    game = Game()
    move = {"type": "road", "start": 0, "to_mm": [75, 0], "height": 2, **change}
    refused = game.refusal(RULES.apply, game.city, move)
    assert refused.code == "malformed"
    assert len(refused.sentence.encode()) < 250


@pytest.mark.parametrize("label", ["x" * 61, "two\nlines", "\ud800"])
def test_an_awards_label_is_one_short_line(label):
    game = Game(variant="missions")
    assert game.refusal(game.play, "award", player=0, points=1, label=label).code == "malformed"


@pytest.mark.parametrize(
    ("move_type", "fields"),
    [
        ("road", {"start": 0, "to_mm": [75, 0], "height": 2, "overrule": True}),
        ("object", {"kind": "building", "at_mm": [0, 0]}),
        ("award", {"player": 0, "points": 1}),
    ],
)
def test_a_city_cannot_grow_without_limit(move_type, fields):
    game = Game(variant="missions")

    def keep_going():
        for _ in range(101):
            game.play(move_type, **fields)

    assert game.refusal(keep_going).code == "city-full"
