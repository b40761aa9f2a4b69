"""Virtual hands on virtual load cells, through the firmware, to the TV and a phone."""

import re
from contextlib import suppress
from functools import reduce

from playwright.sync_api import expect

from tests.games.highway.pages.screens import QUESTION, Screens
from tests.games.highway.rules import pencil
from tests.support.thumbs import assert_in_view_on_small_phones, hide_tab
from trestle.games.highway.rules import RULES, default_options
from trestle.games.highway.sim import Hands, Plan, plan_game
from trestle.play.access import OWNER
from trestle.sdk import IllegalMove
from trestle.sensing.rig_file import default_rig, pad_rig

NAMES = ["Aiko", "Ben", "Cleo", "Dev"]
LONGEST_GAME_S = 1500


class Party:
    """The hands' taps go straight to the table, except those that a test makes on the phone."""

    def __init__(self, evening, plate, plan, collapse_after):
        self.evening = evening
        self.hands = Hands(plan, plate, seed=1, collapses=[collapse_after])
        self.sent = []

    def play_until(self, condition):
        """Returns the tap that the hands were about to make, if `condition` was waiting for it."""
        evening = self.evening
        while evening.now_s < LONGEST_GAME_S:
            evening.advance(0.3)
            taps = self.hands.act(evening.now_s, evening.game.state, evening.game.report)
            if condition(taps[0].body if taps else {"type": None}):
                return taps[0].body if taps else None
            for tap in taps:
                self.sent.append(tap.body["type"])
                getattr(evening.table, tap.kind)(OWNER, tap.body)
        raise AssertionError(f"The game never got there. The hands sent {self.sent}.")

    def play_until_tap(self, kind):
        return self.play_until(lambda tap: tap["type"] == kind)

    def play_to_the_end(self, table):
        """Only the TV follows, since drawing each moment of a game twice is slow."""
        hide_tab(table.phone)
        self.play_until(lambda _: self.hands.done)
        hide_tab(table.phone, False)
        table.catch_up()


def plans(players, rig, **options):
    return (plan_game(seed, players, default_options() | options, rig) for seed in range(50))


def with_an_unseen_junction(plan):
    """Top an early column with yellow, which weighs the same; None if that spoils the plan."""
    moves = list(plan.moves)
    place = next(n for n, m in enumerate(moves) if m.get("height") == 2 and not m.get("junction"))
    moves[place] = moves[place] | {"junction": True}
    with suppress(IllegalMove):
        return Plan(plan.start, tuple(moves), reduce(RULES.apply, moves, plan.start))
    return None


def ends_on_a_plain_road(plan):
    last = plan.final.roads[-1]
    return plan.final.finished and plan.moves[-1]["type"] != "retire" and not last.junction


def sit_through_a_collapse(table, party):
    party.play_until_tap("penalty")
    assert not {"collapse", "fell"} & set(party.sent), "the rig must raise the alarm by itself"
    expect(table.tv.locator(".alarm")).to_have_text("Collapse!")
    expect(table.tv.locator(".signal .weight")).to_be_visible()
    expect(table.tv.locator(".plan .blast")).to_be_visible()
    (accident,) = party.hands.accidents
    before = table.city
    owners = [before.roads[piece.id].player for piece in accident.pieces]
    assert set(owners) - {accident.offender}, "a rival's piece must have fallen"

    table.catch_up()
    assert_in_view_on_small_phones(table.phone, "#highway-map, .halted button")
    table.send("Confirm the penalty")
    assert_in_view_on_small_phones(table.phone, "#highway-map, .halted, .rebuilding button")
    gained = [
        new.grey - old.grey for new, old in zip(table.city.supplies, before.supplies, strict=True)
    ]
    owed = [owners.count(seat) for seat in range(before.players)]
    owed[accident.offender] -= len(owners)
    assert gained == owed
    table.expect_on_tv("Step 1 of")

    def weighs_right():
        return table.evening.report["rebuild"]["weight"]["ok"]

    party.play_until(lambda tap: not tap["type"] and weighs_right())
    table.expect_on_tv("The weight and the balance are as they were.")
    party.play_until(lambda tap: not (tap["type"] or table.city.collapse))
    assert "rebuilt" not in party.sent, "the rig must end the rebuild by itself"
    expect(table.tv.locator(".rebuilding")).to_have_count(0)
    expect(table.button("It fell")).to_be_visible()
    assert table.city.scores == before.scores


def test_four_players_play_missions_on_the_plate(evening, browse):
    candidates = map(with_an_unseen_junction, plans(4, default_rig(), variant="missions"))
    plan = next(plan for plan in candidates if plan and ends_on_a_plain_road(plan))
    plate = evening.add_plate()
    table = Screens(evening, browse, NAMES, variant="missions")
    party = Party(evening, plate, plan, collapse_after=12)

    junction = next(r for r in plan.final.roads if r.junction and r.to_height == 2)
    party.play_until(lambda tap: tap["type"] is None and len(table.city.roads) > junction.id)
    assert not table.city.roads[junction.id].junction
    yellow = table.city.supplies[junction.player].yellow
    table.catch_up()
    table.tap_map(table.city.roads[junction.id].to_mm)
    table.send(re.compile("^A junction( of 2)?$"))
    table.expect_on_tv(f"junction {junction.from_height} → {junction.to_height}")
    assert table.city.supplies[junction.player].yellow == yellow - 1

    sit_through_a_collapse(table, party)
    party.play_to_the_end(table)
    final = pencil.final_scores(plan.moves, 4, missions=True)
    assert evening.game.finished
    table.expect_scores(final)
    assert sum(kind in ("entrance", "road", "correct") for kind in party.sent) <= 3

    last, seen = plan.final.roads[-1], table.city.roads[-1]
    while len(table.city.roads) > last.id:
        table.undo()
    earlier = plan.moves[: -1 - len(last.cars)]
    assert not evening.game.finished
    table.expect_scores(pencil.final_scores(earlier, 4, missions=True))

    table.use("Build")
    rise = "Up" if last.to_height > last.from_height else "Down"
    table.build(seen.to_mm, "Exit" if last.is_exit else f"{rise} to {last.to_height}")
    for car in last.cars:
        table.send(f"Shape {car.type}")
    table.expect_scores(final)
    winners = [NAMES[seat] for seat in pencil.mission_winners(plan.moves, 4)]
    expect(table.tv.locator(".scores .winner .name")).to_have_text(winners)


def test_two_players_play_the_basic_game_on_pads(evening, browse):
    rig = pad_rig(["left", "right"])
    plan = next(plan for plan in plans(2, rig) if sum(plan.scores) >= 6)
    plate = evening.add_plate(rig=rig)
    table = Screens(evening, browse, NAMES[:2])
    party = Party(evening, plate, plan, collapse_after=5)

    for kind in ("place_pad", "aim_ramp", "place_pad"):
        place = party.play_until_tap(kind)["at_mm"]
        table.expect_on_tv("Tap the map.")
        expect(table.phone.locator("#highway-hint")).to_have_text("Tap the place on the map.")
        assert_in_view_on_small_phones(table.phone, QUESTION)
        table.sending(lambda place=place: table.tap_map(place))
    expect(table.tv.locator(".plan .pad")).to_have_count(2)

    sit_through_a_collapse(table, party)
    party.play_to_the_end(table)
    assert evening.game.finished
    table.expect_scores(pencil.final_scores(plan.moves, 2))
    assert sum(kind in ("entrance", "road", "correct") for kind in party.sent) <= 2
