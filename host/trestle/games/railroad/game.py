"""The plug-in."""

from trestle.sdk import Game, Sticker, StickerSet

from .coach import RailroadCoach
from .opponent import RailroadComputer
from .pages.art.dice import face_svg
from .pages.pages import RailroadPages
from .photos.hook import read_seats_photo
from .referee import RailroadReferee
from .rules import BASE_DICE, CHALLENGE_DICE, DICE, RULES, Die
from .rules.dice import ARCADE_SLOT, ROUTE_SLOTS


def _stickers(die: Die) -> StickerSet:
    faces = tuple(Sticker(face.label, face_svg(face)) for face in die.faces)
    if slots := tuple(n for n in ROUTE_SLOTS if die in (BASE_DICE[n], CHALLENGE_DICE[n])):
        return StickerSet(die.id, die.label, faces, slots)
    return StickerSet(die.id, die.label, faces, (ARCADE_SLOT,), "Arcade")


GAME = Game(
    RULES,
    RailroadPages(),
    RailroadReferee,
    senses="dice",
    stickers=tuple(map(_stickers, DICE.values())),
    demo=f"{__package__}.sandbox:DEMO",
    read_photo=read_seats_photo,
    computer=RailroadComputer(),
    coach=RailroadCoach(),
)
