"""How well `trestle follow` reads whole games: recorded ones, and new ones on the virtual plate."""

import json
import math
import time
from dataclasses import replace

import numpy as np

from trestle.games.highway import default_options, new_city
from trestle.referee.highway.unattended import follow_game
from trestle.sensing.detector import Detector, detect_recording
from trestle.sensing.rig_file import default_rig, parse_rig
from trestle.sim.hands import Builder, plan_game
from trestle.sim.plate import VirtualPlate

# The referee was tuned on seeds below this.
FIRST_SEED = 5000
CORRUPT_SHARE = 0.002
END_MM = 50


def figures(data_dir, games=6):
    sets = {
        "virtual": simulated(default_rig(), FIRST_SEED, games),
        "equal_mass": simulated(equal_mass_rig(), 2 * FIRST_SEED, games),
    }
    if (data_dir / "plate").is_dir():
        sets = {"recorded": recorded(data_dir / "plate"), **sets}
    return {
        f"{name}_{key}": value
        for name, games in sets.items()
        for key, value in score(games).items()
    }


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


def recorded(folder):
    rig = parse_rig((folder / "rig.toml").read_text())
    for line in (folder / "games" / "truth.jsonl").read_text().splitlines():
        game = json.loads(line)
        seen = list(detect_recording(folder / "games" / game["file"], Detector(rig)))
        yield rig, game["players"], seen, game["roads"]


def simulated(rig, first_seed, games):
    """Nominal noise, with corrupt words in every other game."""
    for seed in range(first_seed, first_seed + games):
        players = 2 + seed % 3
        plan = plan_game(seed, players, default_options(), rig)
        plate = VirtualPlate(rig, seed, corrupt_share=CORRUPT_SHARE * (seed % 2))
        end_s = Builder(plate, seed).build_all(plan)
        seen = Detector(rig).feed(*plate.samples(end_s))
        yield rig, players, seen, [as_line(road) for road in plan.final.roads]


def as_line(road):
    keys = ("player", "from_mm", "to_mm", "from_height", "to_height")
    return {key: getattr(road, key) for key in keys} | {"cars": len(road.cars)}


def is_right(found, real):
    return all(
        found[key] == real[key] for key in ("player", "from_height", "to_height", "cars")
    ) and all(math.dist(found[end], real[end]) <= END_MM for end in ("from_mm", "to_mm"))


def score(games):
    """Roads are compared in order, so one that is missing or extra spoils those after it too."""
    right = roads = falls = accused = steps = cpu_s = 0
    perfect, errors_mm = [], []
    for rig, players, seen, truth in games:
        start_s = time.process_time()
        city = follow_game(new_city(players), rig, seen)
        cpu_s += time.process_time() - start_s
        pairs = list(zip(map(as_line, city.roads), truth, strict=False))
        good, most = sum(is_right(*pair) for pair in pairs), max(len(city.roads), len(truth))
        right, roads, steps = right + good, roads + most, steps + len(seen)
        perfect.append(good == most)
        errors_mm += [math.dist(a["to_mm"], b["to_mm"]) for a, b in pairs if b["to_height"]]
        falls += sum(each.kind == "fall" for each in seen)
        accused += sum(bool(road.faults) for road in city.roads)
    return {
        "games": len(perfect),
        "roads": roads,
        "roads_right_percent": round(100 * right / roads, 1),
        "whole_games_percent": round(100 * sum(perfect) / len(perfect), 1),
        "column_p95_mm": round(float(np.percentile(errors_mm, 95)), 1),
        "legal_roads_accused": accused,
        "falls": falls,
        "referee_cpu_ms_per_step": round(1000 * cpu_s / steps, 1),
    }
