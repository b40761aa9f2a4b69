"""Playing and learning in turn."""

from itertools import cycle
from statistics import fmean

import click
import numpy as np

from tests.training.computer.learning import Examples, Learner
from tests.training.computer.practice import MOST_EXAMPLES_A_GAME, play
from trestle.games.railroad.computer.beam import Beam, Effort

GAMES_A_LESSON, BATCHES_A_LESSON = 10, 50
LESSONS_A_REPORT = 25
FIRST_RATE, LAST_RATE = 0.002, 0.0003
FORGOTTEN = 0.1  # the oldest share of the examples, which a weaker player made
EFFORT = Effort(width=2)
# Rounds without a special route. Left to itself it keeps none, so never learns what they are worth.
THRIFTS = (0, 0, 2, 3, 4)


def train(weights, kinds, games, random):
    """Improve the weights in place, by games with each of the options in `kinds`."""
    lessons, kinds = -(-games // GAMES_A_LESSON), cycle(kinds)
    examples = Examples(lessons * GAMES_A_LESSON * MOST_EXAMPLES_A_GAME)
    learner, scores = Learner(weights, random), []
    for lesson, rate in enumerate(np.linspace(FIRST_RATE, LAST_RATE, lessons), 1):
        for _ in range(GAMES_A_LESSON):
            beam = Beam(weights, EFFORT, random)  # an old one remembers the old weights' values
            scores.append(play(beam, next(kinds), random, examples, random.choice(THRIFTS)))
        learner.learn(examples, int(FORGOTTEN * examples.count), BATCHES_A_LESSON, rate)
        if lesson % LESSONS_A_REPORT == 0:
            click.echo(f"{lesson * GAMES_A_LESSON} games, lately {fmean(scores):.1f} points")
            scores = []
