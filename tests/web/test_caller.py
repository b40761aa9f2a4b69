"""What the TV says, as the players hear it."""

import pytest
from playwright.sync_api import expect
from trestle_yacht import GAME as YACHT
from trestle_yacht.scoring import BOXES

from tests.games.railroad.pages.railroad_evening import RailroadEvening
from tests.support.ears import VOICES, Ears
from tests.support.live_room import ENTRANCES
from tests.web.playing import HIGHWAY
from trestle.play.access import OWNER

pytestmark = pytest.mark.slow
UNTOUCHED = """
    let touched = false;
    addEventListener("keydown", () => { touched = true; }, true);
    Object.defineProperty(UserActivation.prototype, "hasBeenActive", { get: () => touched });
    const state = Object.getOwnPropertyDescriptor(BaseAudioContext.prototype, "state").get;
    Object.defineProperty(BaseAudioContext.prototype, "state", {
        get() { return touched ? state.call(this) : "suspended"; },
    });
"""


def playing(evening, ears):
    def play(**move):
        evening.table.play(OWNER, move)
        return ears.hear()

    return play


def test_tokyo_highway_on_a_plate(evening, browse):
    plate = evening.add_plate()
    evening.start(HIGHWAY, ["Ann", "Bo"])
    ears = Ears(evening, browse)
    play = playing(evening, ears)
    assert ears.hear() == ["Tokyo Highway.", "Everyone builds an entrance."]
    assert play(**ENTRANCES[0]) == []
    assert play(type="entrance", player=1, from_mm=[-30, -30], to_mm=[-30, -174]) == [
        "Anyone may begin."
    ]
    assert play(type="road", start=0, to_mm=[30, -160], height=2, cars=0, overrule=True) == [
        "Ann builds to a column of 2.",
        "Bo to build.",
    ]
    ears.reload()
    assert ears.hear() == []
    evening.table.undo(OWNER)
    assert ears.hear() == ["Undone: Ann’s second road.", "Anyone may begin."]

    ears.set(fate=None)  # the voice is still busy with this when a road falls
    play(type="road", start=0, to_mm=[30, -160], height=2, cars=0, overrule=True)
    ears.set(fate="end")
    ears.set(notes=0)
    plate.fall(evening.now_s + 0.1, 2.5, (-60, -185), (-58, -183), 27)
    evening.advance_until(lambda: evening.game.state.collapse)
    cut, collapse, stopped, _ = ears.hear()
    assert (cut, collapse, stopped) == ("(cut)", "Collapse!", "Play has stopped.")
    ears.hear_notes(18)
    assert ears.read_out()[0] == ["Collapse!"]
    # Only the caller speaks of the game to a screen reader.
    live = ':is([aria-live], [role="status"], [role="alert"], [role="log"])'
    expect(ears.tv.locator(f":is(main, .banner) {live}:not(.caller *, .notices)")).to_have_count(0)

    evening.restart_host()
    evening.table.rename(OWNER, 1, "Bob")
    assert ears.hear() == []
    penalty = play(type="penalty", player=0, payments=[{"to": 1, "grey": 2}])
    assert penalty[:2] == ["Ann pays 2 discs to Bob.", "Ann rebuilds."]
    assert play(type="rebuilt") == ["The city stands again. Play on.", "Bob to build."]
    assert play(type="retire", player=1) == [
        "Bob retires.",
        "Game over. Ann wins, as the last builder!",
    ]


def test_railroad_ink_with_electronic_dice(evening, browse):
    night = RailroadEvening(evening, expansion="pluck-man")
    ears = Ears(evening, browse)
    assert ears.hear() == ["Railroad Ink.", "Roll for round 1."]
    night.throw({0: 1, 1: 1, 2: 5, 3: 1})
    evening.advance(1.5)
    assert ears.hear() == ["The Arcade die was not rolled. Roll it again, or set it on a phone."]
    night.throw({4: 1})
    evening.advance(1.5)
    assert ears.hear() == [
        "Round 1. Two straight highways, curved railway and overpass. Pluck-Man die: Ghost.",
        "Everyone may draw a ghost at an exit that has no route yet.",
    ]
    ears.reload()
    assert ears.hear() == []
    play = playing(evening, ears)
    assert play(type="correct", slot=2, face=4) == [
        "Correction: straight railway, not curved railway."
    ]
    evening.table.undo(OWNER)
    assert ears.hear() == ["Undone: Die corrected from Curved railway to Straight railway."]
    night.draw(0)
    assert ears.hear() == []
    assert ears.hear(after_s=4) == ["Waiting for Bo."]

    # The TV misses five rounds, and says only where the game stands.
    ears.tv.context.set_offline(True)
    expect(ears.tv.locator("body:not([data-live])")).to_be_attached()
    night.dice = []
    night.play_until(6)
    ears.tv.context.set_offline(False)
    scores = [player.score for player in evening.game.players]
    leader = evening.game.players[scores.index(max(scores))].name
    assert ears.hear() == [f"{leader} leads with {max(scores)}.", "Roll for the last round."]
    night.roll()
    assert ears.hear()[0].startswith("Last round. ")
    night.draw()
    won, lost = sorted(evening.game.players, key=lambda player: -player.score)
    assert ears.hear()[-1] == (
        f"Game over. {won.name} wins, with {won.score} points! {lost.name} has {lost.score}."
    )


