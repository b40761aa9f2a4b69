"""The rules of Tokyo Highway: the basic game and the mission variant."""

from trestle.games.highway.building import (
    OVERRULABLE,
    BrokenRule,
    Build,
    builds,
    open_ends,
    reach_mm,
)
from trestle.games.highway.city import City, Collapse, owner_of
from trestle.games.highway.collapses import propose_penalty, rebuild_order
from trestle.games.highway.corrections import rulings, types_used
from trestle.games.highway.crossings import open_sides
from trestle.games.highway.highway_rules import RULES, new_city
from trestle.games.highway.missions import Claim
from trestle.games.highway.moves import Payment
from trestle.games.highway.news import payment_text
from trestle.games.highway.pieces import (
    CAR_TYPES,
    COLOURS,
    TALLEST,
    Car,
    CityObject,
    Crossing,
    Fault,
    Piece,
    Road,
    Sizes,
    Supply,
)
from trestle.games.highway.play import preview
from trestle.games.highway.settings import Settings, default_options
from trestle.games.highway.words import explain, explain_unpaid, piece_name

__all__ = [
    "CAR_TYPES",
    "COLOURS",
    "OVERRULABLE",
    "RULES",
    "TALLEST",
    "BrokenRule",
    "Build",
    "Car",
    "City",
    "CityObject",
    "Claim",
    "Collapse",
    "Crossing",
    "Fault",
    "Payment",
    "Piece",
    "Road",
    "Settings",
    "Sizes",
    "Supply",
    "builds",
    "default_options",
    "explain",
    "explain_unpaid",
    "new_city",
    "open_ends",
    "open_sides",
    "owner_of",
    "payment_text",
    "piece_name",
    "preview",
    "propose_penalty",
    "reach_mm",
    "rebuild_order",
    "rulings",
    "types_used",
]
