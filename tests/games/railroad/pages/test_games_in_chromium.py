"""Three players, one of them on a real board, play each expansion to its end."""

import pytest
from playwright.sync_api import expect

from tests.games.railroad.pages import fingers
from tests.games.railroad.pages.railroad_evening import RailroadEvening
from tests.support.browser import assert_accessible, assert_easy_to_tap, assert_fits
from trestle.games.railroad.rules import GOALS
from trestle.games.railroad.sim.player import RailroadPlayer

REAL = 2


@pytest.mark.parametrize(
    ("expansion", "options", "hands_in"),
    [
        ("pluck-man", {}, "pad"),
        ("tetromino", {}, "pad"),
        ("galactic-invaders", {"ruleset": "leaflet"}, "pad"),
        ("rainbow", {"core": "challenge"}, "copy"),
    ],
    ids=["pluck-man", "tetromino", "galactic-invaders", "rainbow"],
)
def test_a_whole_game(evening, browse, expansion, options, hands_in):
    night = RailroadEvening(
        evening, ["Ann", "Bo", "Cy"], real=[REAL], expansion=expansion, **options
    )
    dark = bool(options)
    phones = [night.phone(browse, seat, dark=dark, reduced_motion="reduce") for seat in range(3)]
    real_phone, real_player = phones[REAL], night.players[REAL]
    fingers.tap(real_phone, "text=Use a real board")

    while True:
        while night.state.drawing:
            seat = night.state.drawing[0]
            if seat == 0 or night.state.sending or night.state.rolls in (1, 3):
                fingers.take_turn(night, phones[seat], seat)
            else:  # Bo would only repeat Ann's taps
                night.play(**RailroadPlayer(seat).next_move(night.state))
        while (move := real_player.next_move(night.state)) and move["type"] == "claim":
            label = GOALS[move["card"]].label
            fingers.tap(real_phone, f'[aria-label="Reached: {label}"][aria-pressed="false"]')
        if not night.state.wanted:
            break
        night.roll()
        shown = real_phone.locator('.die[data-slot="0"]')
        expect(shown).to_have_attribute("data-face", str(night.state.faces[0]))
        if night.state.rolls == 3:
            correct_a_die(night, phones)
            assert_usable(phones[0])

    real_sheet = real_player.private.sheets[0]
    if hands_in == "pad":
        fingers.fill_in_pad(real_phone, move)
        expect(real_phone.locator("[data-sum]")).to_have_text(minus(real_sheet.score.total))
        assert_usable(real_phone)
        fingers.tap(real_phone, "text=Hand in my score")
    else:
        fingers.copy_in(night, real_phone, REAL, real_sheet.board)
        assert_usable(real_phone)
        fingers.tap(real_phone, '.toolbox [data-key="done"]')
        assert night.state.sheets[REAL].board.tiles == real_sheet.board.tiles

    assert evening.game.finished
    scores = [str(player.score) for player in evening.game.players]
    expect(phones[0].locator(".gallery .total")).to_have_text(scores[1:])
    assert night.state.sheets[REAL].score.networks == real_sheet.score.networks


def correct_a_die(night, phones):
    wrong = night.state.face(0)
    right = next(face for face in night.state.dice[0].faces if face != wrong)
    face = f'dialog [aria-label="Die 1"] [aria-label="{right.label}"]'
    phones[1].click("text=Fix a die")
    fingers.tap(phones[1], face, despite_warning=True)
    assert night.state.face(0) == right
    for phone in phones:
        expect(phone.locator(face)).to_have_attribute("aria-pressed", "true")


def assert_usable(page):
    assert_accessible(page)
    assert_easy_to_tap(page)
    assert_fits(page)


def minus(number):
    return str(number).replace("-", "−")
