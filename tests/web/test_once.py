"""An action with a key counts once, and one that names what was seen counts only then."""

import ast
import re

import pytest

from tests.support.programs import ROOT
from tests.web.playing import RAILROAD, ROLL
from trestle.refusals import Refusal

TABLE = "/api/v1/tables/1"
NEW = {"game": RAILROAD, "players": ["Ann", "Bo"], "seats": [0]}
ANN, BO, CY = (letter * 20 for letter in "abc")


@pytest.fixture
def call(evening):
    """Each call is to a host that has just restarted."""

    def call(token, method, path, body=None, key=None):
        evening.restart_host()
        headers = {"Authorization": f"Bearer {token}"} | ({"Idempotency-Key": key} if key else {})
        return evening.app().test_client().open(path, method=method, json=body, headers=headers)

    call(ANN, "POST", f"{TABLE}/game", NEW, "start")
    call(BO, "PUT", f"{TABLE}/seats/1")
    call(ANN, "POST", f"{TABLE}/moves", ROLL)
    return call


@pytest.mark.parametrize(
    ("token", "method", "path", "body"),
    [
        (ANN, "POST", "moves", {"type": "skip", "seat": 1}),
        (ANN, "POST", "undo", None),
        (ANN, "POST", "stop", None),
        (ANN, "DELETE", "seats/1", None),
        (ANN, "PATCH", "seats/0", {"name": "Anna"}),
        (BO, "PUT", "seats/1", {"name": "Bob"}),
    ],
)
def test_a_repeat_does_nothing_even_three_games_later(evening, call, token, method, path, body):
    assert call(token, method, f"{TABLE}/{path}", body, "key").status_code == 200
    for _ in range(3):
        call(ANN, "POST", f"{TABLE}/stop")
        call(ANN, "POST", f"{TABLE}/game", NEW)
    call(CY if token == ANN else BO, "PUT", f"{TABLE}/seats/1")
    before = call(ANN, "POST", f"{TABLE}/moves", ROLL).json
    again = call(token, method, f"{TABLE}/{path}", body, "key")
    assert again.json | {"version": 0} == before | {"version": 0}


def test_a_repeated_start_takes_no_seat_in_other_peoples_game(call):
    call(ANN, "POST", f"{TABLE}/stop")
    call(CY, "POST", f"{TABLE}/game", NEW | {"seats": [1]})
    call(ANN, "POST", f"{TABLE}/game", NEW, "start")
    assert call(ANN, "GET", TABLE).json["your_seats"] == []


def test_an_action_that_changed_nothing_uses_its_key_up_and_a_refused_one_does_not(call):
    call(ANN, "POST", f"{TABLE}/stop")
    call(BO, "POST", f"{TABLE}/stop", key="stop")
    skip = f"{TABLE}/moves", {"type": "skip", "seat": 1}, "skip"
    assert call(ANN, "POST", *skip).json["code"] == "stopped"
    call(ANN, "POST", f"{TABLE}/undo")
    assert not call(BO, "POST", f"{TABLE}/stop", key="stop").json["stopped"]
    assert call(ANN, "POST", *skip).json["moves"] == 2


def test_the_owners_actions_count_once_too(evening, call):
    owner = evening.venue.owner_token
    answers = [call(owner, "POST", "/api/v1/tables", {"name": "Window"}, "add") for _ in range(2)]
    assert [(each.status_code, each.json["id"]) for each in answers] == [(201, "2")] * 2
    removals = [call(owner, "DELETE", "/api/v1/tables/2", key="remove") for _ in range(2)]
    assert ([each.status_code for each in removals], len(evening.venue.tables())) == ([204] * 2, 1)


def test_two_undos_of_the_same_move_take_back_one(call):
    seen = call(ANN, "POST", f"{TABLE}/moves", {"type": "skip", "seat": 1}).json
    assert seen["last_move"]["id"] == seen["revision"]
    assert call(ANN, "POST", f"{TABLE}/undo?move={seen['revision']}").json["moves"] == 1
    for query in (f"move={seen['revision']}", f"seen={seen['revision']}", "game_id=0123"):
        assert call(BO, "POST", f"{TABLE}/undo?{query}").status_code == 409
    assert call(BO, "GET", TABLE).json["moves"] == 1


def test_each_refusal_of_the_tables_and_the_history_has_its_documented_status(app):
    rows = re.findall(r"^\| (\d{3}) \| (.+?) \|", (ROOT / "docs" / "api.md").read_text(), re.M)
    documented = {
        (int(status), code) for status, cell in rows for code in re.findall("`(.+?)`", cell)
    }
    kinds = {kind.__name__: kind for kind in (Refusal, *Refusal.__subclasses__())}
    places = ("play", "history", "web/api", "sdk")
    sources = [path for place in places for path in (ROOT / "host/trestle" / place).glob("*.py")]
    raised = {
        kinds[node.func.id](node.args[0].value, "")
        for path in sources
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in kinds.keys() - {"HttpRefusal"}
    }
    with app.test_request_context("/api/"):
        given = {(app.handle_user_exception(each).status_code, each.code) for each in raised}
    assert len(given) > 25
    assert given - documented == set()
