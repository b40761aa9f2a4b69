"""Calibration through the real firmware and HTTP."""

import pytest
from msgspec.structs import replace

from tests.devices.workshop import (
    CALIBRATION,
    COINS_G,
    PIECES_G,
    Hands,
    errors_on_new_places,
    plug_in,
)
from trestle.devices.calibration.calibrations import ABANDONED_S, CLEARING_S
from trestle.sensing.detector import Detector
from trestle.sensing.rig import Tuning
from trestle.sensing.rig_file import default_rig, pad_rig, parse_rig

pytestmark = pytest.mark.slow

HIGHWAY = "tokyo-highway"


def begin(owner, kind="plate", skip=("reference",), **more):
    answer = owner.post(CALIBRATION, json={"kind": kind, **more})
    assert answer.status_code == 200, answer.json
    for step in {step["id"] for step in answer.json["steps"]} & set(skip):
        owner.post(f"{CALIBRATION}/skip", json={"step": step})


def read(owner, step):
    return owner.post(f"{CALIBRATION}/read", json={"step": step}).json


def exported(owner):
    return parse_rig(owner.get("/api/v1/tables/1/rig").text)


def test_a_plate_with_unknown_gains_is_recovered_to_two_millimetres(evening, owner):
    plate = plug_in(evening, gain_error=0.2, corrupt_share=0.005)
    begin(owner, skip=())
    hands = Hands(evening, plate)
    progress = hands.work_through(owner)
    assert progress["error_mm"] < 2
    assert progress["error_mg"] < 150
    assert owner.post(f"{CALIBRATION}/save", json={"stick": {"length_mm": 120}}).status_code == 204

    rig = exported(owner)
    weighed = {f"{name}s": getattr(rig.pieces, name).mass_g for name in ("disc", "stick", "car")}
    assert weighed == pytest.approx(PIECES_G, abs=0.02)
    assert rig.pieces.stick.length_mm == 120
    assert rig.reference.counts_per_g == pytest.approx(1800, rel=0.01)
    evening.restart_host()
    assert evening.venue.devices.rig("1") == rig
    error_mm, error_g = errors_on_new_places(plate, rig)
    assert error_mm < 2
    assert error_g < 0.3
    assert errors_on_new_places(plate, default_rig())[0] > 10


def test_pads_on_two_nodes_each_get_their_own_gain(evening, owner):
    plate = plug_in(evening, pad_rig(["east", "west"], 2), channels=3, gain_error=0.2)
    begin(owner, "pads", skip=PIECES_G, cells={"east": 2, "west": 2})
    hands = Hands(evening, plate)
    hands.work_through(owner, until="pad-2-1")
    assert "22.5 g on <bdi>pad 2</bdi>" in owner.get("/devices/tables/1/calibration").text
    hands.put(COINS_G, surface="pad 3")
    evening.advance(2)
    assert read(owner, "pad-2-1")["sentence"] == "The mass is on pad 3. Move it to pad 2."
    progress = hands.work_through(owner)
    assert progress["error_mm"] is None
    assert "Error left in weight" in owner.get("/devices/tables/1/calibration").text
    assert progress["error_mg"] < 150
    owner.post(f"{CALIBRATION}/save")

    rig = exported(owner)
    assert [(cell.node, cell.channel) for cell in rig.cells] == [
        (node, channel) for node in ("east", "west") for channel in (0, 1)
    ]
    start_s = plate.now_s + 4
    for surface in rig.surfaces:
        plate.put_down(start_s, 40, surface=surface.name)
    found = Detector(rig).feed(*plate.samples(start_s + 4))
    assert [seen.mass_g for seen in found] == pytest.approx([40] * 4, abs=0.3)


def test_a_misplaced_spot_is_named_and_only_that_one_is_taken_again(evening, owner):
    hands = Hands(evening, plug_in(evening, gain_error=0.2))
    begin(owner)
    hands.misplaced["spot-6"] = (140, 40)
    progress = hands.work_through(owner)
    assert (progress["fault"]["code"], progress["fault"]["steps"]) == ("bad-spot", ["spot-6"])
    assert progress["fault"]["sentence"].startswith("Spot 6 ")
    assert owner.post(f"{CALIBRATION}/save").json["code"] == "bad-spot"
    assert evening.venue.devices.rig("1") is None

    progress = owner.post(f"{CALIBRATION}/repeat", json={"steps": ["spot-6"]}).json
    assert sum(step["state"] == "taken" for step in progress["steps"]) == 8
    assert hands.work_through(owner, until="discs")["error_mm"] < 2


def test_swapped_cables_are_refused_and_the_old_rig_stays(evening, owner):
    plate = plug_in(evening)
    evening.venue.devices.set_rig("1", default_rig())
    plate.swap(0, 2)
    begin(owner, "current")
    fault = Hands(evening, plate).work_through(owner)["fault"]
    assert (fault["code"], len(fault["steps"])) == ("swapped", 9)
    assert "Cells 0 and 2" in fault["sentence"]
    assert owner.delete(CALIBRATION).status_code == 204
    assert exported(owner) == default_rig()


def test_a_reversed_cell_is_allowed_for(evening, owner):
    plate = plug_in(evening, channels=4)
    plate.plant("reversed", 1)
    begin(owner, skip=PIECES_G)
    assert Hands(evening, plate).work_through(owner)["reversed_cells"] == [1]
    owner.post(f"{CALIBRATION}/save")
    assert exported(owner).reference is None
    assert errors_on_new_places(plate, exported(owner))[0] < 2


