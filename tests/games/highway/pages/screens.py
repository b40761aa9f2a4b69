"""The TV and a phone, worked as a player would work them."""

from functools import cached_property

from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, assert_easy_to_tap, assert_fits
from tests.support.thumbs import caught_up
from trestle.play.access import OWNER

SMALL_TV = (1280, 720)
QUESTION = "#highway-map, #highway-report .prompt:first-child :is(h2, button)"


class Screens:
    def __init__(
        self,
        evening,
        browse,
        names,
        size=PHONE,
        tv_size=SMALL_TV,
        dark=False,
        still=True,
        **options,
    ):
        self.evening = evening
        holder = evening.start("tokyo-highway", names, **options)[0]
        table = f"{evening.serve()}/tables/1"
        looks = {"dark": dark, "reduced_motion": "reduce" if still else "no-preference"}
        self.seat_url = f"{table}/seats/0"
        self._open_tv = lambda: browse(f"{table}/tv", tv_size, **looks)
        self._open_phone = lambda: browse(
            self.seat_url, size, token=holder.token, has_touch=True, **looks
        )

    @cached_property
    def tv(self):
        return self._open_tv()

    @cached_property
    def phone(self):
        return self._open_phone()

    @property
    def city(self):
        return self.evening.game.state

    def enter(self, *moves):
        """As another phone would."""
        for move in moves:
            self.evening.table.play(OWNER, move)
        self.catch_up()

    def button(self, name):
        return self.phone.get_by_role("button", name=name, exact=isinstance(name, str))

    def tap(self, name):
        self.button(name).first.tap()

    def send(self, name):
        """Tap a button that goes to the host, and wait until the phone shows the outcome."""
        self.sending(lambda: self.tap(name))

    def sending(self, action):
        with self.phone.expect_response("**/api/v1/tables/**") as answer:
            action()
        assert answer.value.ok, answer.value.text()
        self.catch_up()

    def catch_up(self):
        caught_up(self.phone, self.evening)
        self.phone.wait_for_function("() => !document.querySelector('[aria-busy]')")

    def tap_map(self, at_mm):
        drawing = self.phone.locator("#highway-map")
        half_mm = -float(drawing.get_attribute("viewBox").split()[0])
        scale = drawing.bounding_box()["width"] / (2 * half_mm)
        drawing.tap(position={"x": (half_mm + at_mm[0]) * scale, "y": (half_mm - at_mm[1]) * scale})

    def use(self, tool):
        self.phone.get_by_role("radio", name=tool).tap()

    def build(self, to_mm, choice):
        self.tap_map(to_mm)
        self.send(choice)

    def agree(self, warning):
        expect(self.phone.locator("#confirm-question")).to_contain_text(warning)
        self.send("Go ahead")

    def report_fall(self, offender):
        self.tap("It fell")
        self.sending(self.phone.get_by_role("dialog").get_by_role("button", name=offender).tap)

    def undo(self):
        self.tap("Undo")
        self.send("Take it back")

    def expect_scores(self, scores):
        expect(self.tv.locator(".scores [data-score]")).to_have_text([str(n) for n in scores])

    def expect_on_tv(self, text):
        expect(self.tv.locator(".stage")).to_contain_text(text)

    def assert_usable(self):
        for page in (self.tv, self.phone):
            assert_fits(page)
            assert_accessible(page)
        assert_easy_to_tap(self.phone)
