"""The daily challenge, and dice codes at a real table."""

from datetime import date, datetime

import pytest

from tests.history.playing import RAILROAD, finish, played
from tests.play.playing import draw_round, logged, rolls
from trestle.games.railroad.game import GAME
from trestle.games.railroad.rules.codes import read_code
from trestle.play.access import OWNER
from trestle.store.profiles import profile_id

DAILY = f"/api/v1/daily/{RAILROAD}"
TABLE = "/api/v1/tables/1"
CODE = "MHR-7QV-H4G"  # of 15 January 2027


def set_date(evening, moment):
    evening.date_ahead_s = datetime.fromisoformat(moment).timestamp() - evening.clock()


@pytest.fixture(autouse=True)
def _noon(evening):
    set_date(evening, "2027-01-15 12:00")


@pytest.fixture
def ann(bearing):
    return bearing("the-phone-that-ann-has")


def attempt(evening, phone, name, score):
    table = phone.post(DAILY, json={"name": name}).json
    return finish(evening.venue.table(table["id"]), score)


def results(client, day=None):
    rows = client.get(DAILY, query_string={"day": day}).json["results"]
    return [(row["rank"], row["name"], row["kind"], row["score"]) for row in rows]


def test_it_seats_you_and_rolls_the_days_dice_by_itself(evening, ann):
    table = ann.post(DAILY, json={"name": "Ann"}).json
    assert (table["dice_code"], table["daily"]) == (CODE, "2027-01-15")
    assert ann.get(TABLE).json["your_seats"] == [0]
    evening.advance(0.2)
    assert rolls(evening) == [[5, 5, 4, 1]]


def test_only_first_tries_without_help_are_ranked(evening, ann, watcher):
    attempt(evening, ann, "Ann", 10)
    attempt(evening, ann, "ANN", 30)
    attempt(evening, ann, "Bo", 12)  # who has borrowed her phone
    attempt(evening, ann, "", 29)
    evening.start(RAILROAD, ["Cy", "Di", "Ed"], code=CODE.lower(), hints=True)
    evening.table.command(OWNER, {"type": "roll"})
    evening.table.ask_for_hint(OWNER, 2)
    evening.table.undo(OWNER)
    finish(evening.table, 12, 9, 28)
    played(evening, {"Flo": 27, "Robby": None}, code=CODE)
    assert results(watcher) == [
        (1, "Bo", "daily", 12),
        (1, "Cy", "daily", 12),
        (3, "Ann", "daily", 10),
        (4, "Di", "daily", 9),
        (None, "ANN", "repeat", 30),
        (None, "Blue", "repeat", 29),
        (None, "Ed", "assisted", 28),
        (None, "Flo", "computer", 27),
        (None, "Robby", "computer", 0),
    ]


def test_a_game_counts_for_the_day_on_which_it_began(evening, ann):
    set_date(evening, "2027-01-15 23:59")
    ann.post(DAILY, json={"name": "Ann"})
    set_date(evening, "2027-01-16 00:10")
    assert finish(evening.table, 10).challenge_day == date(2027, 1, 15)
    attempt(evening, ann, "Ann", 11)
    assert played(evening, {"Bo": 20}, code=CODE).challenge_day is None
    assert results(ann, "2027-01-15") == [(1, "Ann", "daily", 10)]
    assert results(ann) == [(1, "Ann", "daily", 11)]
    for day, streak in [(16, 2), (17, 2), (18, 0)]:
        set_date(evening, f"2027-01-{day} 18:00")
        assert ann.get(f"/api/v1/players/{profile_id('Ann')}").json["streak_days"] == streak


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (f"{DAILY}?day=2027-01-16", "no-challenge"),
        (f"{DAILY}?day=2027-02-30", "malformed"),
        ("/api/v1/daily/tokyo-highway", "no-challenge"),
    ],
)
def test_there_is_none_of_tomorrow_or_of_a_game_without_codes(watcher, path, code):
    assert watcher.get(path).json["code"] == code


