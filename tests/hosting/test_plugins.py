"""Games come and go by their entry points, and the rest of the host carries on."""

import json
from contextlib import closing
from dataclasses import replace
from importlib.metadata import EntryPoint

import pytest
from click.testing import CliRunner
from trestle_yacht import GAME as YACHT
from trestle_yacht.rules import Yacht

from tests.play.playing import play_to_the_end
from tests.support.evening import GAMES, Evening
from trestle.cli import main
from trestle.hosting import plugins
from trestle.play.access import OWNER
from trestle.refusals import Forbidden
from trestle.sdk.seats import MAX_PLAYERS


class Crowded(Yacht):
    max_players = MAX_PLAYERS


@pytest.fixture
def yacht(tmp_path):
    with closing(Evening(tmp_path, games=[replace(YACHT, rules=Crowded())])) as evening:
        yield evening


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import a_library_that_is_not_there", "No module named"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("GAME = 7", "must name a trestle.sdk.Game"),
        ("from trestle_yacht import GAME", "another game has the id yacht"),
        (
            "from trestle_yacht import *\nclass Many(Yacht): max_players = 13\n"
            "GAME = Game(Many(), YachtPages())",
            "1 to 12 players",
        ),
    ],
)
def test_a_game_that_fails_to_load_is_named_and_the_rest_run(
    tmp_path, monkeypatch, caplog, source, cause
):
    (tmp_path / f"{tmp_path.name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    extra = {"yacht": "trestle_yacht:GAME", "zilch": f"{tmp_path.name}:GAME"}
    points = [*plugins.entry_points(group="trestle.games")]
    points += [EntryPoint(name, value, "trestle.games") for name, value in extra.items()]
    monkeypatch.setattr(plugins, "entry_points", lambda group: points)
    found = [game.rules.id for game in plugins.installed_games()]
    assert found == ["railroad-ink", "tokyo-highway", "yacht"]
    (warning,) = caplog.messages
    assert warning.startswith("The game zilch")
    assert cause in warning


def test_a_games_broken_command_is_named_and_the_rest_are_listed(monkeypatch):
    monkeypatch.setitem(main.COMMANDS, "zilch", "not_installed:command")
    result = CliRunner().invoke(main.main, ["--help"])
    assert (result.exit_code, "serve" in result.stdout) == (0, True)
    assert "zilch cannot be loaded" in result.stderr


def test_history_opens_and_exports_when_a_games_package_is_gone(evening):
    play_to_the_end(evening, evening.start("railroad-ink", ["Ann", ""]))
    game_id, before = evening.game.id, evening.app().test_client()
    same = ("history", f"history/{game_id}/export", "records", "results.csv")
    kept = [before.get(f"/api/v1/{path}").text for path in same]
    players = before.get(f"/api/v1/history/{game_id}").json["players"]

    evening.games = []
    evening.restart_host()
    after = evening.app().test_client()
    assert [after.get(f"/api/v1/{path}").text for path in same] == kept
    assert after.get(f"/api/v1/history/{game_id}").json["players"] == players
    for path in ("/history", "/history/records", f"/api/v1/history/{game_id}/picture.svg"):
        assert "Ann" in after.get(path).text
    assert "is not installed here" in after.get(f"/history/{game_id}").text
    assert {after.get(path).status_code for path in ("/", "/wall", "/tables/1/tv")} == {200}
    assert "None is installed" in after.get("/tables/1/new").text


def test_a_game_in_play_waits_for_its_package_and_is_kept_if_the_table_moves_on(yacht):
    (ann,) = yacht.start("yacht", ["Ann"])
    yacht.table.command(ann, {"type": "roll"})
    game_id, with_yacht = yacht.game.id, yacht.games
    for yacht.games, notices in ((GAMES, ["game-unreadable"]), (with_yacht, [])):
        yacht.restart_host()
        assert yacht.notices == notices
    assert yacht.game.moves == 1

    yacht.games = GAMES
    yacht.restart_host()
    yacht.start("railroad-ink", ["Bo"])
    assert [(each.id, each.stopped) for each in yacht.history.page()] == [(game_id, True)]
    assert len(json.loads(yacht.history.export(game_id))["moves"]) == 1


@pytest.mark.parametrize("players", [7, MAX_PLAYERS])
def test_every_page_seats_a_crowd(yacht, players):
    phones = yacht.start("yacht", [""] * players)
    for seat, phone in enumerate(phones[:-1]):
        yacht.table.command(phone, {"type": "roll"})
        yacht.table.play(phone, {"type": "score", "seat": seat, "box": "choice"})
    assert yacht.game.status == f"Round 1 of 12: {yacht.game.players[-1].name} to play"
    client = yacht.app().test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {yacht.venue.owner_token}"
    pages = ("tv", "overlay", "join", f"seats/{players - 1}")
    paths = ("/", "/wall", "/rules", "/api/v1/tables/1/picture.svg", "/devices/tables/1")
    paths += (*(f"/tables/1/{page}" for page in pages), f"/history/{yacht.game.id}")
    assert {path: client.get(path).status_code for path in paths} == dict.fromkeys(paths, 200)
    yacht.table.stop(OWNER)
    assert {client.get(path).status_code for path in ("/history", "/tables/1/new")} == {200}


def test_the_referee_cannot_be_asked_to_make_another_players_move(yacht):
    ann, bo = yacht.start("yacht", ["Ann", "Bo"])
    with pytest.raises(Forbidden, match="another player"):
        yacht.table.command(bo, {"type": "roll"})
    assert yacht.game.moves == 0
    yacht.table.command(ann, {"type": "roll"})
    assert yacht.game.moves == 1


def test_yacht_hears_the_electronic_dice_across_a_restart(yacht):
    dice = yacht.add_dice()
    yacht.start("yacht", ["Ann"])
    for throw in ({0: 6, 1: 6, 2: 1, 3: 6, 4: 2}, {2: 6, 4: 3}, {4: 6}):
        for slot, face in throw.items():
            dice[slot].roll(face)
        yacht.advance(5)
        yacht.restart_host(down_s=1)
        yacht.advance(3)
    assert (yacht.game.state.faces, yacht.game.state.rolls_left) == ((6,) * 5, 0)
