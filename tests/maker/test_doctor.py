"""Each fault is planted in virtual hardware, and doctor has to name it and nothing else."""

import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import click
import pytest

from tests.devices.workshop import obey, plug_in
from tests.maker.findings import ailments, finding
from trestle.play.access import OWNER
from trestle.sensing.rig_file import default_rig, dump_rig, pad_rig
from trestle.sim.board import VirtualRadio

pytestmark = pytest.mark.slow


@pytest.fixture
def obeying(monkeypatch):
    """obeying(plate) is somebody who does what doctor asks."""

    return lambda plate: monkeypatch.setattr(click, "secho", lambda line, **_: obey(plate, line))


def test_a_healthy_kit_passes_every_check(evening, trestle, obeying):
    obeying(evening.add_plate(corrupt_share=0.005, resonance_hz=34))
    evening.add_dice()
    result = trestle("doctor", "--touch", "--json")
    assert {each["level"] for each in result.objects} == {"ok"}
    assert result.exit_code == 0
    subjects = [each["subject"] for each in result.objects]
    assert {"host", "plate-1", "dice-1", "die 5", "cell 4", "room", "plate"} <= set(subjects)
    assert int(re.search(r"\d+", finding(result, "plate")["evidence"])[0]) in range(32, 37)


@pytest.mark.parametrize(
    ("fault", "code", "evidence"),
    [
        ("slow", "cell-slow", r"1[012] samples/s"),
        ("dead", "cell-dead", "every reading is 0"),
        ("stuck", "cell-dead", "every reading is 370085"),
        ("silent", "cell-silent", "no reading came"),
        ("saturated", "cell-saturated", "8388607"),
        ("drifting", "cell-drifting", r"by [89]\.\d g a minute"),
        ("noisy", "cell-noisy", r"noise is 0\.\d\d g"),
    ],
)
def test_a_bad_cell_is_named_even_before_calibration(evening, trestle, fault, code, evidence):
    plug_in(evening, channels=3).plant(fault, 2)
    evening.advance(2)
    result = trestle("doctor", "--json")
    assert ailments(result) == [("cell 2", code)]
    assert re.search(f"channel 2 of plate-1, .*{evidence}", finding(result, "cell 2")["evidence"])
    assert finding(result, "cell 2")["action"]


def test_a_level_that_moves_while_it_is_watched_is_named(evening, trestle):
    plate = plug_in(evening, channels=1)
    plate.plant("drifting", 0, plate.now_s + 4, plate.now_s + 12)
    assert ailments(trestle("doctor", "--json")) == [("cell 0", "cell-wanders")]


def test_a_draught_is_named(evening, trestle):
    evening.add_plate(room="harsh")
    assert ailments(trestle("doctor", "--json")) == [("room", "draughty")]


def test_swapped_cells_are_named_with_the_cable_to_move(evening, trestle, obeying):
    plate = evening.add_plate()
    plate.swap(0, 3)
    obeying(plate)
    evening.advance(2)
    result = trestle("doctor", "--touch", "--json")
    assert ailments(result) == [("cell 0", "cell-swapped"), ("cell 3", "cell-swapped")]
    assert finding(result, "cell 0")["action"] == (
        "Move that cable from channel 3 of plate-1 to channel 0 of plate-1."
    )


def test_a_reversed_cell_is_named(evening, trestle, obeying):
    plate = evening.add_plate()
    plate.plant("reversed", 1)
    obeying(plate)
    evening.advance(2)
    assert ailments(trestle("doctor", "--touch", "--json")) == [("cell 1", "cell-reversed")]


def test_a_plate_that_rests_on_the_reference_is_named(evening, trestle, obeying):
    plate = plug_in(evening)
    plate.reference.share_of_cell_0 = 0.4
    obeying(plate)
    assert ailments(trestle("doctor", "--touch", "--json"))[0] == ("cell 4", "reference-touches")


def test_a_floppy_plate_is_told_from_a_tap(evening, trestle, obeying):
    obeying(evening.add_plate(resonance_hz=16))
    result = trestle("doctor", "--touch", "--json")
    assert ailments(result) == [("plate", "floppy")]
    assert re.match(r"It rings at 1[567] Hz", finding(result, "plate")["evidence"])


def test_pads_swapped_between_two_nodes_are_named(evening, trestle, obeying, tmp_path):
    rig = pad_rig(["east", "west"], 2)
    plate = plug_in(evening, rig, channels=2)
    plate.swap(1, 2)
    obeying(plate)
    evening.advance(2)
    (tmp_path / "pads.toml").write_text(dump_rig(rig))
    result = trestle("doctor", "--touch", "--json", "--rig", tmp_path / "pads.toml")
    assert ailments(result) == [("cell 1", "cell-swapped"), ("cell 2", "cell-swapped")]


def test_a_plate_that_nobody_flicks_is_named(evening, trestle, monkeypatch):
    plate = evening.add_plate()
    monkeypatch.setattr(click, "secho", lambda line, **_: "Flick" in line or obey(plate, line))
    assert ailments(trestle("doctor", "--touch", "--json")) == [("plate", "no-tap")]


def test_a_cell_whose_samples_are_often_corrupt_is_named(evening, trestle):
    plug_in(evening, channels=1, corrupt_share=0.6)
    result = trestle("doctor", "--json")
    assert ailments(result) == [("cell 0", "cell-corrupt")]
    assert re.search(r"\d+ of \d+ readings are corrupt", finding(result, "cell 0")["evidence"])


