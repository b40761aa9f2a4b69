"""A misread die, noticed after people have begun to draw."""

from tests.games.railroad.rules.table import Table, refused

MIXED = "straight-highway curved-railway t-highway curved-station"


def drawn():
    table = Table(2)
    table.roll(MIXED)
    for use, route in (("die-0", "B1=H.H."), ("die-2", "B2=HHH."), ("die-1", "D1=RR..")):
        table.draw(use, route)
    return table


def test_only_the_misread_route_goes():
    table = drawn()
    table.correct(1, "t-railway")
    assert table.tiles() == {"B1": "H.H.", "B2": "HHH."}
    assert (table.action("die-1").status, table.action("die-1").tile) == ("open", "RRR.")


def test_a_route_that_hung_from_it_goes_too():
    table = drawn()
    table.correct(0, "straight-railway")
    assert table.tiles() == {"D1": "RR.."}


def test_a_route_stays_if_a_later_one_holds_it_up():
    table = Table()
    table.roll("straight-highway curved-railway t-highway straight-station")
    table.draw("die-0", "B1=H.H.")
    table.draw("die-2", "B2=H.HH")
    table.draw("die-3", "A2=.H.R")
    table.correct(0, "straight-railway")
    assert table.tiles() == {"A2": ".H.R", "B2": "H.HH"}


def test_a_route_stays_if_another_die_shows_it():
    table = Table()
    table.roll()
    table.draw("die-0", "B1=H.H.")
    table.correct(0, "t-railway")
    assert table.tiles() == {"B1": "H.H."}
    assert [table.action(f"die-{slot}").status for slot in range(3)] == ["open", "used", "open"]


def test_another_number_with_the_same_picture_disturbs_nobody():
    table = drawn()
    table.finish()
    before = table.state
    table.play("correct", slot=3, face=6)
    assert (table.state.sheets, table.state.faces[3]) == (before.sheets, 6)


def test_a_die_can_be_corrected_until_the_next_roll_and_reopens_the_round():
    table = drawn()
    table.finish()
    table.correct(1, "t-railway")
    assert (table.state.phase, table.state.waiting_for) == ("draw", (0, 1))


def test_only_the_newest_roll_can_be_corrected():
    with refused("wrong-dice"):
        Table().correct(0, "t-railway")
    with refused("wrong-dice"):
        drawn().play("correct", slot=4, face=1)


def test_the_right_symbol_takes_the_wrong_ones_place():
    table = Table(expansion="pluck-man")
    table.roll(arcade="ghost")
    table.mark("B1")
    table.draw("die-0", "B1=H.H.")
    table.correct(4, "fruit")
    assert (table.marks(), table.tiles()) == ({"B1": "fruit"}, {"B1": "H.H."})


def test_a_new_shape_can_be_reserved_without_redrawing_the_routes():
    table = Table(expansion="tetromino")
    table.roll(arcade="o")
    table.mark("C3 D3 C4 D4")
    table.draw("die-0", "B1=H.H.")
    table.correct(4, "t")
    assert (table.marks(), table.tiles()) == ({}, {"B1": "H.H."})
    table.mark("C3 D3 E3 D4")
    table.draw("die-1", "B2=H.H.")


def test_an_attack_that_never_happened_is_undone():
    table = Table(2, expansion="galactic-invaders")
    table.finish()
    table.lay_out("B1=H..H", "shielded: B1")
    table.roll(arcade="attack")
    table.draw("die-0", "B1=H.H.")
    table.draw("die-1", "F1=H.H.")
    table.correct(4, "nuke")
    assert table.tiles() == {"B1": "H..H", "F1": "H.H."}


def test_routes_wait_for_an_unexpected_cloud_and_come_back_round_it():
    table = Table(2, expansion="rainbow")
    table.roll(arcade="clover")
    table.mark("G7")
    table.draw("die-0", "C4=.H.H")
    table.draw("die-1", "B1=H.H.")
    table.correct(4, "cloud")
    assert (table.state.phase, table.tiles(), table.marks()) == ("send", {}, {"D4": "rainbow"})
    table.mark("C4", "send", seat=1)
    table.finish()
    assert table.tiles() == {"B1": "H.H."}


def test_a_route_die_corrected_later_leaves_the_clouds_where_they_are():
    table = Table(2, expansion="rainbow")
    table.roll(arcade="cloud")
    table.mark("C4", "send", seat=1)
    table.correct(1, "t-railway")
    table.finish()
    table.draw("die-0", "B1=H.H.")
    table.correct(2, "t-railway")
    assert (table.marks()["C4"], table.tiles()) == ("cloud", {"B1": "H.H."})
    table.correct(4, "clover")
    assert (table.marks(), table.tiles()) == ({"D4": "rainbow"}, {"B1": "H.H."})
