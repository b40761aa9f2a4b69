"""The simulator's people do what their habits say, and its truth is true."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from tests.support.programs import ROOT
from trestle.games.highway.rules import RULES, default_options
from trestle.games.highway.sim import habits_named, plan_game, simulate_game
from trestle.games.highway.sim.habits import MIXES, SINGLE_HABITS
from trestle.sensing.rig_file import default_rig
from trestle.sim.plate.playback import merge

pytestmark = pytest.mark.slow


@cache
def game_of(*habits, seed=1):
    return simulate_game(seed, habits)


def turns(game):
    return [game.times[road.id] for road in game.city.roads if not road.is_entrance]


@pytest.mark.parametrize(("players", "variant"), [(2, "basic"), (3, "missions"), (4, "basic")])
def test_a_plan_is_a_finished_legal_game_that_its_seed_repeats(players, variant):
    arguments = 7, players, default_options() | {"variant": variant}, default_rig()
    plan = plan_game(*arguments, habits_named(["setup", "any_seat"]))
    city = plan.start
    for move in plan.moves:
        assert "overrule" not in move
        city = RULES.apply(city, move)
    assert city.finished
    assert plan.moves == plan_game(*arguments, habits_named(["setup", "any_seat"])).moves


def test_polite_people_take_turns_and_others_do_not_wait():
    polite, hasty = game_of("polite"), game_of("brisk", "overlap", "setup")
    assert min(b.start_s - a.end_s for a, b in pairwise(turns(polite))) >= 2.5
    assert sum(b.start_s < a.end_s for a, b in pairwise(turns(hasty))) >= 3
    assert all(b.start_s > a.laid_s for a, b in pairwise(turns(hasty)))
    entrances = [hasty.times[seat] for seat in range(hasty.city.players)]
    assert all(b.start_s < a.end_s for a, b in pairwise(entrances))
    assert hasty.end_s < polite.end_s / 2


@pytest.mark.parametrize("seed", range(3))
def test_whatever_they_do_the_planned_roads_are_what_is_left_standing(seed):
    game = game_of("everything", seed=seed)
    for road in game.city.roads:
        own = [a for a in game.actions if a.road == road.id and a.what != "car"]
        loads = [(g, complex(*at)) for action in own for g, at in action.loads]
        pieces, start, end = game.plate.rig.pieces, complex(*road.from_mm), complex(*road.to_mm)
        column_g, stick_g = road.to_height * pieces.disc.mass_g, pieces.stick.mass_g
        planned = (column_g * end + stick_g * (start + end) / 2) / (column_g + stick_g)
        left_g = sum(g for g, _ in loads)
        assert left_g == pytest.approx(column_g + stick_g, rel=0.35)
        assert abs(sum(g * at for g, at in loads) / left_g - planned) < 20


def test_the_plate_weighs_what_the_log_says_was_left_on_it():
    game = simulate_game(2, ["brisk", "clutter", "drinks", "off_the_plate", "supply_on_plate"])
    time_s, cells, counts = merge(game.samples())
    gained_g = sum(
        np.median(own[time_s[cells == cell.cell] > game.end_s - 2]) - np.median(own[:160])
        for cell in game.rig.surfaces[0].cells
        for own in [counts[cells == cell.cell] / cell.counts_per_g]
    )
    logged_g = sum(g for action in game.actions for g, _ in action.loads)
    assert gained_g == pytest.approx(logged_g, rel=0.01)
    assert all(fall["fall_at_s"] + 3 < fall["rebuilt_s"] for fall in game.truth["falls"])
    assert game.falls


@pytest.mark.parametrize("habit", [name for name in SINGLE_HABITS if name != "polite"])
def test_each_habit_shows_in_a_game(habit):
    def differs(seed):
        game, plain = simulate_game(seed, [habit]), game_of(*base, seed=seed)
        if game.actions != plain.actions:
            return True
        return not np.array_equal(game.plate.samples(1).counts, first_second(seed))

    base = ["collapses"] * (habit in ("off_the_plate", "rough_rebuild"))
    assert any(map(differs, range(5)))


def first_second(seed):
    return simulate_game(seed, []).plate.samples(1).counts


def test_the_manual_lists_each_habit():
    manual = (ROOT / "docs" / "simulator.md").read_text()
    assert [name for name in (*SINGLE_HABITS, *MIXES) if f"`{name}`" not in manual] == []


def test_the_host_is_told_of_another_set_but_not_of_an_unmeasured_one():
    other, unmeasured = game_of("other_set"), game_of("unmeasured")
    assert other.rig == other.plate.rig != default_rig()
    assert unmeasured.rig == default_rig()
    assert unmeasured.city.roads[0].length_mm == pytest.approx(130, abs=1)


def test_an_unknown_habit_is_refused_with_the_names_that_there_are():
    with pytest.raises(ValueError, match=r"no habit called 'hasty'.*brisk"):
        simulate_game(1, ["hasty"])
