"""What players are told once a game, and the set that the owner is offered."""

from dataclasses import replace

import pytest
from msgspec import structs

from tests.devices.workshop import owners_client, play_highway
from trestle.games.highway.referee.referee import HighwayReferee
from trestle.play import live_game
from trestle.play.access import OWNER
from trestle.sdk import MeasuredSet
from trestle.sensing.detector import Detector
from trestle.sensing.health import Problem
from trestle.sensing.rig_file import default_rig

RIG = "/api/v1/tables/1/rig"
PIECES = {
    "disc": {"mass_g": 1.9},
    "stick": {"mass_g": 2.0, "length_mm": 131},
    "car": {"mass_g": 0.55},
}


@pytest.fixture
def din(monkeypatch):
    """While it holds anything, the detector finds the room too loud."""
    problems, health = [], Detector.health
    monkeypatch.setattr(live_game, "TOLD_FOR_S", 5)
    monkeypatch.setattr(
        Detector, "health", lambda *given: replace(health(*given), problems=tuple(problems))
    )
    return problems


def notices_over(evening, seconds):
    seen = []
    for _ in range(seconds):
        evening.advance(1)
        seen.append("cell-loud" in evening.notices)
    return seen


def test_a_loud_room_is_announced_once_a_game_even_over_a_restart(evening, din):
    loud = Problem("loud", "It is too loud to hear falls.")
    play_highway(evening)
    din.append(loud)
    assert notices_over(evening, 1) == [True]
    din.clear()
    assert notices_over(evening, 6) == [True] * 4 + [False] * 2
    din.append(loud)
    assert notices_over(evening, 2) == [False] * 2
    evening.restart_host()
    assert notices_over(evening, 4) == [False] * 4
    assert loud.sentence in owners_client(evening).get("/devices/tables/1").text
    evening.table.stop(OWNER)
    evening.table.rematch(OWNER)
    assert notices_over(evening, 7) == [True] * 5 + [False] * 2


def test_with_alarms_off_players_are_told_that_instead_until_they_are_on_again(evening, owner, din):
    play_highway(evening)
    owner.patch(RIG, json={"tuning": {"sensitivity": "off"}})
    din.append(Problem("loud", "It is too loud to hear falls."))
    evening.advance(1)
    assert evening.notices == ["alarms-off"]
    din.clear()
    owner.patch(RIG, json={"tuning": {"sensitivity": "low"}})
    assert evening.notices == []


def test_a_measured_set_is_offered_to_the_owner_alone_until_it_is_kept(evening, monkeypatch):
    offer, report = MeasuredSet("Sticks <are> longer.", PIECES), HighwayReferee.report
    monkeypatch.setattr(
        HighwayReferee, "report", lambda *given: structs.replace(report(*given), measured_set=offer)
    )
    play_highway(evening)
    evening.table.stop(OWNER)
    evening.restart_host()
    owner, player = owners_client(evening), owners_client(evening)
    player.environ_base["HTTP_AUTHORIZATION"] = "Bearer phone-0-of-table-1"

    def offered(client):
        pages = (client.get(path) for path in ("/", "/tables/1/seats/0", "/devices/tables/1"))
        return ["Sticks &lt;are&gt; longer." in page.text for page in pages]

    assert (offered(owner), offered(player)) == ([True] * 3, [False] * 3)
    assert player.patch(RIG, json={"pieces": PIECES}).status_code == 403
    assert owner.patch(RIG, json={"pieces": PIECES}).status_code == 204
    assert offered(owner) == [False] * 3
    rig, was = evening.venue.devices.rig("1"), default_rig()
    assert rig.pieces.stick == structs.replace(was.pieces.stick, mass_g=2.0, length_mm=131)
    assert (rig.pieces.disc.mass_g, rig.pieces.car.mass_g) == (1.9, 0.55)
    assert structs.replace(rig, pieces=was.pieces) == was
