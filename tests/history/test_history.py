import csv
import io
import json
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.play.playing import ROLL, play_to_the_end
from tests.support.evening import Evening
from trestle.play.access import OWNER
from trestle.refusals import NotFound, Refusal

NAMES = ["=1+1", "Zoë;@SUM(A1)"]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with closing(Evening(tmp_path_factory.mktemp("played"))) as evening:
        phones = evening.start("railroad-ink", NAMES)
        evening.table.play(phones[0], ROLL | {"faces": [6, 6, 6, 6]})
        evening.table.undo(phones[0])
        play_to_the_end(evening, phones)
        evening.file = evening.history.export(evening.game.id)
        yield evening


def test_a_replay_leaves_out_what_was_undone_and_ends_on_the_result(played):
    replay = played.history.replay(played.game.id)
    assert replay.at(1).state.faces == tuple(ROLL["faces"])
    assert replay.scores[0] == (0, 0)
    assert replay.scores[-1] == tuple(player.score for player in played.game.players)
    assert replay.final.state == played.game.state


def test_records_count_finished_games_only(evening):
    phones = evening.start("railroad-ink", ["Ann", ""])
    play_to_the_end(evening, phones)
    score, won = evening.game.players[0].score, 0 in evening.game.winners
    evening.table.rematch(OWNER)
    evening.table.stop(OWNER)
    (record,) = evening.history.records()
    assert (record.name, record.played, record.won, record.best) == ("Ann", 1, won, score)


def test_pages_of_history_miss_no_game_that_started_in_the_same_instant(evening):
    ids = []
    for _ in range(5):
        evening.start("railroad-ink", [""])
        ids.insert(0, evening.game.id)
        evening.table.stop(OWNER)
    first = evening.history.page(limit=2)
    assert [each.id for each in first + evening.history.page(first[-1].id)] == ids


def test_results_are_safe_in_a_spreadsheet_whichever_separator_it_expects(played):
    text = "".join(played.history.results_csv())
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    assert [row["player"] for row in rows] == ["'=1+1", "Zoë;'@SUM(A1)"]
    assert [int(row["score"]) for row in rows] == [each.score for each in played.game.players]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_export_opens_elsewhere_however_an_editor_saved_it(played, evening, encoding):
    text = json.dumps(json.loads(played.file), indent=4, ensure_ascii=False, sort_keys=True)
    data = f"\r\n{text}\n\n".replace("\n", "\r\n").encode(encoding)
    history = evening.history
    assert history.import_game(data) == history.import_game(data)
    assert history.page() == played.history.page()
    assert json.loads(history.export(played.game.id)) == json.loads(played.file)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"version": 2, "moves": "new shape"}, "version 2 game file"),
        ({"format": "other"}, "not a game that Trestle exported"),
        ({"players": ["Ann"] * 7}, "1 to 6 players"),
        ({"computers": [{"seat": 2, "level": "easy"}]}, "a seat that the game does not have"),
        ({"computers": [{"seat": 1, "level": "=1+1"}]}, r"computers\[0\].level"),
        ({"assisted": [{"seat": 0, "hints": -1}]}, r"assisted\[0\].hints"),
        ({"started_s": "noon"}, "started_s"),
        ({"moves": [{"at_s": 1, "by_hand": True, "move": ROLL}] * 2}, "Move 2 breaks the rules"),
        ({"table": "x" * 3_000_000}, "2,000,000 bytes"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_adds_nothing(played, evening, change, named):
    with pytest.raises(Refusal, match=named):
        evening.history.import_game(json.dumps(json.loads(played.file) | change).encode())
    assert evening.history.page() == []


def test_computers_and_hints_come_through_an_import_a_restart_and_an_export(played, evening):
    marks = {"computers": [{"seat": 1, "level": "easy"}], "assisted": [{"seat": 0, "hints": 2}]}
    file = json.loads(played.file) | marks
    game_id = evening.history.import_game(json.dumps(file).encode())
    evening.restart_host()
    assert json.loads(evening.history.export(game_id)) == file
    rows = csv.DictReader(io.StringIO("".join(evening.history.results_csv())))
    assert [(row["computer"], row["hints"]) for row in rows] == [("", "2"), ("easy", "0")]


def test_a_mangled_file_is_refused_or_replays(played, evening):
    @given(st.integers(0, len(played.file)), st.integers(0, 8), st.binary(max_size=4))
    def mangle(start, length, patch):
        data = played.file[:start] + patch + played.file[start + length :]
        try:
            game_id = evening.history.import_game(data)
        except Refusal as refusal:
            assert refusal.sentence  # noqa: PT017
        else:
            assert evening.history.replay(game_id).final.finished

    mangle()


def test_only_the_owner_deletes_and_never_a_game_in_play(evening, bearing, watcher):
    (ann,) = evening.start("railroad-ink", ["Ann"])
    game_id, history = evening.game.id, evening.history
    with pytest.raises(Refusal, match="Stop it first"):
        history.delete(game_id)
    evening.table.stop(ann)
    for attempt in (
        bearing(ann.token).delete(f"/api/v1/history/{game_id}"),
        watcher.post("/api/v1/history"),
    ):
        assert attempt.json["code"] == "owner-only"
    history.delete(game_id)
    assert evening.game is None
    with pytest.raises(NotFound):
        history.replay(game_id)


def test_records_ignore_letter_case_count_no_solo_win_and_cannot_be_renamed(evening):
    for names in (["Ann"], ["Ann"], ["ANN", ""]):
        phones = evening.start("railroad-ink", names)
        play_to_the_end(evening, phones)
    with pytest.raises(Refusal, match="in the records"):
        evening.table.rename(phones[0], 0, "Eve")
    (record,) = evening.history.records()
    assert (record.name, record.played, record.won) == ("Ann", 3, 0 in evening.game.winners)
