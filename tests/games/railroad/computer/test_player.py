"""What the levels play and what the coach says. `run.py bench computer` has the real figures."""

import os
import subprocess
import sys
from functools import reduce
from random import Random
from statistics import fmean

import pytest

from tests.games.railroad.computer.solo import GREEDY, play_solo
from trestle.games.railroad.computer import LEVELS, choose_turn, weigh_turn
from trestle.games.railroad.rules import RULES
from trestle.games.railroad.sim.player import RailroadPlayer, random_roll

pytestmark = pytest.mark.slow  # the search has to be loaded


def after(state, moves):
    return reduce(RULES.apply, moves, state)


def greedy_turn(state, seat=0):
    moves, step = [], state.step
    while seat in state.drawing and state.step == step:
        moves.append(RailroadPlayer(seat).next_move(state))
        state = RULES.apply(state, moves[-1])
    return moves


def in_round(number, players=1, **options):
    """The demo's players have brought a game to that round's routes."""
    state, dice = RULES.start(players, options), Random(number)
    while not (state.round == number and state.has_routes and not state.sending):
        moves = (
            greedy_turn(state, state.drawing[0]) if state.drawing else [random_roll(state, dice)]
        )
        state = after(state, moves)
    return state


def mean_score(player, games, **options):
    return fmean(play_solo(player, options, f"test {number}").score for number in range(games))


def test_each_level_beats_the_one_below():
    easy, normal, expert = map(mean_score, LEVELS, (20, 20, 1))
    assert 25 < easy < normal - 5
    assert expert > normal


def test_an_unknown_level_is_refused_and_a_seat_that_is_done_has_no_moves():
    state = in_round(1)
    with pytest.raises(ValueError, match="easy, normal, expert, not 'hard'"):
        choose_turn(state, 0, "hard", 0)
    assert choose_turn(after(state, greedy_turn(state)), 0, "easy", 0) == ()


def test_a_seed_repeats_a_turn_and_two_seats_do_not_copy_one_another():
    state = in_round(1, players=2)
    turns = [choose_turn(state, seat, "normal", 5) for seat in (0, 1)]
    assert choose_turn(state, 0, "normal", 5) == turns[0]
    first, second = after(state, turns[0] + turns[1]).sheets
    assert first.board != second.board


@pytest.mark.parametrize(
    "options",
    [
        {"expansion": "pluck-man", "core": "challenge"},
        {"expansion": "tetromino", "ruleset": "leaflet"},
        {"expansion": "galactic-invaders", "ruleset": "leaflet"},
        {"expansion": "rainbow"},
    ],
    ids=lambda options: options["expansion"],
)
def test_the_coach_finds_better_than_the_demos_player_in_each_expansion(options):
    state = in_round(5, **options)
    weighing = weigh_turn(state, 0, greedy_turn(state), 0)
    assert weighing.best_score > weighing.played_score
    assert after(state, weighing.best).drawing == ()


def test_in_the_last_round_the_coachs_figures_are_the_final_scores():
    state = in_round(7)
    played = greedy_turn(state)
    weighing = weigh_turn(state, 0, played, 0)
    scores = [after(state, moves).sheets[0].score.total for moves in (played, weighing.best)]
    assert [weighing.played_score, weighing.best_score] == scores
    again = weigh_turn(state, 0, weighing.best, 0)
    assert again == (weighing.best, weighing.best_score, weighing.best_score)


@pytest.mark.parametrize("level", LEVELS[:2])
def test_a_turn_is_finished_from_any_stroke_of_a_persons(level):
    state = in_round(3, expansion="tetromino", core="challenge")
    for move in greedy_turn(state):
        assert after(state, choose_turn(state, 0, level, 0)).drawing == ()
        state = RULES.apply(state, move)


def test_normal_beats_the_demos_player_with_an_expansion_and_challenge():
    options = {"expansion": "rainbow", "core": "challenge"}
    assert mean_score("normal", 4, **options) > mean_score(GREEDY, 4, **options)


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_a_host_does_not_load_numba():
    code = (
        "import sys, trestle.cli.main, trestle.games.railroad.game; print('numba' in sys.modules)"
    )
    assert python(code).stdout == "False\n"


def test_with_no_home_to_write_in_a_kernel_is_compiled_all_the_same(tmp_path):
    home = tmp_path / "a file"  # not even root can make a folder in it
    home.touch()
    code = (
        "import numba; from trestle.games.railroad.computer.compiling import kernel;"
        "print(kernel(numba.int64)(lambda number: 2 * number)(21))"
    )
    done = python(code, HOME=str(home), XDG_CACHE_HOME="")
    assert done.stdout == "42\n"
    assert "compiled at each start" in done.stderr
