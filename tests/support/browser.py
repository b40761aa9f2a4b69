"""Pages in Chromium. A console error, or a request to another host, fails the test."""

import re
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch
from urllib.parse import urlsplit

import pytest

from tests.support import javascript
from trestle.web import server
from trestle.web.access import OWNER_COOKIE, TOKEN_COOKIE

PHONE = (390, 844)
TV = (1920, 1080)
PATIENCE_MS = 30_000
TARGET_PX = 44

# Chromium itself logs every failed request. A refusal by the API and a lost connection are not
# faults of the page, which is tested for how it answers them.
_REFUSED = re.compile(r"Failed to load resource: .* status of 4\d\d")
_CUT_OFF = re.compile(r"Failed to load resource: net::ERR_(?!NAME|BLOCKED)")
# A page ignores a second tap for a moment, which only a Thumb waits for.
SECOND_TAP_MS = 500
_NO_MOMENTS = f"""{{
    const set = setTimeout;
    window.setTimeout = (then, ms) => set(then, ms === {SECOND_TAP_MS} ? 0 : ms);
}}"""


class Browsing:
    """Each page has a browser profile of its own, as each player has a phone."""

    def __init__(self, chromium):
        self.problems = []
        self._chromium = chromium
        self._contexts = []

    def __call__(self, url, size=PHONE, *, token=None, owner=None, dark=False, **context_options):
        from playwright.sync_api import expect

        expect.set_options(timeout=PATIENCE_MS)
        context = self._chromium.new_context(
            viewport={"width": size[0], "height": size[1]},
            color_scheme="dark" if dark else "light",
            **context_options,
        )
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        address = urlsplit(url)
        origin = f"{address.scheme}://{address.netloc}/"
        cookies = {TOKEN_COOKIE: token, OWNER_COOKIE: owner}
        context.add_cookies(
            [{"name": name, "value": v, "url": origin} for name, v in cookies.items() if v]
        )
        context.add_init_script(_NO_MOMENTS)
        context.on("console", self._hear)
        context.on("weberror", lambda error: self.problems.append(f"Uncaught: {error.error}"))
        context.on("request", lambda request: self._must_stay_at(origin, request.url))
        return visit(context.new_page(), url)

    def close(self):
        for context in self._contexts:
            context.close()

    def _hear(self, message):
        source = message.location.get("url", "")
        refused = _REFUSED.match(message.text) and "/api/" in source and ".svg" not in source
        if message.type == "error" and not refused and not _CUT_OFF.match(message.text):
            self.problems.append(f"Console error at {source}: {message.text}")

    def _must_stay_at(self, origin, url):
        if not url.startswith((origin, "data:", "blob:")):
            self.problems.append(f"Request to another host: {url}")


@contextmanager
def browsing(chromium):
    pages = Browsing(chromium)
    try:
        # Starting a whole venue's threads would take a tenth of a short test's time.
        with patch.dict(server._SETTINGS, threads=40):
            yield pages
    finally:
        pages.close()
    assert not pages.problems, "\n".join(pages.problems)


@pytest.fixture
def browse(chromium):
    """browse(url, PHONE or TV, token=, owner=, dark=) opens a page, and waits until it is live."""
    with browsing(chromium) as pages:
        yield pages


def visit(page, url):
    page.goto(url)
    return live(page)


def live(page):
    """Wait until the page's stream has delivered, if it has one."""
    page.wait_for_selector("body[data-live], body:not([data-stream])", state="attached")
    return page


def settle(page):
    """Load every picture, and jump to the end of every animation that has one."""
    page.evaluate(
        """async () => {
            for (const image of document.images) image.loading = "eager";
            await Promise.allSettled([...document.images].map((image) => image.decode()));
            for (const animation of document.getAnimations()) {
                if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
            }
        }"""
    )


def screenshot(page, path, **options):
    settle(page)
    return page.screenshot(path=path, **options)


@cache
def _axe_source():
    packages = javascript.install() or pytest.skip(javascript.NO_NODE)
    return (packages / "axe-core" / "axe.min.js").read_text(encoding="utf-8")


def assert_accessible(page, except_for=()):
    """axe-core finds nothing serious or critical outside the selectors in `except_for`."""
    settle(page)
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe_source())
    violations = page.evaluate(
        """async (exclude) => {
            const options = { resultTypes: ["violations"], preload: false };
            return (await axe.run({ exclude }, options)).violations;
        }""",
        list(except_for),
    )
    serious = [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not serious, f"{page.url}\n" + "\n".join(serious)


def assert_fits(page):
    """Nothing scrolls sideways. On a TV nothing scrolls at all, or lies off the screen."""
    settle(page)
    problems = page.evaluate(
        """() => {
            const root = document.documentElement;
            const problems = root.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
            if (!root.matches(".screen") || innerWidth < innerHeight) return problems;
            if (root.scrollHeight > innerHeight) problems.push("the page scrolls");
            for (const part of document.querySelectorAll("main > *, .side > *, .tile")) {
                const { right, bottom } = part.getBoundingClientRect();
                if (right > innerWidth + 1 || bottom > innerHeight + 1) {
                    problems.push(`.${part.className} is off the screen`);
                }
            }
            return problems;
        }"""
    )
    assert not problems, f"{page.url}: {problems}"


def assert_easy_to_tap(page):
    """Every control outside running text, or the label round it, is as large as a fingertip."""
    small = page.evaluate(
        """(least) => [...document.querySelectorAll("a, button, input, select, summary")]
            .filter((control) => control.checkVisibility() && !control.closest(".prose p"))
            .filter((control) => {
                const box = (control.closest("label") ?? control).getBoundingClientRect();
                return Math.min(box.width, box.height) < least - 0.5;
            })
            .map((control) => control.outerHTML.slice(0, 120))""",
        TARGET_PX,
    )
    assert not small, f"{page.url}: {small}"
