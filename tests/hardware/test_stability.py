"""Whether a hand can tip the base, by moments about each line between two feet."""

import math
from itertools import permutations, product

import numpy as np

from hardware import layout

PLYWOOD_KG_PER_MM3 = 450e-9  # poplar, the lightest that is sold
PLATE_KG = 0.45
BASE_MM = (layout.BASE_X_MM, layout.BASE_Y_MM)
BASE_KG = math.prod(np.ptp(BASE_MM, axis=1)) * layout.BASE_THICKNESS_MM * PLYWOOD_KG_PER_MM3
RIM_MM = layout.PLATE_MM / 2 + layout.RIM_THICKNESS_MM
RIM_CORNERS = list(product((-RIM_MM, RIM_MM), repeat=2))


def tipping_kg(supports, mass_kg, centre, pressed):
    """The least press that lifts a support."""
    least = math.inf
    for start, end in permutations(np.array(supports, float), 2):
        inwards = np.array([start[1] - end[1], end[0] - start[0]])
        is_an_edge = all((support - start) @ inwards >= 0 for support in supports)
        if is_an_edge and (outside := (start - pressed) @ inwards) > 0:
            least = min(least, mass_kg * ((centre - start) @ inwards) / outside)
    return least


def base_tipping_kg(feet, places):
    return min(tipping_kg(feet, BASE_KG, np.mean(BASE_MM, axis=1), at) for at in places)


def test_no_press_on_the_plate_tips_the_base():
    assert base_tipping_kg(layout.FEET_MM, RIM_CORNERS) == math.inf


def test_someone_may_lean_on_any_corner_of_the_base():
    assert base_tipping_kg(layout.FEET_MM, product(*BASE_MM)) > 40


def test_three_feet_would_tip_under_a_finger_on_a_north_corner():
    assert base_tipping_kg([(-290, -290), (290, -290), (0, 290)], [(250, 250)]) < 1.5


def test_the_plate_stays_on_its_domes_until_the_stops_have_touched():
    domes = [corner.at_mm for corner in layout.CORNERS]
    assert min(tipping_kg(domes, PLATE_KG, np.zeros(2), at) for at in RIM_CORNERS) > 1.5


def test_each_foot_is_wholly_under_the_base():
    for foot in layout.FEET_MM:
        assert all(
            low + 12.5 <= at <= high - 12.5 for at, (low, high) in zip(foot, BASE_MM, strict=True)
        )
