"""Scoring with pencil and paper: the default rules again, sharing no code with the real ones.

Crossings come from solving for the meeting point, and loops from flooding the table with water.
"""

import math

import numpy as np

CARS = {2: 10, 3: 8, 4: 7}


def sticks_of(moves):
    sticks = []
    for move in moves:
        if move["type"] == "entrance":
            a, player, parent = (*move["from_mm"], 0), move["player"], None
        elif move["type"] == "road":
            parent = sticks[move["start"]]
            a, player = parent["b"], parent["player"]
        else:
            continue
        b = np.array((*move["to_mm"], move.get("height", 1)), float)
        sticks.append({"player": player, "a": np.array(a, float), "b": b, "parent": parent})
    return sticks


def rise_over(new, old):
    """How far `new` passes above `old`; None if they do not cross."""
    u, v = new["b"] - new["a"], old["b"] - old["a"]
    matrix = np.column_stack([u[:2], -v[:2]])
    if abs(np.linalg.det(matrix)) < 1e-9:
        return None
    s, t = np.linalg.solve(matrix, (old["a"] - new["a"])[:2])
    if min(s, t) < 1e-6 or max(s, t) > 1 - 1e-6:
        return None
    return (new["a"] + s * u - old["a"] - t * v)[2]


def place_cars(sticks, cars_each):
    left = dict.fromkeys(range(4), cars_each)
    for index, new in enumerate(sticks):
        new.update(above=False, below=False, crossed=[])
        cars = int(new["parent"] is None or new["b"][2] == 0)
        for old in sticks[:index]:
            if (rise := rise_over(new, old)) is not None:
                theirs, mine = ("above", "below") if rise > 0 else ("below", "above")
                if old["player"] != new["player"]:
                    cars += not old[theirs]
                    new["crossed"].append(old)
                old[theirs] = new[mine] = True
        new["cars"] = min(cars, left[new["player"]])
        left[new["player"]] -= new["cars"]


def stays_dry(sticks, at_mm, cell_mm=2, half_mm=320):
    size = 2 * half_mm // cell_mm
    wall, wet = np.zeros((size, size), bool), np.zeros((size, size), bool)
    for stick in sticks:
        x, y = ((np.linspace(stick["a"], stick["b"], 400)[:, :2] + half_mm) // cell_mm).T
        wall[x.astype(int), y.astype(int)] = True
    wet[[0, -1]] = wet[:, [0, -1]] = True
    while True:
        spread = wet | np.roll(wet, 1, 0) | np.roll(wet, -1, 0)
        spread = (spread | np.roll(wet, 1, 1) | np.roll(wet, -1, 1)) & ~wall
        if (spread == wet).all():
            return not wet[tuple(int((mm + half_mm) // cell_mm) for mm in at_mm)]
        wet = spread


def object_points(own, thing):
    kind, at = thing["kind"], np.array((*thing["at_mm"], 0))
    if kind in ("building", "tower"):
        return int(stays_dry(own, thing["at_mm"]))
    if kind == "rainbow":
        angle = math.radians(thing.get("angle_deg", 0))
        half = 35 * np.array([math.cos(angle), math.sin(angle), 0])
        arch = {"a": at - half, "b": at + half}
        return 2 * sum(rise_over(stick, arch) is not None for stick in own)
    feet = [stick["b"] for stick in own if stick["b"][2] == 0 and kind != "development"]
    return 2 * sum(np.linalg.norm(foot - at) <= 40 for foot in feet)


def run_points(own):
    counted = set()
    for stick in own:
        run = [stick, stick["parent"], stick["parent"] and stick["parent"]["parent"]]
        if all(part and part["cars"] and id(part) not in counted for part in run):
            counted.update(map(id, run))
    return 2 * len(counted) // 3


def match_points(own):
    return sum(
        any(shape in old.get("shapes", ()) for old in stick["crossed"])
        for stick in own
        for shape in stick.get("shapes", ())
    )


def final_scores(moves, players, missions=False):
    """`moves` holds entrances, roads, objects, car types and awards, none of them corrected."""
    sticks = sticks_of(moves)
    place_cars(sticks, 10 if missions else CARS[players])
    for move in moves:
        if move["type"] == "car-type":
            sticks[move["road"]].setdefault("shapes", []).append(move["car_type"])
    scores = []
    for seat in range(players):
        own = [stick for stick in sticks if stick["player"] == seat]
        score = sum(stick["cars"] for stick in own)
        if missions:
            score += run_points(own) + match_points(own)
            score += sum(object_points(own, m) for m in moves if m["type"] == "object")
            score += sum(m["points"] for m in moves if m["type"] == "award" and m["player"] == seat)
        scores.append(int(score))
    return tuple(scores)


def mission_winners(moves, players):
    sticks = sticks_of(moves)
    place_cars(sticks, 10)
    ranks = [
        (score, sum(stick["cars"] for stick in sticks if stick["player"] == seat))
        for seat, score in enumerate(final_scores(moves, players, missions=True))
    ]
    return tuple(seat for seat, rank in enumerate(ranks) if rank == max(ranks))