def test_messages_that_the_host_turned_away_are_counted(evening, trestle):
    evening.add_node("attic", channels=0)
    for _ in range(2):
        evening.exchange.receive(evening.cables["attic"], "attic", "heartbeat", b'{"v": 2}')
    result = trestle("doctor", "--json")
    assert ailments(result) == [("messages", "rejected")]
    assert "2: from firmware of another version" in finding(result, "messages")["evidence"]


def test_a_gap_in_the_samples_is_named(evening, trestle):
    plug_in(evening, channels=1)
    node, at_s = evening.cables["plate-1"].node, evening.now_s + 6
    cuts = [(at_s, node.power_off), (at_s + 2, node.power_on)]
    trestle.while_waiting.append(lambda: cuts and cuts[0][0] < evening.now_s and cuts.pop(0)[1]())
    assert ailments(trestle("doctor", "--json")) == [("link", "gap")]


def test_it_gives_up_when_nobody_presses(evening, trestle):
    evening.add_plate()
    result = trestle("doctor", "--touch", "--json")
    assert ailments(result) == [("cell 0", "no-press")]
    assert "Press gently on the north-east corner" in result.stderr


def test_it_asks_for_no_press_that_a_game_would_feel(evening, trestle):
    evening.add_plate()
    evening.start("tokyo-highway", ["Ann", "Bo"])
    result = trestle("doctor", "--touch")
    assert "Press" not in result.stderr
    assert re.search(r"table 1 touch +SKIP .* a game would feel it", result.stdout)
    assert result.stdout.endswith("7 passed, 0 to watch, 0 failed, 2 skipped.\n")


def test_flat_missing_low_and_faint_dice_are_told_apart(evening, trestle):
    flat, missing, low, faint, _ = evening.add_dice()
    flat.battery, low.battery, faint.rssi = 2, 8, -93
    evening.advance(3)
    flat.go_flat()
    missing.vanish()
    evening.advance(8)
    result = trestle("doctor", "--json")
    assert ailments(result) == [
        ("die 1", "die-flat"),
        ("die 2", "die-missing"),
        ("die 3", "die-low"),
        ("die 4", "die-weak"),
    ]
    for advice in ("charge", "app", "permission", "magnets"):
        assert advice in finding(result, "die 2")["action"]


def test_a_second_godice_on_a_pico_is_named_with_the_way_out(evening, trestle):
    radio = VirtualRadio()
    dice = [radio.add_godice() for _ in range(2)]
    evening.add_node("pico", radio=radio, channels=0)
    evening.advance(3)
    for slot, die in enumerate(dice):
        evening.venue.devices.enrol(die.id, "1", slot)
    evening.advance(8)
    result = trestle("doctor", "--json")
    assert ailments(result) == [("die 2", "die-no-link")]
    assert "ESP32-S3" in finding(result, "die 2")["action"]


def test_no_node_a_new_node_and_a_node_that_has_gone(evening, trestle):
    assert ailments(trestle("doctor", "--json")) == [("nodes", "no-node")]
    node = evening.add_node("attic", None, channels=0)
    assert ailments(trestle("doctor", "--json")) == [("attic", "not-adopted")]
    evening.venue.devices.adopt("attic", "1")
    evening.venue.devices.set_rig("1", default_rig())
    node.power_off()
    evening.advance(6)
    assert ailments(trestle("doctor", "--json")) == [("attic", "node-offline"), ("rig", "no-node")]


def test_one_table_can_be_examined_alone(evening, trestle):
    evening.venue.add_table(OWNER, "")
    evening.add_dice("1")[0].vanish()
    evening.add_dice("2")
    evening.advance(8)
    assert ailments(trestle("doctor", "--json", "--table", "2")) == []
    assert ailments(trestle("doctor", "--json", "--table", "1")) == [("die 1", "die-missing")]
    refused = trestle("doctor", "--table", "9")
    assert (refused.exit_code, refused.stderr) == (2, "Error: --table: there is no table 9.\n")


def test_no_host(evening, trestle):
    evening.stop_host()
    result = trestle("doctor", "--json")
    assert ailments(result) == [("host", "no-host")]
    assert "trestle serve" in finding(result, "host")["action"]


@pytest.mark.parametrize("token", [None, "another-hosts-own-token", "two\nlines \u20ac"])
def test_the_wrong_data_folder_is_named_and_left_alone(trestle, tmp_path, token):
    folder = tmp_path / "other"
    if token:
        folder.mkdir()
        (folder / "owner-token").write_text(token, "utf-8")
    assert ailments(trestle("doctor", "--json", "--data", folder)) == [("host", "owner-token")]
    assert folder.exists() == bool(token)


def test_another_program_at_that_address_is_named(trestle):
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as other:
        Thread(target=other.handle_request, daemon=True).start()
        result = trestle("doctor", "--json", "--host", f"127.0.0.1:{other.server_port}")
    assert ailments(result) == [("host", "not-trestle")]


def test_proxy_settings_are_ignored(evening, trestle, monkeypatch):
    monkeypatch.setenv("http_proxy", f"https://{evening.url.removeprefix('http://')}")
    monkeypatch.setenv("no_proxy", "")
    assert finding(trestle("doctor", "--json"), "host")["level"] == "ok"


def test_an_address_that_is_no_hosts_is_one_line(evening, trestle):
    own = evening.url.removeprefix("http://")
    for url in ("", f"ftp://{own}", f"http://{own}x", f"http://ann:secret@{own}"):
        result = trestle("doctor", "--host", url)
        assert (result.exit_code, result.stderr.count("\n")) == (2, 1), url


def test_a_strangers_name_cannot_steer_the_terminal(evening, trestle):
    evening.venue.devices.refused_logins.append(("\x1b[2J\nhost  OK", evening.clock()))
    assert trestle("doctor").stdout.splitlines()[1].startswith("?[2J?host  OK")
