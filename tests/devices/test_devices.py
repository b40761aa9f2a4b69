"""Adopting, enrolling and watching, through the owner's API and pages."""

import re

import pytest

from tests.devices.workshop import owners_client, plug_in
from trestle.play.access import OWNER
from trestle.sensing.rig_file import default_rig, dump_rig
from trestle.sim.board import VirtualRadio

ENROLMENT = "/api/v1/tables/1/enrolment"


def surveyed(owner, part):
    return {each["id"]: each for each in owner.get("/api/v1/devices").json[part]}


def places(owner):
    return {die: (each["table"], each["slot"]) for die, each in surveyed(owner, "dice").items()}


def test_only_the_owner_sees_or_changes_anything(evening, owner):
    die = evening.add_dice(count=1)[0]
    app, before = owner.application, places(owner)
    phone = evening.start("railroad-ink", ["Ann"])[0]
    values = {"table_id": "1", "node_id": "dice-1", "die_id": die.id, "kind": "route", "number": 1}
    values["alarm_id"] = 1
    rules = [r for r in app.url_map.iter_rules() if r.endpoint.startswith(("devices", "alarms"))]
    assert len(rules) > 40
    for rule in rules:
        path = rule.build(values, append_unknown=False)[1]
        for method in rule.methods - {"OPTIONS"}:
            seat = {"Authorization": f"Bearer {phone.token}"}
            assert app.test_client().open(path, method=method, headers=seat).status_code == 403
    assert places(owner) == before


def test_a_node_is_adopted_moved_and_forgotten(evening, owner):
    node = evening.add_node("attic", None, channels=0)
    other = evening.venue.add_table(OWNER, "").id
    assert owner.put("/api/v1/nodes/attic", json={"table": "9"}).json["code"] == "no-such-table"
    assert owner.put("/api/v1/nodes/cellar", json={"table": "1"}).json["code"] == "no-such-node"
    for table in ("1", other):
        owner.put("/api/v1/nodes/attic", json={"table": table})
        assert surveyed(owner, "nodes")["attic"]["table"] == table
    node.power_off()
    evening.restart_host()
    owner = owners_client(evening)
    remembered = surveyed(owner, "nodes")["attic"]
    assert (remembered["table"], remembered["troubles"][0]["code"]) == (other, "node-offline")
    owner.delete("/api/v1/nodes/attic")
    assert surveyed(owner, "nodes") == {}


@pytest.mark.parametrize("make", ["pixels", "godice"])
def test_a_rolled_die_keeps_its_slot_and_faces_over_a_restart(evening, owner, make):
    radio = VirtualRadio()
    bystander, die = (getattr(radio, f"add_{make}")() for _ in range(2))
    evening.add_node("node", radio=radio, channels=0, board="esp32s3")
    evening.advance(2)
    owner.put(ENROLMENT, json={"slot": 4})
    evening.advance(8)
    bystander.nudge()
    die.roll(2)
    evening.advance(3)
    assert (
        owner.patch(f"/api/v1/dice/{die.id}", json={"faces": [1] * 6}).json["code"] == "bad-faces"
    )
    owner.patch(f"/api/v1/dice/{die.id}", json={"faces": [6, 5, 4, 3, 2, 1]})

    evening.restart_host()
    evening.advance(5)
    owner = owners_client(evening)
    assert places(owner) == {die.id: ("1", 4), bystander.id: (None, None)}
    status = surveyed(owner, "dice")[die.id]
    assert [status[key] for key in ("own_face", "face", "battery", "trouble")] == [2, 5, 80, None]


def test_two_tables_in_range_never_take_each_others_dice(evening, owner):
    radio = VirtualRadio()
    evening.venue.add_table(OWNER, "")
    (theirs,) = evening.add_dice("2", radio, count=1)
    ours = radio.add_pixels()
    evening.add_node("ours", radio=radio, channels=0)
    evening.advance(2)
    owner.put(ENROLMENT, json={"slot": 0})
    theirs.roll(3)
    evening.advance(3)
    assert surveyed(owner, "tables")["1"]["enrolling"] == 0
    ours.roll(4)
    evening.advance(3)
    assert places(owner) == {ours.id: ("1", 0), theirs.id: ("2", 0)}

    evening.cables["dice-2"].node.power_off()
    evening.advance(5)
    assert surveyed(owner, "dice")[theirs.id]["trouble"]["code"] == "die-unheard"


