import pytest

from tests.games.railroad.rules.table import RULE_SETS, Table, column, refused, score_of
from trestle.games.railroad.rules import CELLS, RULES, table_prompt


def invaded(ruleset, routes="", *notes, players=3):
    """After setting up, with this board for seat 0 and empty ones for the rest."""
    table = Table(players, expansion="galactic-invaders", ruleset=ruleset)
    table.finish()
    for seat in range(1, players):
        table.lay_out(seat=seat)
    table.lay_out(routes, *notes)
    return table


def facing(face, ruleset, routes="", *notes):
    """Just after the Invaders die shows `face`."""
    table = invaded(ruleset, routes, *notes)
    if ruleset == "leaflet":
        table.roll()
        table.pass_turn()
    table.roll(arcade=face)
    return table


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_each_player_starts_by_putting_two_aliens_on_the_board_to_their_right(ruleset):
    table = Table(3, expansion="galactic-invaders", ruleset=ruleset)
    assert (RULES.status(table.state), table.state.wanted) == ("Setting up", ())
    table.mark("A1", "send", seat=1)
    with refused("unfinished"):
        table.done(1)
    with refused("bad-place"):
        table.mark("A1", "send", seat=1)
    table.mark("D4", "send", seat=1)
    with refused("used"):
        table.mark("G7", "send", seat=1)
    assert [table.marks(seat) for seat in range(3)] == [{"A1": "alien", "D4": "alien"}, {}, {}]
    table.finish()
    assert (table.state.phase, table.state.rounds) == ("roll", 7)


def test_the_die_has_three_aliens_two_attacks_and_a_nuke():
    faces = invaded("publisher").state.dice[4].faces
    assert [face.id for face in faces] == ["alien"] * 3 + ["attack"] * 2 + ["nuke"]


def test_the_publisher_rolls_it_with_the_routes():
    assert invaded("publisher").state.wanted == (0, 1, 2, 3, 4)


def test_the_leaflet_rolls_it_after_the_drawing_even_in_the_last_round():
    table = invaded("leaflet")
    for number in range(1, 8):
        assert table.state.wanted == (0, 1, 2, 3)
        table.roll()
        assert table.state.faces[4] is None
        table.pass_turn()
        assert (table.state.wanted, table.state.next_round) == ((4,), number)
        assert table.view().prompt == "Roll the Galactic Invaders die."
        table.roll(arcade="attack")
    assert RULES.finished(table.state)


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_an_alien_leaves_room_for_a_route_which_removes_it(ruleset):
    table = invaded(ruleset, "", "alien: B1 F1")
    table.roll(arcade="nuke")
    table.draw("die-0", "B1=H.H.")
    assert table.marks() == {"F1": "alien"}
    table.play("take-back", seat=0)
    assert table.marks() == {"B1": "alien", "F1": "alien"}


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_a_route_does_not_remove_a_shielded_alien(ruleset):
    table = invaded(ruleset, "", "shielded: B1")
    table.roll(arcade="nuke")
    table.draw("die-0", "B1=H.H.")
    assert (table.marks(), table.tiles()) == ({"B1": "shielded"}, {"B1": "H.H."})


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_an_alien_face_sends_one_more_to_an_empty_cell_on_the_right(ruleset):
    table = facing("alien", ruleset, "B1=H.H.", "alien: C3")
    action = table.action("send", seat=1)
    assert (action.on, set(CELLS) - set(action.spots)) == (0, {"B1", "C3"})
    table.mark("E5", "send", seat=1)
    assert table.marks()["E5"] == "alien"


def test_the_publisher_makes_the_new_alien_optional():
    table = facing("alien", "publisher")
    table.done(0, 1, 2)
    assert (table.state.phase, table.marks()) == ("draw", {})


def test_the_leaflet_makes_the_new_alien_compulsory():
    with refused("unfinished"):
        facing("alien", "leaflet").done()


def test_the_publisher_shields_the_old_aliens_on_an_alien_face_but_not_the_new_one():
    table = facing("alien", "publisher", "", "alien: C3")
    table.mark("E5", "send", seat=1)
    table.done(0, 1, 2)
    assert table.marks() == {"C3": "shielded", "E5": "alien"}


def test_the_leaflet_raises_no_shield_on_an_alien_face():
    assert facing("alien", "leaflet", "", "alien: C3").marks() == {"C3": "alien"}


@pytest.mark.parametrize(("ruleset", "other"), [("publisher", "alien"), ("leaflet", "shielded")])
def test_an_attack_erases_routes_under_shielded_aliens_and_by_the_leaflet_shields(ruleset, other):
    table = facing("attack", ruleset, "B1=H.H. B2=H.H.", "shielded: B2", "alien: C3")
    assert (table.tiles(), table.marks()) == ({"B1": "H.H."}, {"B2": "shielded", "C3": other})


def test_an_erased_route_cuts_its_network_and_can_be_drawn_again():
    table = facing("attack", "publisher", column("B", "H.H."), "shielded: B4")
    score = table.score()
    assert (score.networks, score.highway, score.errors, score.total) == (0, 3, 2, 3 - 2 - 1)
    table.draw("die-0", "B4=H.H.")
    assert table.score().total == 4 + 7 - 1


def test_a_route_that_is_cut_off_can_still_be_extended():
    table = facing("attack", "publisher", "B1=H.H. B2=H.H.", "shielded: B1")
    table.draw("die-0", "B3=H.H.")
    assert table.score().highway == 2


def test_an_erased_special_is_not_given_back():
    table = invaded("publisher", "", "shielded: B1")
    table.roll(arcade="attack")
    table.draw("special-3", "B1=HHHH")
    table.pass_turn()
    table.roll(arcade="attack")
    assert (table.tiles(), table.action("special-3").status) == ({}, "used")


@pytest.mark.parametrize("ruleset", RULE_SETS)
@pytest.mark.parametrize(("cell", "left"), [("B1", {"C3": "alien"}), ("C3", {"B1": "shielded"})])
def test_a_nuke_removes_one_alien_shielded_or_not(ruleset, cell, left):
    table = facing("nuke", ruleset, "B1=H.H.", "shielded: B1", "alien: C3")
    assert "Nuke" in table.view().unfinished
    with refused("bad-place"):
        table.mark("D4")
    table.mark(cell)
    assert (table.marks(), table.tiles()) == (left, {"B1": "H.H."})
    assert table.action("arcade").status == "used"


def test_a_nuke_with_no_alien_keeps_nobody_waiting():
    assert facing("nuke", "leaflet", "", "alien: C3").state.waiting_for == (0,)


def test_each_alien_left_costs_one_and_fills_no_centre_cell():
    score = score_of("B1=H..H A1=HH..", "alien: D4 G7", "shielded: B1")
    assert (score.expansion, score.centre, score.total) == (-3, 0, 2 - 3)
    assert [item.cells for item in score.parts[-1].items] == [("B1",), ("D4",), ("G7",)]


def solo_aliens(seed):
    table = Table(expansion="galactic-invaders")
    table.roll(arcade="alien", seed=seed)
    assert table.state.phase == "draw"
    return table.marks()


def test_alone_the_aliens_land_by_chance_and_a_replay_repeats_it():
    # Stored games depend on these very cells.
    assert solo_aliens(1) == {"A2": "shielded", "E7": "shielded", "E2": "alien"}
    assert solo_aliens(2) != solo_aliens(1)


def test_the_table_is_told_what_the_face_does():
    assert table_prompt(facing("alien", "publisher").state) == (
        "Every alien already on a board gains a shield. "
        "Everyone may draw an alien in an empty cell of the board on their right."
    )
