"""The manual's page says what the rules do."""

import json
import re
from functools import reduce
from pathlib import Path
from typing import get_args

from click.testing import CliRunner

from tests.support.programs import ROOT
from trestle.cli.main import main
from trestle.games.railroad import rules as railroad
from trestle.games.railroad.rules import EXPANSIONS, RULES, UNCONFIRMED
from trestle.games.railroad.rules.moves import RailroadMove
from trestle.games.railroad.rules.pad import pad_fields

PAGE = (ROOT / "docs" / "railroad-ink.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_it_names_every_option_move_count_key_and_refusal():
    source = "".join(p.read_text("utf-8") for p in Path(railroad.__file__).parent.rglob("*.py"))
    codes = re.findall(r'(?:IllegalMove|Lock)\(\s*"([a-z-]+)"', source)
    assert "occupied" in codes
    position = RULES.describe(RULES.start(1, {}))
    names = {
        *codes,
        *position,
        *position["sheets"][0],
        *(option.key for option in RULES.options),
        *(move.__struct_config__.tag for move in get_args(RailroadMove)),
        *(field for move in get_args(RailroadMove) for field in move.__struct_fields__),
        *(field.key for kind in EXPANSIONS.values() for field in pad_fields(kind(), True)),
    }
    assert {name for name in names if f"`{name}`" not in PAGE} == set()


def test_it_lists_every_unconfirmed_rule():
    page = " ".join(PAGE.split())
    assert [rule for rules in UNCONFIRMED.values() for rule in rules if rule not in page] == []


def test_its_moves_are_legal():
    start = RULES.start(1, {"expansion": "pluck-man"})
    state = reduce(RULES.apply, map(json.loads, block("json").splitlines()), start)
    assert "pluck-man: B1" in RULES.describe(state)["sheets"][0]["board"]


def test_its_board_scores_as_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ada.txt").write_text(block("text"))
    command, _, output = block("console").partition("\n")
    assert CliRunner().invoke(main, command.split()[2:]).stdout == output
