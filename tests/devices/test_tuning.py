"""An owner sets a table's sensitivity, tries its detector and tunes it, through the API."""

import io
from zipfile import ZipFile

import pytest
from msgspec.structs import asdict, replace

from tests.devices.workshop import act_out, drop_a_stick, owners_client, play_highway
from trestle.sensing.rig import Tuning
from trestle.sensing.rig_file import default_rig, pad_rig, parse_rig

pytestmark = pytest.mark.slow

TABLE = "/api/v1/tables/1"
RIG, TUNING, DETECTOR = (f"{TABLE}/{name}" for name in ("rig", "tuning", "detector"))


def tune(owner, **tuning):
    assert owner.patch(RIG, json={"tuning": tuning}).status_code == 204


def ask(owner, action, trial):
    return owner.post(f"{TUNING}/{action}", json={"trial": trial})


def go_through(evening, owner, plate, only):
    for trial in owner.get(TUNING).json["trials"]:
        if trial["id"] in only:
            assert ask(owner, "record", trial["id"]).status_code == 204
            act_out(evening, plate, trial)
        else:
            ask(owner, "skip", trial["id"])
    return owner.get(TUNING).json


def weighed(evening):
    entries = evening.store.games.entries(evening.game.id)
    return [entry.body["kind"] for entry in entries if entry.kind == "weight"]


def test_the_sensitivity_is_kept_in_the_rig_and_changes_nothing_else(evening, owner):
    assert owner.patch(RIG, json={}).json["code"] == "no-rig"
    evening.add_plate()
    tune(owner, sensitivity="low")
    evening.restart_host()
    exported = parse_rig(owners_client(evening).get(RIG).text)
    assert owners_client(evening).get(DETECTOR).json["tuning"] == asdict(Tuning("low"))
    assert exported == replace(default_rig(), tuning=Tuning("low"))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"tuning": {"sensitivity": "loud"}}, "tuning.sensitivity"),
        ({"tuning": {"sensitvity": "low"}}, "tuning: Object contains unknown field `sensitvity`"),
        ({"tuning": "low"}, "Expected `object`"),
        ({"tuning": {"sensitivity": "low"}, "pieces": {"car": {"mass_g": 0}}}, "car.mass_g"),
        ({"surface": []}, "Choose from pieces, tuning"),
        ([], "Expected `object`"),
    ],
)
def test_a_bad_change_names_its_cause_and_changes_nothing(evening, owner, body, cause):
    evening.venue.devices.set_rig("1", default_rig())
    answer = owner.patch(RIG, json=body)
    assert (answer.status_code, answer.json["code"]) == (400, "malformed")
    assert cause in answer.json["sentence"]
    assert evening.venue.devices.rig("1") == default_rig()


def test_changing_the_sensitivity_in_play_loses_no_piece_and_doubles_none(evening, owner):
    plate = play_highway(evening)
    for piece in range(4):
        plate.put_down(evening.now_s + 0.2 + 2 * piece, 3.5, (100, -50), press_g=0)
    for step in range(45):
        tune(owner, sensitivity=("low", "high")[step % 2])
        evening.advance(0.2)
        assert evening.report["following"]
    evening.advance(2)
    assert weighed(evening) == ["added"] * 4
    assert len(owner.get(DETECTOR).json["observations"]) == 4


def test_the_live_view_shows_the_last_twenty_seconds(evening, owner):
    evening.venue.devices.set_rig("1", default_rig())
    assert owner.get(DETECTOR).json["problems"][0]["code"] == "no-samples"
    plate = evening.add_plate()
    plate.put_down(evening.now_s + 0.1, 20, (100, -50), press_g=0)
    fell_s = drop_a_stick(evening, plate) + evening.clock() - evening.now_s
    heard = owner.get(DETECTOR).json
    assert [each["kind"] for each in heard["observations"][-2:]] == ["fall", "added"]
    assert heard["weight_g"][-1][1] == pytest.approx(20, abs=0.5)
    loudest = max(heard["jolts"], key=lambda jolt: jolt["score"])
    assert loudest["at_s"] == pytest.approx(fell_s, abs=0.3)
    assert loudest["score"] > heard["thresholds"]["normal"]["fall"]
    assert loudest["verdicts"]["normal"] == "fall"
    evening.advance(22)
    assert owner.get(DETECTOR).json["observations"] == []


