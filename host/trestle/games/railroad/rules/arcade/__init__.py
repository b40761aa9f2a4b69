"""The four expansions of the Arcade pack."""

from .galactic_invaders import GalacticInvaders
from .pluck_man import PluckMan
from .rainbow import Rainbow
from .tetromino import Tetromino
from ..expansion import Expansion

EXPANSIONS: dict[str, type[Expansion]] = {
    kind.id: kind for kind in (Expansion, PluckMan, Tetromino, GalacticInvaders, Rainbow)
}
