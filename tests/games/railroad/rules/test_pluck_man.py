import pytest

from tests.games.railroad.rules.table import RULE_SETS, Table, refused, score_of
from trestle.games.railroad.rules import EXITS

# One network of the exits B1, A2, A4 and D1, and another of F7 and G6.
FOUR_EXITS = "B1=HHH. C1=.H.H D1=R..H B2=HHHR A2=.R.R B3=H.H. B4=H..H A4=.H.H"
TWO_EXITS = "F7=H.H. F6=.RH. G6=.R.R"


def rolled(face, ruleset="publisher", routes="", *notes):
    table = Table(expansion="pluck-man", ruleset=ruleset)
    table.lay_out(routes, *notes)
    table.roll(arcade=face)
    return table


def points(*notes):
    return score_of(f"{FOUR_EXITS} {TWO_EXITS}", *notes).expansion


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_its_one_die_is_rolled_with_the_routes_for_seven_rounds(ruleset):
    state = Table(expansion="pluck-man", ruleset=ruleset).state
    assert (state.wanted, state.rounds) == ((0, 1, 2, 3, 4), 7)
    assert [face.id for face in state.dice[4].faces] == ["ghost"] * 3 + ["pluck-man"] * 2 + [
        "fruit"
    ]


@pytest.mark.parametrize("ruleset", RULE_SETS)
@pytest.mark.parametrize("face", ["ghost", "fruit", "pluck-man"])
def test_each_round_the_rolled_symbol_goes_on_one_exit(face, ruleset):
    table = rolled(face, ruleset)
    assert set(table.action("arcade").spots) == set(EXITS)
    with refused("bad-place"):
        table.mark("C1")
    table.mark("D7")
    assert table.marks() == {"D7": face}
    with refused("used"):
        table.mark("B1")


def test_the_publisher_makes_the_symbol_optional():
    table = rolled("ghost", "publisher")
    table.finish()
    assert (table.marks(), table.state.phase) == ({}, "roll")


def test_the_leaflet_makes_the_symbol_compulsory():
    table = rolled("ghost", "leaflet")
    for slot in range(3):
        table.draw(f"die-{slot}", f"B{slot + 1}=H.H.")
    table.draw("die-3", "B4=hrhr")
    with refused("unfinished"):
        table.done()
    table.mark("A2")
    table.done()


def test_an_exit_needs_no_route_and_no_symbol_but_may_be_behind_a_blank_side():
    table = rolled("fruit", "leaflet", "B1=H.H. F1=.H.H A2=hrhr", "ghost: D1")
    assert set(EXITS) - set(table.action("arcade").spots) == {"B1", "A2", "D1"}


def test_a_marked_exit_can_be_joined_straight_away():
    table = rolled("pluck-man")
    table.mark("B1")
    table.draw("die-0", "B1=H.H.")
    assert (table.marks(), table.tiles()) == ({"B1": "pluck-man"}, {"B1": "H.H."})


def test_with_no_free_exit_even_the_leaflet_skips_the_die():
    table = rolled("fruit", "leaflet", "", f"ghost: {' '.join(EXITS)}")
    assert table.action("arcade").status == "stuck"
    table.finish()
    assert "fruit" not in table.marks().values()


def test_with_a_fruit_each_ghost_in_pluck_mans_network_adds_two():
    assert points("pluck-man: B1", "fruit: A2") == 3
    assert points("pluck-man: B1", "fruit: A2", "ghost: A4") == 3 + 2
    assert points("pluck-man: B1", "fruit: A2", "ghost: A4 D1") == 3 + 4


def test_with_no_fruit_each_ghost_costs_two():
    assert points("pluck-man: B1", "ghost: A4") == 3 - 2
    assert points("pluck-man: B1", "ghost: A2 A4 D1") == 3 - 6


def test_symbols_in_another_network_do_not_count():
    assert points("pluck-man: B1", "ghost: A4", "fruit: F7") == 3 - 2
    assert points("pluck-man: B1", "fruit: A2", "ghost: F7 G6 G2") == 3


def test_without_pluck_man_ghosts_and_fruit_are_worth_nothing():
    assert points("ghost: A4 D1", "fruit: A2") == 0


def test_the_three_points_come_once_a_network():
    assert points("pluck-man: B1 A2") == 3
    assert points("pluck-man: B1 F7") == 6


def test_pluck_man_joined_to_no_other_exit_scores_nothing():
    assert score_of("B1=H.H.", "pluck-man: B1 F1").expansion == 0


def test_each_point_names_its_exit():
    part = score_of(FOUR_EXITS, "pluck-man: B1", "fruit: A2", "ghost: A4").parts[-1]
    assert part.label == "Pluck-Man"
    assert [(item.points, item.exits) for item in part.items] == [(3, ("B1", "A2")), (2, ("A4",))]
