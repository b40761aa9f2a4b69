"""The referee alone, fed with signals at exact times."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trestle.games.railroad.referee import RailroadReferee
from trestle.games.railroad.rules import RULES
from trestle.games.railroad.sim.player import RailroadPlayer
from trestle.sdk import DieSignal, IllegalMove, RefereeContext, Sensors, to_json
from trestle.sensing.sensors import DieStatus


class Table:
    def __init__(self, dice=5, **options):
        self.states, self.moves = [RULES.start(2, options)], []
        self.context = RefereeContext(
            Sensors(tuple(DieStatus(n, True, 80) for n in range(dice))), Random(1)
        )
        self.referee = RailroadReferee(self.state, self.context)
        self.now_s = 100.0

    @property
    def state(self):
        return self.states[-1]

    @property
    def report(self):
        return to_json(self.referee.report(self.state, self.now_s))

    @property
    def statuses(self):
        return [die["status"] for die in self.report["dice"]]

    @property
    def rolls(self):
        return [move["faces"] for move in self.moves if move["type"] == "roll"]

    def hear(self, slot, state, face=None, ago_s=0):
        signal = DieSignal(slot, state, face, self.now_s - ago_s)
        self._carry_out(self.referee.observe(self.state, signal, self.now_s))

    def throw(self, *faces, ago_s=0):
        for slot, face in enumerate(faces):
            self.hear(slot, "moving", ago_s=ago_s)
            self.hear(slot, "rolled", face, ago_s)

    def wait(self, seconds):
        for _ in range(round(seconds * 8)):
            self.now_s += 1 / 8
            self._carry_out(self.referee.tick(self.state, self.now_s))

    def command(self, **command):
        self._carry_out(self.referee.command(self.state, command, self.now_s))

    def play(self, move, by_hand=True):
        self.states.append(RULES.apply(self.state, move))
        self.moves.append(move)
        self.referee.played(self.state, move, by_hand, self.now_s)

    def undo(self):
        self.states.pop()
        self.referee.taken_back(self.state, self.moves.pop(), True, self.now_s)

    def draw(self):
        while self.state.waiting_for:
            self.play(RailroadPlayer(self.state.waiting_for[0]).next_move(self.state))

    def use_real_boards(self):
        for seat in self.state.seats:
            self.play({"type": "board", "seat": seat, "real": True})

    def silence(self, slot, battery_percent):
        dice = list(self.context.sensors.dice)
        dice[slot] = DieStatus(slot, False, battery_percent)
        self.context.sensors = Sensors(tuple(dice))

    def _carry_out(self, calls):
        for call in calls:
            self.play(call.move, by_hand=False)


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def drawing(table):
    table.throw(1, 2, 3, 4)
    table.wait(5)
    return table


def test_a_face_shows_as_its_die_rests(table):
    assert table.report["text"] == "Roll the dice."
    table.hear(0, "moving")
    table.hear(2, "rolled", 5)
    assert [die["face"] for die in table.report["dice"]] == [None, None, 5, None]
    assert table.statuses == ["moving", "waiting", "rolled", "waiting"]
    assert table.report["needed"] == [0, 1, 3]


def test_the_roll_locks_after_a_second_of_stillness(table):
    table.throw(1, 2, 3, 4)
    table.wait(7 / 8)
    assert (table.rolls, table.report["awaiting"], table.report["needed"]) == ([], True, [])
    table.wait(1 / 8)
    assert (table.rolls, table.report["awaiting"]) == ([[1, 2, 3, 4]], False)


def test_a_later_result_replaces_an_earlier_one_until_the_lock(table):
    table.throw(1, 2, 3, 4)
    table.wait(0.5)
    table.hear(1, "moving")
    table.wait(3)
    assert table.rolls == []
    table.hear(1, "rolled", 6)
    table.wait(1)
    assert table.rolls == [[1, 6, 3, 4]]


def test_picking_the_dice_up_and_putting_them_down_is_no_roll(table):
    for slot in range(4):
        table.hear(slot, "moving")
        table.hear(slot, "placed", 3)
    table.wait(5)
    assert (table.rolls, table.statuses) == ([], ["waiting"] * 4)


def test_a_nudge_after_landing_keeps_the_result(table):
    table.throw(1, 2, 3, 4)
    table.hear(0, "moving")
    table.hear(0, "placed", 1)
    table.wait(1)
    assert table.rolls == [[1, 2, 3, 4]]


def test_a_die_turned_over_after_landing_holds_the_roll_until_it_is_turned_back(table):
    table.throw(1, 2, 3, 4)
    table.hear(0, "placed", 6)
    table.wait(3)
    assert table.report["text"].startswith("Die 1 was turned over after it landed.")
    table.hear(0, "placed", 1)
    table.wait(1)
    assert table.rolls == [[1, 2, 3, 4]]


@pytest.mark.parametrize("remedy", ["roll", "set", "keep"])
def test_a_cocked_die_is_named_and_never_taken_silently(table, remedy):
    table.throw(1, 2, 3, 4)
    table.hear(1, "cocked", 5)
    table.wait(10)
    assert table.report["text"] == "Die 2 is cocked. Roll it again, or set it on a phone."
    assert (table.rolls, table.report["trouble"]) == ([], [1])
    if remedy == "roll":
        table.hear(1, "rolled", 5)
        table.wait(1)
    else:
        table.command(type=remedy, **({"slot": 1, "face": 5} if remedy == "set" else {}))
    assert table.rolls == [[1, 5, 3, 4]]


def test_dice_left_behind_are_named_once_the_others_are_still():
    table = Table(expansion="rainbow")
    table.throw(1, 2)
    assert table.report["text"] == "Roll dice 3, 4 and the Arcade die."
    table.wait(1)
    assert table.report["text"].startswith("Dice 3, 4 and the Arcade die were not rolled.")
    assert table.report["trouble"] == [2, 3, 4]


def test_a_flat_die_is_told_from_a_missing_one(table):
    table.silence(0, battery_percent=2)
    table.silence(3, battery_percent=70)
    assert table.report["text"] == (
        "Die 1 has a flat battery. Die 4 is not answering. Set them on a phone."
    )


def test_a_die_that_loses_power_in_the_air_comes_back_as_a_position(table):
    table.throw(1, 2, 3)
    table.hear(3, "moving")
    table.hear(3, "lost")
    table.wait(2)
    assert (table.statuses[3], table.report["may_keep"]) == ("missing", False)
    with pytest.raises(IllegalMove, match="cannot be read"):
        table.command(type="keep")
    table.hear(3, "placed", 6)
    table.wait(2)
    assert (table.rolls, table.statuses[3]) == ([], "unrolled")
    table.command(type="keep")
    assert table.rolls == [[1, 2, 3, 6]]


def test_a_die_that_falls_asleep_after_landing_still_counts(table):
    table.throw(1, 2, 3)
    table.hear(0, "lost")
    table.silence(0, battery_percent=50)
    table.hear(3, "rolled", 4)
    table.wait(1)
    assert table.rolls == [[1, 2, 3, 4]]


def test_a_roll_while_players_draw_is_not_applied_but_may_be_kept(drawing):
    drawing.throw(6, 6, 6, 6)
    drawing.wait(2)
    assert drawing.report["text"] == "That roll does not count: players are still drawing."
    drawing.draw()
    drawing.wait(5)
    assert (len(drawing.rolls), drawing.report["late"]) == (1, [0, 1, 2, 3])
    assert "rolled too early" in drawing.report["text"]
    drawing.command(type="keep")
    assert (drawing.rolls[1], drawing.report["late"]) == ([6, 6, 6, 6], [])


def test_a_roll_delivered_late_cannot_slip_into_the_next_round(drawing):
    drawing.draw()
    drawing.wait(1)
    drawing.throw(6, 6, 6, 6, ago_s=2)
    drawing.wait(5)
    assert (len(drawing.rolls), drawing.statuses) == (1, ["late"] * 4)


def test_a_roll_made_in_time_counts_however_late_it_is_delivered(drawing):
    drawing.draw()
    drawing.wait(20)
    drawing.throw(5, 5, 5, 5, ago_s=19)
    drawing.wait(1)
    assert drawing.rolls[1] == [5, 5, 5, 5]


def test_of_two_rolls_in_one_backlog_the_first_counts(table):
    table.use_real_boards()
    table.wait(30)
    table.throw(1, 2, 3, 4, ago_s=25)
    table.throw(6, 6, 6, 6, ago_s=5)
    table.wait(5)
    assert (table.rolls, table.report["late"]) == ([[1, 2, 3, 4]], [0, 1, 2, 3])


def test_going_back_to_drawing_voids_a_roll_that_has_not_locked(drawing):
    drawing.draw()
    drawing.throw(6, 6, 6, 6)
    drawing.play({"type": "resume", "seat": 0})
    drawing.draw()
    drawing.wait(5)
    assert (len(drawing.rolls), drawing.statuses) == (1, ["late"] * 4)


def test_an_undone_roll_stays_undone(drawing):
    drawing.undo()
    drawing.wait(10)
    assert (drawing.rolls, drawing.statuses) == ([], ["waiting"] * 4)


def test_real_boards_go_from_roll_to_roll_and_packing_up_is_no_eighth(table):
    table.use_real_boards()
    for face in (1, 2, 3, 4, 5, 6, 1, 2):
        table.throw(*[face] * 4)
        table.wait(5)
    assert [roll[0] for roll in table.rolls] == [1, 2, 3, 4, 5, 6, 1]
    assert (table.report["awaiting"], table.report["text"]) == (False, "")


def test_the_fifth_die_is_ignored_without_an_expansion(table):
    table.throw(1, 2, 3, 4)
    table.hear(4, "moving")
    table.wait(1)
    assert table.rolls == [[1, 2, 3, 4]]


def test_the_leaflet_invaders_die_has_a_roll_of_its_own():
    table = Table(expansion="galactic-invaders", ruleset="leaflet")
    assert not table.report["awaiting"]
    table.draw()
    table.throw(1, 2, 3, 4)
    table.wait(1)
    table.draw()
    assert (table.report["needed"], table.report["text"]) == ([4], "Roll the Arcade die.")
    table.hear(4, "rolled", 6)
    table.wait(1)
    assert table.rolls == [[1, 2, 3, 4], [6]]


def test_ordinary_dice_are_typed_in():
    table = Table(dice=0)
    assert table.report["text"] == "Set the dice on a phone, or let Trestle roll."
    for slot, face in ((0, 6), (0, 1), (2, 3), (1, 2), (3, 4)):
        assert table.rolls == []
        table.command(type="set", slot=slot, face=face)
    assert table.rolls == [[1, 2, 3, 4]]


def test_the_host_rolls_only_what_is_still_needed():
    table = Table(dice=2)
    table.use_real_boards()
    for _ in range(7):
        table.throw(6, 5)
        table.command(type="roll")
    assert {tuple(roll[:2]) for roll in table.rolls} == {(6, 5)}
    assert len({face for roll in table.rolls for face in roll[2:]}) > 3


def test_a_face_set_by_hand_outlasts_older_news_but_not_a_new_roll(table):
    table.wait(10)
    table.command(type="set", slot=0, face=2)
    table.hear(0, "rolled", 5, ago_s=3)
    table.hear(0, "placed", 6)
    assert table.report["dice"][0]["face"] == 2
    table.wait(1)
    table.hear(0, "rolled", 4)
    assert table.report["dice"][0]["face"] == 4


def test_two_phones_tapping_at_once_make_one_roll(table):
    table.use_real_boards()
    table.command(type="roll", number=1)
    with pytest.raises(IllegalMove) as refusal:
        table.command(type="roll", number=1)
    assert (refusal.value.code, len(table.rolls)) == ("wrong-roll", 1)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ({"type": "set", "slot": 4, "face": 1}, "die-not-wanted"),
        ({"type": "set", "slot": 0, "face": 7}, "malformed"),
        ({"type": "set", "slot": True, "face": 1}, "malformed"),
        ({"type": "juggle"}, "malformed"),
        ({"type": "keep"}, "face-unknown"),
    ],
)
def test_a_bad_command_is_refused_and_changes_nothing(table, command, code):
    before = table.report
    with pytest.raises(IllegalMove) as refusal:
        table.command(**command)
    assert (refusal.value.code, table.report) == (code, before)


def test_no_command_works_while_players_draw(drawing):
    with pytest.raises(IllegalMove) as refusal:
        drawing.command(type="roll")
    assert refusal.value.code == "no-roll-awaited"


_VALUES = st.none() | st.integers(-1, 7) | st.floats() | st.sampled_from(["set", "keep", "roll"])


@given(st.dictionaries(st.sampled_from(["type", "slot", "face", "number", ""]), _VALUES))
def test_any_command_is_obeyed_or_refused(command):
    table = Table()
    before = table.report
    try:
        table.command(**command)
    except IllegalMove:
        assert table.report == before
    else:
        assert table.report != before
