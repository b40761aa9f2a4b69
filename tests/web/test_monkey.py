"""A seeded monkey double-taps through whole games from two phones."""

from random import Random

import pytest

from tests.support.thumbs import Thumb
from tests.web.playing import HIGHWAY, RAILROAD

STRAYS = 0.25  # of its taps go anywhere, and the others to what moves the game on
MOST_TAPS = 1000
ANYTHING = """.stage :is(button, summary, label, #highway-map), header [data-undo]"""
# It may not leave the game, and it cannot count up a real board.
NEVER = """.cell:not([data-local-legal], [data-local-newest]), [data-key="board"], .entry *"""
ONWARDS = [
    "dialog[open] :is(#confirm-yes, .choices button)",
    "#highway-refusal button",
    '[data-key="return"] button, [data-key="roll"]',
    '[data-key="done"][data-move]',
    ".cell[data-local-legal]",
    ".tool-row.rolled [data-offer]",
    ".shapes button",
    ".stage :is(.halted, .rebuilding, .turn, #highway-choices) .primary",
    ".halted button, .turn [data-build], #highway-choices button:not(.is-icon), "
    '#highway-map[data-local-tool="dragging"]',
    '#highway-tools [value="build"]:not(:checked)',
]
AIM = """([lists, never, [pick, across, down]]) => {
    for (const animation of document.getAnimations()) {
        if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
    }
    const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
    const usable = (e) => e.checkVisibility() && !e.matches(`${never}, :disabled`)
        && (!dialog || dialog.contains(e));
    const found = lists.map((list) => [...document.querySelectorAll(list)].filter(usable));
    const controls = found.find((each) => each.length) ?? [];
    const control = controls[Math.floor(pick * controls.length)];
    if (!control) return null;
    control.scrollIntoView({ block: "center" });
    const { left, top, width, height } = control.getBoundingClientRect();
    const [x, y] = [left + width * across, top + height * down];
    const touched = document.elementFromPoint(x, y);
    return {
        x, y,
        name: control.ariaLabel ?? control.textContent.trim(),
        repeats: Boolean(touched.closest("[data-repeats], [data-local-repeats]")),
        hint: document.getElementById("highway-hint")?.textContent ?? "",
    };
}"""
OPEN = "[...document.querySelectorAll('dialog[open]')].map((dialog) => dialog.textContent)"


@pytest.mark.parametrize(
    ("game", "options"),
    [
        (RAILROAD, {"expansion": "rainbow"}),
        (HIGHWAY, {"variant": "missions"}),
        (HIGHWAY, {"entry": "tally"}),
    ],
    ids=["railroad", "highway", "highway-with-no-map"],
)
def test_no_tap_counts_twice_or_for_another_player(evening, browse, game, options):
    seats, url = evening.start(game, ["Ann", "Bo"], **options), evening.serve()
    pages = [browse(f"{url}/tables/1", (390, 664), token=seat.token) for seat in seats]
    thumbs, random = [Thumb(page, evening) for page in pages], Random(0)
    for _ in range(MOST_TAPS):
        seat = random.randrange(2)
        double_tap(thumbs[seat], seat, random, evening)
        if evening.game.finished:
            return
    raise AssertionError(f"the game did not end: {evening.game.status}")


def double_tap(thumb, seat, random, evening):
    thumb.rest()
    lists = [f"{ANYTHING}, dialog button"] if random.random() < STRAYS else []
    where = [random.random(), random.uniform(0.2, 0.8), random.uniform(0.2, 0.8)]
    aim = thumb.page.evaluate(AIM, [[*lists, *ONWARDS, "dialog button"], NEVER, where])
    if aim is None:
        return
    before, x, y = evening.game, aim["x"], aim["y"]
    thumb.sent.clear()
    if random.random() < 0.5:  # the second tap comes before the answer
        thumb.page.mouse.click(x, y)
        thumb.press(x, y)
    else:
        thumb.press(x, y)
        shown = len(thumb.sent), thumb.page.evaluate(OPEN)
        thumb.press(x + random.uniform(-2, 2), y + random.uniform(-2, 2))
        assert aim["repeats"] or (len(thumb.sent), thumb.page.evaluate(OPEN)) == shown, aim

    bodies = [request.post_data_json or {} for request in thumb.sent]
    # Only a route or a shape takes a second tap, which turns it where it lies.
    turned = aim["repeats"] and all(body.get("instead") for body in bodies[1:])
    assert len(bodies) <= 1 or turned, (aim, bodies)
    assert evening.game.revision - before.revision <= max(len(bodies), 1), (aim, bodies)
    for body in bodies:
        if body.get("type") in ("draw", "take-back", "done", "resume"):
            assert body["seat"] == seat
    if before.rules.id == HIGHWAY and aim["name"].startswith(("Build the", "Up to", "Down to")):
        for road in evening.game.state.roads[len(before.state.roads) :]:
            assert aim["hint"].startswith(before.players[road.player].name), aim
