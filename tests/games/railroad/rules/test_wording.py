"""What the table and each seat are told."""

from tests.games.railroad.rules.table import Table
from trestle.games.railroad.rules import RULES, table_prompt


def told(table, kind, **fields):
    before = table.state
    table.play(kind, **fields)
    news = RULES.news(before, {"type": kind, **fields}, table.state)
    return news and news.text, RULES.status(table.state)


def test_an_evening_as_the_screen_tells_it():
    table = Table(2, real_boards=True)
    assert told(table, "skip", seat=1) == ("{1} is skipped for now", "Ready to roll")
    assert table.view(1).prompt == "The game goes on without you until you return."
    assert told(table, "return", seat=1)[0] == "{1} is back"
    table.roll()
    assert told(table, "correct", slot=3, face=2) == (None, "Round 1 of 7")
    assert told(table, "correct", slot=3, face=3)[0] == (
        "Die corrected from Overpass to Straight station"
    )
    for _ in range(6):
        table.roll()
    assert told(table, "pad", seat=0, networks=[3, 1]) == ("{0} scores 8", "Adding up")
    assert table.view(0).prompt == "Waiting for {1}."
    assert told(table, "copy", seat=1) == ("{0} wins with 8", "Game over")


def test_the_base_game_asks_nothing_more_than_the_routes():
    table = Table(3)
    table.roll()
    assert (table_prompt(table.state), table.view().prompt) == ("", "Draw the routes on the dice.")
    table.finish(0)
    assert table.view().prompt == "Waiting for {1} and {2}."
    assert told(table, "board", seat=1, real=True)[0] == "{1} plays on a real board"


def test_the_prompt_says_whether_the_die_is_compulsory():
    for ruleset, verb in (("publisher", "must"), ("leaflet", "may")):
        table = Table(2, expansion="tetromino", ruleset=ruleset)
        table.roll(arcade="t")
        assert table_prompt(table.state) == (
            f"Before the routes, everyone {verb} reserve four empty cells in the T shape."
        )


def test_a_solo_player_is_told_who_places_the_aliens():
    ending = " draw two aliens in two cells of your board."
    on_phone = Table(expansion="galactic-invaders")
    assert table_prompt(on_phone.state) == "With the first roll, chance will" + ending
    on_paper = Table(expansion="galactic-invaders", real_boards=True)
    assert table_prompt(on_paper.state) == "Pick at random, and" + ending
