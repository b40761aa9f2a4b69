import pytest

from tests.games.railroad.rules.table import RULE_SETS, Table, refused, row, score_of
from trestle.games.railroad.rules import CELLS


def rolled(face, ruleset="publisher", routes="", *notes):
    table = Table(expansion="tetromino", ruleset=ruleset)
    table.lay_out(routes, *notes)
    table.roll(arcade=face)
    return table


def shapes(table):
    spots = table.action("arcade").spots.values()
    return {frozenset(spot.cells) for at_cell in spots for spot in at_cell}


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_its_one_die_is_rolled_with_the_routes_for_seven_rounds(ruleset):
    state = Table(expansion="tetromino", ruleset=ruleset).state
    assert (state.wanted, state.rounds) == ((0, 1, 2, 3, 4), 7)
    assert [face.id for face in state.dice[4].faces] == list("otszlj")


@pytest.mark.parametrize("ruleset", RULE_SETS)
@pytest.mark.parametrize(
    ("face", "cells"),
    [
        ("o", "C3 D3 C4 D4"),
        ("t", "A1 B1 C1 B2"),
        ("s", "B1 C1 A2 B2"),
        ("z", "B1 C1 A2 B2"),
        ("l", "G5 G6 G7 F7"),
        ("j", "G5 G6 G7 F7"),
    ],
)
def test_four_cells_are_reserved_in_the_rolled_shape_or_its_mirror_image(face, cells, ruleset):
    table = rolled(face, ruleset)
    for wrong in ("A1 B1 C1 D1", "A1 C1 E1 G1", "C3 D3 C4", "C3 C3 D3 C4"):
        with refused("bad-place"):
            table.mark(wrong)
    table.mark(cells)
    assert table.marks() == dict.fromkeys(cells.split(), "reserved")


# A square lies in 6 by 6 places. The others lie in 5 by 6, in each of their orientations.
@pytest.mark.parametrize(
    ("face", "count"), [("o", 36), ("t", 120), ("s", 120), ("z", 120), ("l", 240), ("j", 240)]
)
def test_every_turn_of_the_shape_is_offered_everywhere(face, count):
    assert len(shapes(rolled(face))) == count


def test_a_cell_with_a_route_or_a_reservation_cannot_be_reserved():
    table = rolled("o", "publisher", "B1=H.H.", "reserved: F6")
    assert len(shapes(table)) == 36 - 2 - 4
    for cells in ("A1 B1 A2 B2", "F6 G6 F7 G7"):
        with refused("bad-place"):
            table.mark(cells)


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_a_shape_that_fits_nowhere_is_skipped(ruleset):
    taken = " ".join(cell for cell in CELLS if cell[1] in "246")
    table = rolled("t", ruleset, "", f"reserved: {taken}")
    assert table.action("arcade").status == "stuck"
    table.finish()
    assert len(table.marks()) == 21


def test_the_publisher_makes_the_shape_compulsory_before_any_route():
    table = rolled("o", "publisher")
    assert table.action("die-0").status == "locked"
    for use, route in (("die-0", "B1=H.H."), ("special-3", "B1=HHHH")):
        with refused("arcade-first"):
            table.draw(use, route)
    with refused("unfinished"):
        table.done()


def test_the_leaflet_lets_a_player_pass_but_not_reserve_after_a_route():
    table = rolled("o", "leaflet")
    table.draw("die-0", "B1=H.H.")
    with refused("arcade-first"):
        table.mark("C3 D3 C4 D4")
    table.finish()
    assert table.marks() == {}


def test_a_reserved_cell_can_be_filled_in_the_same_round():
    table = rolled("o")
    table.mark("A1 B1 A2 B2")
    assert table.score().expansion == -4
    table.draw("die-0", "B1=H.H.")
    assert table.score().expansion == 1 - 3


def test_each_reserved_cell_that_is_filled_earns_one():
    assert score_of(row(4, ".H.H"), "reserved: A4 B4 C4 D4").expansion == 4


def test_each_reserved_cell_left_empty_costs_one():
    score = score_of("B1=H.H.", "reserved: B1 B2 B3 C3")
    assert [(item.points, item.cells) for item in score.parts[-1].items] == [
        (1, ("B1",)),
        (-3, ("B2", "B3", "C3")),
    ]


def test_a_reservation_neither_fills_the_centre_nor_closes_an_end():
    score = score_of("B1=H.H.", "reserved: B2 B3 C3 D3")
    assert (score.centre, score.errors) == (0, 1)
