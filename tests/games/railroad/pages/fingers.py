"""Playing on a phone's page, with nothing but taps."""

from contextlib import contextmanager

from trestle.games.railroad.rules import piece_of, seat_view

MOST_TURNS = 8


@contextmanager
def accepted(page, despite_warning=False):
    """What is done inside sends one tap to the host, which takes it."""
    with page.expect_response(lambda response: response.request.method == "POST") as sent:
        yield
    if not sent.value.ok and sent.value.json()["code"] == "warning" and despite_warning:
        tap(page, "#confirm-yes")
    else:
        assert sent.value.ok, sent.value.text()


def tap(page, selector, despite_warning=False):
    with accepted(page, despite_warning):
        page.click(selector)


def cell(name):
    return f'.drawing-board:not([hidden]) [data-cell="{name}"]'


def draw(night, page, move):
    """Pick the die, tap the cell, and tap again until it is the right way round."""
    seat, wanted = move["seat"], (tuple(move["cells"]), move.get("tile"))
    page.click(f'.toolbox[data-step="{night.state.step}"] [data-use="{move["use"]}"][data-offer]')
    tap(page, cell(move["cells"][0]) + "[data-local-legal]")
    if not move.get("tile") and len(move["cells"]) == 1:
        return
    for _ in range(MOST_TURNS):
        if seat_view(night.state, seat).last_spot[:2] == wanted:
            return
        tap(page, cell(move["cells"][0]))
    raise AssertionError(f"turning never reached {wanted}")


def take_turn(night, page, seat):
    """Tap dots for whatever the phone picks, and then Done. Seat 0 also uses its specials."""
    step = night.state.step
    at_rest = f'.stage:has(.toolbox[data-step="{step}"]):not(:has([aria-busy]))'
    while seat in night.state.drawing and night.state.step == step:
        view = seat_view(night.state, seat)
        ready = [action for action in view.actions if action.status == "open"]
        special = next((action for action in ready if action.kind == "special"), None)
        due = [action for action in ready if action.required or action.kind == "arcade"]
        if due and view.last_spot and len(view.last_spot.cells) > 1:
            page.click(f'{at_rest} [data-use="{due[0].use}"]')  # the shape would stay in hand
        if due:
            tap(page, f"{at_rest} .drawing-board:not([hidden]) [data-local-legal] >> nth=0")
        elif special and seat == 0:
            draw(night, page, next(iter(special.spots.values()))[-1].move)
        else:
            tap(page, f'{at_rest} [data-key="done"][data-move]', despite_warning=bool(ready))


def fill_in_pad(page, move):
    for number, exits in enumerate(move["networks"], 1):
        page.get_by_label(f"Exits in network {number}", exact=True).fill(str(exits))
    for key, count in move["counts"].items():
        page.fill(f'.pad [name="{key}"]', str(count))


def copy_in(night, page, seat, board):
    page.get_by_label("Copy my board in").check()
    known = night.state.sheets[seat].board.marks
    for at, mark in board.marks.items():
        if at not in known:
            draw(night, page, {"seat": seat, "use": f"copy-{mark.name}", "cells": [at]})
    for at, tile in board.tiles.items():
        use = f"copy-{piece_of(tile).id}"
        draw(night, page, {"seat": seat, "use": use, "cells": [at], "tile": tile})
