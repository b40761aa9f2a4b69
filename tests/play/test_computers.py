"""Computers in seats, with a game that takes no thought."""

import pytest

from tests.play.counting import add, hold_jobs, think_elsewhere
from trestle.play.access import OWNER, Caller
from trestle.play.computers import RETRY_S, SHOW_S, SLOW_S
from trestle.refusals import Refusal
from trestle.store.database import StoreError


@pytest.fixture
def jobs(evening):
    return hold_jobs(evening)


@pytest.fixture
def ann(evening, jobs):
    """She has added 1, and a strong computer is thinking about its answer."""
    phone, _ = evening.start("counting", ["Ann", ""], computers={1: "strong"})
    evening.table.play(phone, add(0, 1))
    evening.advance(0.1)
    return phone


def scores(evening):
    return [player.score for player in evening.game.players]


def refused(action, *arguments, **named):
    with pytest.raises(Refusal) as caught:
        action(*arguments, **named)
    return caught.value.code


def test_a_computer_pauses_for_people_and_then_plays(evening, jobs, ann):
    jobs.finish()
    evening.advance(SHOW_S - 0.2)
    assert scores(evening) == [1, 0]
    evening.advance(0.3)
    assert scores(evening) == [1, 3]
    assert [job.urgent for job, _ in jobs.jobs] == [True]


def test_with_no_people_nothing_pauses_and_the_game_gives_way_to_theirs(evening, jobs):
    evening.start("counting", ["", ""], computers={0: "weak", 1: "strong"})
    evening.advance(0.1)
    assert [job.urgent for job, _ in jobs.jobs] == [False]
    evening.think = think_elsewhere
    jobs.finish()
    evening.advance(0.8)
    assert (evening.game.finished, scores(evening)) == (True, [4, 12])
    (summary,) = evening.history.page()
    assert [player.computer for player in summary.players] == ["weak", "strong"]


def test_a_restart_asks_the_same_question_again(evening, jobs, ann):
    evening.restart_host()
    evening.advance(0.1)
    before, after = (job.work.args for job, _ in jobs.jobs)
    assert before == after
    jobs.finish()
    evening.advance(5)
    assert scores(evening) == [1, 3]


def test_an_undo_takes_back_her_move_and_the_computers_answer(evening, jobs, ann):
    jobs.finish()
    evening.advance(2)
    assert evening.game.last_move.owner == 0
    evening.table.undo(ann)
    evening.advance(2)
    assert scores(evening) == [0, 0]
    evening.table.play(ann, add(0, 1))
    evening.advance(2)
    assert (scores(evening), len(jobs.jobs)) == ([1, 3], 1)  # it remembered


def test_an_answer_to_a_position_that_has_gone_is_not_played(evening, jobs, ann):
    ((_, stale),) = jobs.waiting
    stale.set_running_or_notify_cancel()
    evening.table.undo(ann)
    evening.table.play(ann, add(0, 2))
    stale.set_result([add(1, 1)])
    evening.advance(5)
    assert scores(evening) == [2, 0]
    jobs.finish()
    evening.advance(0.1)
    assert scores(evening) == [2, 3]


def test_there_is_nothing_to_undo_when_only_a_computer_has_moved(evening, jobs):
    evening.think = think_elsewhere
    _, bo = evening.start("counting", ["", "Bo"], computers={0: "fair"})
    evening.advance(2)
    assert (scores(evening), evening.game.last_move) == ([2, 0], None)
    assert refused(evening.table.undo, bo) == "nothing-to-undo"


def test_a_stopped_game_wants_no_more_thought_until_it_goes_on(evening, jobs, ann):
    evening.table.stop(ann)
    evening.advance(2)
    assert jobs.waiting == []
    evening.table.undo(ann)
    evening.advance(0.1)
    jobs.finish()
    evening.advance(2)
    assert scores(evening) == [1, 3]


@pytest.mark.parametrize("asker", [Caller("phone-0-of-table-1"), Caller("a watcher")])
def test_a_rematch_keeps_the_computers(evening, jobs, ann, asker):
    evening.table.stop(ann)
    evening.table.rematch(asker)
    evening.advance(0.1)
    assert [player.computer for player in evening.game.players] == [None, "strong"]
    assert jobs.waiting == []


