"""Dice codes: their spelling, their derivation, and the games that they bring back."""

from collections import Counter
from datetime import date, timedelta
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trestle.games.railroad.game import GAME
from trestle.games.railroad.rules import EXPANSIONS, RULES
from trestle.games.railroad.rules.codes import read_code
from trestle.games.railroad.rules.spelling import ALPHABET, spell
from trestle.games.railroad.sim.player import RailroadPlayer, random_roll
from trestle.sdk import IllegalMove, MemoryTable, Sensors

CODE = RULES.codes.daily(date(2027, 1, 15))
# People have written these down. A release that changes one is wrong.
DAYS = {"2027-01-15": "MHR-7QV-H4G", "2028-02-29": "224-WT7-C4D", "2100-12-31": "K5M-788-7G0"}
RELEASED = [
    (
        "MHR-7QV-H4G",
        "none base publisher path random random random",
        "5541 1462 5411 3112 5431 6116 4414",
        129090671981742,
    ),
    (
        "04W-VE4-1DE-E6R",
        "galactic-invaders challenge leaflet trail random K random",
        "26244 51256 32253 33243 43422 43313 53155",
        75557821731685,
    ),
    (
        "005-W1G-YJD-RRD-863-PYT",
        "none base publisher path random random random",
        "2513 1443 6421 4143 5163 3625 1311",
        0,
    ),
    (
        "7FD-R2P-6CD-M4N-YVT-V2F-ATH-V0W-WPQ-541",
        "rainbow challenge publisher path C A L",
        "16514 62461 52444 23161 43144 61166",
        140737488367673,
    ),
]


def table_with(players=1, seed=0, **options):
    return MemoryTable(GAME, players, options, Sensors(), seed)


def by_the_host(table):
    table.command({"type": "roll"})


def play(table, roll=by_the_host, rolls=99):
    while not table.view.finished and (table.state.drawing or table.state.rolls < rolls):
        if table.state.drawing:
            table.play(RailroadPlayer(table.state.drawing[0]).next_move(table.state))
        else:
            roll(table)
    return table


def all_that_chance_did(table):
    """Real boards are left to nobody, so only the dice and the deal are played."""
    state = table.state
    dice = [
        [face and die.faces[face - 1].id for die, face in zip(state.dice, faces, strict=True)]
        for faces in (*state.past, state.faces)
    ]
    marks = state.seed if state.setup.expansion.id in ("galactic-invaders", "rainbow") else None
    return dice, [goal.card for goal in state.sheets[0].cards], marks, state.setup.expansion


def rolled_through(table, roll=by_the_host):
    """On a real board, which needs no drawing."""
    table.play({"type": "board", "seat": 0, "real": True})
    while table.state.wanted:
        roll(table)
    table.play({"type": "pad", "seat": 0})
    return table


@pytest.mark.parametrize(("code", "options", "rounds", "chance"), RELEASED)
def test_released_codes_keep_their_meaning(code, options, rounds, chance):
    read = read_code(code)
    assert " ".join(read.options[key] for key in RULES.codes.fixes) == options
    assert " ".join("".join(map(str, faces)) for faces in read.rounds) == rounds
    assert read.chance == chance


def test_every_release_derives_the_same_days():
    assert {day: RULES.codes.daily(date.fromisoformat(day)) for day in DAYS} == DAYS


def test_ten_years_of_days_differ_and_their_dice_are_fair():
    codes = {RULES.codes.daily(date(2027, 1, 1) + timedelta(days)) for days in range(3650)}
    assert len(codes) == 3650
    pairs = Counter(faces[:2] for code in sorted(codes)[::10] for faces in read_code(code).rounds)
    expected = pairs.total() / 36
    chi_squared = sum((pairs[p] - expected) ** 2 / expected for p in product(range(1, 7), repeat=2))
    assert chi_squared < 66.6  # of 35 degrees of freedom, 1 time in 1,000


@pytest.mark.parametrize(
    "typed",
    [
        "0125 8V",
        "o-i-z-s-b-u",
        " OL2\t58v.\n",
        "\uff10\uff11\uff12\u2013\u200b58V",
    ],
)
def test_case_spacing_and_look_alikes_make_no_other_code(typed):
    codes = (spell(int("0125", 29) * 29**3 + 8 * 29**2 + 25 * 29 + n, 9) for n in range(29))
    code = next(each for each in codes if _is_code(each))
    assert code.startswith("012-58V")
    assert read_code(typed + code[-3:]).text == code


def _is_code(text):
    try:
        read_code(text)
    except IllegalMove as refusal:
        return refusal.code != "bad-code"
    return True


