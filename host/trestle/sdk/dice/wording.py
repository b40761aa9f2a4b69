"""What the screen says about the coming roll."""

from collections.abc import Mapping, Sequence

from trestle.games.railroad.rules.dice import ARCADE_SLOT
from trestle.sdk.dice.die import Status

EARLY_ROLL = "That roll does not count: players are still drawing."

# What is wrong with one die, and with several.
TROUBLES: Mapping[Status, tuple[str, str]] = {
    "flat": ("has a flat battery", "have flat batteries"),
    "missing": ("is not answering", "are not answering"),
    "cocked": ("is cocked", "are cocked"),
    "turned": ("was turned over after it landed", "were turned over after they landed"),
    "late": ("was rolled too early", "were rolled too early"),
    "unrolled": ("was not rolled", "were not rolled"),
}


def about_roll(statuses: Mapping[int, Status]) -> str:
    """Describe an awaited roll, given the status of each of its dice by slot."""

    def slots(*wanted: Status) -> list[int]:
        return [slot for slot, status in statuses.items() if status in wanted]

    if slots("moving"):
        return "Rolling…"
    if troubled := slots(*TROUBLES):
        findings = [
            f"{_sentence_case(_named(found))} {verbs[len(found) > 1]}."
            for status, verbs in TROUBLES.items()
            if (found := slots(status))
        ]
        them = "them" if len(troubled) > 1 else "it"
        if len(slots("flat", "missing")) == len(troubled):
            return " ".join([*findings, f"Set {them} on a phone."])
        return " ".join([*findings, f"Roll {them} again, or set {them} on a phone."])
    needed = slots("waiting", "manual")
    if not needed:
        return "Hands off: the roll locks in a moment."
    dice = "the dice" if len(needed) == len(statuses) > 1 else _named(needed)
    if slots("waiting"):
        return f"Roll {dice}."
    return f"Set {dice} on a phone, or let Trestle roll."


def _named(slots: Sequence[int]) -> str:
    words = [str(slot + 1) for slot in slots if slot != ARCADE_SLOT]
    if words:
        words[0] = f"{'dice' if len(words) > 1 else 'die'} {words[0]}"
    if ARCADE_SLOT in slots:
        words.append("the Arcade die")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _sentence_case(text: str) -> str:
    return text[0].upper() + text[1:]
