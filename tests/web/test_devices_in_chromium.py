"""An owner sets a table up in Chromium."""

import re

from playwright.sync_api import expect

from tests.devices.workshop import (
    CALIBRATION,
    Hands,
    act_out,
    drop_a_stick,
    errors_on_new_places,
    plug_in,
)
from tests.support.browser import PHONE, assert_accessible, assert_easy_to_tap, assert_fits, live
from trestle.sensing.rig_file import default_rig, dump_rig, parse_rig
from trestle.sim.board import VirtualRadio

DESKTOP = (1280, 800)


def open_as_owner(browse, evening, path, size=PHONE, **options):
    return browse(evening.serve() + path, size, owner=evening.venue.owner_token, **options)


def assert_well_made(page):
    assert_accessible(page)
    assert_fits(page)
    assert_easy_to_tap(page)


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).or_(page.get_by_role("button", name=name)).click()
    live(page)


def test_adopting_a_node_and_enrolling_and_teaching_a_die(evening, browse):
    page = open_as_owner(browse, evening, "/devices")
    expect(page.get_by_text("No node has been heard yet")).to_be_visible()
    radio = VirtualRadio()
    die = radio.add_pixels()
    evening.add_node("attic", None, radio=radio, channels=0)
    evening.advance(2)
    page.get_by_role("button", name="Adopt").click()
    expect(page.locator('[data-node="attic"]')).to_contain_text("Online")
    assert_well_made(page)

    follow(page, "Set up and check")
    slot = page.locator('[data-slot="1"]')
    slot.get_by_role("button", name="Roll to enrol").click()
    expect(slot).to_contain_text("Roll the die now")
    die.roll(5)
    evening.advance(3)
    expect(slot.locator(".face img")).to_have_attribute("alt", "Curved railway")
    expect(slot).to_contain_text("Battery 80%")
    slot.get_by_text("Its stickers").click()
    assert_well_made(page)

    follow(page, "Check faces")
    follow(page, "teach this die")
    own_faces = [3, 1, 2, 6, 4, 5]  # under stickers 1 to 6
    for own_face in own_faces:
        die.put_down(own_face)
        evening.advance(2)
        expect(page.locator(f'[data-own-face="{own_face}"]')).to_be_visible()
        follow(page, "It is up")
    follow(page, "Save")
    die.roll(3)
    evening.advance(3)
    expect(page.locator(".face img")).to_have_attribute("alt", "Straight highway")
    assert evening.venue.devices.dice()[0].enrolled.faces == (2, 3, 1, 5, 6, 4)
    assert_well_made(page)


def test_calibrating_a_plate_through_a_refusal_a_bad_fit_and_a_reload(evening, browse):
    plate = plug_in(evening, seed=11, gain_error=0.2)
    hands = Hands(evening, plate)
    hands.misplaced["spot-2"] = (60, 150)
    page = open_as_owner(browse, evening, "/devices/tables/1/calibration", dark=True)
    assert_well_made(page)
    follow(page, "Begin")

    def progress():
        return page.request.get(evening.url + CALIBRATION).json()

    def tap(button):
        with page.expect_response(f"**{CALIBRATION}/*") as answer:
            button.click()
        assert answer.value.ok, answer.value.json()
        expect(page.locator("#step")).to_have_attribute("data-next", progress()["next"] or "")

    def work_through(until=None):
        while (now := progress())["next"] not in (None, until):
            hands.prepare(now)
            tap(page.locator("[data-read]"))

    tap(page.get_by_role("button", name="Skip the reference cell"))
    work_through(until="spot-1")
    expect(page.locator(".mark.here")).to_have_text("1")
    page.get_by_role("button", name="It is on").click()
    expect(page.locator("#refusal")).to_contain_text("Nothing has been added")
    assert_well_made(page)
    work_through(until="spot-5")
    page.reload()
    live(page)
    work_through()
    expect(page.locator("[data-fault]")).to_contain_text("Spot 2 disagrees")
    tap(page.get_by_role("button", name="Repeat spot 2").first)
    work_through()

    assert float(page.locator("#error-mm").inner_text().removesuffix(" mm")) < 2
    expect(page.locator("#error-mg")).to_contain_text("mg")
    expect(page.locator("#car-mass")).to_have_text(re.compile(r"0\.(69|70|71) g"))
    page.get_by_label("Length, mm").fill("120")
    assert_well_made(page)
    follow(page, "Save")
    rig = evening.venue.devices.rig("1")
    assert rig.pieces.stick.length_mm == 120
    assert errors_on_new_places(plate, rig)[0] < 2


def test_importing_a_rig_after_mending_it_and_exporting_it(evening, browse, tmp_path):
    plug_in(evening)
    page = open_as_owner(browse, evening, "/devices/tables/1", DESKTOP)
    file = tmp_path / "rig.toml"
    file.write_text("surface = ")
    page.get_by_label("Import").set_input_files(file)
    expect(page.locator("#toast")).to_contain_text("That rig cannot be read")
    file.write_text(dump_rig(default_rig()))
    page.get_by_label("Import").set_input_files(file)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    assert parse_rig(download.value.path().read_text()) == default_rig()
    evening.advance(3)
    expect(page.locator('.cell[data-code="ok"]')).to_have_count(5)
    assert_well_made(page)

    page.get_by_label("Import").set_input_files(file)
    expect(page.locator("#confirm-question")).to_contain_text("Replace")


def test_tuning_a_deaf_plate_and_then_trying_it(evening, browse):
    plate, tunings = evening.add_plate(), evening.venue.tunings
    deaf = {"fall_score": 40, "check_score": 40}
    evening.venue.devices.amend_rig("1", {"tuning": deaf})
    wanted = []
    for trial in tunings.progress("1").trials:
        if trial.id in ("quiet", "stick-1"):
            wanted.append(vars(trial))
        else:
            tunings.skip("1", trial.id)
    page = open_as_owner(browse, evening, "/devices/tables/1/tuning")
    for trial in wanted:
        expect(page.locator("#step")).to_have_attribute("data-next", trial["id"])
        page.get_by_role("button", name="Record").click()
        expect(page.get_by_role("timer")).to_have_text(f"{trial['duration_s']:.0f} s left")
        act_out(evening, plate, trial)
    expect(page.get_by_role("row", name="Falls heard, of 1").locator("td")).to_have_text(["0", "1"])
    assert_well_made(page)

    follow(page, "Keep this tuning")
    page.get_by_role("button", name="High").click()
    expect(page.get_by_role("button", name="High")).to_have_attribute("aria-pressed", "true")
    drop_a_stick(evening, plate)
    expect(page.locator("#jolts")).to_contain_text("Collapse")
    expect(page.locator('#observations [data-kind="fall"]')).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Save report").click()
    assert download.value.suggested_filename.startswith("table-1-fall-")
    assert_well_made(page)
