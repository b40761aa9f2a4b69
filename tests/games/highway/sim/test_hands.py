"""Whole games on the virtual plate, from counts to the final score."""

from collections import Counter
from dataclasses import replace
from itertools import takewhile

import pytest

from tests.bench._following import grade, simulated
from tests.bench._onlooker import Onlooker
from tests.games.highway.sim.sitting import Sitting
from trestle.games.highway.rules import RULES
from trestle.games.highway.sim import Hands
from trestle.sensing.rig_file import default_rig, pad_rig

pytestmark = pytest.mark.slow

ROAD_ENTRIES = {"entrance", "road", "remove"}


def test_a_basic_game_needs_one_tap_for_who_began_and_one_for_its_collapse():
    sitting = Sitting(default_rig(), seed=1, players=3, collapses=[6])
    city = sitting.play()
    assert (city.finished, city.scores) == (True, sitting.plan.scores)
    assert sitting.tapped("play") == []
    assert sitting.tapped("command") == ["claim", "penalty"]
    assert city.supplies == tuple(
        replace(planned, grey=planned.grey + paid.grey - before.grey)
        for planned, paid, before in supplies_around_the_accident(sitting)
    )
    checks = [report["rebuild"]["weight"]["ok"] for report in sitting.reports if report["rebuild"]]
    assert (False in checks, checks[-1]) == (True, True)


def supplies_around_the_accident(sitting):
    (accident,) = sitting.hands.accidents
    before = sitting.plan.start
    for move in sitting.plan.moves:
        if len(before.roads) < len(accident.after.roads):
            before = RULES.apply(before, move)
    assert accident.after.supplies != before.supplies
    return zip(sitting.plan.final.supplies, accident.after.supplies, before.supplies, strict=True)


def test_with_no_rig_a_mission_game_is_played_by_hand_through_a_collapse():
    sitting = Sitting(default_rig(), 2, 4, collapses=[9], connected=False, variant="missions")
    city = sitting.play()
    assert (city.finished, city.scores) == (True, sitting.plan.scores)
    guides = [report["rebuild"] for report in sitting.reports if report["rebuild"]]
    assert guides[0]["steps"]
    assert guides[0]["weight"] is None


def test_a_game_on_pads_needs_no_road_entered():
    sitting = Sitting(pad_rig(["a", "b"]), seed=3, players=2, collapses=[5])
    city = sitting.play()
    assert (city.finished, city.scores) == (True, sitting.plan.scores)
    assert not ROAD_ENTRIES & set(sitting.tapped("play"))
    assert sitting.tapped("command").count("place_pad") == 10


def test_new_hands_carry_on_a_game_in_progress():
    sitting = Sitting(default_rig(), seed=4, players=2, collapses=[4], connected=False)
    sitting.play(until=lambda: len(sitting.table.city.roads) == 9)
    sitting.hands = Hands(sitting.plan, sitting.plate, seed=5, collapses=[4])
    sitting.hands.knock_down()
    assert sitting.play().scores == sitting.plan.scores
    assert len(sitting.hands.accidents) == 1


def test_sticks_that_weigh_as_much_as_discs_are_followed():
    total = Counter()
    for seed in range(3):
        total.update(grade(simulated("other_set", seed))[0])
    assert total["right"] >= 0.95 * total["roads"]


@pytest.mark.parametrize("seed", [112, 20001])
def test_quick_answers_do_not_make_a_misread_first_round_final(seed):
    """In these two games the likeliest reading of the first round is wrong for a while."""
    game = simulated("evening", seed)
    until_s = game.truth["roads"][3 * game.city.players]["start_s"]
    game.samples = takewhile(lambda batch: batch.time_s[0] < until_s, game.samples)
    untapped, seen = grade(game)
    assert untapped["right"] > 2 * game.city.players
    assert Onlooker(game).watch(seen).counts["watched_right"] >= untapped["right"] - 1
