"""Grading the detector and the follower on whole games, simulated or recorded."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from time import process_time

from msgspec.structs import replace

from trestle.games.highway.rules import City
from trestle.games.highway.sim import simulate_game
from trestle.games.highway.unattended import follow_game
from trestle.sensing.detector import Detector
from trestle.sensing.recording import Samples, read_recording
from trestle.sensing.rig import Rig
from trestle.sensing.rig_file import default_rig, parse_rig

END_MM = 50
HEARD_WITHIN_S = 1.0
EARLY_S = 0.1  # a piece has slipped for a while before it has dropped 4 mm


@dataclass
class Game:
    name: str
    rig: Rig
    truth: dict
    samples: Iterable[Samples]
    city: City | None = None  # known only of a simulated game


def simulated(habit, seed):
    game = simulate_game(seed, habit.split("+"))
    return Game(str(seed), game.rig, game.truth, game.samples(), game.city)


def recorded(folder):
    """Each game of a folder with a `truth.jsonl`, after the name of its habit."""
    for truth in map(json.loads, (folder / "truth.jsonl").read_text().splitlines()):
        rig = parse_rig((folder / truth.get("rig", "../rig.toml")).read_text())
        samples = read_recording(folder / truth["file"])
        yield truth.get("habit", "polite"), Game(truth["file"], rig, {"falls": []} | truth, samples)


def equal_mass_rig():
    """120 mm sticks that weigh as much as a disc, and rubber cars."""
    rig = default_rig()
    pieces = replace(
        rig.pieces,
        disc=replace(rig.pieces.disc, mass_g=2.0),
        stick=replace(rig.pieces.stick, mass_g=2.0, length_mm=120),
        car=replace(rig.pieces.car, mass_g=0.7),
    )
    return replace(rig, pieces=pieces)


def grade(game):
    """Returns counts that add up over games, and the observations."""
    batches = list(game.samples)
    began_s = process_time()
    detector = Detector(game.rig)
    seen = [each for batch in batches for each in detector.feed(*batch)]
    city = follow_game(game.truth["players"], game.rig, seen)
    counts = Counter(games=1, cpu_s=process_time() - began_s)
    counts.update(played_s=float(batches[-1].time_s[-1] - batches[0].time_s[0]))
    counts.update(grade_roads(lines_of(city), game.truth["roads"]))
    counts.update(grade_alarms(seen, game.truth["falls"]))
    return counts, seen


def as_line(road):
    keys = ("player", "from_mm", "to_mm", "from_height", "to_height")
    return {key: getattr(road, key) for key in keys} | {"cars": len(road.cars)}


def lines_of(city):
    """Whoever began is player 0."""
    return [as_line(r) | {"player": (r.player - city.first) % city.players} for r in city.roads]


def is_in_place(found, real):
    return all(found[key] == real[key] for key in ("from_height", "to_height")) and all(
        math.dist(found[end], real[end]) <= END_MM for end in ("from_mm", "to_mm")
    )


def is_right(found, real):
    return is_in_place(found, real) and all(found[key] == real[key] for key in ("player", "cars"))


def grade_roads(found, real):
    """They match in any order, and one that is missing or extra is wrong."""
    unmatched, roads = list(found), max(len(found), len(real))
    for road in real:
        if match := next((each for each in unmatched if is_right(each, road)), None):
            unmatched.remove(match)
    right = len(found) - len(unmatched)
    return {"roads": roads, "right": right, "whole": int(right == roads)}


def is_during(alarm, fall):
    return fall["fall_at_s"] - EARLY_S < alarm.decided_s and alarm.at_s <= fall["rebuilt_s"]


def grade_alarms(seen, falls):
    alarms = [each for each in seen if each.kind in ("fall", "check")]
    counts = Counter(f"false_{a.kind}s" for a in alarms if not any(is_during(a, f) for f in falls))
    for fall in falls:
        own = [alarm for alarm in alarms if is_during(alarm, fall)]
        due_s = fall["fall_at_s"] + HEARD_WITHIN_S
        heard = any(alarm.kind == "fall" and alarm.decided_s <= due_s for alarm in own)
        counts.update(falls=1, heard=int(heard), noticed=int(bool(own)))
    return counts