def test_nobody_can_take_or_play_a_computers_seat(evening, ann):
    table, owner = evening.table, Caller("the owner's phone", owner=True)
    for caller in (ann, owner):
        assert refused(table.claim, caller, 1) == "computer-seat"
        assert refused(table.release, caller, 1) == "computer-seat"
        assert refused(table.play, caller, add(1, 1)) == "computer-seat"
    assert not evening.game.players[1].open


def test_whoever_started_a_game_of_computers_can_stop_it(evening, jobs):
    starter = Caller("starter")
    evening.table.start(starter, "counting", [""], {}, computers=[(0, "weak")])
    assert refused(evening.table.stop, Caller("a watcher")) == "no-seat"
    evening.table.stop(starter)
    assert evening.game.stopped


@pytest.mark.parametrize(
    "turn", [[], [add(1, 7)], [add(1, 3), add(0, 1)], [add(1, 3), add(1, 3)], None, ["add"]]
)
def test_a_bad_turn_is_left_out_whole_and_asked_for_again(evening, jobs, ann, turn):
    jobs.answer(turn)
    evening.advance(2)
    assert scores(evening) == [1, 0]
    jobs.finish()
    evening.advance(0.1)
    assert scores(evening) == [1, 3]


def test_the_table_says_so_while_a_computer_takes_long(evening, jobs, ann):
    evening.advance(SLOW_S)
    assert evening.notices == []
    evening.advance(SHOW_S + 0.1)
    assert evening.notices == ["computer-slow"]
    jobs.finish()
    evening.advance(0.1)
    assert (scores(evening), evening.notices) == ([1, 3], [])


def test_a_failing_computer_tries_weaker_levels_then_says_so_and_keeps_trying(evening, jobs, ann):
    for _ in range(4):
        jobs.fail()
        evening.advance(2)
    assert [job.work.args[2] for job, _ in jobs.jobs] == ["strong", "strong", "fair", "weak"]
    assert evening.notices == ["computer-failed"]
    evening.advance(RETRY_S)
    jobs.finish()
    evening.advance(0.2)
    assert (scores(evening), evening.notices) == ([1, 1], [])


def test_a_turn_that_cannot_be_saved_is_played_once_the_disk_has_room(
    evening, jobs, ann, monkeypatch
):
    def full(*_):
        raise StoreError("the disk is full")

    jobs.finish()
    with monkeypatch.context() as patched:
        patched.setattr(evening.store.games, "append", full)
        evening.advance(10)
    assert (scores(evening), len(jobs.jobs)) == ([1, 0], 1)
    evening.think = think_elsewhere
    evening.advance(RETRY_S)
    assert scores(evening) == [1, 3]


def test_people_play_on_at_other_tables_while_a_computer_thinks(evening, jobs, ann):
    other = evening.venue.add_table(OWNER, "Other")
    (bo,) = evening.start("counting", ["Bo"], table_id=other.id)
    other.play(bo, add(0, 3))
    assert (other.view.game.moves, evening.table.busy, len(jobs.waiting)) == (1, False, 1)


@pytest.mark.parametrize(
    ("change", "status", "named"),
    [
        ({"game": "tokyo-highway"}, 400, "has no computer players"),
        ({"computers": [{"seat": 2, "level": "easy"}]}, 400, "from 0 to 1"),
        ({"computers": [{"seat": -1, "level": "easy"}]}, 400, "from 0 to 1"),
        ({"computers": [{"seat": 1, "level": "Easy"}]}, 400, "easy, normal, expert"),
        ({"computers": [{"seat": 1, "level": "easy"}] * 2}, 400, "two computers"),
        ({"computers": [{"seat": 1}]}, 400, "level"),
        ({"seats": [1]}, 403, "A computer plays that seat"),
    ],
)
def test_bad_computers_are_refused_and_start_nothing(evening, bearing, change, status, named):
    new = {"game": "railroad-ink", "players": ["", ""], "computers": [{"seat": 1, "level": "easy"}]}
    answer = bearing("a-program-of-anns").post("/api/v1/tables/1/game", json=new | change)
    assert (answer.status_code, evening.game) == (status, None)
    assert named in answer.json["sentence"]
