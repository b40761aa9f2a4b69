"""Solo games that the network plays to learn from."""

import numpy as np

from tests.training.computer.learning import FAMILY
from trestle.games.railroad.computer.positions import seat_position
from trestle.games.railroad.computer.rounds import best_turns, imagine_luck, next_round
from trestle.games.railroad.rules import RULES

ROLLS = 3
MOST_EXAMPLES_A_GAME = 6 * ROLLS * FAMILY
CANDIDATES = 16
STRAYING = 0.1  # how often a game goes on from a turn other than the best


def play(beam, options, random, examples=None, thrift=0):
    """Play one game, and return its score. Each round adds a family to `examples`."""
    state = RULES.start(1, options)
    faces = random.integers(1, 7, len(state.next_slots)).tolist()
    state = RULES.apply(
        state, {"type": "roll", "faces": faces, "seed": int(random.integers(2**31))}
    )
    setup, task = state.setup, None if not state.task or state.task.towards else state.task
    count = CANDIDATES if examples else 1
    turns, values = best_turns(beam, seat_position(state, 0), task, state.rounds - 1, count)
    for rolls, turn in enumerate(setup.turns):
        rounds_left = state.rounds - turn.round
        if 0 not in turn.slots or not rounds_left:
            continue
        lucks = imagine_luck(random, ROLLS if examples else 1)
        others = random.permutation(len(turns) - 1) + 1
        family = np.resize([0, *others], FAMILY) if examples else [0]
        followed = random.integers(len(family)) if examples and random.random() < STRAYING else 0
        (plain,) = np.nonzero(turns["special_drawn"] == 0)
        if turn.round <= thrift and len(plain):
            family[-1] = family[-1] if plain[0] in family else plain[0]
            followed = list(family).index(plain[0])
        starts = [turns[number : number + 1] for number in family]
        for luck in lucks:
            for member, start in enumerate(starts):
                ends, worth = next_round(beam, start, setup, rolls, luck, count)
                if member == followed:
                    turns, values = ends, worth
                if examples:
                    (score, before), (later, after) = _seen(beam, start), _seen(beam, ends[:1])
                    examples.add(rounds_left, later - score, before, after)
    return float(values[0])


def _seen(beam, position):
    (score,) = beam.values(position, 0)
    beam.values(position, 1)  # a score alone lists no features
    survey = beam.surveys[0]
    return score, survey["features"][: survey["feature_count"]].copy()
