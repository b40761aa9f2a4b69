"""The things that a player can draw, as buttons that know where they may go."""

from dataclasses import dataclass

import msgspec
from markupsafe import Markup

from trestle.sdk import Json

from ..rules import Action, SeatView, State
from .art.dice import glyph
from .speech import tile_in_words

_STATUS_WORDS = {"used": "used", "stuck": "fits nowhere", "locked": "not now"}


@dataclass(frozen=True)
class Tool:
    action: Action
    glyph: Markup
    label: str
    offer: str  # JSON for drawing.js; empty unless it can be drawn now
    movable: bool  # it was the last thing drawn, so it can still be moved


def tools(state: State, view: SeatView) -> list[Tool]:
    return [
        Tool(
            action,
            _glyph(state, action),
            ", ".join(filter(None, [action.label, _STATUS_WORDS.get(action.status)])),
            _json(_offer(action)) if action.spots else "",
            movable=view.last is not None and view.last.use == action.use,
        )
        for action in view.actions
    ]


def suggested_use(view: SeatView) -> str:
    """What a tap on the board draws until the player picks something else."""
    if view.last and _just_drew_shape(view):
        return view.last.use  # a shape takes a few tries
    ready = [action for action in view.actions if action.status == "open"]
    preferences = (
        [action for action in ready if action.kind == "university"],
        [action for action in ready if action.kind == "arcade" and view.last is None],
        [action for action in ready if action.required],
        [action for action in ready if action.kind in ("arcade", "factory")],
    )
    return next((actions[0].use for actions in preferences if actions), "")


def hint(state: State, view: SeatView) -> str:
    """How to use the phone, for as long as that is new."""
    if view.status != "drawing" or not suggested_use(view):
        return ""
    if _just_drew_shape(view):
        return "Tap the shape to turn it, or a dot to move it. Then pick a die."
    if state.round > 1:
        return ""
    if view.last and view.last.tile:
        return "Tap the last route again to turn it."
    return "Tap a dot to draw what is picked below."


def _just_drew_shape(view: SeatView) -> bool:
    return view.last_spot is not None and len(view.last_spot.cells) > 1


@dataclass(frozen=True)
class LastStroke:
    offer: str
    turns: bool
    words: str


def last_stroke(view: SeatView) -> LastStroke | None:
    if view.last is None or view.last_spot is None:
        return None
    cells, tile, _ = view.last_spot
    here = [(spot.cells, spot.tile) for spot in view.last.spots.get(cells[0], ())]
    offer = {**_offer(view.last), "cells": cells, "turn": here.index((cells, tile))}
    what = tile_in_words(tile) if tile else view.last.label
    return LastStroke(_json(offer), len(here) > 1, f"{', '.join(cells)}: {what}")


def _offer(action: Action) -> Json:
    """One move in full, and for every cell just what differs: tiles, or a mark's cells."""
    first = next(iter(action.spots.values()))[0]
    return {
        "on": action.on,
        "move": first.move,
        "spots": {
            cell: [spot.tile or spot.cells for spot in spots]
            for cell, spots in action.spots.items()
        },
    }


def _json(offer: Json) -> Markup:
    """For an attribute in single quotes. It holds no player's text, and so no such quote."""
    return Markup(msgspec.json.encode(offer).decode())


def _glyph(state: State, action: Action) -> Markup:
    if action.kind == "arcade" and action.slot is not None:
        return Markup(glyph(None, state.face(action.slot).id))
    return Markup(glyph(action.tile, action.mark))