def test_a_game_that_was_left_goes_on_and_is_still_the_first_try(evening, ann):
    game_id = ann.post(DAILY, json={"name": "Ann"}).json["game_id"]
    evening.table.command(OWNER, {"type": "roll"})
    assert ann.post(DAILY, json={}).json["game_id"] == game_id
    evening.table.stop(OWNER)
    played(evening, {"Bo": 1})
    assert "Go on with your game" in ann.get("/").text
    table = ann.post(DAILY, json={}).json
    assert (table["game_id"], table["finished"]) == (game_id, False)
    finish(evening.table, 10)
    assert results(ann) == [(1, "Ann", "daily", 10)]


def test_a_look_at_the_dice_is_a_try(evening, ann):
    evening.start(RAILROAD, ["Ann"], code=CODE)
    evening.table.command(OWNER, {"type": "roll"})
    evening.table.undo(OWNER)
    evening.table.stop(OWNER)
    attempt(evening, ann, "Ann", 10)
    assert results(ann) == [(None, "Ann", "repeat", 10)]


def test_a_removed_player_leaves_the_results_and_spoils_no_shared_phone(evening, ann, owner):
    for name, score in [("Ann", 10), ("Ann", 20), ("Bo", 5)]:
        attempt(evening, ann, name, score)
    owner.delete(f"/api/v1/players/{profile_id('Ann')}")
    assert results(ann) == [(1, "Bo", "daily", 5)]


def test_it_takes_nobodys_table_and_obeys_the_owner(evening, ann, owner):
    evening.start(RAILROAD, ["Bo", "Cy"])
    assert ann.post(DAILY, json={}).json["code"] == "no-free-table"
    evening.venue.add_table(OWNER, "Window")
    owner.put("/api/v1/settings", json={"watchers_may_start": False})
    assert ann.post(DAILY, json={}).json["code"] == "owner-starts"
    owner.put("/api/v1/settings", json={"watchers_may_start": True})
    assert ann.post(DAILY, json={}).json["name"] == "Window"


def test_a_code_with_a_slip_starts_nothing_and_a_rematch_has_fresh_dice(evening, owner):
    new = {"game": RAILROAD, "players": ["Ann"], "options": {"code": "MHR-7QV-H4C"}}
    refused = owner.post(f"{TABLE}/game", json=new)
    assert (refused.status_code, refused.json["code"], evening.game) == (400, "bad-code", None)
    assert played(evening, {"Ann": 1}, code=" mhr 7qv h4g ", expansion="rainbow").code == CODE
    table = owner.post(f"{TABLE}/rematch").json
    assert (table["dice_code"], table["daily"]) == (None, None)


def test_an_imported_daily_is_ranked_as_it_was(evening, ann):
    game_id = attempt(evening, ann, "Ann", 10).id
    file = evening.history.export(game_id)
    evening.history.delete(game_id)
    assert results(ann) == []
    evening.history.import_game(file)
    assert results(ann) == [(1, "Ann", "daily", 10)]


def test_fresh_dice_stay_secret_until_the_end_and_survive_a_restart(evening, owner):
    evening.start(RAILROAD, ["Ann"])
    evening.table.command(OWNER, {"type": "roll"})
    past = f"/api/v1/history/{evening.game.id}"
    paths = TABLE, "/tables/1/seats/0", "/tables/1/tv", past, f"{past}/export", past[7:]
    shown = "".join(owner.get(path).text for path in paths)
    evening.restart_host()
    code = finish(evening.table, 1).code
    assert [tuple(faces) for faces in rolls(evening)] == list(read_code(code).rounds)
    secrets = code, logged(evening, "start")[0]["secret"], evening.game.state.secret
    assert [each for each in secrets if str(each) in shown] == []


def test_a_computer_cannot_tell_a_coded_game_from_one_with_typed_dice(evening):
    positions = []
    for code in (CODE, ""):
        phones = evening.start(RAILROAD, ["Ann"], code=code)
        evening.table.play(OWNER, {"type": "roll", "faces": [5, 5, 4, 1]})
        draw_round(evening, phones)
        evening.table.play(OWNER, {"type": "roll", "faces": [1, 4, 6, 2]})
        positions.append(GAME.computer.position(evening.game.state, 0))
        evening.table.stop(OWNER)
    assert positions[0] == positions[1] is not None
