"""One table's slow, broken or refused work costs the others nothing."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tests.play.playing import ROLL, draw_round, logged, play_to_the_end, rolls, throw
from tests.support.live_room import ENTRANCES
from trestle.games.highway.referee.referee import HighwayReferee
from trestle.games.railroad.referee import RailroadReferee
from trestle.games.railroad.rules import RULES
from trestle.play.access import OWNER
from trestle.play.venue import TABLES_EACH_TICK
from trestle.refusals import Refusal
from trestle.sdk import timeline
from trestle.sensing.detector import Detector

GAME = "railroad-ink"


def calls_of(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


@pytest.fixture
def next_door(evening):
    """Table 2, with dice and a game."""
    table = evening.venue.add_table(OWNER, "")
    table.dice = evening.add_dice(table.id)
    evening.start(GAME, ["Cy"], table.id)
    return table


def test_while_one_tables_rules_think_the_next_plays_and_its_own_dice_wait(
    evening, next_door, monkeypatch
):
    dice = evening.add_dice()
    evening.start(GAME, ["Ann", "Bo"])
    thinking, go_on, apply = Event(), Event(), RULES.apply

    def slowly(state, move):
        if move["type"] == "skip":
            thinking.set()
            go_on.wait(60)
        return apply(state, move)

    monkeypatch.setattr(RULES, "apply", slowly)
    with ThreadPoolExecutor() as pool:
        tap = pool.submit(evening.table.play, OWNER, {"type": "skip", "seat": 1})
        assert thinking.wait(60)
        for each in (dice, next_door.dice):
            throw(evening, each, [4, 3, 2, 1])
        evening.advance(4)
        moves = evening.game.moves, next_door.view.game.moves
        go_on.set()
    tap.result()
    evening.advance(2)
    assert (moves, rolls(evening)) == ((0, 1), [[4, 3, 2, 1]])


def test_samples_are_acknowledged_only_with_the_weight_that_the_referee_is_thinking_about(evening):
    jobs = []
    evening.run_aside = jobs.append
    evening.restart_host()
    plate = evening.add_plate(room="calm")
    evening.start("tokyo-highway", ["Ann", "Bo"])
    plate.put_down(evening.now_s + 4, 7, (100, 50))
    evening.advance(9)
    assert (len(jobs), logged(evening, "weight")) == (1, [])
    evening.run_aside = lambda job: job()
    evening.restart_host()
    evening.advance(5)
    assert [round(each["mass_g"]) for each in logged(evening, "weight")] == [7]


def test_no_undo_replays_more_than_a_checkpoints_worth(evening, monkeypatch):
    monkeypatch.setattr(timeline, "thread_time", lambda: len(applied) * timeline.CHECKPOINT_S / 4)
    applied = calls_of(monkeypatch, RULES, "apply")
    play_to_the_end(evening, evening.start(GAME, ["Ann", "Bo"]))
    costs = []
    while evening.game.moves:
        before = len(applied)
        evening.table.undo(OWNER)
        costs.append(len(applied) - before)
    assert len(costs) > 60
    assert max(costs) == 3


def test_a_refusal_replays_nothing(evening, monkeypatch):
    evening.start("tokyo-highway", ["Ann", "Bo"])
    for move in (*ENTRANCES, {"type": "collapse"}):
        evening.table.play(OWNER, move)
    referees, before = calls_of(monkeypatch, HighwayReferee, "__init__"), evening.game
    with pytest.raises(Refusal):
        evening.table.command(OWNER, {"type": "aim_ramp", "road": 0, "at_mm": [0, 0]})
    assert (referees, evening.game.state) == ([], before.state)


@pytest.mark.parametrize("ending", ["played", "stopped"])
def test_a_finished_game_gets_its_referee_back_only_if_it_is_reopened(evening, monkeypatch, ending):
    phones = evening.start(GAME, ["Ann"])
    evening.table.play(OWNER, ROLL)
    evening.table.undo(OWNER)
    if ending == "played":
        play_to_the_end(evening, phones)
    evening.table.stop(OWNER)
    before, referees = evening.game, calls_of(monkeypatch, RailroadReferee, "__init__")
    evening.restart_host()
    after = evening.game
    assert (after.state, after.revision, after.last_move) == (
        before.state,
        before.revision,
        before.last_move,
    )
    assert referees == []
    evening.table.undo(OWNER)
    assert (len(referees), evening.game.finished, bool(evening.report)) == (1, False, True)


def test_a_table_that_is_still_being_replayed_holds_up_no_other(evening, next_door):
    dice, jobs = evening.add_dice(), []
    evening.start(GAME, ["Ann"])
    evening.replay_aside = jobs.append
    evening.restart_host()
    jobs.pop()()
    for each in (dice, next_door.dice):
        throw(evening, each, [4, 3, 2, 1])
    evening.advance(5)
    assert (evening.game, evening.venue.table("2").view.game.moves) == (None, 1)
    jobs.pop()()
    evening.advance(3)
    assert rolls(evening) == [[4, 3, 2, 1]]


@pytest.mark.parametrize("broken", ["apply", "scores", "status", "news"])
def test_a_fault_in_one_games_rules_stops_that_table_alone(evening, next_door, monkeypatch, broken):
    dice = evening.add_dice()
    evening.start(GAME, ["Ann", "Bo"])
    real = getattr(RULES, broken)

    def fails_at_table_1(state, *others):
        if len(state.sheets) == 2 and (others or state.rolls):
            raise ZeroDivisionError
        return real(state, *others)

    with monkeypatch.context() as patch:
        patch.setattr(RULES, broken, fails_at_table_1)
        for each in (dice, next_door.dice):
            throw(evening, each, [4, 3, 2, 1])
        evening.advance(6)
    assert (evening.notices, evening.game.moves) == (["table-failed"], 0)
    assert (next_door.view.notices, next_door.view.game.moves) == ((), 1)
    assert evening.errors.pop().exc_info[0] is ZeroDivisionError

    evening.table.play(OWNER, ROLL)
    draw_round(evening, [OWNER, OWNER])
    throw(evening, dice, [1, 1, 1, 1])
    evening.advance(4)
    assert (evening.notices, rolls(evening)[-1]) == ([], [1, 1, 1, 1])


def test_a_fault_in_a_detector_stops_that_table_alone(evening, next_door, monkeypatch):
    evening.add_plate()
    evening.start("tokyo-highway", ["Ann", "Bo"])
    monkeypatch.setattr(Detector, "take", lambda *_: 1 / 0)
    throw(evening, next_door.dice, [4, 3, 2, 1])
    evening.advance(5)
    assert (evening.notices, next_door.view.game.moves) == (["table-failed"], 1)
    assert evening.errors.pop().exc_info[0] is ZeroDivisionError


def test_in_a_large_room_every_table_has_every_other_tick(evening, monkeypatch):
    for _ in range(TABLES_EACH_TICK):
        evening.start(GAME, ["Cy"], evening.venue.add_table(OWNER, "").id)
    evening.start(GAME, ["Ann"])
    ticks = calls_of(monkeypatch, RailroadReferee, "tick")
    for _ in range(6):
        evening.venue.tick()
    assert list(Counter(referee for referee, *_ in ticks).values()) == [3] * (TABLES_EACH_TICK + 1)
