import pytest

from tests.play.playing import logged
from trestle.devices.scale import SPOOL_S
from trestle.play.access import OWNER


def weighed(evening):
    return [(each["kind"], round(each["mass_g"] or 0)) for each in logged(evening, "weight")]


@pytest.fixture
def plate(evening):
    plate = evening.add_plate(room="calm")
    evening.start("tokyo-highway", ["Ann", "Bo"])
    evening.advance(4)
    return plate


@pytest.mark.parametrize("after_s", [0.3, 0.9, 1.3, 1.6, 1.9, 2.2, 3.0])
def test_a_piece_counts_once_whenever_the_host_crashes(evening, plate, after_s):
    plate.put_down(evening.now_s + 0.2, 7, (100, 50))
    evening.advance(after_s)
    evening.restart_host(down_s=1)
    evening.advance(8)
    assert weighed(evening) == [("added", 7)]


def test_a_twenty_second_outage_loses_no_sample(evening, plate):
    plate.put_down(evening.now_s + 2, 7, (100, 50))
    plate.lift(evening.now_s + 12, 7, (100, 50))
    evening.restart_host(down_s=20)
    evening.advance(10)
    assert (weighed(evening), evening.notices) == ([("added", 7), ("removed", 7)], [])


def test_a_longer_outage_is_reported_and_bridged(evening, plate):
    plate.put_down(evening.now_s + 2, 7, (100, 50))
    evening.restart_host(down_s=100)
    evening.advance(10)
    assert weighed(evening) == [("added", 7)]
    assert "node-gap" in evening.notices


def test_the_spool_stays_bounded(evening, plate):
    evening.advance(2 * SPOOL_S)
    batches = evening.store.spool.read("1")
    assert SPOOL_S <= batches[-1].at_s - batches[0].at_s < 1.5 * SPOOL_S


def test_a_dead_cell_is_named_and_never_becomes_a_move(evening, plate):
    plate.plant("dead", 2, at_s=evening.now_s + 1)
    evening.advance(8)
    assert (weighed(evening), evening.game.moves) == ([], 0)
    assert any("ell 2" in notice.text for notice in evening.table.view.notices)


def test_clearing_the_plate_is_no_part_of_the_next_game(evening, plate):
    evening.table.stop(OWNER)
    plate.put_down(evening.now_s + 0.1, 30, (0, 0))
    evening.advance(1)
    evening.table.rematch(OWNER)
    evening.advance(5)
    assert weighed(evening) == []
