import json
import re
from typing import get_args

from tests.games.highway.rules.games import Game
from tests.support.programs import ROOT
from trestle.games.highway.rules import OVERRULABLE, RULES, explain, moves, new_city

MANUAL = (ROOT / "docs/tokyo-highway.md").read_text(encoding="utf-8")


def test_it_names_every_move_field_option_key_and_refusal():
    source = "".join(p.read_text("utf-8") for p in ROOT.glob("host/trestle/games/highway/*.py"))
    names = {*OVERRULABLE, *re.findall(r'IllegalMove\(\s*"([a-z-]+)"', source)}
    for shape in get_args(moves.HighwayMove):
        names |= {shape.__struct_config__.tag, *shape.__struct_fields__}
    names |= {re.sub(r".*_(points|repeats)", r"KEY_\1", option.key) for option in RULES.options}
    position = RULES.describe(Game().city)
    names |= {*position, *position["roads"][0]}
    assert {name for name in names if f"`{name}`" not in MANUAL} == set()


def test_its_example_plays_as_it_says():
    city, reasons = new_city(2), []
    for line in re.search(r"```json\n(.*?)```", MANUAL, re.S)[1].splitlines():
        city = RULES.apply(city, json.loads(line))
        reasons.append(explain(city, city.roads[-1]))
    assert reasons[-2:] == [("first over {0}’s second road",), ("first under {0}’s second road",)]
