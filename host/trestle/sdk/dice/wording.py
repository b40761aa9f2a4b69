"""What the screen says about the coming roll."""

from collections.abc import Mapping, Sequence

from trestle.sdk.dice.die import Status

# What is wrong with one die, and with several.
TROUBLES: Mapping[Status, tuple[str, str]] = {
    "flat": ("has a flat battery", "have flat batteries"),
    "missing": ("is not answering", "are not answering"),
    "cocked": ("is cocked", "are cocked"),
    "turned": ("was turned over after it landed", "were turned over after they landed"),
    "late": ("was rolled too early", "were rolled too early"),
    "unrolled": ("was not rolled", "were not rolled"),
}

# In words on the die, so that colour is not the only sign of trouble.
CAPTIONS = {
    "late": "Too early",
    "cocked": "Cocked",
    "turned": "Turned",
    "unrolled": "Not rolled",
    "missing": "Missing",
    "flat": "Flat battery",
}


def about_roll(statuses: Mapping[int, Status], names: Mapping[int, str]) -> str:
    """Describe an awaited roll, given the status of each of its dice by slot."""

    def slots(*wanted: Status) -> list[int]:
        return [slot for slot, status in statuses.items() if status in wanted]

    if slots("moving"):
        return "Rolling…"
    if troubled := slots(*TROUBLES):
        findings = [
            f"{_sentence_case(_named(found, names))} {verbs[len(found) > 1]}."
            for status, verbs in TROUBLES.items()
            if (found := slots(status))
        ]
        them = "them" if len(troubled) > 1 else "it"
        if len(slots("flat", "missing")) == len(troubled):
            return " ".join([*findings, f"Set {them} on a phone."])
        return " ".join([*findings, f"Roll {them} again, or set {them} on a phone."])
    if slots("picked") or (slots("held") and not slots("rolled")):
        return "Roll any of the dice again, or choose them on a phone."
    needed = slots("waiting", "manual")
    if not needed:
        return "Hands off: the roll locks in a moment."
    dice = "the dice" if len(needed) == len(statuses) > 1 else _named(needed, names)
    if slots("waiting"):
        return f"Roll {dice}."
    return f"Set {dice} on a phone, or let Trestle roll."


def _named(slots: Sequence[int], names: Mapping[int, str]) -> str:
    dice = [str(slot + 1) for slot in slots if slot not in names]
    if dice:
        dice[0] = f"{'dice' if len(dice) > 1 else 'die'} {dice[0]}"
    dice += [names[slot] for slot in slots if slot in names]
    return " and ".join(filter(None, [", ".join(dice[:-1]), dice[-1]]))


def _sentence_case(text: str) -> str:
    return text[0].upper() + text[1:]
