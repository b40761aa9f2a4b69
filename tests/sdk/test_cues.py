"""The caller's words, with no browser."""

import re
from dataclasses import replace

import pytest
from trestle_yacht import GAME as YACHT

from tests.games.highway.rules.games import random_game
from tests.support.live_room import ENTRANCES
from trestle.games.highway.game import GAME as HIGHWAY
from trestle.games.railroad.game import GAME as RAILROAD
from trestle.games.railroad.sim.player import RailroadPlayer
from trestle.play.access import OWNER
from trestle.sdk import Cue, MemoryTable, Rules
from trestle.sdk.cues import result_cue


def tally(cars, start=0):
    return {"type": "tally", "start": start, "height": 2, "cars": cars}


def said_since(table, revision):
    return [cue.text for number, cue in table.view.move_cues if number > revision]


def test_a_referees_second_thoughts_are_said_only_where_the_words_differ():
    table = MemoryTable(HIGHWAY, 2, {"entry": "tally"})

    def think_again(undos, *moves):
        revision = table.view.revision
        table.tick(table.now_s + 5)
        for _ in range(undos):
            table.undo(by_hand=False)
        for move in moves:
            table.play(move, by_hand=False)
        return said_since(table, revision)

    assert think_again(0, tally(1), tally(2, 1)) == ["{0} places a car.", "{1} places 2 cars."]
    assert think_again(2, tally(1), tally(2, 1)) == []
    assert think_again(2, tally(3), tally(2, 1)) == ["Correction: {0} places 3 cars."]
    assert think_again(2, tally(3), tally(2, 1)) == []
    assert think_again(1) == ["Undone: {1}’s second road, with 2 cars."]
    assert think_again(0, tally(2, 1)) == ["{1} places 2 cars."]


def test_a_restart_gives_every_cue_the_number_that_it_had(evening):
    evening.start("tokyo-highway", ["Ann", "Bo"])
    for move in (*ENTRANCES, {"type": "collapse"}, {"type": "dismiss"}):
        evening.table.play(OWNER, move)
    evening.table.undo(OWNER)
    before = evening.game.move_cues
    assert before[-1] == (5, Cue("Undone: Calling off the alarm.", sound="undo"))
    evening.restart_host()
    assert evening.game.move_cues == before


def test_a_game_with_no_words_of_its_own_is_called_from_its_news(monkeypatch):
    monkeypatch.setattr(type(YACHT.rules), "cue", Rules.cue)
    table = MemoryTable(YACHT, 2)
    table.play({"type": "roll", "seat": 0, "faces": [1, 1, 1, 2, 3]})
    table.play({"type": "score", "seat": 0, "box": "ones"})
    assert said_since(table, 0) == ["{0} takes 3 for Ones."]
    assert YACHT.pages.cues(table.view) == [Cue("{1} to play.", sound="turn")]
    ended = replace(table.view, finished=True, winners=(0,))
    assert YACHT.pages.cues(ended)[0].brief == "Game over. {0} wins, with 3 points!"


@pytest.mark.parametrize("game", [HIGHWAY, RAILROAD], ids=["highway", "railroad"])
def test_a_game_that_was_stopped_has_no_winner_to_call(evening, game):
    evening.start(game.rules.id, ["Ann", "Bo"])
    stopped = replace(evening.game, finished=True, stopped=True)
    assert [cue.text for cue in game.pages.cues(stopped)] == ["Game over."]


def test_a_fault_in_a_games_words_costs_no_move(evening, monkeypatch):
    monkeypatch.setattr(type(HIGHWAY.rules), "cue", lambda *_: 1 / 0)
    evening.start("tokyo-highway", ["Ann", "Bo"])
    evening.table.play(OWNER, ENTRANCES[0])
    assert (evening.game.moves, evening.errors.pop().exc_info[0]) == (1, ZeroDivisionError)


@pytest.mark.parametrize(
    ("scores", "winners", "words"),
    [
        ([-1], [0], "{0} scores minus 1 point."),
        ([4, 9, 7], [1], "{1} wins, with 9 points! {2} has 7 and {0} has 4."),
        ([9, 9], [0, 1], "{0} and {1} share the win, with 9 points!"),
        ([9, 9], [1], "{1} wins on the tie-break, with 9 points! {0} has 9."),
        ([9, 2], [1], "{1} wins!"),
    ],
)
def test_the_result(scores, winners, words):
    assert result_cue(scores, winners).text == f"Game over. {words}"


def transcript(game, table, moves):
    """Each line in the order in which a TV would say it."""
    lines, standing = [], []
    for move in moves:
        revision = table.view.revision
        (table.command if move == {"type": "roll"} else table.play)(move)
        before, standing = standing, [cue.text for cue in game.pages.cues(table.view)]
        lines += said_since(table, revision) + [text for text in standing if text not in before]
    return [table.view.with_names(line) for line in lines if line]


def assert_fit_to_be_said(lines):
    assert [line for line in lines if line.startswith("Game over")] == lines[-1:]
    for line in lines:
        assert re.fullmatch(r"[A-Z][^{}()+]{1,200}[.!?]", line)
        assert " -" not in line


@pytest.mark.parametrize("expansion", ["galactic-invaders", "pluck-man", "rainbow", "tetromino"])
@pytest.mark.parametrize("ruleset", ["publisher", "leaflet"])
def test_every_roll_of_an_expansion_is_called(expansion, ruleset):
    table = MemoryTable(RAILROAD, 1, {"expansion": expansion, "ruleset": ruleset})
    player = RailroadPlayer(0, 1)

    def moves():
        while table.state.phase != "over":
            yield player.next_move(table.state) or {"type": "roll"}

    lines = transcript(RAILROAD, table, moves())
    assert_fit_to_be_said(lines)
    assert sum(f"{table.state.dice[-1].label}: " in line for line in lines) == table.state.rounds


def test_every_mission_is_called():
    table = MemoryTable(HIGHWAY, 2, {"variant": "missions"})
    lines = transcript(HIGHWAY, table, random_game(1, 2, variant="missions").moves)
    assert_fit_to_be_said(lines)
    missions = [claim.label for claim in table.state.claims if claim.mission != "car"]
    assert missions
    assert [" ".join(lines).count(f"{label}: ") for label in missions] == [
        missions.count(label) for label in missions
    ]
