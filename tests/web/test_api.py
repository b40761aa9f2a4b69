import csv
import io
import json
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.web.playing import GAMES, HIGHWAY, RAILROAD, ROLL, play_on
from trestle.history import exports
from trestle.play.access import OWNER

TABLE = "/api/v1/tables/1"


def refusal(response):
    assert response.json["sentence"]
    return response.status_code, response.json["code"]


def test_a_program_starts_a_game_and_plays(bearing, watcher):
    ann = bearing("a-secret-of-anns-own")
    assert watcher.get("/api/v1/tables").json == []
    assert watcher.get("/api/v1/tables?all").json[0]["game"] is None

    ann.post(f"{TABLE}/game", json={"game": RAILROAD, "players": ["Ann", ""], "seats": [0]})
    assert ann.post(f"{TABLE}/moves", json=ROLL).json["moves"] == 1

    [table] = watcher.get("/api/v1/tables").json
    assert (table["id"], table["game"], table["finished"]) == ("1", RAILROAD, False)
    first, second = table["players"]
    assert (first["name"], first["score"], first["claimed"]) == ("Ann", 0, True)
    assert (second["name"], second["claimed"]) == (second["colour"], False)
    assert ann.get(TABLE).json["your_seats"] == [0]
    assert watcher.get(TABLE).json["your_seats"] == []


@pytest.mark.parametrize("game", GAMES)
def test_the_listed_options_start_a_game(game, watcher):
    [rules] = [each for each in watcher.get("/api/v1/games").json if each["id"] == game]
    options = {option["key"]: option["default"] for option in rules["options"]}
    players = [""] * rules["max_players"]
    watcher.post(f"{TABLE}/game", json={"game": game, "players": players, "options": options})
    table = watcher.get(TABLE).json
    assert table["options"] == options
    assert table["state"]


def test_a_repeated_tap_counts_once(evening, bearing):
    ann = bearing(evening.start(RAILROAD, ["Ann"])[0].token)
    for _ in range(2):
        answer = ann.post(f"{TABLE}/moves", json=ROLL, headers={"Idempotency-Key": "tap-1"})
        assert (answer.status_code, answer.json["moves"]) == (200, 1)


def test_a_late_tap_stays_out_of_the_rematch(evening, bearing):
    ann = bearing(evening.start(RAILROAD, ["Ann"])[0].token)
    first = ann.post(f"{TABLE}/stop").json["game_id"]
    second = ann.post(f"{TABLE}/rematch").json["game_id"]
    assert refusal(ann.post(f"{TABLE}/moves?game_id={first}", json=ROLL)) == (409, "other-game")
    assert ann.post(f"{TABLE}/moves?game_id={second}", json=ROLL).json["moves"] == 1


def test_a_seat_changes_hands(evening, bearing):
    ann, bo = (bearing(phone.token) for phone in evening.start(RAILROAD, ["Ann", "Bo"]))
    cy = bearing("a-secret-of-cys-own")
    assert bo.patch(f"{TABLE}/seats/1", json={"name": "Bob"}).json["players"][1]["name"] == "Bob"
    ann.delete(f"{TABLE}/seats/1")
    assert cy.put(f"{TABLE}/seats/1", json={"name": "Cy"}).json["players"][1]["name"] == "Cy"
    assert refusal(bo.post(f"{TABLE}/moves", json=ROLL)) == (403, "no-seat")


def test_the_owner_keeps_house(owner, watcher):
    added = owner.post("/api/v1/tables", json={"name": "Window"})
    assert (added.status_code, added.json["id"]) == (201, "2")
    assert owner.patch("/api/v1/tables/2", json={"name": "Door"}).json["name"] == "Door"
    assert owner.delete("/api/v1/tables/2").status_code == 204
    assert refusal(watcher.get("/api/v1/tables/2")) == (404, "no-such-table")

    owner.put("/api/v1/settings", json={"watchers_may_start": False})
    assert watcher.get("/api/v1/settings").json == {"watchers_may_start": False}
    start = watcher.post(f"{TABLE}/game", json={"game": RAILROAD, "players": ["Ann"]})
    assert refusal(start) == (403, "owner-starts")


@pytest.mark.parametrize("game", GAMES)
def test_a_finished_game_is_listed_replayed_exported_and_imported(game, evening, owner, watcher):
    evening.start(game, ["Ann", "=1+1"])
    play_on(evening.table)
    scores = [player.score for player in evening.game.players]

    [listed] = watcher.get("/api/v1/history").json
    path = f"/api/v1/history/{listed['id']}"
    final = watcher.get(path).json
    assert final["finished"]
    assert final["scores"][-1] == [player["score"] for player in listed["players"]] == scores
    assert watcher.get(f"{path}?step=1").json["moves"] == 1
    assert ElementTree.fromstring(watcher.get(f"{path}/picture.svg").data).tag.endswith("svg")
    assert {record["name"] for record in watcher.get("/api/v1/records").json} == {"Ann", "=1+1"}
    results = watcher.get("/api/v1/results.csv").data.decode("utf-8-sig")
    assert [row["player"] for row in csv.DictReader(io.StringIO(results))] == ["Ann", "'=1+1"]

    exported = watcher.get(f"{path}/export").data
    assert owner.delete(path).status_code == 204
    assert refusal(watcher.get(path)) == (404, "no-such-game")
    assert owner.post("/api/v1/history", data=exported).json == {"id": listed["id"]}
    assert watcher.get(path).json["scores"] == final["scores"]


