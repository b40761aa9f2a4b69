import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.railroad.rules.table import text_of
from trestle.games.railroad.rules import read_board, score_board, write_board
from trestle.games.railroad.rules.notation import MAX_BOARD_CHARS

BOARD = text_of("B1=H.H. B2=hrhr A2=.R.R B3=H...", "pluck-man: B1", "ghost: A2 D7")
AS_TYPED = {
    "CRLF": BOARD.replace("\n", "\r\n"),
    "CR": BOARD.replace("\n", "\r"),
    "a byte-order mark": "\ufeff" + BOARD,
    "tabs": BOARD.replace(" ", "\t"),
    "no-break spaces": BOARD.replace(" ", "\u00a0"),
    "indented, with blank lines": "\n\n  " + BOARD.replace("\n", "  \n\n  "),
    "no last newline": BOARD.rstrip(),
    "comments": "# Friday: Ada's board\n" + BOARD.replace("\n", " # row: checked\n"),
    "other case in the marks": BOARD.replace("pluck-man: B1", "Pluck-Man: b1").replace("gh", "GH"),
    "a plural and no hyphen": BOARD.replace("ghost:", "ghosts :").replace("k-m", "k m"),
    "commas": BOARD.replace("A2 D7", "A2, D7,"),
    "a mark on two lines": BOARD.replace("A2 D7", "A2\nghost: D7 A2\nfruit:"),
    "marks first": "ghost: D7\n" + BOARD,
    "a spreadsheet": re.sub(r"(\S+) ?", r'"\1";', BOARD) + ";;;;;;\n",
    "a word processor": BOARD.replace("...", "…"),
}


def test_a_board_is_written_as_it_was_read():
    assert write_board(read_board(BOARD).board) == BOARD


def test_a_challenge_board_is_written_as_it_was_read():
    text = text_of("B1=HHhh", "shielded: C1", "core: challenge", "goals: 6", "activated: C1")
    written = read_board(text)
    assert write_board(written.board, written.challenge, written.goal_points) == text
    assert score_board(written.board, challenge=True).villages == 2


@pytest.mark.parametrize("habit", AS_TYPED)
def test_a_board_as_people_type_it_reads_the_same(habit):
    assert read_board(AS_TYPED[habit]) == read_board(BOARD)


@pytest.mark.parametrize("notes", [("alien: C3", "shielded: C3"), ("shielded: C3", "alien: C3")])
def test_an_alien_listed_again_as_shielded_is_one_alien(notes):
    assert read_board(text_of("", *notes)) == read_board(text_of("", "shielded: C3"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the board ends after 0 of its 7 rows"),
        ("\n".join(BOARD.splitlines()[:6]), "line 6: the board ends after 6 of its 7 rows"),
        (text_of("", "...." + " ...." * 6), "line 8: the board has its 7 rows"),
        (BOARD.replace(" ....\n", "\n", 1), "line 1: a row has 7 cells, and this one has 6"),
        ("My board\n" + BOARD, "line 1: .* Start a title or a comment with #"),
        ("\r\n# title\r\n" + text_of("C2=HXH."), "line 4: 'HXH.' in C2 is no piece"),
        (text_of("C2=HHR."), "line 2: 'HHR.' in C2 is no piece"),
        (text_of("C2=h.h."), r"line 2: .* write H\.H\. in capitals"),
        (text_of("C2=hhhh"), "line 2: .* HhhH or HHhh"),
        (text_of("D1=H.H."), "line 1: the highway in D1 meets a railway on its north side"),
        (text_of("B1=H.H. B2=R.R."), "line 2: the railway in B2 meets a highway"),
        (text_of("", "gost: A2"), r"line 8: 'gost' is not a mark; did you mean ghost\?"),
        (text_of("", "ghost: A9"), "line 8: 'A9' is not a cell"),
        (text_of("", "ghost: D4"), "line 8: D4 is not an exit"),
        (text_of("", "ghost: A2", "fruit: A2"), "line 9: A2 is marked both ghost and fruit"),
        (text_of("", "ghost: A2", "alien: D4"), "line 9: .* a game uses one expansion"),
        (text_of("B1=H.H.", "cloud: B1"), "line 8: a cloud takes a whole cell"),
        (text_of("", "core: green"), "line 8: core is base or challenge"),
        (text_of("", "goals: 4"), "line 8: this needs the line core: challenge"),
        (text_of("", "core: challenge", "goals: many"), "line 9: goals is a number from 0 to 12"),
        (text_of("", "core: challenge", "goals: 4", "goals: 2"), "line 10: goals is given twice"),
        (text_of("", "core: challenge", "activated: B1"), "line 9: B1 has no building"),
        (BOARD + "#" * MAX_BOARD_CHARS, "longer than the limit of 20,000 characters"),
    ],
    ids=lambda value: value[:30] if value[:4] in ("line", "long") else "",
)
def test_anything_else_gets_a_message_that_names_the_line(text, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        read_board(text)


SCRAPS = st.text(max_size=6) | st.sampled_from(
    ["HHHH", "hhHH", "R...", "\n", ":", "#", "\nrainbow: D4", "\ncore: challenge", "\ngoals: ²"]
)


@settings(max_examples=400)
@given(st.integers(0, len(BOARD)), st.integers(0, 6), SCRAPS)
def test_a_damaged_board_is_scored_or_refused_by_line(at, cut, scrap):
    try:
        written = read_board(BOARD[:at] + scrap + BOARD[at + cut :])
    except ValueError as error:
        outcome = str(error)
    else:
        assert score_board(written.board, written.expansion).parts
        return
    assert re.fullmatch(r"line \d+: .{10,200}", outcome)
