"""The dice as the screens show them, and the faces that a player can set one to."""

from dataclasses import dataclass

from markupsafe import Markup

from trestle.sdk import DiceReport
from trestle.sdk.dice.wording import CAPTIONS

from ..rules import Die, Face, State
from ..rules.dice import ARCADE_SLOT
from .art.dice import glyph


@dataclass(frozen=True)
class ShownDie:
    slot: int
    die: Die
    number: int | None  # of the face that counts
    status: str
    lying: int | None = None

    @property
    def name(self) -> str:
        return "Arcade die" if self.slot == ARCADE_SLOT else f"Die {self.slot + 1}"

    @property
    def caption(self) -> str:
        return CAPTIONS.get(self.status, "")

    @property
    def face(self) -> Face | None:
        return self.die.faces[self.number - 1] if self.number else None

    @property
    def glyph(self) -> Markup:
        return _face_glyph(self.face) if self.face else Markup()

    @property
    def choices(self) -> list[tuple[int, Face, Markup]]:
        """Each different face with its number, and first the one that is up on the table."""
        likely = self.die.faces[self.lying - 1] if self.lying else None
        faces = sorted(dict.fromkeys(self.die.faces), key=lambda face: face != likely)
        return [(self.die.faces.index(face) + 1, face, _face_glyph(face)) for face in faces]


def _face_glyph(face: Face) -> Markup:
    return Markup(glyph(face.tile, face.id))


def standing_dice(state: State, report: DiceReport) -> list[ShownDie]:
    """This round's roll."""
    # Once the next roll is under way, how a die lies says nothing about this one.
    lying = {} if report.awaiting else {die.slot: die.lying for die in report.dice}
    return [
        ShownDie(slot, state.dice[slot], number, "locked", lying.get(slot))
        for slot, number in enumerate(state.faces)
        if number
    ]


def landing_dice(state: State, report: DiceReport) -> list[ShownDie]:
    """The roll that is awaited, as far as it has got."""
    return [
        ShownDie(die.slot, state.dice[die.slot], die.face, die.status, die.lying)
        for die in report.dice
        if die.status != "idle"
    ]


@dataclass(frozen=True)
class Tray:
    dice: list[ShownDie]
    earlier: list[ShownDie]  # the roll that players on real boards may still be drawing
    landing: bool
    text: str


def tray(state: State, report: DiceReport) -> Tray:
    standing, landing = standing_dice(state, report), landing_dice(state, report)
    text = report.text
    if not landing:
        return Tray(standing, [], False, text)
    if not (standing and any(sheet.real and not sheet.skipped for sheet in state.sheets)):
        return Tray(landing, [], True, text)
    # Nobody tells us when a real board is finished, so its dice stay until others land.
    if any(die.number or die.status == "cocked" for die in landing):
        return Tray(landing, standing, True, text)
    if all(die.status in ("waiting", "manual") for die in landing):
        text = f"Once the real boards are ready, {text[0].lower()}{text[1:]}"
    return Tray(standing, [], False, text)
