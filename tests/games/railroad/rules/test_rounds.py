"""The base game, a round at a time."""

import pytest

from tests.games.railroad.rules.table import Table, refused
from trestle.games.railroad.rules import DICE, PIECES, RULES
from trestle.sdk import News

MIXED = "straight-highway curved-railway t-highway curved-station"
RAILWAYS = "straight-railway straight-railway straight-railway overpass"


@pytest.fixture
def table():
    table = Table()
    table.roll(MIXED)
    return table


def boxed_in(routes):
    """A table where `routes` are all that can be built on: every other exit has a dead end."""
    table = Table()
    ends = "D1=R... F1=H... G2=.R.. G4=.H.. G6=.R.. F7=..H. D7=..R. B7=..H. A6=...R A4=...H A2=...R"
    table.lay_out(f"{ends} {routes}")
    return table


def test_a_round_uses_three_route_dice_and_the_station_die():
    state = Table().state
    assert [die.id for die in state.dice] == ["route", "route", "route", "station"]
    assert (state.phase, state.wanted, state.round) == ("roll", (0, 1, 2, 3), 0)
    assert [face.tile for face in DICE["route"].faces] == [
        *("H.H.", "HH..", "HHH."),
        *("R.R.", "RR..", "RRR."),
    ]
    assert [face.tile for face in DICE["station"].faces] == ["hrhr"] * 2 + ["H.R."] * 2 + [
        "HR.."
    ] * 2


def test_a_route_starts_from_an_exit_or_from_one_drawn_this_round(table):
    with refused("unconnected"):
        table.draw("die-2", "B2=HHH.")
    table.draw("die-0", "B1=H.H.")
    table.draw("die-2", "B2=HHH.")
    assert table.state.sheets[0].board.rounds == {"B1": 1, "B2": 1}


def test_a_route_pointing_at_a_blank_side_is_not_connected(table):
    table.draw("die-0", "B1=H.H.")
    with refused("unconnected"):
        table.draw("die-2", "C1=.HHH")


def test_a_highway_may_meet_neither_a_railway_nor_a_railway_exit(table):
    with refused("mismatch"):
        table.draw("die-0", "D1=H.H.")
    table.draw("die-1", "A2=..RR")
    table.draw("die-2", "A4=HH.H")
    with refused("mismatch"):
        table.draw("die-0", "A3=H.H.")


def test_a_blank_side_may_cover_an_exit(table):
    table.draw("die-1", "A2=R..R")
    table.draw("die-3", "A1=.HR.")
    table.draw("die-2", "B1=.HHH")
    assert table.score().networks == 0


def test_an_occupied_cell_is_refused(table):
    table.draw("die-0", "B1=H.H.")
    with refused("occupied"):
        table.draw("die-2", "B1=HHH.")


def test_a_die_is_drawn_once_and_as_it_shows(table):
    with refused("wrong-piece"):
        table.draw("die-0", "B1=HH..")
    table.draw("die-0", "B1=H.H.")
    with refused("used"):
        table.draw("die-0", "F1=H.H.")
    assert table.action("die-0").status == "used"


def test_a_curved_station_can_be_drawn_in_all_eight_orientations(table):
    exits = {"B1": "HR.. H..R", "G4": "RH.. .HR.", "B7": ".RH. ..HR", "A4": "R..H ..RH"}
    spots = table.action("die-3").spots
    for cell, tiles in exits.items():
        assert {spot.tile for spot in spots[cell]} == set(tiles.split())
        for spot in spots[cell]:
            assert RULES.apply(table.state, spot.move).sheets[0].board.tiles == {cell: spot.tile}
    assert len(PIECES["curved-station"].tiles) == 8


def test_the_best_joined_orientation_is_offered_first():
    table = Table()
    table.lay_out("B1=H.H. A2=.R.R")
    table.roll(MIXED)
    assert [spot.tile for spot in table.action("die-3").spots["B2"]] == ["H..R", "HR..", "..HR"]


def test_the_round_cannot_end_with_a_drawable_die_unused(table):
    table.draw("die-0", "B1=H.H.")
    table.draw("die-1", "D1=RR..")
    table.draw("die-2", "G4=HHH.")
    assert table.view().unfinished == "Still to use: Curved station."
    with refused("unfinished"):
        table.done()
    with refused("still-drawing"):
        table.roll()


def test_a_die_that_fits_nowhere_is_skipped():
    table = boxed_in("B1=H...")
    table.roll(RAILWAYS)
    assert {table.action(f"die-{slot}").status for slot in range(4)} == {"stuck"}
    table.done()
    assert table.state.phase == "roll"


def test_a_special_drawn_last_can_make_a_stuck_die_compulsory():
    table = boxed_in("B1=H.H. A3=.H..")
    table.roll("straight-railway straight-railway straight-railway curved-station")
    table.draw("die-3", "B2=H..R")
    table.done()
    table.draw("special-1", "B3=HRHH")
    assert table.state.waiting_for == (0,)
    with refused("unfinished"):
        table.done()


