"""Telling the rules how large a rig's pieces are."""

from trestle.sdk import IllegalMove, Move
from trestle.sensing.rig import Rig

from ..rules import RULES, City, new_city


def plate_size(rig: Rig) -> tuple[float, float] | None:
    """None unless the rig is one plate."""
    return rig.surfaces[0].size_mm if len(rig.surfaces) == 1 and rig.surfaces[0].locates else None


def sizes_move(city: City, rig: Rig) -> Move | None:
    """The rig's sizes replace the usual ones, but not any that the players have set."""
    disc, stick = rig.pieces.disc, rig.pieces.stick
    sizes: dict[str, float | tuple[float, float]] = {
        "stick_mm": stick.length_mm,
        "stick_width_mm": stick.width_mm,
        "stick_height_mm": stick.height_mm,
        "disc_mm": disc.diameter_mm,
        "disc_height_mm": disc.height_mm,
    }
    if table_mm := plate_size(rig):
        sizes["table_mm"] = table_mm
    usual = new_city(city.players).sizes
    changed = {
        name: list(mm) if isinstance(mm, tuple) else mm
        for name, mm in sizes.items()
        if getattr(city.sizes, name) == getattr(usual, name) != mm
    }
    move = {"type": "sizes", **changed}
    try:
        RULES.apply(city, move)
    except IllegalMove:  # beyond what the rules can hold
        return None
    return move if changed else None
