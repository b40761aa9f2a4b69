import pytest

from tests.games.highway.rules.games import BLUE, PINK, Game
from trestle.games.highway.rules import RULES, new_city


@pytest.mark.parametrize("variant", ["basic", "missions"])
def test_it_is_nobodys_turn_while_several_may_build_or_the_city_is_down(variant):
    assert RULES.whose_turn(new_city(2, variant=variant)) is None
    game = Game(variant=variant)
    assert RULES.whose_turn(game.city) is None
    game.build(BLUE, (75, 0), 2)
    moves = [("collapse", {}), ("penalty", {"player": PINK, "payments": []}), ("rebuilt", {})]
    cities = [game.city, *(game.play(kind, **fields) for kind, fields in moves)]
    assert [RULES.whose_turn(city) for city in cities] == [PINK, None, None, PINK]
    assert [RULES.collapse_stage(city) for city in cities] == [None, "alarm", "rebuild", None]


def test_turns_with_no_map_and_none_at_the_end():
    road = {"type": "tally", "start": 1, "height": 2, "cars": 0}
    city = RULES.apply(new_city(2, entry="tally"), road)
    assert RULES.whose_turn(city) == BLUE
    assert RULES.whose_turn(RULES.apply(city, {"type": "retire", "player": BLUE})) is None
