import pytest

from tests.games.railroad.rules.table import CHALLENGE_DICE, Table, column, refused, row, score_of
from trestle.games.railroad.rules import BUILDINGS, GOALS, RULES, write_board

RING = "C3=.HH. D3=..HH C4=HH.. D4=H..H"
THREE_EXITS = "B1=H.H. B2=HHHR A2=.R.R B3=H.H. B4=H..H A4=.H.H"
FIVE_IN_THE_CENTRE = "C3=H... D3=H... E3=H... C5=..H. E5=..H."


def challenge(players=1, goals="BDE", **options):
    cards = {f"goal_{number}": card for number, card in enumerate(goals, 1)}
    return Table(players, core="challenge", **cards, **options)


def rolled(routes, *notes, dice=CHALLENGE_DICE):
    table = challenge()
    table.lay_out(routes, "core: challenge", *notes)
    table.roll(dice)
    return table


def bonuses(table, kind):
    return [action.use for action in table.view().actions if action.kind == kind]


def test_it_has_two_route_dice_and_two_of_its_own():
    dice = challenge().state.dice
    assert [die.id for die in dice] == ["route", "route", "challenge-c", "challenge-d"]
    assert [face.tile for face in dice[2].faces] == ["hrhr", "hrhr", "HHH.", "RRR.", "HhhH", "RrrR"]
    assert [face.tile for face in dice[3].faces] == ["H.R.", "HR..", "HRH.", "RHR.", "H...", "R..."]


def test_the_buildings_are_where_the_board_prints_them():
    where = {kind: {c for c in BUILDINGS if BUILDINGS[c] == kind} for kind in BUILDINGS.values()}
    assert where == {
        "factory": {"A1", "G5", "C6"},
        "university": {"A3", "D4", "B5", "G7"},
        "village": {"C1", "F2", "E3", "E6"},
    }


def test_one_joined_arc_is_enough_to_draw_a_double_curve():
    table = rolled("", dice="straight-highway straight-railway double-highway highway-end")
    assert [spot.tile for spot in table.action("die-2").spots["B1"]] == ["HhhH", "HHhh"]
    table.draw("die-2", "B1=hhHH")
    assert table.tiles() == {"B1": "HHhh"}


def test_the_arcs_of_a_double_curve_are_separate():
    routes = "B1=H.H. A2=.H.R"
    assert score_of(f"{routes} B2=HhhH").networks == 4
    assert score_of(f"{routes} B2=HHhh").networks == 0


def test_a_line_through_both_arcs_counts_the_cell_twice():
    assert score_of("B2=HHhh C2=..HH C3=H..H B3=HH..").highway == 5


def test_a_terminus_closes_a_route_and_is_a_station():
    score = score_of("B1=HH.. C1=...H", "core: challenge")
    assert (score.errors, score.highway, score.villages) == (0, 2, 2)


def test_only_a_station_activates_a_village():
    routes = "C1=.H.H F2=hrhr E3=H.R. E6=HHRH"
    assert score_of(routes, "core: challenge").villages == 4
    assert score_of(routes).villages == 0


def test_a_factory_lets_one_route_die_be_drawn_again_this_round():
    table = rolled("B1=H..H")
    assert bonuses(table, "factory") == []
    table.draw("die-0", "A1=.H.H")
    assert bonuses(table, "factory") == [f"factory-{slot}" for slot in range(4)]
    table.draw("factory-0", "F1=H.H.")
    with refused("not-now"):
        table.draw("factory-1", "D1=R.R.")


def test_a_factory_copy_is_optional_and_does_not_keep():
    table = rolled("B1=H..H")
    table.draw("die-0", "A1=.H.H")
    table.finish()
    table.roll(CHALLENGE_DICE)
    assert bonuses(table, "factory") == []


def test_a_factory_copy_can_work_another_factory():
    table = rolled("B1=H..H G4=.HH.")
    table.draw("die-0", "A1=.H.H")
    table.draw("factory-0", "G5=H.H.")
    table.draw("factory-3", "F1=H...")
    assert bonuses(table, "factory") == []


def test_the_base_game_has_no_buildings():
    table = Table()
    table.lay_out("B1=H..H")
    table.roll()
    table.draw("die-0", "A1=.H.H")
    assert bonuses(table, "factory") == []


def two_universities():
    return rolled("A4=HH.H B4=..HH D4=R... G7=.R.. G6=.R.R")


def test_the_third_university_gives_a_special_outside_both_limits():
    table = two_universities()
    table.draw("special-4", "D1=RRRR")
    table.draw("die-0", "A3=H.H.")
    assert bonuses(table, "university") == [f"university-{n}" for n in (1, 2, 3, 5, 6)]
    table.draw("university-3", "F1=HHHH")
    for use, route in (("special-1", "B7=HRHH"), ("special-6", "F7=HRHR")):
        table.pass_turn()
        table.roll(CHALLENGE_DICE)
        assert table.action("special-3").status == "used"
        table.draw(use, route)


def test_the_bonus_is_drawn_at_once_and_the_fourth_university_gives_none():
    table = two_universities()
    table.draw("die-0", "A3=H.H.")
    table.draw("die-3", "B5=H...")
    assert bonuses(table, "university") == []


