"""The boxes of the score card, and what five dice are worth in each."""

from collections import Counter

UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")
BOXES = (
    *UPPER,
    *("full-house", "four-of-a-kind", "little-straight", "big-straight", "choice", "yacht"),
)


def points(box: str, faces: tuple[int, ...]) -> int:
    counts = Counter(faces)
    commonest, times = counts.most_common(1)[0]
    worth = {name: face * counts[face] for face, name in enumerate(UPPER, 1)} | {
        "full-house": sum(faces) if sorted(counts.values()) == [2, 3] else 0,
        "four-of-a-kind": 4 * commonest if times >= 4 else 0,
        "little-straight": 30 if set(faces) == {1, 2, 3, 4, 5} else 0,
        "big-straight": 30 if set(faces) == {2, 3, 4, 5, 6} else 0,
        "choice": sum(faces),
        "yacht": 50 if times == 5 else 0,
    }
    return worth[box]


def label(box: str) -> str:
    return box.replace("-", " ").capitalize()
