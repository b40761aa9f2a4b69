"""Tokyo Highway in `trestle demo`: a city that a visitor can build on, and knock down."""

from pathlib import Path

from trestle.sdk.demo import Demo

from .sandbox import HighwaySandbox

DEMO = Demo(
    players=3,
    variants=({"variant": "basic"}, {"variant": "missions"}),
    gather=HighwaySandbox,
    invitation="Knock a road down",
    static=Path(__file__).with_name("static"),
)
