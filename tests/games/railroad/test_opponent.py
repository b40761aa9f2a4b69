"""Railroad Ink's computers and coach at a real table. How well they play is tested elsewhere."""

import pickle
from functools import reduce
from random import Random

import pytest

from tests.games.railroad.pages.railroad_evening import RailroadEvening
from tests.play.counting import HeldJobs, think_elsewhere
from trestle.games.railroad.game import GAME
from trestle.games.railroad.pages.advice import shown_hint
from trestle.games.railroad.rules import RULES
from trestle.games.railroad.sim.player import RailroadPlayer, random_roll

pytestmark = pytest.mark.slow  # the search has to be loaded

SET_UPS = [
    {"expansion": "pluck-man", "core": "challenge"},
    {"expansion": "tetromino", "ruleset": "leaflet"},
    {"expansion": "galactic-invaders"},
    {"expansion": "galactic-invaders", "ruleset": "leaflet", "real_boards": True},
    {"expansion": "rainbow", "core": "challenge"},
]
set_ups = pytest.mark.parametrize("options", SET_UPS, ids=lambda o: " ".join(map(str, o.values())))


def against_easy(evening, **options):
    """Ann is in seat 0. Every job is pickled, as for a worker."""
    evening.think = think_elsewhere
    night = RailroadEvening(evening, ["Ann", ""], dice=0, computers={1: "easy"}, **options)
    night.players = night.players[:1]
    return night


def wait_for_the_computer(night):
    night.evening.advance_until(lambda: 1 not in night.state.drawing)


def states_of(options, players=2, seed=1):
    """Of a whole game by the demo's players."""
    states, dice = [RULES.start(players, options)], Random(seed)
    while not RULES.finished(state := states[-1]):
        seats = state.drawing
        move = RailroadPlayer(seats[0]).next_move(state) if seats else random_roll(state, dice)
        states.append(RULES.apply(state, move))
    return states


@set_ups
@pytest.mark.parametrize("players", [1, 3])
def test_computers_alone_play_every_set_up_to_its_end(evening, caplog, options, players):
    evening.think = think_elsewhere
    computers = dict.fromkeys(range(players), "easy")
    evening.start("railroad-ink", [""] * players, computers=computers, **options)
    evening.advance_until(lambda: evening.game.finished, within_s=6)
    assert all(len(sheet.board.tiles) > 10 for sheet in evening.game.state.sheets)
    assert caplog.messages == []


def test_a_computer_draws_again_after_a_corrected_die_and_an_undo(evening):
    night = against_easy(evening)
    night.roll(1, 1, 1, 1)
    wait_for_the_computer(night)
    first = night.state.sheets[1].board
    night.play(type="correct", slot=0, face=6)
    assert 1 in night.state.drawing
    wait_for_the_computer(night)
    assert night.state.sheets[1].board != first
    evening.table.undo(night.phones[0])
    assert (night.state.faces, night.state.sheets[1].board) == ((1, 1, 1, 1), first)
    evening.table.undo(night.phones[0])
    assert night.state.rolls == 0


def test_a_persons_strokes_do_not_make_a_computer_think_again(evening):
    night = against_easy(evening)
    evening.think = jobs = HeldJobs()
    night.roll()
    evening.advance(0.1)
    night.draw()
    evening.advance(0.1)
    ((job, _),) = jobs.jobs
    assert job.work.args[0].sheets[0].board.tiles == {}  # nor can it copy them


def test_a_computer_plays_on_beside_people_on_real_boards(evening):
    night = against_easy(evening, real_boards=True)
    assert [sheet.real for sheet in night.state.sheets] == [True, False]
    night.roll()
    wait_for_the_computer(night)
    assert night.state.wanted


def test_nothing_that_a_computer_is_given_foretells_the_dice_or_chance():
    def given(code, seed):
        state = RULES.start(1, {"dice_code": code} if code else {})
        state = RULES.apply(state, {"type": "roll", "faces": [1, 2, 3, 4], "seed": seed})
        return pickle.dumps(GAME.computer.position(state, 0))

    assert given("", 1) == given("", 2)


@set_ups
def test_a_reviews_turns_lead_to_the_boards_that_were_drawn(options):
    states = states_of(options | {"real_boards": False})
    turns = GAME.coach.turns(states, 1)
    boards = {state.step: state.sheets[1].board for state in states}
    rounds = [turn.position.round for turn in turns if turn.position.has_routes]
    assert rounds == list(range(1, states[0].rounds + 1))
    for turn in pickle.loads(pickle.dumps(turns)):
        after = reduce(RULES.apply, turn.moves, turn.position)
        assert after.sheets[1].board == boards[turn.position.step]
        assert GAME.coach.picture(turn.position, 1, turn.moves).count("<li>") == len(turn.moves) - 1


def test_a_review_leaves_out_what_was_taken_back_and_rounds_that_were_not_finished(evening):
    night = RailroadEvening(evening, ["Ann"], dice=0)
    night.roll()
    night.play(**night.players[0].next_move(night.state))
    night.play(type="take-back", seat=0)
    night.draw()
    drawn = len(night.state.sheets[0].strokes)
    night.roll()
    night.play(**night.players[0].next_move(night.state))
    evening.table.stop(night.phones[0])
    evening.think = HeldJobs()
    past = evening.history.replay(evening.game.id)
    (reviewed,) = evening.venue.reviews.of(past.stored, past.timeline, 0, "Ann")
    assert (reviewed.turn.label, len(reviewed.turn.moves)) == ("Round 1", drawn + 1)


@pytest.mark.parametrize("options", SET_UPS[:3], ids=lambda options: options["expansion"])
def test_a_hint_can_be_drawn_from_any_stroke_of_it_and_goes_with_its_dice(evening, options):
    night = RailroadEvening(evening, ["Ann", "Bo"], dice=0, hints=True, **options)
    evening.think = jobs = HeldJobs()
    if not night.state.drawing:
        night.roll(1, 1, 2, 1)
    evening.table.ask_for_hint(night.phones[0], 0)
    evening.advance(0.1)
    jobs.answer(GAME.computer.turn(jobs.jobs[0][0].work.args[0], 0, "easy", 0))
    evening.advance(0.1)
    assert shown_hint(evening.game, 1) is None
    left = len(shown_hint(evening.game, 0).strokes)
    assert left > 1
    while left:
        assert "hinted" in GAME.pages.phone(evening.game, 0)["board"]
        night.play(**shown_hint(evening.game, 0).moves[0])
        left -= 1
        assert len(shown_hint(evening.game, 0).strokes) == left
    night.draw()
    night.roll()
    assert shown_hint(evening.game, 0) is None
