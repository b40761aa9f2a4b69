"""Which stickers belong on the die in each slot."""

from trestle.devices.dice import SLOTS
from trestle.sdk import Sticker, StickerSet
from trestle.sdk.dice.tray import pips
from trestle.sdk.game import Catalogue

_PLAIN = StickerSet(
    "plain", "Plain die", tuple(Sticker(str(n), pips(n)) for n in range(1, 7)), SLOTS
)


def stickers_by_slot(games: Catalogue) -> list[list[StickerSet]]:
    sets = [each for game in games.values() for each in game.stickers]
    return [[each for each in sets if slot in each.slots] or [_PLAIN] for slot in SLOTS]
