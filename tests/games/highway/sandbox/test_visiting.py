"""A visitor's hands on the plate, and what the real detector and referee make of them."""

import pytest

from tests.games.highway.sandbox.visit import Visit
from trestle.sdk import IllegalMove


def refusal(visit, kind, **fields):
    with pytest.raises(IllegalMove) as refused:
        visit.sandbox.touch({"type": kind, **fields})
    return refused.value.code


def test_a_visitor_builds_leans_knocks_a_road_down_and_leaves():
    visit = Visit(1)
    players, table = visit.players, visit.table
    roads = len(table.state.roads)

    number, spot = max(enumerate(players.spots), key=lambda each: len(each[1].road.cars))
    assert visit.do("column", turn=players.turn, spot=number) == ["added"]
    assert "Now lay the road" in visit.hint
    assert len(table.state.roads) == roads
    visit.taps.clear()
    visit.do("lay", turn=players.turn)
    read = table.state.roads[roads]
    assert (read.to_height, len(read.cars)) == (spot.road.to_height, len(spot.road.cars))
    assert read.to_mm == pytest.approx(spot.road.to_mm, abs=25)
    assert read.to_mm != spot.road.to_mm, "the host has only the weight to go by"

    assert not {"fall", "check"} & {*visit.do("lean"), *visit.do("bump")}
    assert "No alarm" in visit.hint

    assert "fall" in visit.do("knock", road=roads)
    assert table.state.collapse
    assert "Trestle heard that fall" in visit.hint
    assert visit.taps == []
    assert refusal(visit, "column", turn=players.turn, spot=0) == "collapsed"

    discs = table.state.supplies
    visit.do("rebuild", penalty=True)
    assert (table.state.collapse, players.pieces.fallen) == (None, [])
    assert table.state.supplies == players.truth.supplies != discs

    # The next thing is left half done, and with a road down.
    visit.do("column", turn=players.turn, spot=0)
    visit.do("knock", road=0)
    visit.sandbox.visited = False
    visit.wait_until(lambda: len(table.state.roads) == roads + 3)
    assert (table.state.collapse, players.pieces.fallen) == (None, [])
    visit.sandbox.visited = True
    visit.wait_until(lambda: visit.sandbox.ready)
    assert table.state.scores == players.truth.scores


def test_hurried_touches_at_a_mission_game(monkeypatch):
    monkeypatch.setattr("trestle.games.highway.sandbox.players.HEAD_START_ROUNDS", 1)
    visit = Visit(2, variant="missions")
    players, touch = visit.players, visit.sandbox.touch
    turn, pieces = players.turn, len(players.pieces.on_plate)
    first, second, third = [n for n, spot in enumerate(players.spots) if not spot.road.is_exit][:3]

    assert refusal(visit, "knock", road=99) == "no-such-piece"
    assert refusal(visit, "column", turn=turn, spot=999) == "no-such-piece"
    assert refusal(visit, "knock", road=-1) == refusal(visit, "juggle") == "malformed"

    visit.do("column", turn=turn, spot=first)
    touch({"type": "column", "turn": turn, "spot": second})
    visit.do("column", turn=turn, spot=third)
    assert players.begun is players.spots[third]
    assert len(players.pieces.on_plate) == pieces + 1

    roads = len(players.truth.roads)
    for _ in range(3):
        touch({"type": "lay", "turn": turn})
    visit.do("column", turn=turn, spot=first)  # overtaken by the road
    assert len(visit.table.state.roads) == len(players.truth.roads) == roads + 1
    assert players.begun is None
    assert refusal(visit, "lay", turn=turn) == "changed"

    for road in range(3):
        touch({"type": "knock", "road": road})
    assert refusal(visit, "lean") == "hands-full"
    visit.do("knock", road=2)
    assert {piece.placed.road for piece in players.pieces.fallen} == {0, 1, 2}
    discs = visit.table.state.supplies
    visit.do("rebuild", penalty=False)
    assert (visit.table.state.collapse, visit.table.state.supplies) == (None, discs)
