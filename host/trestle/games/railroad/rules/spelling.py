"""A number as characters that can be read aloud and typed. Codes outlive releases: change nothing.

The last two characters make the whole leave 1 when divided by a prime. That catches every wrong
character and every swap of two, and all but 1 in 839 of other slips.
"""

import unicodedata

from trestle.sdk import IllegalMove

ALPHABET = "0123456789ACDEFGHJKMNPQRTVWXY"
BASE = len(ALPHABET)
CHECK_CHARS = 2
GROUP_CHARS = 3
_PRIME = 839
_LOOK_ALIKES = str.maketrans("OILZSBU", "011258V")


def length_for(count: int) -> int:
    """Of a code that can hold any number below `count`, in whole groups."""
    length = GROUP_CHARS
    while BASE ** (length - CHECK_CHARS) < count:
        length += GROUP_CHARS
    return length


def spell(number: int, length: int) -> str:
    number *= BASE**CHECK_CHARS
    number += (1 - number) % _PRIME
    text = "".join(ALPHABET[number // BASE**place % BASE] for place in reversed(range(length)))
    return "-".join(text[at : at + GROUP_CHARS] for at in range(0, length, GROUP_CHARS))


def unspell(typed: str) -> tuple[int, int]:
    """The number and the code's length. Case, spaces, punctuation and look-alikes do not matter."""
    plain = unicodedata.normalize("NFKC", typed).upper().translate(_LOOK_ALIKES)
    text = [each for each in plain if unicodedata.category(each)[0] not in "CPZ"]
    number = 0
    for each in text:
        if each not in ALPHABET:
            raise IllegalMove("bad-code", f"No dice code has the character {each!r}.")
        number = number * BASE + ALPHABET.index(each)
    if not text or len(text) % GROUP_CHARS:
        raise IllegalMove(
            "bad-code",
            f"A dice code is in groups of three, and that has {len(text)} characters. "
            "Is one missing?",
        )
    if number % _PRIME != 1 or number % BASE**CHECK_CHARS >= _PRIME:
        raise mistyped()
    return number // BASE**CHECK_CHARS, len(text)


def mistyped() -> IllegalMove:
    return IllegalMove("bad-code", "That dice code has a slip in it. Check each character.")
