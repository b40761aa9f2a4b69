"""Games to test with: played a verb at a time, or at random."""

import math
from random import Random

import pytest

from trestle.games.highway.rules import RULES, builds, new_city, open_ends, preview
from trestle.sdk import IllegalMove

BLUE, PINK, GREEN, ORANGE = range(4)
ENTRANCES = [
    ((-225, 0), (-75, 0)),
    ((-40, -260), (-40, -110)),
    ((40, 260), (40, 110)),
    ((290, -60), (140, -60)),
]


class Game:
    def __init__(self, players=2, entrances=ENTRANCES, **options):
        self.city = new_city(players, **options)
        self.moves = []
        for seat, (foot, column) in enumerate(entrances[:players]):
            self.play("entrance", player=seat, from_mm=foot, to_mm=column)

    def play(self, move_type, **fields):
        move = {"type": move_type, **fields}
        before, self.city = self.city, RULES.apply(self.city, move)
        self.news = RULES.news(before, move, self.city)
        self.moves.append(move)
        return self.city

    def build(self, player, to_mm, height, **fields):
        """From that player's newest open end."""
        if "start" not in fields:
            fields["start"] = open_ends(self.city, player)[-1].id
        return self.play("road", to_mm=to_mm, height=height, **fields).roads[-1]

    def force(self, player, to_mm, height, **fields):
        """For a test about something other than turns and lengths."""
        return self.build(player, to_mm, height, overrule=True, **fields)

    def refusal(self, action, *arguments, **fields):
        with pytest.raises(IllegalMove) as refused:
            action(*arguments, **fields)
        return refused.value


def random_road(city, random):
    """A legal road, with a taste for cars; None if sixty tries find no room."""
    legal = []
    for _ in range(60):
        end = random.choice(open_ends(city, city.turn))
        allowed = [build for build in builds(city, end.id) if build.height <= 4]
        if not allowed:
            continue
        build = random.choices(allowed, [1 if b.junction or not b.height else 8 for b in allowed])[
            0
        ]
        angle, (x, y) = random.uniform(0, math.tau), end.to_mm
        length = city.sizes.stick_mm + random.uniform(-8, 8)
        to_mm = [round(x + length * math.cos(angle), 1), round(y + length * math.sin(angle), 1)]
        move = {"start": end.id, "to_mm": to_mm, "height": build.height, "junction": build.junction}
        road = preview(city, {"type": "road", **move})
        if not road.faults and max(map(abs, to_mm)) < 280:
            legal.append((len(road.cars) - 1.5 * road.is_exit + random.random(), move))
    return max(legal, key=lambda option: option[0])[1] if legal else None


def random_game(seed, players, roads=99, **options):
    random, game = Random(seed), Game(players, **options)
    if options.get("variant") == "missions":
        game.play("object", kind="building", at_mm=[10, -30])
        game.play("object", kind="tower", at_mm=[-130, 110])
        game.play("object", kind="airport", at_mm=[190, 150])
        game.play("object", kind="green", at_mm=[-190, -150])
        game.play("object", kind="rainbow", at_mm=[100, -170], angle_deg=30)
    while not game.city.finished and len(game.city.roads) < roads:
        if move := random_road(game.city, random):
            game.play("road", **move)
        else:
            game.play("retire", player=game.city.turn)
    return game
