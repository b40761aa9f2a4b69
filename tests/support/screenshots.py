"""`python3 run.py pictures`: makes docs/images from games played on virtual hardware."""

import io
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from tests.support import programs
from tests.support.animation import film_a_visit
from tests.support.browser import PHONE, TV, browsing, screenshot, visit
from tests.support.ears import LISTEN
from tests.support.evening import Evening
from tests.support.showroom import Showroom
from trestle.games.highway.sim.party import HighwayParty
from trestle.games.railroad.sim.party import RailroadParty
from trestle.hosting.tablet import Tablet
from trestle.play.access import OWNER
from trestle.sensing.rig_file import default_rig
from trestle.web.server import WebServer

IMAGES = programs.ROOT / "docs" / "images"
SEED = 2
SHOWN_ADDRESS = "http://trestle.local:8000"
COLLAPSE_AFTER_ROAD = 19
LONGEST_GAME_S = 3600
GAP_PX = 40


def play_until(evening, table, tablet, condition):
    def step():
        tablet.act(evening.now_s, table)
        return condition(table.view.game)

    evening.advance_until(step, LONGEST_GAME_S)


def save(image, name):
    path = IMAGES / f"{name}.webp"
    image.save(path, quality=90, method=6)
    print(path)


def side_by_side(images):
    width, height = images[0].size
    row = Image.new("RGBA", (len(images) * (width + GAP_PX) - GAP_PX, height))
    for place, image in enumerate(images):
        row.paste(image, (place * (width + GAP_PX), 0))
    return row


def photograph(evening, shoot):
    table = evening.table
    dice = evening.add_dice()
    seats = evening.start("railroad-ink", [""] * 4, expansion="pluck-man")
    tablet = Tablet(RailroadParty(dice, len(seats), SEED), OWNER, "dice")
    play_until(
        evening,
        table,
        tablet,
        lambda game: game.state.round == 6 and len(game.state.sheets[0].strokes) == 2,
    )
    save(shoot("/tables/1/tv", TV), "railroad-tv")
    phones = [shoot("/tables/1/seats/0", PHONE, token=seats[0].token)]
    evening.cables.pop("dice-1").node.close()

    table = evening.venue.add_table(OWNER, "")
    plate = evening.add_plate(table.id)
    seats = evening.start("tokyo-highway", [""] * 3, table.id)
    party = HighwayParty(plate, default_rig(), table.view.game, SEED, [COLLAPSE_AFTER_ROAD])
    tablet = Tablet(party, OWNER, "plate")
    play_until(evening, table, tablet, lambda game: len(game.state.roads) >= COLLAPSE_AFTER_ROAD)
    save(shoot("/tables/2/tv", TV, dark=True), "highway-tv")
    phones.append(shoot("/tables/2/seats/1", PHONE, token=seats[1].token))
    play_until(evening, table, tablet, lambda game: game.state.collapse)
    save(shoot("/tables/2/tv", TV, dark=True), "collapse-tv")
    phones.append(shoot("/tables/2/seats/2", PHONE, token=seats[2].token, dark=True))
    save(side_by_side(phones), "phones")


def main():
    executable = programs.find("chromium") or sys.exit(programs.how_to_get("chromium"))
    IMAGES.mkdir(exist_ok=True)
    with (
        TemporaryDirectory() as folder,
        closing(Evening(Path(folder), SEED)) as evening,
        WebServer("127.0.0.1", 0) as server,
        programs.launch_chromium(executable) as chromium,
        browsing(chromium) as browse,
    ):
        server.start(evening.app(base_url=SHOWN_ADDRESS))

        def shoot(path, size, **options):
            scale = 0.75 if size == TV else 1.25
            url = f"http://127.0.0.1:{server.port}{path}"
            with browse(url, size, device_scale_factor=scale, **options) as page:
                if size == TV:
                    page.add_init_script(LISTEN)  # a voice, and then a touch to let it speak
                    visit(page, url).keyboard.press("x")
                return Image.open(io.BytesIO(screenshot(page, None)))

        photograph(evening, shoot)
        with Showroom().running(Path(folder) / "demo") as showroom:
            film_a_visit(showroom, browse).save(IMAGES / "sandbox.webp")
        print(IMAGES / "sandbox.webp")


if __name__ == "__main__":
    main()
