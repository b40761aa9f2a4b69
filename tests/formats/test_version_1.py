"""Every later release must open these. The samples, all simulated, are never made again."""

import gzip
import json
from contextlib import closing
from pathlib import Path

import pytest

from tests.history.playing import played
from tests.support.evening import Evening, evening  # noqa: F401
from tests.support.recordings import detect_recording
from tests.web.playing import play_on
from trestle.devices.samples import RECORD
from trestle.play.access import Caller
from trestle.protocol import wire
from trestle.protocol.framing import Deframer
from trestle.sensing.detector import Detector
from trestle.sensing.report import open_report
from trestle.sensing.rig_file import parse_rig
from trestle.sim.board import VirtualNode
from trestle.store.profiles import profile_id

SAMPLES = Path(__file__).with_name("v1")
SCORES = json.loads((SAMPLES / "scores.json").read_text())


def scores(game):
    return [player.score for player in game.players]


def test_the_database(tmp_path, caplog):
    (tmp_path / "trestle.db").write_bytes(gzip.decompress((SAMPLES / "trestle.db.gz").read_bytes()))
    with closing(Evening(tmp_path)) as opened:
        venue = opened.venue
        assert {each.id: scores(each) for each in opened.history.page()} == SCORES["history"]
        for game_id, result in SCORES["history"].items():
            final = opened.history.replay(game_id).final
            assert (final.finished, scores(final)) == (True, result)
        playing = [[each.view.game.moves, scores(each.view.game)] for each in venue.tables()]
        assert playing == SCORES["playing"]
        assert (venue.table("2").view.name, venue.watchers_may_start) == ("Fenêtre", False)
        assert opened.table.seats_of(Caller("phone-1-of-table-1")) == {1}
        assert [node.table_id for node in venue.devices.nodes()] == ["1", "2"]
        assert venue.devices.dice()[4].enrolled.faces == (6, 5, 4, 3, 2, 1)
        assert venue.devices.rig("2") == parse_rig((SAMPLES / "rig.toml").read_text())
        assert venue.devices.black_box.alarms("2") == []
        opened.store.check()
    assert caplog.records == []


def test_the_players_of_the_first_release_get_whole_profiles(tmp_path):
    (tmp_path / "trestle.db").write_bytes(gzip.decompress((SAMPLES / "players.db.gz").read_bytes()))
    with closing(Evening(tmp_path)) as opened:
        history, profiles = opened.history, opened.history.profiles
        assert [[(each.name, each.score) for each in game.players] for game in history.page()] == [
            [("Cy", 1), ("Bo", 0)],  # which was stopped
            [("Zoë", 5), ("Ann", 3)],
            [("ann", 43), ("Red", 31)],
            [("Ann", 33)],
            [("Ann", 40), ("Bo", 33)],
        ]
        people = {each.name: (each.games, each.played) for each in profiles.people()}
        assert people == {"Ann": (4, 4), "Bo": (2, 1), "Cy": (1, 0), "Zoë": (1, 1)}
        ann = profiles.profile(profile_id("Ann"))
        assert [(each.game, each.kind, each.won, each.scores) for each in ann.careers] == [
            ("railroad-ink", "group", 2, (40, 43)),
            ("railroad-ink", "solo", 0, (33,)),
            ("tokyo-highway", "group", 0, (3,)),
        ]
        play_on(opened.table)  # Di's and Ann's, which was under way
        assert profiles.profile(ann.person.id).person.played == 5

        opened.date_ahead_s = 3600
        old = history.replay(ann.careers[0].best_game_id).final
        again = played(opened, {"Cy": 1, "Ann": 2}, code=old.code)
        assert again.options["expansion"] == "rainbow"
        newest = (profiles.profile(profile_id(name)).results for name in ("Ann", "Cy"))
        kinds = [each.kind for results in newest for each in results if each.game_id == again.id]
        assert kinds == ["repeat", "coded"]
        opened.store.check()


@pytest.mark.parametrize("game", ["railroad-ink", "tokyo-highway"])
def test_an_exported_game(evening, game):  # noqa: F811
    game_id = evening.history.import_game((SAMPLES / f"{game}.json").read_bytes())
    final = evening.history.replay(game_id).final
    assert (final.stopped, scores(final)) == (False, SCORES["history"][game_id])


def test_rigs_and_a_recording():
    assert parse_rig((SAMPLES / "pads.toml").read_text()).nodes == {"left", "right"}
    detector = Detector(parse_rig((SAMPLES / "rig.toml").read_text()))
    (found,) = detect_recording(SAMPLES / "recording.csv.gz", detector)
    assert (found.kind, found.mass_g) == ("added", pytest.approx(7, abs=0.2))
    assert found.at_mm == pytest.approx((100, -50), abs=8)


def test_an_alarm_report():
    with open_report(SAMPLES / "report.zip") as report:
        found = detect_recording(report.recording, Detector(report.rig))
        (fall,) = (seen for seen in found if seen.kind == "fall")
    assert (report.alarm.kind, report.alarm.outcome) == ("fall", "fell")
    assert fall.at_s == pytest.approx(report.alarm.at_s, abs=0.2)


def test_wire_messages():
    frames = Deframer().feed((SAMPLES / "wire.txt").read_bytes())
    dice, event, plate, batch = (wire.decode(each.kind, each.payload) for each in frames)
    assert (len(dice.dice), event.state, event.face) == (5, "rolled", 2)
    assert (plate.channels, set(batch.data[:: RECORD.itemsize])) == (5, {0, 1, 2, 3, 4})


def test_a_boards_settings():
    with closing(VirtualNode("blank")) as node:
        parse = node.modules["trestle_node.settings"].parse
    settings = parse((SAMPLES / "settings.json").read_bytes())
    assert (settings.device, len(settings.cells)) == ("node-a1b2c3", 1)