def test_an_erased_building_stays_activated_and_does_not_work_twice():
    table = challenge(2, expansion="galactic-invaders")
    table.finish()
    table.lay_out("B1=HH.H", "shielded: A1 C1")
    table.roll(CHALLENGE_DICE, "attack")
    table.draw("die-0", "A1=.H.H")
    table.draw("die-3", "C1=...H")
    table.pass_turn()
    table.roll(CHALLENGE_DICE, "attack")
    assert (table.tiles(), table.score().villages) == ({"B1": "HH.H"}, 2)
    assert "activated: A1 C1" in write_board(table.state.sheets[0].board, challenge=True)
    table.draw("die-0", "A1=.H.H")
    assert bonuses(table, "factory") == []


def test_a_symbol_on_a_building_activates_nothing():
    table = challenge(expansion="rainbow")
    table.roll(CHALLENGE_DICE, "rainbow")
    table.mark("A1")
    assert (bonuses(table, "factory"), table.state.sheets[0].board.activated) == ([], set())


# For each card: a board that just meets it, and the cell without which it does not.
JUST_ENOUGH = {
    "A": (FIVE_IN_THE_CENTRE, "C3"),
    "B": ("C1=H... F2=H.R. E3=R... E6=H.H.", "C1"),
    "C": (column("C", "H..."), "C4"),
    "D": ("A1=H... G1=H... A7=..H.", "A1"),
    "E": (" ".join(f"{c}{r}=H..." for c in "CDE" for r in (2, 3, 4)), "D3"),
    "F": ("C3=.HR. D3=..HH C4=RR.. D4=H..R", "D4"),
    "G": (THREE_EXITS, "A2"),
    "H": ("C3=.H.. D3=.R.H E3=.R.R F3=.H.R G3=...H C5=H...", "C3"),
    "I": (row(3, ".H.H").removesuffix(" G3=.H.H"), "A3"),
    "J": (row(3, ".R.R").removesuffix(" G3=.R.R"), "A3"),
    "K": (f"{column('B', 'H.H.')} B2=HHHR A2=.R.R", "B7"),
    "L": ("A4=.H.H B4=.H.H C4=.H.H D4=R..H D3=R.R. D2=RRR. D1=R.R. E2=.R.R F2=.R.R G2=.R.R", "D1"),
}


@pytest.mark.parametrize("card", GOALS)
def test_each_goal_is_met_by_its_condition_and_by_no_less(card):
    routes, needed = JUST_ENOUGH[card]
    others = [other for other in "BDE" if other != card][:2]
    table = challenge(goals=[card, *others])
    table.lay_out(routes)
    assert table.state.sheets[0].goals[0].reached
    assert needed in table.score().parts[-1].items[0].cells
    table.lay_out(" ".join(pair for pair in routes.split() if not pair.startswith(needed)))
    assert not table.state.sheets[0].goals[0].reached


def next_round(table):
    table.pass_turn()
    table.roll(CHALLENGE_DICE)


def test_a_goal_pays_four_then_two_then_one_and_the_same_within_a_round():
    table = challenge(6, goals="ABD")
    for seats in ([0, 1], [], [2], [3], [4]):
        next_round(table)
        for seat in seats:
            table.lay_out(FIVE_IN_THE_CENTRE, seat=seat)
    assert [table.score(seat).goals for seat in range(6)] == [4, 4, 2, 1, 1, 0]


def test_a_goal_counts_as_the_round_ends_and_is_then_kept():
    table = challenge(2, goals="FBD")
    next_round(table)
    table.lay_out(RING)
    table.lay_out(RING, seat=1)
    table.lay_out(seat=1)
    next_round(table)
    table.lay_out()
    assert (table.score(0).goals, table.score(1).goals) == (4, 0)


@pytest.mark.parametrize(
    ("goals", "in_round", "points"),
    [("FBD", 3, 4), ("FBD", 4, 1), ("BFD", 4, 4), ("BFD", 5, 1), ("BDF", 5, 4), ("BDF", 6, 1)],
)
def test_alone_the_goals_race_the_clock(goals, in_round, points):
    table = challenge(goals=goals)
    for _ in range(in_round):
        next_round(table)
    table.lay_out(RING)
    next_round(table)
    assert table.score().goals == points


def dealt(seed, **options):
    table = Table(2, core="challenge", **options)
    table.roll(CHALLENGE_DICE, seed=seed)
    first, second = ([goal.card for goal in sheet.goals] for sheet in table.state.sheets)
    assert first == second
    return first


def test_the_first_roll_deals_three_different_goals_from_the_whole_deck():
    hands = [dealt(seed) for seed in range(40)]
    assert {len(set(hand)) for hand in hands} == {3}
    assert {card for hand in hands for card in hand} == set(GOALS)
    assert hands[0] == ["A", "J", "G"]  # stored games depend on it


def test_players_can_name_the_cards_from_their_own_box():
    assert {(hand[1], hand.count("K")) for hand in (dealt(n, goal_2="K") for n in range(9))} == {
        ("K", 1)
    }
    with refused("same-goal"):
        challenge(goals="AAB")
    assert RULES.start(1, {"goal_1": "A", "goal_2": "A"}).sheets[0].goals == ()
