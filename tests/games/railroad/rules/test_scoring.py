import pytest

from tests.games.railroad.rules.table import column, row, score_of
from trestle.games.railroad.rules import NETWORK_POINTS

RING = "C3=.HH. D3=..HH C4=HH.. D4=H..H"
# Three highways from north to south, crossed by a line from each side exit.
ALL_EXITS = " ".join(
    [
        *(column(letter, tile) for letter, tile in (("B", "H.H."), ("D", "R.R."), ("F", "H.H."))),
        *(row(number, tile) for number, tile in ((2, ".R.R"), (4, ".H.H"), (6, ".R.R"))),
        "B2=HRHR F2=HRHR B6=HRHR F6=HRHR D2=RRRR D6=RRRR B4=HHHH F4=HHHH D4=RHRH",
    ]
)


def items(score, key):
    return next(part.items for part in score.parts if part.key == key)


def test_an_empty_board_scores_nothing():
    assert [part.points for part in score_of().parts] == [0, 0, 0, 0, 0]


def test_each_exit_after_the_first_adds_four_and_the_twelfth_five():
    assert NETWORK_POINTS[1:12] == tuple(range(0, 44, 4))
    assert score_of(ALL_EXITS).networks == 45


def test_a_lone_exit_scores_nothing_and_networks_score_apart():
    assert score_of("B1=H.H.").networks == 0
    assert score_of(f"{column('B', 'H.H.')} {column('F', 'H.H.')}").networks == 4 + 4


def test_a_station_joins_a_highway_to_a_railway():
    assert score_of("B1=H.H. B2=H..R A2=.R.R").networks == 4


def test_the_two_levels_of_an_overpass_are_separate_networks():
    crossing = f"{column('B', 'H.H.')} {row(2, '.R.R')}"
    assert score_of(f"{crossing} B2=hrhr").networks == 4 + 4
    assert score_of(f"{crossing} B2=HRHR").networks == 12


def test_an_exit_joins_the_level_of_an_overpass_that_touches_it():
    assert score_of("B1=hrhr A1=.RR. A2=R..R").networks == 0
    assert score_of("B1=hrhr B2=H..R A2=.R.R").networks == 4


def test_a_blank_side_against_an_exit_does_not_join_it():
    assert score_of("A2=R..R A1=.HR. B1=.H.H").networks == 0
    assert score_of("A2=R..R A1=.HR. B1=H..H").networks == 4


def test_two_blank_sides_are_not_joined():
    score = score_of("B1=H..H C1=.H.H D1=R..H B2=.H.H")
    assert (score.networks, score.highway) == (0, 2)


def test_a_route_into_a_blank_side_or_an_empty_cell_is_an_error():
    score = score_of("B1=H.H. B2=.H.H")
    assert score.errors == 3
    assert [item.edges for item in items(score, "errors")] == [
        (("B1", 2),),
        (("B2", 1),),
        (("B2", 3),),
    ]


def test_an_end_at_the_border_is_no_error():
    assert score_of("B1=H..H A1=HH..").errors == 0


def test_only_the_nine_centre_cells_score():
    score = score_of(row(4, ".H.H"))
    assert score.centre == 3
    assert items(score, "centre")[0].cells == ("C4", "D4", "E4")


def test_the_longest_line_takes_the_longer_branch_whichever_comes_first():
    assert score_of("B1=H.H. B2=HHH. C2=.H.H B3=H.H. B4=H.H.").highway == 4
    assert score_of("B1=H.H. B2=HHH. C2=.H.H D2=.H.H B3=H.H.").highway == 4
    assert score_of("B1=H.H. B2=HHH. C2=.H.H D2=.H.H B3=H.H. B4=H.H.").highway == 5


def test_a_station_and_an_overpass_count_in_both_lines():
    score = score_of("B1=H.H. B2=hrhr B3=H.R. B4=R.R. A2=.R.R C2=.R.R")
    assert (score.highway, score.railway) == (3, 3)


@pytest.mark.parametrize(("loops", "length"), [("path", 4), ("trail", 5)])
def test_a_ring_with_no_dead_end_has_a_length(loops, length):
    assert score_of(RING, loops=loops).highway == length


@pytest.mark.parametrize(("loops", "length"), [("path", 5), ("trail", 7)])
def test_only_a_trail_may_cross_itself(loops, length):
    assert score_of(f"{RING} D4=HHHH E4=.H.H D5=H.H.", loops=loops).highway == length


def test_the_total_is_the_sum_of_its_parts():
    score = score_of(f"{row(4, '.H.H')} B1=H.R.")
    assert [(part.key, part.points) for part in score.parts] == [
        ("networks", 4),
        ("highway", 7),
        ("railway", 1),
        ("centre", 3),
        ("errors", -1),
    ]
    assert score.total == 14


def test_a_network_and_a_line_say_where_they_run():
    score = score_of("B1=H.H. B2=hrhr B3=H.H. B4=H..H A4=.H.H")
    (network,), (line,) = items(score, "networks"), items(score, "highway")
    assert network.exits == ("A4", "B1")
    assert ("B2", 0) in network.edges
    assert ("B2", 1) not in network.edges
    assert line.cells in (("B1", "B2", "B3", "B4", "A4"), ("A4", "B4", "B3", "B2", "B1"))
    assert len(line.edges) == 8
