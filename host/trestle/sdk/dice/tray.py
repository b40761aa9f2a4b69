"""Dice with pips, for a TV or a phone."""

from collections.abc import Sequence

from markupsafe import Markup

from trestle.sdk.dice.referee import DiceReport
from trestle.sdk.dice.wording import CAPTIONS
from trestle.sdk.templates import render

_PIPS = ("4", "08", "048", "0268", "02468", "023568")  # places on a grid of three by three


def pips(face: int) -> Markup:
    """A complete SVG of a face from 1 to 6."""
    return render("trestle/pips.svg", places=map(int, _PIPS[face - 1]))


def dice_tray(report: DiceReport | None, faces: Sequence[int], controls: bool = False) -> Markup:
    """`faces` are those that stand, by slot; 0 for none. `controls` lets a phone stand in."""
    shown = {"faces": faces, "controls": controls, "pips": pips, "captions": CAPTIONS}
    return render("trestle/tray.html", report=report or DiceReport(), **shown)
