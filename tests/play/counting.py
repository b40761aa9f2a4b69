"""The smallest game that a computer can play, and a worker that thinks only when told to."""

import pickle
from concurrent.futures import Future
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from trestle.play.workers import JobFailed, think_here
from trestle.sdk import (
    HINTS_OPTION,
    Assessment,
    Coach,
    Computer,
    Game,
    IllegalMove,
    Pages,
    PastTurn,
    Rules,
)

TARGET = 12
STEPS = {"weak": 1, "fair": 2, "strong": 3}


class Count(NamedTuple):
    scores: tuple
    turn: int = 0


class Counting(Rules):
    """In turn, add 1, 2 or 3 to your score."""

    id, title, min_players, max_players = "counting", "Counting", 1, 4
    options = (HINTS_OPTION,)

    def start(self, player_count, options):
        return Count((0,) * player_count)

    def apply(self, state, move):
        if self.finished(state) or move["seat"] != state.turn or move["by"] not in (1, 2, 3):
            raise IllegalMove("out-of-turn", "Not now.")
        scores = [score + move["by"] * (n == state.turn) for n, score in enumerate(state.scores)]
        return Count(tuple(scores), (state.turn + 1) % len(scores))

    def scores(self, state):
        return state.scores

    def finished(self, state):
        return max(state.scores) >= TARGET

    def status(self, state):
        return "Counting"


class CountingPages(Pages):
    slug = "counting"

    def tv(self, game):
        return {}

    def phone(self, game, seat):
        return {}


class Counter(Computer):
    levels = tuple(STEPS)

    def position(self, state, seat):
        return state if state.turn == seat else None

    def turn(self, position, seat, level, seed):
        return [add(seat, STEPS[level])]


class CountingCoach(Coach):
    def turns(self, states, seat):
        return [
            PastTurn("A turn", before, (add(seat, after.scores[seat] - before.scores[seat]),))
            for before, after in pairwise(states)
            if before.turn == seat
        ]

    def assess(self, turn, seat, seed):
        return Assessment(turn.moves[0]["by"], 3, (add(seat, 3),))

    def picture(self, position, seat, moves):
        return Markup("<p>Adds {}</p>").format(moves[0]["by"])


def add(seat, by):
    return {"type": "add", "seat": seat, "by": by}


COUNTING = Game(Counting(), CountingPages(), computer=Counter(), coach=CountingCoach())


class HeldJobs:
    """Stands in for the workers. Like them, it gets a pickled copy of each job."""

    def __init__(self):
        self.jobs = []

    def __call__(self, job):
        self.jobs.append((job, Future()))
        return self.jobs[-1][1]

    @property
    def waiting(self):
        return [(job, future) for job, future in self.jobs if not future.done()]

    def finish(self):
        for job, future in self.waiting:
            future.set_result(think_elsewhere(job).result())

    def answer(self, result):
        ((_, future),) = self.waiting
        future.set_result(result)

    def fail(self):
        for _, future in self.waiting:
            future.set_exception(JobFailed("Its process was lost"))


def think_elsewhere(job):
    return think_here(pickle.loads(pickle.dumps(job)))


def hold_jobs(evening):
    """Adds the counting game to the evening's host."""
    evening.games = [*evening.games, COUNTING]
    evening.think = HeldJobs()
    evening.restart_host()
    return evening.think
