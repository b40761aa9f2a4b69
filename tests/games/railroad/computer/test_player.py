from random import Random

from trestle.games.railroad.computer import choose_turn, weigh_turn
from trestle.games.railroad.rules import RULES
from trestle.games.railroad.sim.player import random_roll


def test_a_turn_is_legal_and_the_coach_agrees_with_the_expert():
    state = RULES.start(1, {})
    state = RULES.apply(state, random_roll(state, Random(1)))
    moves = choose_turn(state, 0, "expert", 0)
    weighing = weigh_turn(state, 0, moves, 0)
    assert weighing.best_score == weighing.played_score
    for move in moves:
        state = RULES.apply(state, move)
    assert not state.drawing
