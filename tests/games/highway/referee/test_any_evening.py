"""Whatever the plate feels and the players tap, the referee keeps its head, and then recovers."""

import json
from contextlib import suppress
from functools import cache
from itertools import accumulate
from random import Random

import pytest

from tests.bench._following import as_line, is_right
from tests.games.highway.referee.scene import Scene, middle
from trestle.games.highway.rules import RULES, default_options
from trestle.games.highway.sim import plan_game
from trestle.games.highway.sim.proofreading import Screen, answer, correction
from trestle.sdk import IllegalMove
from trestle.sensing.rig_file import default_rig

pytestmark = pytest.mark.slow

SEEDS = range(12)
MUDDLED_ROADS, LATER_ROADS = 8, 5
MOST_TAPS = 40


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
            scene.command(random.choice(offered))  # a button on the screen is never refused
        case _:
            with suppress(IllegalMove):
                scene.play(random.choice(by_hand))


@cache
def plan_of(seed):
    return plan_game(seed, 2 + seed % 3, default_options(), default_rig())


def after(plan, roads):
    cities = accumulate(plan.moves, RULES.apply, initial=plan.start)
    return [city for city in cities if len(city.roads) == roads][-1]


def muddle_through(scene, roads, random):
    """Build the roads, with nonsense after one piece in four. Returns the reports."""
    reports = []
    for road in roads:
        loads = [(road.to_height * scene.disc_g, road.to_mm)]
        for g in [scene.stick_g, *[scene.car_g] * len(road.cars)]:
            loads.append((g, middle(road.from_mm, road.to_mm)))
        for load in loads:
            scene.weigh(load)
            while random.random() < 0.25:
                meddle(scene, random, road)
                reports.append(json.dumps(scene.report, allow_nan=False))
            while scene.city.collapse and random.random() < 0.7:
                scene.command({"type": "no_penalty" if scene.report["alarm"] else "rebuilt"})
    return reports


def put_the_screen_right(scene, truth):
    scene.wait(10)
    while scene.city.out:
        scene.undo()
    for _ in range(MOST_TAPS):
        screen = Screen(scene.city, scene.typed_report)
        tap = answer(screen, truth, {}) or correction(screen, truth)
        if tap is None:
            return True
        with suppress(IllegalMove):
            (scene.play if tap.kind == "play" else scene.command)(tap.body)
    return False


def evening_of(seed):
    """Returns all that the referee said, and how many of the later roads it had right."""
    plan = plan_of(seed)
    early, later = after(plan, MUDDLED_ROADS), plan.final.roads[MUDDLED_ROADS:][:LATER_ROADS]
    scene = Scene(early.players, entrances=False)
    reports = muddle_through(scene, early.roads, Random(seed))
    if not put_the_screen_right(scene, early):
        return (scene.moves, reports), 0
    for road in later:
        scene.road(road.from_mm, road.to_mm, road.to_height, len(road.cars))
    scene.wait(60)
    shown = scene.city.roads[MUDDLED_ROADS:]
    right = sum(is_right(as_line(a), as_line(b)) for a, b in zip(shown, later, strict=False))
    return (scene.moves, reports), right


def test_once_the_players_have_put_a_muddle_right_the_next_roads_need_no_tap():
    """A move that the rules refuse, or a report that is not JSON, fails it too."""
    right = [evening_of(seed)[1] for seed in SEEDS]
    assert sum(right) >= 0.8 * LATER_ROADS * len(SEEDS), right


def test_the_same_evening_brings_the_same_moves_and_reports_as_a_restart_needs():
    assert [evening_of(seed) for seed in SEEDS[:2]] == [evening_of(seed) for seed in SEEDS[:2]]
