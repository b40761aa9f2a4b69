import json

import pytest

from trestle.games.highway.rules import RULES, new_city


def moves_of(game):
    columns = {}
    for index, road in enumerate(game["roads"]):
        if index == game["players"]:
            yield from (
                {"type": "object", "kind": "building", "at_mm": at} for at in game["buildings"]
            )
        columns[tuple(road["to_mm"])] = index
        if road["from_height"] == 0:
            yield {"type": "entrance", **{key: road[key] for key in ("player", "from_mm", "to_mm")}}
        else:
            yield {
                "type": "road",
                "start": columns[tuple(road["from_mm"])],
                "to_mm": road["to_mm"],
                "height": road["to_height"],
                "junction": road["junction"],
            }


@pytest.mark.parametrize("number", range(9))
def test_a_recorded_game_is_legal_and_earns_the_recorded_cars(data_dir, number):
    lines = (data_dir / "plate/games/truth.jsonl").read_text().splitlines()
    game = json.loads(lines[number])
    city = new_city(game["players"])
    for move in moves_of(game):
        city = RULES.apply(city, move)

    built = [(road.player, road.from_height, len(road.cars)) for road in city.roads]
    assert built == [(r["player"], r["from_height"], r["cars"]) for r in game["roads"]]
    last = city.roads[-1].player
    if city.supplies[last].cars == 0:
        assert RULES.winners(city) == (last,)
