"""The four expansions of the Arcade pack."""

from ..expansion import Expansion
from .galactic_invaders import GalacticInvaders
from .pluck_man import PluckMan
from .rainbow import Rainbow
from .tetromino import Tetromino

EXPANSIONS: dict[str, type[Expansion]] = {
    kind.id: kind for kind in (Expansion, PluckMan, Tetromino, GalacticInvaders, Rainbow)
}