def test_tuning_changes_the_rig_only_when_it_is_kept(evening, owner):
    plate = evening.add_plate()
    tune(owner, sensitivity="high", fall_score=40, check_score=40)
    deaf = evening.venue.devices.rig("1")
    assert owner.post(f"{TUNING}/save").json["code"] == "no-fit"
    progress = go_through(evening, owner, plate, only={"knock", "stick-1"})
    proposal = progress["proposal"]
    assert (progress["next"], proposal["before"]["heard"], proposal["after"]["heard"]) == (
        None,
        0,
        1,
    )
    assert evening.venue.devices.rig("1") == deaf
    assert owner.get(f"{TABLE}/alarms").json == []

    with ZipFile(io.BytesIO(owner.get(f"{TUNING}/trials").data)) as archive:
        assert parse_rig(archive.read("rig.toml").decode()) == deaf
        assert len(archive.namelist()) == 3

    assert owner.post(f"{TUNING}/save").status_code == 204
    assert evening.venue.devices.rig("1") == replace(deaf, tuning=Tuning(**proposal["tuning"]))
    assert owner.get(TUNING).json["next"] == "quiet"
    evening.start("tokyo-highway", ["Ann", "Bo"])
    drop_a_stick(evening, plate)
    assert "fall" in weighed(evening)


def test_trials_with_no_fall_give_a_reason_and_can_be_made_up(evening, owner):
    plate = evening.add_plate()
    progress = go_through(evening, owner, plate, only={"quiet"})
    assert progress["proposal"] is None
    assert owner.post(f"{TUNING}/save").json == {"code": "no-fit", "sentence": progress["problem"]}
    ask(owner, "repeat", "stick-2")
    assert (owner.get(TUNING).json["next"], owner.get(TUNING).json["problem"]) == ("stick-2", None)
    assert owner.delete(TUNING).status_code == 204
    assert owner.get(f"{TUNING}/trials").json["code"] == "no-trials"


def test_a_trial_that_the_node_slept_through_is_asked_for_again(evening, owner):
    evening.add_plate()
    assert ask(owner, "record", "shout").json["code"] == "no-such-trial"
    ask(owner, "record", "quiet")
    assert ask(owner, "record", "knock").json["code"] == "recording"
    evening.advance(4)
    assert owner.get(TUNING).json["left_s"] == 6
    evening.cables["plate-1"].up = lambda frames: []
    evening.advance(8)
    progress = owner.get(TUNING).json
    assert (progress["next"], progress["left_s"]) == ("quiet", None)
    assert "never came" in progress["problem"]
    assert ask(owner, "record", "quiet").json["code"] == "not-hearing"


def test_a_game_and_a_trial_keep_out_of_each_others_way(evening, owner):
    plate = evening.add_plate()
    ask(owner, "record", "stick-1")
    evening.start("tokyo-highway", ["Ann", "Bo"])
    drop_a_stick(evening, plate)
    assert evening.notices == ["calibrating"]
    evening.advance(6)
    assert (weighed(evening), evening.notices) == ([], [])
    (taken,) = (each for each in owner.get(TUNING).json["trials"] if each["state"] == "taken")
    assert (taken["id"], taken["alarms"][-1]) == ("stick-1", "fall")
    assert ask(owner, "record", "quiet").json["code"] == "game-running"


def test_trials_of_another_rig_can_be_downloaded_but_not_kept(evening, owner):
    go_through(evening, owner, evening.add_plate(), only={"car-1"})
    evening.venue.devices.set_rig("1", pad_rig([None]))
    assert owner.post(f"{TUNING}/save").json["code"] == "rig-changed"
    assert ask(owner, "record", "quiet").json["code"] == "rig-changed"
    with ZipFile(io.BytesIO(owner.get(f"{TUNING}/trials").data)) as archive:
        assert parse_rig(archive.read("rig.toml").decode()) == default_rig()
    assert "Discard them" in owner.get("/devices/tables/1/tuning").text