def test_a_reading_that_cannot_be_right_is_refused_at_once(evening, owner):
    plate = plug_in(evening)
    hands = Hands(evening, plate)
    begin(owner)
    assert read(owner, "spot-1")["code"] == "no-empty"
    assert read(owner, "empty")["next"] == "spot-1"
    assert read(owner, "spot-1")["code"] == "no-mass"
    hands.put(COINS_G, (-200, 200))
    evening.advance(0.3)
    assert read(owner, "spot-1")["code"] == "unsteady"
    evening.advance(2)
    assert read(owner, "spot-1")["next"] == "spot-2"
    assert read(owner, "empty")["code"] == "still-loaded"
    assert read(owner, "discs")["code"] == "no-fit"
    assert read(owner, "spot-99")["code"] == "no-such-step"
    assert owner.post(f"{CALIBRATION}/skip", json={"step": "spot-2"}).json["code"] == "needed"
    assert owner.post(f"{CALIBRATION}/save").json["code"] == "no-fit"
    assert owner.post(CALIBRATION, json={"kind": "plate"}).json["code"] == "calibrating"
    plate.plant("dead", 3, plate.now_s)
    evening.advance(2)
    assert read(owner, "spot-2")["sentence"].startswith("Cell 3 ")
    assert [s["id"] for s in owner.get(CALIBRATION).json["steps"] if s["state"] == "taken"] == [
        "spot-1"
    ]


def test_a_slow_owner_is_asked_for_a_fresh_zero(evening, owner):
    hands = Hands(evening, plug_in(evening))
    begin(owner)
    read(owner, "empty")
    hands.put(COINS_G, (-200, 200))
    evening.advance(45)
    assert owner.get(CALIBRATION).json["next"] == "spot-1"
    assert read(owner, "spot-1")["next"] == "empty"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"kind": "plate", "mass_g": 1}, "bad-mass"),
        ({"kind": "plate", "mass_g": 5000}, "bad-mass"),
        ({"kind": "plate", "cells": {"plate-1": 3}}, "no-cells"),
        ({"kind": "pads", "cells": {"plate-1": 6}}, "no-cells"),
        ({"kind": "pads", "cells": {"elsewhere": 1}}, "no-cells"),
        ({"kind": "pieces"}, "no-rig"),
        ({"kind": "tiles"}, "malformed"),
    ],
)
def test_a_calibration_that_cannot_work_does_not_begin(evening, owner, body, code):
    plug_in(evening)
    assert owner.post(CALIBRATION, json=body).json["code"] == code
    assert owner.get(CALIBRATION).status_code == 404
    assert not evening.venue.devices.calibrating("1")


def test_only_the_pieces_can_be_weighed_again(evening, owner):
    plate = plug_in(evening)
    evening.venue.devices.set_rig("1", default_rig())
    begin(owner, "pieces", skip=("discs", "cars"))
    Hands(evening, plate).work_through(owner)
    for sizes in ({"stick": {"length_mm": -1}}, {"stick": {"colour": 1}}, {"hat": {"size": 7}}):
        assert owner.post(f"{CALIBRATION}/save", json=sizes).status_code == 400
    owner.post(f"{CALIBRATION}/save")
    rig = exported(owner)
    assert (rig.surfaces, rig.pieces.disc) == (default_rig().surfaces, default_rig().pieces.disc)
    assert rig.pieces.stick.mass_g == pytest.approx(PIECES_G["sticks"], abs=0.03)


@pytest.mark.parametrize(("kind", "fall_score"), [("pads", Tuning().fall_score), ("pieces", 7)])
def test_the_sensitivity_outlasts_a_calibration_and_a_fit_does_on_the_same_surfaces(
    evening, owner, kind, fall_score
):
    plate = plug_in(evening, pad_rig([None], 1), channels=1)
    (pad,) = plate.rig.surfaces
    evening.venue.devices.set_rig("1", replace(plate.rig, surfaces=(replace(pad, name="x"),)))
    begin(owner, kind, skip=PIECES_G)
    owner.patch("/api/v1/tables/1/rig", json={"tuning": {"sensitivity": "low", "fall_score": 7}})
    Hands(evening, plate).work_through(owner)
    assert owner.post(f"{CALIBRATION}/save").status_code == 204
    assert exported(owner).tuning == Tuning("low", fall_score)


def test_no_calibration_begins_under_a_running_game(evening, owner):
    evening.add_plate()
    evening.start(HIGHWAY, ["Ann", "Bo"])
    assert owner.post(CALIBRATION, json={"kind": "current"}).json["code"] == "game-running"


def test_a_game_that_begins_meanwhile_feels_no_coin_and_then_feels_its_pieces(evening, owner):
    plate = plug_in(evening)
    evening.venue.devices.set_rig("1", default_rig())
    hands = Hands(evening, plate)
    begin(owner, "current", skip=("reference", *PIECES_G))
    evening.start(HIGHWAY, ["Ann", "Bo"])
    hands.work_through(owner)
    assert "calibrating" in evening.notices
    owner.post(f"{CALIBRATION}/save")
    evening.advance(5)
    hands.clear()
    evening.advance(CLEARING_S)
    assert (evening.table.game.last_weighed, evening.notices) == ({}, [])

    hands.put(1.75, (50, 50))
    evening.advance(3)
    assert evening.table.game.last_weighed["plate"].mass_g == pytest.approx(1.75, abs=0.2)


def test_an_abandoned_calibration_gives_the_table_back_and_keeps_its_readings(evening, owner):
    plate = plug_in(evening)
    begin(owner)
    Hands(evening, plate).work_through(owner, until="spot-2")
    evening.cables.clear()  # so that ten minutes pass quickly
    evening.now_s += ABANDONED_S
    evening.start(HIGHWAY, ["Ann", "Bo"])
    evening.advance(1)
    assert "calibrating" not in evening.notices
    assert read(owner, "spot-2")["code"] == "game-running"
    assert owner.get(CALIBRATION).json["steps"][1]["state"] == "taken"