def test_history_comes_in_pages(evening, watcher):
    for number in range(23):
        evening.table.start(OWNER, RAILROAD, [f"Player {number}"], {})
        evening.advance(1)
        evening.table.stop(OWNER)
    newest = watcher.get("/api/v1/history").json
    older = watcher.get(f"/api/v1/history?before={newest[-1]['id']}").json
    assert [game["players"][0]["name"] for game in older] == ["Player 2", "Player 1", "Player 0"]
    assert f"/history?before={newest[-1]['id']}" in watcher.get("/history").text


@pytest.mark.parametrize(
    ("body", "code", "named"),
    [
        (b"{", "malformed", "truncated"),
        (b"[]", "malformed", "array"),
        (b'{"game": "\xff", "players": []}', "malformed", "UTF-8"),
        (b'{"game": "x", "players": [], "options": {"x": ' + b"[" * 30_000, "malformed", "depth"),
        ({"game": RAILROAD}, "malformed", "players"),
        ({"game": RAILROAD, "players": [7]}, "malformed", "players[0]"),
        ({"game": RAILROAD, "players": ["Ann"], "option": {}}, "malformed", "option"),
        ({"game": RAILROAD, "players": ["Ann"], "seats": [1]}, "malformed", "seats"),
        ({"game": "chess", "players": ["Ann"]}, "unknown-game", "chess"),
        ({"game": HIGHWAY, "players": ["Ann"]}, "player-count", "2 to 4"),
        ({"game": RAILROAD, "players": ["A" * 61]}, "bad-name", "60"),
        ({"game": RAILROAD, "players": [""], "options": {"loops": 3}}, "bad-option", "loops"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_start_names_its_fault_and_starts_nothing(body, code, named, owner, evening):
    answer = owner.post(f"{TABLE}/game", data=body if isinstance(body, bytes) else json.dumps(body))
    assert refusal(answer) == (400, code)
    assert named in answer.json["sentence"]
    assert evening.game is None


def test_other_mistakes_are_json_too(evening, owner):
    evening.start(RAILROAD, ["Ann"])
    assert refusal(owner.get("/api/v1/nothing")) == (404, "not-found")
    assert refusal(owner.get(f"{TABLE}/moves")) == (405, "wrong-method")
    assert refusal(owner.put(f"{TABLE}/seats/9")) == (404, "no-such-seat")
    assert refusal(owner.get("/api/v1/history?limit=many")) == (400, "malformed")
    assert refusal(owner.get(f"/api/v1/history/{evening.game.id}?step=1")) == (400, "malformed")
    assert refusal(owner.get("/api/v1/events?table=9")) == (404, "no-such-table")
    long_key = {"Idempotency-Key": "k" * 65}
    assert refusal(owner.post(f"{TABLE}/undo", headers=long_key)) == (400, "malformed")
    assert refusal(owner.post(f"{TABLE}/moves", data=b" " * 64_001)) == (413, "too-large")
    too_long = b" " * (exports.MAX_BYTES + 1)
    assert refusal(owner.post("/api/v1/history", data=too_long)) == (413, "too-large")
    assert refusal(owner.post("/api/v1/history", data=b" " * 64_001))[0] == 400


KEYS = st.sampled_from(["type", "name", "game", "players", "options", "seats", "seat", "faces"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(body=st.binary(max_size=40) | VALUES.map(json.dumps))
def test_any_body_gets_a_refusal_rather_than_a_crash(body, evening, owner):
    if evening.game is None:
        evening.start(RAILROAD, ["Ann"])
    for path in (f"{TABLE}/game", f"{TABLE}/moves", f"{TABLE}/commands", "/api/v1/history"):
        assert refusal(owner.post(path, data=body))[0] in (400, 409)
    assert evening.game.moves == 0


def test_a_warning_holds_back_only_a_move_that_asks_for_it(evening, owner):
    evening.start(HIGHWAY, ["Ann", "Bo", "Cy", "Di"], entry="tally")
    moves, retire = f"{TABLE}/moves", {"type": "retire", "player": 1}
    for agreed in ("", "Something else."):
        warned = owner.post(moves, json=retire, query_string={"agreed": agreed})
        assert (refusal(warned), evening.game.moves) == ((409, "warning"), 0)
    assert warned.json["sentence"] == "Bo retires and builds no more."
    owner.post(moves, json=retire, query_string={"agreed": warned.json["sentence"]})
    owner.post(moves, json=retire | {"player": 2})
    assert evening.game.state.out == (1, 2)
    assert owner.post(moves, json=retire).json["sentence"] == "Bo is already out."