def test_enrolling_can_be_called_off_done_by_id_and_undone(evening, owner):
    radio = VirtualRadio()
    die = radio.add_pixels()
    evening.add_node("node", radio=radio, channels=0)
    assert owner.put(ENROLMENT, json={"slot": 5}).json["code"] == "bad-slot"
    owner.put(ENROLMENT, json={"slot": 1})
    owner.delete(ENROLMENT)
    evening.advance(2)
    die.roll(3)
    evening.advance(3)
    assert places(owner) == {die.id: (None, None)}
    owner.put(f"/api/v1/dice/{die.id}", json={"table": "1", "slot": 2})
    assert places(owner) == {die.id: ("1", 2)}
    owner.delete(f"/api/v1/dice/{die.id}")
    assert places(owner) == {die.id: (None, None)}


def test_a_die_cut_off_by_a_magnet_is_named_keeps_its_slot_and_shows_its_face_again(evening, owner):
    die = evening.add_dice()[2]
    die.roll(6)
    evening.advance(0.5)
    die.vanish()
    evening.advance(8)
    card = (
        owner.get("/devices/tables/1").text.partition('data-slot="2"')[2].partition("</section")[0]
    )
    for words in ("Die 3", "cannot be heard", "80%", "charge it", "app", "permission", "magnets"):
        assert words in card
    die.come_back()
    evening.advance(3)
    status = surveyed(owner, "dice")[die.id]
    assert [status[key] for key in ("slot", "face", "trouble")] == [2, 6, None]


def test_a_tilted_die_cannot_be_taught(evening, owner):
    radio = VirtualRadio()
    die = radio.add_godice()
    evening.add_node("node", radio=radio, channels=0)
    evening.advance(2)
    owner.put(f"/api/v1/dice/{die.id}", json={"table": "1", "slot": 0})
    evening.advance(6)
    page = f"/devices/dice/{die.id}?taught="
    assert 'data-own-face="1"' in owner.get(page).text
    assert "data-own-face" not in owner.get(f"{page}1").text
    die.land_cocked(4)
    evening.advance(3)
    assert "lie flat" in owner.get(page).text
    assert "data-own-face" not in owner.get(page).text
    assert owner.get(f"{page}11").status_code == 400


def test_each_cell_shows_its_rate_and_a_bad_one_is_named(evening, owner):
    plate = plug_in(evening, corrupt_share=0.01)
    plate.plant("slow", 1)
    plate.plant("drifting", 3)
    evening.advance(11)
    rates = [int(hz) for hz in re.findall(r"(\d+) samples/s<", owner.get("/devices/tables/1").text)]
    assert [70 <= hz <= 100 for hz in rates] == [True, False, True, True, True]
    assert "RATE pin" in owner.get("/devices").text

    owner.put("/api/v1/tables/1/rig", data=dump_rig(default_rig()))
    evening.advance(14)
    cells = surveyed(owner, "tables")["1"]["cells"]
    assert [cell["code"] for cell in cells] == ["ok", "slow", "ok", "drifting", "ok"]
    assert "E- is joined" in owner.get("/devices/tables/1").text


def test_the_pressed_corner_rises_most_in_its_trace(evening, owner):
    plate = evening.add_plate(corrupt_share=0.01)
    plate.put_down(plate.now_s + 0.1, 20, (-220, -220), press_g=0)
    evening.advance(3)
    lines = re.findall(r'points="([^"]+)"', owner.get("/devices/tables/1").text)
    heights = [[float(point.split(",")[1]) for point in line.split()] for line in lines]
    rises = [each[0] - each[-1] for each in heights]
    shares = [-0.19, 0.25, 0.69, 0.25, 0]  # of a load there, by the lever rule
    assert [rise / sum(rises) for rise in rises] == pytest.approx(shares, abs=0.02)


def test_what_was_turned_away_is_counted_and_names_stay_text(evening, owner):
    evening.add_node("attic", channels=0)
    for _ in range(3):
        evening.exchange.receive(evening.cables["attic"], "attic", "event", b"{")
        evening.venue.devices.refused_logins.append(("<b>eve</b>", evening.clock()))
    evening.venue.rename_table(OWNER, "1", "<b>Window</b>")
    page = owner.get("/devices").text
    assert "3 messages:</span> unreadable" in page
    assert page.count("&lt;b&gt;eve") == 1
    assert "<b>" not in page + owner.get("/devices/tables/1").text


def test_samples_come_once_each(evening, owner):
    plug_in(evening)
    path = "/api/v1/nodes/plate-1/samples"
    first = owner.get(path).json
    evening.advance(1)
    second = owner.get(path, query_string={"after_s": first["after_s"]}).json
    assert first["counts"] + second["counts"] == owner.get(path).json["counts"]
    assert 350 < len(second["counts"]) < 500
    assert owner.get(f"{path}?after_s=nan").status_code == 400
