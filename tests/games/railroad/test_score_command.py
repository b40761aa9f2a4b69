import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tests.games.railroad.rules.table import text_of
from trestle.cli.main import main

ROUTES = "B1=H.H. B2=HHHR A2=.R.R B3=H.H. B4=H..H A4=.H.H"
BOARD = text_of(ROUTES, "pluck-man: B1", "ghost: A2")
FIGURES = {
    "networks": 8,
    "highway": 5,
    "railway": 2,
    "centre": 0,
    "errors": 1,
    "expansion": 1,
    "total": 15,
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ada.txt").write_text(BOARD)


def score(*arguments):
    return CliRunner().invoke(main, ["score", *arguments])


def objects(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_json_is_one_object_a_file_however_it_was_saved(encoding):
    Path("zoë.txt").write_text("# Zoë's board\n" + BOARD, encoding, newline="\r\n")
    result = score("ada.txt", "./zoë.txt", "--json")
    assert objects(result) == [{"file": "ada.txt", **FIGURES}, {"file": "./zoë.txt", **FIGURES}]
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_challenge_board_adds_villages_and_goals():
    Path("green.txt").write_text(text_of("B1=HH.. C1=...H", "core: challenge", "goals: 6"))
    (found,) = objects(score("green.txt", "--json"))
    assert (found["villages"], found["goals"], found["total"]) == (2, 6, 10)


def test_the_loop_rule_is_a_flag():
    Path("ring.txt").write_text(text_of("C3=.HH. D3=..HH C4=HH.. D4=H..H"))
    assert objects(score("ring.txt", "--json"))[0]["highway"] == 4
    assert objects(score("ring.txt", "--json", "--loops", "trail"))[0]["highway"] == 5


def test_a_bad_file_is_one_line_and_the_others_are_still_scored():
    Path("bad.txt").write_text(BOARD + "fruit: Z9\n")
    result = score("bad.txt", "missing.txt", ".", "ada.txt", "--json")
    assert (result.exit_code, [each["file"] for each in objects(result)]) == (2, ["ada.txt"])
    bad, missing, directory = result.stderr.splitlines()
    assert "bad.txt: line 10: 'Z9' is not a cell" in bad
    assert "missing.txt: No such file" in missing
    assert ".: " in directory


def test_it_draws_the_board_and_a_file_name_stays_text():
    Path("a&b.txt").write_text(BOARD)
    assert score("a&b.txt", "--svg", "out.svg").exit_code == 0
    picture = ElementTree.parse("out.svg").getroot()
    assert picture.tag.endswith("}svg")
    assert {"a&b", "15"} <= {text.strip() for text in picture.itertext()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ada.txt", "--svg", "out.svg"], "--svg draws one board"),
        (["--svg", "nowhere/out.svg"], "nowhere/out.svg: No such file"),
        (["--svg", "ada.txt"], "this is the board itself"),
    ],
)
def test_a_picture_that_cannot_be_made_is_one_line_and_harms_nothing(arguments, message):
    result = score("ada.txt", *arguments)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert message in result.stderr
    assert Path("ada.txt").read_text() == BOARD
