import pytest

from tests.games.railroad.rules.table import RULE_SETS, Table, refused, row, score_of
from trestle.games.railroad.rules import CELLS, RULES

BESIDE_THE_MIDDLE = {"D3", "C4", "E4", "D5"}
WEST_ROAD = "A4=.H.H B4=.H.H C4=.H.H"


def rolled(face, ruleset="publisher", routes="", *notes, players=3):
    table = Table(players, expansion="rainbow", ruleset=ruleset)
    table.lay_out(routes, "rainbow: D4", *notes)
    table.roll(arcade=face)
    return table


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_its_die_is_rolled_with_the_routes_and_the_game_lasts_six_rounds(ruleset):
    table = Table(expansion="rainbow", ruleset=ruleset)
    faces = table.state.dice[4].faces
    assert [face.id for face in faces] == ["rainbow"] * 3 + ["cloud"] * 2 + ["clover"]
    for _ in range(6):
        assert table.state.wanted == (0, 1, 2, 3, 4)
        table.roll(arcade="clover")
        table.finish()
    assert RULES.finished(table.state)


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_every_board_starts_with_a_rainbow_in_the_middle(ruleset):
    table = Table(2, expansion="rainbow", ruleset=ruleset)
    assert table.marks(0) == table.marks(1) == {"D4": "rainbow"}
    assert table.score().centre == 1


@pytest.mark.parametrize("ruleset", RULE_SETS)
@pytest.mark.parametrize("face", ["rainbow", "clover"])
def test_the_symbol_is_compulsory_comes_first_and_takes_the_whole_cell(face, ruleset):
    table = rolled(face, ruleset)
    with refused("arcade-first"):
        table.draw("die-0", "F1=H.H.")
    with refused("unfinished"):
        table.done()
    table.mark("B1")
    assert table.marks()["B1"] == face
    with refused("occupied"):
        table.draw("die-0", "B1=H.H.")


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_a_new_rainbow_needs_an_empty_cell_that_shares_no_side_with_a_rainbow(ruleset):
    spots = rolled("rainbow", ruleset, "B1=H.H.", "clover: G7").action("arcade").spots
    assert set(CELLS) - set(spots) == {"B1", "G7", "D4", *BESIDE_THE_MIDDLE}


def test_all_that_leads_into_one_rainbow_is_one_network():
    routes = f"{WEST_ROAD} D1=R.R. D2=R.R. D3=R.R."
    joined = score_of(routes, "rainbow: D4")
    assert (joined.networks, joined.errors) == (4, 0)
    assert score_of(routes).networks == 0


def test_routes_into_different_rainbows_stay_apart():
    assert score_of("A4=.H.H G4=.H.H", "rainbow: B4 F4").networks == 0
    assert score_of("A4=.H.H G4=.H.H C4=.R.R D4=.R.R E4=.R.R", "rainbow: B4 F4").networks == 4


def test_a_blank_side_does_not_join_a_rainbow():
    assert score_of(f"{WEST_ROAD} D1=R.R. D2=R.R. D3=RR..", "rainbow: D4").networks == 0


def test_a_rainbow_cuts_a_longest_line_and_adds_no_length():
    score = score_of(f"{WEST_ROAD} E4=.H.H F4=.H.H G4=.H.H", "rainbow: D4")
    assert (score.networks, score.highway, score.centre, score.total) == (4, 3, 3, 10)
    assert score_of(row(4, ".H.H")).highway == 7


def test_a_rainbow_in_front_of_an_exit_joins_it():
    assert score_of("B1=HH.. C1=.H.H", "rainbow: D1").networks == 4


def test_a_route_may_start_from_a_rainbow_but_not_from_a_cloud_or_a_clover():
    table = rolled("clover", "publisher", "", "cloud: B3")
    table.mark("F3")
    table.draw("die-0", "D3=H.H.")
    for cell in ("B2", "F2"):
        with refused("unconnected"):
            table.draw("die-1", f"{cell}=H.H.")


