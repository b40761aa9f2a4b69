"""Railroad Ink in `trestle demo`: a tray of dice that a visitor can roll, and try to cheat with."""

from pathlib import Path

from trestle.sdk.demo import Demo

from .sandbox import RailroadSandbox

_EXPANSIONS = ("pluck-man", "tetromino", "galactic-invaders", "rainbow")

DEMO = Demo(
    players=3,
    variants=(
        *({"core": "base", "expansion": expansion} for expansion in _EXPANSIONS),
        {"core": "challenge", "expansion": "none"},
    ),
    gather=RailroadSandbox,
    invitation="Roll the dice",
    static=Path(__file__).with_name("static"),
)
