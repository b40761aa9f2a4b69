import logging

import pytest

from tests.web.playing import RAILROAD, ROLL
from trestle.play.access import OWNER
from trestle.web.access import OWNER_COOKIE, TOKEN_COOKIE, owner_link
from trestle.web.limits import Limits, RateLimiter

TABLE = "/api/v1/tables/1"
PHONE_ADDRESS = "192.0.2.7"  # only ever a label on a test client's request


def test_a_watcher_can_change_nothing_while_a_game_runs(app, evening, bearing):
    evening.start(RAILROAD, ["Ann", "Bo"])
    stranger, before = bearing("a-strangers-own-token"), evening.table.view
    bodies = {
        "/api/v1/settings": {"watchers_may_start": False},
        f"{TABLE}/game": {"game": RAILROAD, "players": ["Eve"]},
        f"{TABLE}/moves": ROLL,
    }
    urls = app.url_map.bind("localhost")
    actions = [
        (method, rule)
        for rule in app.url_map.iter_rules()
        if rule.endpoint.startswith(("tables_api.", "venue_api.", "history_api."))
        for method in rule.methods - {"GET", "HEAD", "OPTIONS"}
    ]
    assert len(actions) >= 15
    for method, rule in actions:
        values = {"table_id": "1", "seat": 0, "game_id": evening.game.id}
        path = urls.build(rule.endpoint, values, method, append_unknown=False)
        answer = stranger.open(path, method=method, json=bodies.get(path, {"name": "Eve"}))
        assert answer.status_code == 403 or answer.json["code"] == "game-running", (method, path)
    assert evening.table.view is before


def test_a_seat_cannot_play_for_another_or_at_another_table(evening, bearing):
    ann, _ = (bearing(phone.token) for phone in evening.start(RAILROAD, ["Ann", "Bo"]))
    evening.venue.add_table(OWNER, "")
    evening.start(RAILROAD, ["Cy"], table_id="2")
    move = {"type": "board", "seat": 1, "real": True}
    assert ann.post(f"{TABLE}/moves", json=move).json["code"] == "not-your-seat"
    assert ann.put(f"{TABLE}/seats/1").json["code"] == "seat-taken"
    assert ann.post("/api/v1/tables/2/moves", json=ROLL).json["code"] == "no-seat"
    assert ann.get("/tables/1/seats/1").location == "/tables/1"
    assert ann.post(f"{TABLE}/moves", json={**move, "seat": 0}).status_code == 200


def test_a_browser_gets_one_private_token(watcher):
    cookie = watcher.get("/").headers["Set-Cookie"]
    assert cookie.startswith(TOKEN_COOKIE)
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    page = watcher.get("/")
    assert "Set-Cookie" not in page.headers
    assert watcher.get_cookie(TOKEN_COOKIE).value not in page.text


def test_the_owners_link_becomes_a_cookie_and_leaves_no_trace(evening, watcher, caplog):
    token = evening.venue.owner_token
    caplog.set_level(logging.DEBUG)
    assert watcher.get("/owner?token=not-the-owners-token").status_code == 403
    assert watcher.post("/api/v1/tables", json={"name": ""}).status_code == 403

    answer = watcher.get(owner_link("http://localhost/", token))
    assert (answer.status_code, answer.location) == (303, "/")
    assert watcher.get_cookie(OWNER_COOKIE).http_only
    assert watcher.post("/api/v1/tables", json={"name": ""}).status_code == 201
    assert token not in watcher.get("/settings").text + caplog.text

    watcher.post("/owner/leave")
    assert watcher.post("/api/v1/tables", json={"name": ""}).status_code == 403


def test_a_short_bearer_token_is_refused(bearing):
    assert bearing("1234").get(TABLE).json["code"] == "bad-token"
    assert "16 to 128" in bearing("1234").get("/").text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost"}, 201),
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 201),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "http://localhost.other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_only_our_own_pages_act_with_the_owners_cookie(headers, status, evening, watcher):
    watcher.set_cookie(OWNER_COOKIE, evening.venue.owner_token)
    assert watcher.post("/api/v1/tables", json={"name": ""}, headers=headers).status_code == status
    assert len(evening.venue.tables()) == (2 if status == 201 else 1)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("192.0.2.1:8000", 200),
        ("[::1]:8000", 200),
        ("games.example", 200),
        ("Shelf.local.:8000", 200),
        ("other.example", 421),
        ("192.0.2.1.other.example", 421),
        ("games.example.other.example", 421),
        ("[broken", 421),
    ],
)
def test_the_host_answers_only_to_its_own_names(host, status, evening):
    app = evening.app(base_url="http://games.example:8000", host_names=["shelf.local"])
    for path in ("/", "/api/v1/tables"):
        answer = app.test_client().get(path, environ_overrides={"HTTP_HOST": host})
        assert answer.status_code == status


def test_qr_codes_hold_the_lan_address(evening):
    app = evening.app(base_url="http://192.0.2.1:8000")
    for path in ("/", "/tables/1/tv"):
        assert "QR code for http://192.0.2.1:8000/tables/1" in app.test_client().get(path).text


def test_pages_and_errors_forbid_inline_code_and_framing(watcher):
    for path in ("/", "/nowhere"):
        policy = watcher.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy


def test_one_hasty_address_is_slowed_and_nobody_else(evening):
    limits = Limits(request_burst=3, requests_per_s=1e-9)
    client = evening.app(limits=limits).test_client()

    def ask(address, path=TABLE):
        return client.get(path, environ_overrides={"REMOTE_ADDR": address})

    assert [ask(PHONE_ADDRESS).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert ask(PHONE_ADDRESS).headers["Retry-After"]
    assert "Too many requests" in ask(PHONE_ADDRESS, "/").text
    assert ask("192.0.2.8").status_code == 200
    assert {ask("127.0.0.1").status_code for _ in range(5)} == {200}


def test_an_allowance_refills_up_to_its_burst():
    now_s = 0
    limiter = RateLimiter(Limits(request_burst=3, requests_per_s=2), lambda: now_s)

    def allowed():
        return sum(limiter.allows(PHONE_ADDRESS) for _ in range(10))

    assert allowed() == 3
    now_s = 1
    assert allowed() == 2
    now_s = 1000
    assert allowed() == 3
