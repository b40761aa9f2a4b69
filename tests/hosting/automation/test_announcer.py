"""What any program hears of a table."""

import json
import re
from collections import Counter

import pytest

from tests.hosting.automation.home import BLUE, DISMISS, FALL, PENALTY, PINK, REBUILT, RED, road
from tests.hosting.automation.house import MANUAL
from tests.play.playing import play_to_the_end
from trestle.play.access import OWNER


def test_every_table_repeats_its_state_and_never_all_at_once(home, evening):
    for _ in range(49):
        evening.venue.add_table(OWNER, "")
    home.begin()
    home.advance(3)
    heard, most_in_a_tick = Counter(), 0
    for _ in range(30):
        home.wire.sent.clear()
        home.advance()
        heard.update(topic for topic, _ in home.wire.sent if topic.endswith("/state"))
        most_in_a_tick = max(most_in_a_tick, len(home.wire.sent))
    assert heard == {f"trestle/v1/tables/{n}/state": 1 for n in range(1, 51)}
    assert most_in_a_tick < 15
    idle = home.news("state", "50", seconds=3)[-1]
    assert [idle[key] for key in ("name", "game", "turn", "players")] == [
        "Table 50",
        None,
        None,
        [],
    ]

    evening.venue.remove_table(OWNER, "50")
    assert home.news("state", "50", seconds=6) == []


def test_the_manual_shows_a_real_state_and_names_every_key(home):
    home.begin()
    example = json.loads(re.search(r"```json\n(.+?)```", MANUAL, re.S)[1])
    state = json.loads([p for topic, p in home.wire.sent if topic.endswith("/state")][-1])
    assert state | {"game_id": example["game_id"]} == example
    home.play(FALL, DISMISS)
    rows = dict(re.findall(r"^\| `([a-z-]+)` \|(.+)", MANUAL.partition("```json")[0], re.M))
    sent = {
        t.split("/")[-1]: p
        for t, p in home.wire.sent
        if re.fullmatch(r"trestle/v1/tables/1/[^/]+", t)
    }
    assert sent.keys() == rows.keys()
    for kind in sent.keys() - {"state"}:
        keys = json.loads(sent[kind]).keys() - {"v", "table", "game", "game_id"}
        assert [key for key in keys if f"`{key}`" not in rows[kind]] == []


def test_each_turn_is_announced_once(home, evening):
    home.begin()
    evening.table.rename(OWNER, 1, "Bea")
    home.play(road(1))
    evening.table.undo(OWNER)
    home.play(FALL, PENALTY, REBUILT)
    evening.table.stop(OWNER)
    assert [(turn["name"], turn["rgb"]) for turn in home.news("turn")] == [
        (None, None),  # anyone may begin
        ("Bo", PINK),
        ("Ann", BLUE),
        ("Bea", PINK),
        (None, None),
        ("Bea", PINK),
        (None, None),
    ]


@pytest.mark.parametrize(("names", "seat"), [(["Ann", "Bo"], None), (["Ann"], 0)])
def test_where_the_turn_does_not_pass_each_round_is_one(home, evening, names, seat):
    play_to_the_end(evening, evening.start("railroad-ink", names))
    rounds = [(seat, f"Round {n} of 7") for n in range(1, 8)]
    assert [(turn["player"], turn["status"]) for turn in home.news("turn")] == [
        (seat, "Ready to roll"),
        *rounds,
        (None, "Game over"),
    ]


@pytest.mark.parametrize(
    ("steps", "outcome"),
    [
        ([PENALTY, REBUILT], "confirmed"),
        ([DISMISS], "dismissed"),
        ([PENALTY, "undo", DISMISS], "dismissed"),
        (["undo"], "undone"),
        ([PENALTY, "undo", "undo"], "undone"),
        (["stop"], "stopped"),
        ([PENALTY, "stop"], "stopped"),
        (["restart", DISMISS], "dismissed"),
        ([PENALTY, "restart", REBUILT], "confirmed"),
    ],
)
def test_however_a_collapse_ends_the_lamp_does_not_stay_red(home, evening, steps, outcome):
    home.begin()
    home.play(FALL)
    for step in steps:
        assert home.news("collapse-end") == []
        assert home.house.lamp == RED
        if step == "restart":
            home.restart_host()
        elif isinstance(step, str):
            getattr(evening.table, step)(OWNER)
        else:
            evening.table.play(OWNER, step)
    assert [each["outcome"] for each in home.news("collapse-end")] == [outcome]
    assert home.house.lamp == (None if outcome == "stopped" else PINK)
    assert home.news("state", seconds=3)[-1]["collapse"] is None


def test_a_collapse_that_an_undo_brings_back_ends_again(home, evening):
    home.begin()
    home.play(FALL, DISMISS)
    evening.table.undo(OWNER)
    assert home.news("state")[-1]["collapse"] == "alarm"
    home.play(PENALTY, REBUILT)
    assert [each["outcome"] for each in home.news("collapse-end")] == ["confirmed"]


def test_a_table_is_not_called_idle_while_its_game_is_replayed(home, evening):
    home.begin()
    home.news("state")
    jobs = []
    evening.replay_aside = jobs.append
    home.restart_host()
    evening.venue.rename_table(OWNER, "1", "Window")
    assert home.news("state", seconds=4) == []
    jobs.pop()()
    assert [state["status"] for state in home.news("state")] == ["Bo to build"]


def test_the_state_is_sent_as_soon_as_the_broker_is_back(home):
    home.begin()
    home.play(FALL)
    home.wire.connection = 0
    home.play(DISMISS)
    home.news("state")
    home.wire.connection = 2
    assert [state["collapse"] for state in home.news("state")] == [None]
