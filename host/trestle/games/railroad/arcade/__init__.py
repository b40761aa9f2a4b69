"""The four expansions of the Arcade pack."""

from trestle.games.railroad.arcade.galactic_invaders import GalacticInvaders
from trestle.games.railroad.arcade.pluck_man import PluckMan
from trestle.games.railroad.arcade.rainbow import Rainbow
from trestle.games.railroad.arcade.tetromino import Tetromino
from trestle.games.railroad.expansion import Expansion

EXPANSIONS: dict[str, type[Expansion]] = {
    kind.id: kind for kind in (Expansion, PluckMan, Tetromino, GalacticInvaders, Rainbow)
}
