"""Films a visit to the demo's sandbox, a tick at a time, so that a slow computer drops no frame."""

import io
from math import dist

from PIL import Image, ImageDraw

from tests.support.browser import visit
from tests.support.ears import LISTEN
from tests.support.showroom import game_at, middle_of
from trestle.hosting.host import TICK_S

SIZE, _SCALE = (1280, 720), 0.8
_FRAME_MS = round(1000 * TICK_S)
_REDRAW_MS = 130  # the page's stream looks every 100
_POINTER_PX_A_FRAME = 90
_POINTER = ((0, 0), (0, 23), (6, 18), (10, 27), (14, 25), (10, 16), (17, 16))
# Each animation, in the page and in its TV, moves on only when the film does.
_HOLD_ANIMATIONS = """{
    const ages = new WeakMap();
    window.turnAnimations = (ms) => {
        for (const animation of document.getAnimations()) {
            if (!ages.has(animation)) ages.set(animation, 0);
            ages.set(animation, ages.get(animation) + ms);
            animation.pause();
            animation.currentTime = ages.get(animation);
        }
    };
    const watch = () => (turnAnimations(0), requestAnimationFrame(watch));
    watch();
    window.setInterval = () => 0; // the TV's city would swing at the wrong pace
}"""


class Film:
    def __init__(self, showroom, page):
        self.frames = []
        self._showroom, self._page = showroom, page
        self._pointer = (SIZE[0] / 4, SIZE[1] * 0.7)

    def run(self, seconds):
        for _ in range(round(seconds / TICK_S)):
            self._shoot()

    def run_until(self, condition, within_s=20):
        most = len(self.frames) + within_s / TICK_S
        while not condition():
            assert len(self.frames) < most, f"still waiting after {within_s} s"
            self._shoot()

    def click(self, at):
        start, steps = self._pointer, 2 + int(dist(self._pointer, at) / _POINTER_PX_A_FRAME)
        for step in range(1, steps + 1):
            self._pointer = [a + (b - a) * step / steps for a, b in zip(start, at, strict=True)]
            self._shoot()
        self._page.mouse.move(*at)
        self.run(0.4)
        with self._page.expect_response("**/api/sandbox/*"):
            self._page.mouse.click(*at)
        self._page.mouse.move(0, 0)

    def press(self, label):
        box = self._page.get_by_text(label, exact=True).bounding_box()
        self.click((box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2))

    def save(self, path):
        first, *rest = self.frames
        first.save(
            path, save_all=True, append_images=rest, duration=_FRAME_MS, quality=70, kmin=0, kmax=0
        )

    def _shoot(self):
        self._showroom.step()
        self._page.wait_for_timeout(_REDRAW_MS)
        for frame in self._page.frames:
            frame.evaluate("(ms) => turnAnimations(ms)", _FRAME_MS)
        picture = Image.open(io.BytesIO(self._page.screenshot())).convert("RGB")
        x, y = (_SCALE * px for px in self._pointer)  # a screenshot has none
        outline = [(x + right, y + down) for right, down in _POINTER]
        ImageDraw.Draw(picture).polygon(outline, "black", "white", width=2)
        self.frames.append(picture)


def film_a_visit(showroom, browse):
    """Lean on the plate, build the road that earns most, and knock it down."""
    plate = showroom.plate
    showroom.advance_until(lambda: plate.ready)
    page = browse(showroom.url, SIZE, device_scale_factor=_SCALE)
    page.add_init_script(LISTEN + _HOLD_ANIMATIONS)
    visit(page, f"{showroom.url}/sandbox")
    page.get_by_text("Build higher").click()
    showroom.advance(8)
    for frame in page.frames:
        frame.evaluate("turnAnimations(10_000)")
    film, roads = Film(showroom, page), len(game_at(plate).state.roads)

    film.press("Lean on the plate")
    film.run(3.4)
    dots = page.locator(".to-build[data-tool~=up]").all()
    film.click(middle_of(max(dots, key=lambda dot: dot.get_attribute("data-label").split()[-2])))
    film.run(1.2)
    film.press("Lay the road")
    film.run_until(lambda: len(game_at(plate).state.roads) > roads)
    film.run(2.5)
    film.press("Knock down")
    film.click(middle_of(page.locator(".to-knock").last))
    film.run_until(lambda: game_at(plate).state.collapse)
    film.run(3.5)
    return film