@pytest.mark.parametrize("code", [each[0] for each in RELEASED])
def test_no_wrong_missing_extra_or_swapped_character_gives_another_game(code):
    text = code.replace("-", "")
    slips = set()
    for at, new in product(range(len(text) + 1), ["", *ALPHABET]):
        slips |= {text[:at] + new + text[at + 1 :], text[:at] + new + text[at:]}
    for a, b in combinations(range(len(text)), 2):
        slips.add(text[:a] + text[b] + text[a + 1 : b] + text[a] + text[b + 1 :])
    slips |= {text[:cut] for cut in range(len(text))} | {"000" + text}
    assert [slip for slip in slips if _is_code(slip)] == [text]


@given(st.text(max_size=40) | st.builds(spell, st.integers(0), st.sampled_from(range(3, 40, 3))))
def test_any_text_is_a_game_or_is_refused(text):
    try:
        RULES.start(1, {"code": text})
    except IllegalMove as refusal:
        assert refusal.code in ("bad-code", "same-goal")  # noqa: PT017


@pytest.mark.parametrize("real", [False, True], ids=["the host's dice", "real dice"])
@pytest.mark.parametrize("core", ["base", "challenge"])
@pytest.mark.parametrize("expansion", EXPANSIONS)
def test_a_finished_games_code_brings_back_all_its_chance(expansion, core, real):
    random = Random(f"{expansion} {core}")
    options = {"expansion": expansion, "core": core, "loops": random.choice(["path", "trail"])}
    options["ruleset"] = "leaflet" if expansion != "none" and core == "base" else "publisher"
    roll = (lambda table: table.play(random_roll(table.state, random))) if real else by_the_host
    first = rolled_through(table_with(seed=random.getrandbits(53), **options), roll)
    code = first.view.code
    again = rolled_through(table_with(code=code.lower()))
    assert all_that_chance_did(again) == all_that_chance_did(first)
    assert {key: again.view.options[key] for key in options} == options
    assert again.view.code == code
    assert len(code.replace("-", "")) in (range(18, 34) if real else [9])


def test_the_same_play_of_a_code_draws_the_same_board_with_its_aliens_and_named_goal():
    first = play(table_with(seed=5, expansion="galactic-invaders", core="challenge", goal_2="K"))
    again = play(table_with(code=first.view.code))
    assert len(first.view.code) == len("123-456-789-ACD")
    assert RULES.describe(again.state) == RULES.describe(first.state)


@pytest.mark.parametrize("corrected_roll", [1, 6])
def test_a_corrected_die_is_in_the_code_as_corrected(corrected_roll):
    def roll(table):
        by_the_host(table)
        if table.state.rolls == corrected_roll:
            table.play({"type": "correct", "slot": 0, "face": table.state.faces[0] % 6 + 1})

    first = rolled_through(table_with(expansion="rainbow", core="challenge"), roll)
    again = rolled_through(table_with(code=first.view.code))
    assert all_that_chance_did(again) == all_that_chance_did(first)


def test_a_codes_dice_cannot_be_set_thrown_or_corrected():
    table = MemoryTable(GAME, 2, {"code": CODE})
    right = list(read_code(CODE).rounds[0])
    table.throw({0: 1, 1: 1, 2: 1, 3: 1})
    assert (table.moves, table.report.trouble, table.report.may_keep) == ([], (), False)
    for change in (
        lambda: table.command({"type": "set", "slot": 0, "face": 1}),
        lambda: table.command({"type": "keep"}),
        lambda: table.play({"type": "roll", "faces": [right[0] % 6 + 1, *right[1:]]}),
        lambda: (by_the_host(table), table.play({"type": "correct", "slot": 0, "face": 1})),
    ):
        with pytest.raises(IllegalMove, match="come from its code"):
            change()
    assert [move["faces"] for move in table.moves] == [right]


def test_a_solo_game_with_a_code_rolls_by_itself_beside_electronic_dice():
    table = MemoryTable(GAME, 1, {"code": CODE, "auto_roll": True})
    table.tick(0)
    assert table.state.faces == read_code(CODE).rounds[0]


@pytest.mark.parametrize(
    ("players", "code", "undone", "foreseen"),
    [(1, "", 2, set()), (1, "", 3, {0}), (2, CODE, 3, {1}), (2, "", 3, set())],
    ids=["only Done again", "drawn again", "one seat of two", "friends with fresh dice"],
)
def test_an_undone_roll_comes_again_and_marks_whoever_used_it(players, code, undone, foreseen):
    table = play(table_with(players, code=code), rolls=1)
    by_the_host(table)
    seen = table.state.faces
    for _ in range(undone):
        table.undo()
    assert ("sets no record" in play(table, rolls=1).report.text) == bool(code or players == 1)
    by_the_host(table)
    assert (table.state.faces, RULES.codes.foreseen(table.state)) == (seen, foreseen)
