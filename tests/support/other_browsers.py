"""Stock Firefox and WebKit, through WebDriver. Playwright drives only its own builds of them."""

import os
import subprocess
import time
from contextlib import contextmanager

from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from tests.support.browser import PATIENCE_MS, PHONE

_FIND = """const [selector, text] = arguments;
return [...document.querySelectorAll(selector)]
    .find((e) => e.checkVisibility() && (e.ariaLabel ?? e.textContent).includes(text));"""
# Where to click, once the element is there, usable, at rest and not covered.
_AIM = f"""const element = (function () {{ {_FIND} }})(...arguments);
if (!element || element.matches(":disabled, [aria-busy]") || document.readyState !== "complete"
    || document.querySelector("body[data-stream]:not([data-live])")) return null;
for (const animation of document.getAnimations()) {{
    if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
}}
element.scrollIntoView({{ block: "center" }});
const {{ left, top, width, height }} = element.getBoundingClientRect();
const [x, y] = [left + width * arguments[2], top + height * arguments[3]].map(Math.round);
return element.contains(document.elementFromPoint(x, y)) ? [x, y] : null;"""


class Window:
    def __init__(self, driver):
        self.driver, self.goto = driver, driver.get
        driver.set_window_size(*PHONE)

    def tap(self, text="", selector="a, button", at=(0.5, 0.5)):
        spot = self.until(lambda: self.run(_AIM, selector, text, *at), f"{selector} {text}")
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*spot).click()
        actions.perform()

    def write(self, text):
        self.driver.switch_to.active_element.send_keys(text)

    def see(self, text, selector="body"):
        self.until(lambda: self.run(_FIND, selector, text), f"{selector} with {text}")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    @staticmethod
    def until(condition, what="the host"):
        deadline_s, trouble = time.monotonic() + PATIENCE_MS / 1000, None
        while time.monotonic() < deadline_s:
            try:
                if found := condition():
                    return found
            except WebDriverException as error:  # the page is loading
                trouble = error
            time.sleep(0.05)
        raise AssertionError(f"still waiting for {what}") from trouble


@contextmanager
def firefox(executable, geckodriver):
    options = webdriver.FirefoxOptions()
    options.binary_location = executable
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        yield Window(driver)


@contextmanager
def webkit(webkit_driver, xvfb):
    with _screen(xvfb) as display:
        no_gpu = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "WEBKIT_DISABLE_DMABUF_RENDERER": "1"}
        environment = {**os.environ, "DISPLAY": display, **no_gpu}
        service = webdriver.WebKitGTKService(webkit_driver, env=environment)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield Window(driver)


@contextmanager
def _screen(xvfb):
    command = [xvfb, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()