def test_the_round_is_judged_as_it_finally_stands(table):
    table.finish()
    table.play("take-back", seat=0)
    with refused("still-drawing"):
        table.roll()
    with refused("unfinished"):
        table.done()


def test_a_stroke_cannot_be_pulled_from_under_a_later_one(table):
    table.draw("die-0", "B1=H.H.")
    table.draw("die-2", "B2=HHH.")
    with refused("used"):
        table.draw("die-0", "F1=H.H.", instead=True)
    table.play("take-back", seat=0)
    assert table.tiles() == {"B1": "H.H."}


def test_the_last_stroke_can_be_turned_in_place(table):
    table.draw("die-2", "B1=HHH.")
    view = table.view()
    assert view.last_spot.tile == "HHH."
    turned = next(spot for spot in view.last.spots["B1"] if spot.tile == "HH.H")
    table.state = RULES.apply(table.state, turned.move)
    assert table.tiles() == {"B1": "HH.H"}


def test_earlier_rounds_cannot_be_taken_back(table):
    table.finish()
    table.roll()
    assert table.view().take_back is None
    with refused("nothing-to-take-back"):
        table.play("take-back", seat=0)


def test_one_special_a_round_three_a_game_and_each_design_once(table):
    table.draw("special-3", "B1=HHHH")
    with refused("special-limit"):
        table.draw("special-4", "D1=RRRR")
    for use, route in (("special-4", "D7=RRRR"), ("special-6", "F1=HRHR")):
        table.pass_turn()
        table.roll()
        with refused("used"):
            table.draw("special-3", "B7=HHHH")
        table.draw(use, route)
    table.pass_turn()
    table.roll()
    with refused("special-limit"):
        table.draw("special-1", "A4=HHRH")


def test_a_special_taken_back_can_be_drawn_again(table):
    table.draw("special-3", "B1=HHHH")
    table.play("take-back", seat=0)
    assert table.action("special-3").status == "open"


def test_the_game_ends_after_round_seven_and_no_sooner_and_has_no_eighth():
    table = Table(2)
    for number in range(1, 8):
        table.roll()
        assert RULES.status(table.state) == f"Round {number} of 7"
        table.finish(0)
        assert (RULES.finished(table.state), RULES.winners(table.state)) == (False, ())
        if number == 7:
            with refused("no-more-rolls"):
                table.play("roll", faces=[1, 1, 1, 1])
        table.finish(1)
    assert RULES.finished(table.state)
    assert table.state.wanted == ()
    with refused("game-over"):
        table.play("roll", faces=[1, 1, 1, 1])


def ending_with(*boards):
    table = Table(len(boards))
    for _ in range(7):
        table.pass_turn()
        table.roll()
    for seat, routes in enumerate(boards):
        table.lay_out(routes, seat=seat)
    table.pass_turn()
    return table.state


def test_a_tie_goes_to_the_fewest_errors_and_is_then_shared():
    clean, messy = "B1=H..H A1=HH..", "B1=H.H. B2=H.H. B3=H.H."
    assert RULES.scores(ending_with(messy, clean)) == (2, 2)
    assert RULES.winners(ending_with(messy, clean)) == (1,)
    shared = ending_with(clean, messy, clean)
    assert RULES.winners(shared) == (0, 2)
    assert RULES.news(shared, {}, shared).text == "{0} and {2} share the win on 2"


def test_a_late_tap_does_not_land_in_the_next_round(table):
    late = table.action("die-0").spots["B1"][0].move
    table.finish()
    table.roll(MIXED)
    with refused("wrong-round"):
        RULES.apply(table.state, late)


def test_a_player_can_resume_until_the_next_roll(table):
    table.finish()
    table.state = RULES.apply(table.state, table.view().resume)
    assert (table.state.phase, table.state.wanted) == ("draw", ())


def test_a_roll_is_news_and_a_stroke_is_not():
    start, roll = Table().state, {"type": "roll", "faces": [1, 1, 5, 1]}
    rolled = RULES.apply(start, roll)
    assert RULES.news(start, roll, rolled) == News(
        "roll", "Round 1: Straight highway, Straight highway, Curved railway, Overpass"
    )
    stroke = {"type": "draw", "seat": 0, "use": "die-0", "cells": ["B1"], "tile": "H.H."}
    assert RULES.news(rolled, stroke, RULES.apply(rolled, stroke)) is None


@pytest.mark.parametrize("players", [0, 7])
def test_the_game_is_for_one_to_six(players):
    with refused("player-count"):
        Table(players)


def test_a_roll_needs_a_face_for_each_die():
    with refused("wrong-dice"):
        Table().play("roll", faces=[1, 2, 3, 4, 5])


def test_only_someone_who_plays_alone_has_turns():
    alone, together = Table(), Table(2)
    assert (RULES.whose_turn(alone.state), RULES.whose_turn(together.state)) == (0, None)
    for _ in range(7):
        alone.roll()
        alone.pass_turn()
    assert RULES.whose_turn(alone.state) is None