@pytest.mark.parametrize(("ruleset", "victim"), [("publisher", 0), ("leaflet", 2)])
def test_a_cloud_goes_right_by_the_publisher_and_left_by_the_leaflet(ruleset, victim):
    table = rolled("cloud", ruleset)
    with refused("unfinished"):
        table.done(1)
    table.mark("C4", "send", seat=1)
    assert [seat for seat in range(3) if "C4" in table.marks(seat)] == [victim]


@pytest.mark.parametrize(("ruleset", "sender"), [("publisher", 1), ("leaflet", 2)])
def test_a_cloud_goes_beside_a_rainbow_and_elsewhere_only_if_it_cannot(ruleset, sender):
    table = rolled("cloud", ruleset, "C4=.H.H")
    assert set(table.action("send", sender).spots) == {"D3", "E4", "D5"}
    with refused("bad-place"):
        table.mark("A1", "send", seat=sender)
    table = rolled("cloud", ruleset, "C4=.H.H E4=.H.H", "clover: D3", "cloud: D5")
    assert set(CELLS) - set(table.action("send", sender).spots) == {"D4", *BESIDE_THE_MIDDLE}


def test_nobody_draws_a_route_until_every_cloud_is_down():
    table = rolled("cloud")
    table.finish(0, 1)
    with refused("not-now"):
        table.draw("die-0", "B1=H.H.")
    table.finish(2)
    table.draw("die-0", "B1=H.H.")
    assert table.state.waiting_for == (0, 1, 2)


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_a_rainbow_replaces_a_cloud_where_a_rainbow_is_legal(ruleset):
    table = rolled("rainbow", ruleset, "", "cloud: B1 C4")
    with refused("bad-place"):
        table.mark("C4")
    table.mark("B1")
    assert table.marks() == {"D4": "rainbow", "B1": "rainbow", "C4": "cloud"}


def test_a_cloud_that_stays_blocks_its_cell():
    table = rolled("clover", "publisher", "A4=.H.H B4=.H.H", "cloud: C4")
    with refused("bad-place"):
        table.mark("C4")
    table.mark("G7")
    with refused("occupied"):
        table.draw("die-0", "C4=.H.H")


@pytest.mark.parametrize("ruleset", RULE_SETS)
def test_a_clover_goes_in_any_empty_cell(ruleset):
    spots = rolled("clover", ruleset, "B1=H.H.").action("arcade").spots
    assert set(CELLS) - set(spots) == {"B1", "D4"}


def test_each_side_between_a_clover_and_a_rainbow_earns_two():
    assert score_of("", "rainbow: D4", "clover: C3").expansion == 0
    assert score_of("", "rainbow: D4", "clover: D3 D5").expansion == 4
    between = score_of("", "rainbow: D4 D2", "clover: D3")
    assert [item.cells for item in between.parts[-1].items] == [("D3", "D2"), ("D3", "D4")]
    assert between.expansion == 4


@pytest.mark.parametrize("mark", ["cloud", "clover"])
def test_an_end_at_a_cloud_or_a_clover_is_no_error_and_joins_nothing(mark):
    score = score_of("B1=H.H. A2=.R.R", f"{mark}: B2 C3")
    assert (score.errors, score.networks, score.centre) == (0, 0, 1)


def test_a_symbol_with_no_legal_cell_is_skipped():
    others = " ".join(cell for cell in CELLS if cell not in ("D4", "C4"))
    table = rolled("rainbow", "publisher", "", f"clover: {others}")
    assert table.action("arcade").status == "stuck"
    table.draw("die-0", "C4=.H.H")


def test_alone_the_cloud_lands_by_chance_in_a_legal_cell():
    clouds = set()
    for seed in range(30):
        table = Table(expansion="rainbow")
        table.roll(arcade="cloud", seed=seed)
        assert (len(table.marks()), table.state.phase) == (2, "draw")
        clouds |= set(table.marks()) - {"D4"}
    assert clouds == BESIDE_THE_MIDDLE