def test_yacht_at_each_level(evening, browse):
    evening.games = [YACHT]
    evening.restart_host()
    evening.start("yacht", ["Ann", "<b>[[rate 9]]{0}"])
    ears = Ears(evening, browse, "?caller=brief", before=UNTOUCHED, click=False)
    tv, play, hint = ears.tv, playing(evening, ears), ears.tv.locator("#caller-hint")
    assert play(type="roll", seat=0, faces=[1, 2, 2, 4, 6]) == []
    expect(hint).to_have_text("Click or press OK for sound")
    assert ears.hear(after_s=13) == []
    tv.keyboard.press("ArrowRight")  # a remote's
    assert ears.hear() == ["Ann to play."]
    expect(hint).to_be_hidden()

    assert play(type="roll", seat=0, faces=[2, 2, 2, 4, 6]) == ["2, 2, 2, 4, 6."]
    tv.keyboard.press("Enter")
    assert play(type="roll", seat=0, faces=[2, 2, 2, 2, 1]) == ["1, 2, 2, 2, 2. Choose a box."]
    assert play(type="score", seat=0, box="twos") == [
        "Ann takes 8 for Twos.",
        " b   rate 9  {0} to play.",
    ]
    assert ears.read_out()[1][-1] == "<b>[[rate 9]]{0} to play."
    tv.keyboard.press("Enter")
    ears.reload()
    expect(tv.get_by_role("button", name="Caller: off")).to_be_attached()
    assert play(type="roll", seat=1, faces=[5] * 5) == []
    assert tv.evaluate("ears.notes") == 0
    assert ears.read_out() == ([], ["Yacht!"])
    tv.keyboard.press("ArrowLeft")
    tv.keyboard.press("Enter")
    ears.hear_notes(1)
    evening.table.undo(OWNER)
    assert ears.hear() == []
    ears.hear_notes(2)

    tv.keyboard.press("Enter")
    while not (game := evening.game).finished:
        seat = game.state.turn
        box = next(box for box in BOXES if box not in game.state.cards[seat])
        evening.table.play(OWNER, {"type": "roll", "seat": seat, "faces": [6, 6, 6, 6, 6 - seat]})
        evening.table.play(OWNER, {"type": "score", "seat": seat, "box": box})
    assert ears.hear()[-1] == "Game over. Ann wins, with 142 points!"


def test_a_voice_that_is_missing_late_or_stuck(evening, browse):
    evening.start(HIGHWAY, ["Ann", "Bo"], entry="tally")
    ears = Ears(evening, browse, before='ears.fate = "synthesis-failed";')
    play, hint = playing(evening, ears), ears.tv.locator("#caller-hint")
    assert ears.hear() == []
    expect(hint).to_have_text("No voice here: sounds only")

    ears.set(fate="end", voices=VOICES)
    assert play(type="tally", start=0, height=2, cars=2) == ["Ann places 2 cars.", "Bo to build."]
    assert ears.tv.evaluate("[ears.last.voice.name, ears.last.lang]") == ["Karen", "en-AU"]
    expect(hint).to_be_hidden()

    ears.set(fate=None)
    assert play(type="tally", start=1, height=2, cars=1) == ["Bo places a car."]
    assert play(type="tally", start=2, height=3, cars=0) == []
    ears.set(fate="end")
    assert ears.hear(after_s=13) == ["(cut)", "Bo to build."]

    ears.set(fate="not-allowed")
    assert play(type="collapse") == []
    expect(hint).to_have_text("Click or press OK for sound")
    ears.set(fate="end")
    ears.tv.get_by_role("button", name="Caller: full").click()
    assert ears.hear() == ["Collapse!", "Play has stopped.", "Mark what fell, on any phone."]
    expect(ears.tv.get_by_role("button", name="Caller: full")).to_be_visible()

    play(type="dismiss")
    evening.stop_host()
    expect(ears.tv.locator("body:not([data-live])")).to_be_attached()
    ears.tv.context.set_offline(True)
    evening.start_host()
    evening.table.play(OWNER, {"type": "tally", "start": 3, "height": 3, "cars": 1})
    evening.table.play(OWNER, {"type": "collapse"})
    ears.tv.context.set_offline(False)
    assert ears.hear()[:2] == ["Collapse!", "Play has stopped."]
