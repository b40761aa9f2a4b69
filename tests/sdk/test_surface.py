"""What a game's author, and other programs, may rely on."""

import ast
import re
from collections import Counter
from importlib import import_module

import pytest

from tests.support.programs import ROOT
from trestle import sdk

GUIDE = (ROOT / "docs" / "writing-a-game.md").read_text()
EXAMPLE = ROOT / "docs" / "examples" / "yacht"


def test_the_guide_names_all_that_is_public():
    assert [name for name in sdk.__all__ if not re.search(rf"`{name}\b", GUIDE)] == []


def test_the_guides_code_is_the_examples():
    source = "".join(
        path.read_text() for path in EXAMPLE.rglob("*") if path.suffix in (".py", ".toml")
    )
    blocks = re.findall(r"```(?:python|toml)\n(.+?)```", GUIDE, re.S)
    assert blocks
    assert [block for block in blocks if block not in source] == []


def test_the_example_uses_only_the_sdk():
    source = "".join(path.read_text() for path in EXAMPLE.rglob("*.py"))
    assert set(re.findall(r"(?:from|import) (trestle\.\S+)", source)) == {"trestle.sdk"}


@pytest.mark.parametrize(
    ("module", "names"),
    [
        ("trestle.sim.board", "VirtualNode VirtualRadio"),
        ("trestle.games.railroad", "RULES read_board score_board"),
        ("trestle.games.highway", "RULES new_city"),
    ],
)
def test_the_other_public_imports(module, names):
    assert set(names.split()) <= set(import_module(module).__all__)


def test_no_two_classes_of_the_host_share_a_name():
    trees = (ast.parse(path.read_text()) for path in (ROOT / "host").rglob("*.py"))
    classes = (node for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    names = Counter(node.name.lstrip("_") for node in classes)
    assert [name for name, times in names.items() if times > 1] == []
