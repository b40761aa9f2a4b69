"""Hints and reviews, with a game that takes no thought."""

import pytest

from tests.play.counting import add, hold_jobs
from trestle.play import reviews
from trestle.play.hints import HINT_BURST, HINT_EVERY_S

TABLE = "/api/v1/tables/1"
HINT = f"{TABLE}/seats/0/hint"


@pytest.fixture
def jobs(evening):
    return hold_jobs(evening)


@pytest.fixture
def app(evening, jobs):
    return evening.app()


@pytest.fixture
def ann(bearing):
    program = bearing("a-program-of-anns")
    new = {"game": "counting", "players": ["Ann"], "seats": [0], "options": {"hints": True}}
    assert program.post(f"{TABLE}/game", json=new).status_code == 200
    return program


def hints(evening):
    return [player.hints for player in evening.game.players]


def finish(evening, program, steps=(3, 1, 3, 2, 3)):
    """Returns the address of the review."""
    for by in steps:
        program.post(f"{TABLE}/moves", json=add(0, by))
    assert evening.game.finished
    return f"/api/v1/history/{evening.game.id}/review/0"


def test_a_hint_is_the_strongest_turn_and_makes_the_game_assisted(evening, jobs, ann, watcher):
    assert ann.get(HINT).json["code"] == "no-hint"
    assert ann.post(HINT).json["players"][0]["hints"] == 1
    evening.advance(0.1)
    assert ann.get(HINT).json["status"] == "thinking"
    jobs.finish()
    evening.advance(0.1)
    assert ann.get(HINT).json == {"status": "ready", "revision": 0, "moves": [add(0, 3)]}
    assert watcher.get(HINT).json["code"] == "not-your-seat"
    assert evening.game.moves == 0
    evening.restart_host()
    assert hints(evening) == [1]


def test_no_undo_takes_back_a_hint_and_a_rematch_starts_without(evening, ann):
    ann.post(f"{TABLE}/moves", json=add(0, 1))
    ann.post(HINT)
    ann.post(f"{TABLE}/undo")
    ann.post(f"{TABLE}/stop")
    assert evening.history.page()[0].players[0].hints == 1
    ann.post(f"{TABLE}/rematch")
    assert hints(evening) == [0]


def test_asking_twice_or_after_a_failure_counts_once(evening, jobs, ann):
    for _ in range(3):
        ann.post(HINT)
        evening.advance(0.1)
    jobs.fail()
    evening.advance(0.1)
    assert (ann.get(HINT).json["status"], len(jobs.jobs)) == ("failed", 1)
    ann.post(HINT)
    evening.advance(0.1)
    jobs.finish()
    evening.advance(0.1)
    assert (ann.get(HINT).json["status"], hints(evening)) == ("ready", [1])


def test_hints_are_refused_where_they_were_not_allowed_or_are_no_use(evening, bearing):
    ann, bo = evening.start("counting", ["Ann", "Bo"])
    ann, bo = bearing(ann.token), bearing(bo.token)
    assert ann.post(HINT).json["code"] == "no-hints"
    ann.post(f"{TABLE}/stop")
    evening.start("counting", ["Ann", "Bo"], hints=True)
    assert bo.post(HINT).json["code"] == "not-your-seat"
    assert bo.post(f"{TABLE}/seats/1/hint").json["code"] == "no-turn"
    assert bo.post(f"{TABLE}/seats/9/hint").json["code"] == "no-such-seat"
    assert hints(evening) == [0, 0]


def test_a_table_cannot_keep_the_workers_busy_with_hints(evening, jobs, ann):
    codes = []
    for number in range(HINT_BURST + 1):
        ann.post(f"{TABLE}/moves", json=add(0, 1 + number % 2))
        codes.append(ann.post(HINT).json.get("code"))
        evening.advance(0.1)
        ann.post(f"{TABLE}/undo")
    assert codes == [None] * HINT_BURST + ["too-many-hints"]
    assert len(jobs.waiting) == 1
    evening.advance(HINT_EVERY_S)
    assert ann.post(HINT).status_code == 200


def test_a_review_gives_each_turn_a_better_one_and_its_worth(evening, jobs, ann, watcher):
    assert watcher.get(f"/api/v1/history/{evening.game.id}/review/0").json["code"] == "game-running"
    review = finish(evening, ann)
    assert watcher.get(review).json["complete"] is False
    jobs.finish()
    turns = watcher.get(review).json["turns"]
    assert [turn["worth"] for turn in turns] == [0, 2, 0, 1, 0]
    assert [turn["better"] for turn in turns[:2]] == [None, [add(0, 3)]]
    assert [job.urgent for job, _ in jobs.jobs] == [False] * 5
    page = watcher.get(review.removeprefix("/api/v1")).text
    assert "2 of 5 turns differently" in page
    assert watcher.get(review[:-1] + "1").json["code"] == "no-such-seat"


def test_playing_on_after_a_review_is_assisted_and_gets_a_new_review(evening, jobs, ann):
    review = finish(evening, ann, (3, 3, 3, 2, 1))
    ann.post(f"{TABLE}/undo")
    assert hints(evening) == [0]
    ann.get(finish(evening, ann, [1]))
    evening.advance(1)
    ann.post(f"{TABLE}/undo")
    assert hints(evening) == [1]
    finish(evening, ann, [3])
    assert ann.get(review).json["turns"][-1]["moves"] == [add(0, 3)]
    assert len(jobs.waiting) == 5


def test_a_review_that_failed_is_tried_again_later(evening, jobs, ann):
    ann.get(review := finish(evening, ann))
    jobs.fail()
    assert {turn["status"] for turn in ann.get(review).json["turns"]} == {"failed"}
    assert "could not weigh" in ann.get(review.removeprefix("/api/v1")).text
    evening.advance(reviews.RETRY_S + 1)
    assert {turn["status"] for turn in ann.get(review).json["turns"]} == {"thinking"}


def test_one_guest_gets_only_so_many_reviews_and_costs_the_others_none(evening, jobs, ann, watcher):
    addresses = []
    for _ in range(reviews.REVIEW_BURST + 1):
        addresses.append(finish(evening, ann, [3] * 4))
        ann.post(f"{TABLE}/rematch")
    guest = {"REMOTE_ADDR": "192.0.2.7"}
    statuses = [watcher.get(each, environ_base=guest).status_code for each in addresses]
    assert statuses == [200] * reviews.REVIEW_BURST + [429]
    assert watcher.get(addresses[0], environ_base=guest).status_code == 200
    assert ann.get(addresses[-1]).status_code == 200


def test_a_game_with_no_coach_says_so(evening, owner):
    evening.start("tokyo-highway", ["", ""])
    owner.post(f"{TABLE}/stop")
    assert owner.get(f"/api/v1/history/{evening.game.id}/review/0").json["code"] == "no-coach"
    assert "Review" not in owner.get(f"/history/{evening.game.id}").text
