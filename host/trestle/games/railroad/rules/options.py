"""The set-up form."""

from trestle.sdk import HINTS_OPTION, Choice, IllegalMove, Option, Options

from .arcade import EXPANSIONS
from .codes import read_code
from .goals import GOAL_KEYS, GOALS, RANDOM_GOAL
from .state import Setup

_GOAL_CHOICES = (
    Choice(RANDOM_GOAL, "Deal one"),
    *(Choice(card, goal.label) for card, goal in GOALS.items()),
)

OPTIONS = (
    Option(
        "code",
        "Dice code",
        "To play the dice of another game, by its rules. Leave it empty for fresh dice.",
        "",
    ),
    Option(
        "expansion",
        "Arcade expansion",
        "Adds a fifth die and one more way to score.",
        "none",
        tuple(Choice(kind.id, kind.title) for kind in EXPANSIONS.values()),
    ),
    Option(
        "core",
        "Core set",
        "Challenge has other dice, buildings on the board and three goal cards.",
        "base",
        (Choice("base", "Deep Blue or Blazing Red"), Choice("challenge", "Challenge")),
    ),
    Option(
        "real_boards",
        "Start on real boards",
        "Everyone draws with a marker, and the rounds follow the dice. Anyone can still switch to "
        "a phone before the first roll.",
        False,
    ),
    Option(
        "auto_roll",
        "Roll by itself when I play alone",
        "Also against computers. Turn it off to type in real dice. A table with electronic dice "
        "waits for them.",
        False,
        suggested=True,
    ),
    HINTS_OPTION,
    Option(
        "ruleset",
        "Arcade rules",
        "By the leaflet, Pluck-Man is compulsory, Tetromino is optional, the Invaders die comes "
        "last and shields on an Attack, and clouds go left, not right.",
        "publisher",
        (Choice("publisher", "Publisher's description"), Choice("leaflet", "Leaflet")),
        group="Rule variants",
        confirmed=False,
    ),
    Option(
        "loops",
        "Loops in a longest line",
        "A ring of four cells counts 4 if no cell may repeat, and 5 if one may.",
        "path",
        (Choice("path", "No cell counts twice"), Choice("trail", "A line may cross itself")),
        group="Rule variants",
        confirmed=False,
    ),
    *(
        Option(
            key,
            f"Goal {number}",
            "Challenge only. Name a card from your box, or have one dealt with the first roll.",
            RANDOM_GOAL,
            _GOAL_CHOICES,
            group="Challenge goals",
        )
        for number, key in enumerate(GOAL_KEYS, 1)
    ),
)


def setup_from(options: Options) -> Setup:
    if code := str(options.get("code", "")).strip():
        options = {**options, **read_code(code).options}
    chosen = {option.key: str(options.get(option.key, option.default)) for option in OPTIONS}
    challenge = chosen["core"] == "challenge"
    cards = [None if chosen[key] == RANDOM_GOAL else chosen[key] for key in GOAL_KEYS if challenge]
    if any(card and cards.count(card) > 1 for card in cards):
        raise IllegalMove("same-goal", "Pick three different goals.")
    expansion = EXPANSIONS[chosen["expansion"]](leaflet=chosen["ruleset"] == "leaflet")
    auto_roll = bool(options.get("auto_roll"))
    return Setup(
        expansion, challenge, chosen["loops"], tuple(cards), auto_roll, chosen["code"].strip()
    )
