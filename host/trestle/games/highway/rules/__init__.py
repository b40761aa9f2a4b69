"""The rules of Tokyo Highway: the basic game and the mission variant."""

from .building import OVERRULABLE, BrokenRule, Build, builds, open_ends, reach_mm
from .city import City, Collapse, owner_of
from .collapses import propose_penalty, rebuild_order
from .corrections import has_agreed_cars, rulings, types_used, was_overruled
from .crossings import open_sides
from .highway_rules import RULES, new_city
from .missions import MissionClaim
from .moves import Payment
from .news import payment_text, proposal_text
from .phrases import explain, explain_unpaid, piece_name
from .pieces import (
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
from .play import preview
from .settings import Settings, default_options
