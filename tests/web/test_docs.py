import json
import re

from tests.support.programs import ROOT
from tests.web.playing import RAILROAD
from trestle.history import exports
from trestle.sdk import checks
from trestle.web.limits import MAX_BODY_BYTES, MAX_PHOTO_BYTES, Limits

API_DOC = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


def test_the_docs_list_exactly_the_routes_that_exist(app):
    routes = {
        method + " " + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/api/")
    }
    docs = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert routes - set(re.findall(r"`([A-Z]+ /api/[^`?]+)", docs)) == set()
    assert set(re.findall(r"`([A-Z]+ /api/[^`?]+)", API_DOC)) - routes == set()


def test_the_example_session_works_and_gives_the_documented_shape(bearing):
    program = bearing("a-secret-of-anns-own")
    requests = re.findall(r"\$host(\S+) -d '(.+)'", API_DOC)
    answers = [program.post(f"/api/v1{path}", data=body) for path, body in requests]
    assert [answer.status_code for answer in answers] == [200, 200]
    example = json.loads(re.search(r"```json\n(.+?)```", API_DOC, re.DOTALL)[1])
    varying = {key: example[key] for key in ("version", "game_id")}
    assert answers[-1].json | varying == example


def test_the_documented_limits_are_the_real_ones():
    limits = Limits()
    section = API_DOC.partition("## Limits")[2].partition("\n\nThe limits")[0]
    assert [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*\d", section)] == [
        MAX_BODY_BYTES,
        checks.MAX_MOVE_BYTES,
        exports.MAX_BYTES,
        MAX_PHOTO_BYTES,
        checks.MAX_NAME_CHARS,
        limits.requests_per_s,
        limits.request_burst,
        limits.streams,
        limits.streams_per_address,
    ]


def test_every_address_in_the_players_guide_opens(evening, watcher):
    evening.start(RAILROAD, ["Ann"])
    guide = (ROOT / "docs" / "playing.md").read_text(encoding="utf-8")
    paths = re.findall(r"^\| `(/\S*)` ", guide, re.MULTILINE)
    assert len(paths) >= 8
    for path in paths:
        assert watcher.get(path, follow_redirects=True).status_code == 200, path
