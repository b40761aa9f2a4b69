"""Whatever the plate feels and the players tap, in any order, the referee keeps its head."""

import json
from contextlib import suppress
from random import Random

import pytest

from tests.following.scene import Scene, middle
from trestle.games.highway import default_options
from trestle.games.rules import IllegalMove
from trestle.sensing.rig_file import default_rig
from trestle.sim.hands import plan_game


def buttons(report):
    if isinstance(report, dict):
        yield from [report["command"]] if "command" in report else []
        report = list(report.values())
    if isinstance(report, list):
        for part in report:
            yield from buttons(part)


def meddle(scene, random, road):
    at = (random.uniform(-250, 250), random.uniform(-250, 250))
    newest = max(len(scene.city.roads) - 1, 0)
    by_hand = [
        {"type": "road", "start": road.start or 0, "to_mm": road.to_mm, "height": road.to_height},
        {"type": "entrance", "player": road.player, "from_mm": road.from_mm, "to_mm": road.to_mm},
        {"type": "correct", "road": newest, "height": random.randint(0, 3), "overrule": True},
        {"type": "remove", "road": newest},
        {"type": "retire", "player": road.player},
        {"type": "collapse"},
    ]
    match random.randrange(6):
        case 0:
            scene.weigh((random.uniform(-6, 9), at), after=random.choice([None, "gap", "check"]))
        case 1:
            scene.alarm(at, 1.0, random.choice(["fall", "check"]))
        case 2 if scene.moves:
            scene.undo()
        case 3 if offered := list(buttons(scene.report)):
            with suppress(IllegalMove):
                scene.command(random.choice(offered))
        case _:
            with suppress(IllegalMove):
                scene.play(random.choice(by_hand))


def evening_of(seed):
    random, scene = Random(seed), Scene(3, entrances=False)
    reports = []
    for road in plan_game(seed % 3, 3, default_options(), default_rig()).final.roads[:10]:
        loads = [(road.to_height * scene.disc_g, road.to_mm)]
        for g in [scene.stick_g, *[scene.car_g] * len(road.cars)]:
            loads.append((g, middle(road.from_mm, road.to_mm)))
        for load in loads:
            scene.weigh(load)
            while random.random() < 0.25:
                meddle(scene, random, road)
                reports.append(json.dumps(scene.report, allow_nan=False))
            while scene.city.collapse and random.random() < 0.7:
                scene.command({"type": "penalty" if scene.report["alarm"] else "rebuilt"})
    return scene.moves, reports


@pytest.mark.parametrize("seed", range(6))
def test_it_proposes_only_moves_that_the_rules_take_and_always_the_same_ones(seed):
    assert evening_of(seed) == evening_of(seed)
