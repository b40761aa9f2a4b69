"""Hurried thumbs. The test says when a moment is over, so a busy machine parts no double tap."""

from playwright.sync_api import expect

from tests.support.browser import SECOND_TAP_MS, settle

SMALL_PHONES = [(320, 568), (390, 664), (390, 720)]
_HOLD_MOMENTS = """{
    const { setTimeout: set, clearTimeout: clear } = window;
    const held = new Map();
    let id = 0;
    window.setTimeout = (then, ms) =>
        ms === SECOND_TAP_MS ? held.set(--id, then) && id : set(then, ms);
    window.clearTimeout = (timer) => held.delete(timer) || clear(timer);
    window.endMoment = () => [...held].forEach(([timer, then]) => held.delete(timer) && then());
}""".replace("SECOND_TAP_MS", str(SECOND_TAP_MS))
_NOT_SHIELDED = """() => (endMoment(), !document.querySelector(".tap-guard, [data-settling]"))"""
# For three frames, since a dialog tells of its answer only after it has closed.
_AT_REST = """() => {
    const { table, game } = document.body.dataset;
    const waiting = (sessionStorage.getItem(`taps ${table} ${game}`) ?? "[]") !== "[]"
        || document.querySelector("[aria-busy]");
    const calm = !waiting || document.querySelector("#confirm[open]");
    window.calmFrames = calm ? (window.calmFrames ?? 0) + 1 : 0;
    return calmFrames > 2 && delete window.calmFrames;
}"""


class Thumb:
    def __init__(self, page, evening):
        self.page, self.evening = page, evening
        self.sent = []  # each action's request
        page.on("request", lambda request: request.method != "GET" and self.sent.append(request))
        page.add_init_script(_HOLD_MOMENTS)
        page.evaluate(f"() => {_HOLD_MOMENTS}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str)).first

    def spot(self, control):
        """The middle of a locator, or of the button with that name."""
        control = control if hasattr(control, "bounding_box") else self.button(control)
        expect(control).to_be_visible()
        settle(self.page)
        control.scroll_into_view_if_needed()
        box = control.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def press(self, x, y):
        """Whatever is there, and until the page has shown what came of it."""
        self.page.mouse.click(x, y)
        self.page.wait_for_function(_AT_REST)

    def tap(self, control, times=1):
        self.rest()
        spot = self.spot(control)
        for _ in range(times):
            self.press(*spot)
        self.rest()

    def double_tap(self, control):
        self.tap(control, times=2)

    def rest(self):
        """Until the page shows the table as it is, and then for longer than a double tap."""
        caught_up(self.page, self.evening)
        self.page.wait_for_function(_NOT_SHIELDED)


def caught_up(page, evening):
    page.wait_for_function(
        "(version) => !(Number(document.body.dataset.version) < version)",
        arg=evening.table.view.version,
    )


def hide_tab(page, hidden=True):
    page.evaluate(
        """(hidden) => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def question(page):
    return page.locator("#confirm[open] #confirm-question")


def out_of_view(page, selector):
    """Those that match and, with the page at its top, are off the screen or under something."""
    settle(page)
    return page.evaluate(
        """(selector) => {
            scrollTo(0, 0);
            const all = [...document.querySelectorAll(selector)];
            const shown = all.filter((element) => element.checkVisibility());
            if (!shown.length) return [`nothing is ${selector}`];
            return shown.filter((element) => {
                const { left, right, top, bottom } = element.getBoundingClientRect();
                const foremost = document.elementFromPoint((left + right) / 2, bottom - 2);
                return left < 0 || top < 0 || right > innerWidth + 0.5 || bottom > innerHeight + 0.5
                    || (foremost?.closest(".dock") && !element.closest(".dock"));
            }).map((each) => each.ariaLabel ?? (each.textContent.trim() || each.className));
        }""",
        selector,
    )


def assert_in_view_on_small_phones(page, selector):
    size = page.viewport_size
    for width, height in SMALL_PHONES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        hidden = out_of_view(page, selector)
        assert not hidden, f"out of view at {width}x{height}: {hidden}"
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.set_viewport_size(size)
