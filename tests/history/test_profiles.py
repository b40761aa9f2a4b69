"""Who is one player, which record a game sets, and what the owner can change."""

import pytest

from tests.history.playing import RAILROAD, finish, played
from tests.play.playing import ROLL
from trestle.play.access import OWNER
from trestle.store.profiles import profile_id

API = "/api/v1"
ANN, ANNIE, BO = (f"{API}/players/{profile_id(name)}" for name in ("Ann", "Annie", "Bo"))


def records(client, kind=None):
    rows = client.get(f"{API}/records", query_string={"kind": kind}).json
    return {row["name"]: (row["played"], row["won"], row["best"]) for row in rows}


def names(client, query=""):
    return [each["name"] for each in client.get(f"{API}/players?{query}").json]


def merge(client, player, name):
    return client.post(f"{player}/merge", json={"into": profile_id(name)})


def test_case_spacing_and_composition_make_no_other_player(evening, watcher):
    for name, score in [("zoë  b", 3), ("Zoë B", 9), ("ZOE\u0308 B", 5), ("Zoë B", 7), ("", 1)]:
        played(evening, {name: score})
    (zoe,) = watcher.get(f"{API}/players").json
    assert (zoe["name"], zoe["played"], zoe["other_names"]) == ("Zoë B", 4, [])
    (solo,) = watcher.get(f"{API}/players/{zoe['id']}").json["records"]
    assert (solo["kind"], solo["scores"], solo["mean"], solo["won"]) == ("solo", [3, 9, 5, 7], 6, 0)
    assert watcher.get(f"{API}/history/{solo['best_game_id']}").json["players"][0]["score"] == 9
    games = watcher.get(f"{API}/players/{zoe['id']}/games?offset=1&limit=2").json
    assert [each["score"] for each in games] == [5, 9]
    assert (names(watcher, "q=OË"), names(watcher, "q=%25")) == (["Zoë B"], [])


def test_each_kind_of_game_has_records_of_its_own(evening, watcher):
    code = played(evening, {"Ann": 1, "Bo": 0}).code
    played(evening, {"Ann": 2})
    played(evening, {"Ann": 3, "Robby": None})
    (ann,) = evening.start(RAILROAD, ["Ann"], hints=True)
    evening.table.play(ann, ROLL)
    evening.table.ask_for_hint(ann, 0)
    evening.table.undo(ann)
    finish(evening.table, 4)
    played(evening, {"Ann": 40, "Cy": 5}, code=code)
    assert records(watcher, "group") == {"Ann": (1, 1, 1), "Bo": (1, 0, 0)}
    assert records(watcher, "solo") == {"Ann": (1, 0, 2)}
    assert records(watcher, "computer") == {"Ann": (1, 1, 3)}
    assert records(watcher, "assisted") == {"Ann": (1, 0, 4)}
    assert records(watcher, "coded") == {"Cy": (1, 0, 5)}
    assert records(watcher) == {"Ann": (2, 1, 2), "Bo": (1, 0, 0)}
    assert watcher.get(f"{ANN}/games").json[0]["kind"] == "repeat"
    assert sorted(names(watcher)) == ["Ann", "Bo", "Cy"]
    assert watcher.get(f"{API}/records?kind=repeat").json["code"] == "malformed"


def test_a_merge_holds_for_later_games_and_can_be_taken_back(evening, owner):
    for name, score in [("Annie", 9), ("annie", 1), ("Ann", 5), ("A.", 2)]:
        played(evening, {name: score})
    merge(owner, f"{API}/players/{profile_id('A.')}", "Annie")
    assert merge(owner, ANNIE, "Ann").json["other_names"] == ["A.", "Annie"]
    played(evening, {"a.": 7})
    assert records(owner) == {"Ann": (5, 0, 9)}
    assert owner.get(ANNIE).json["name"] == "Ann"
    assert evening.history.page()[0].players[0].name == "a."
    assert owner.post(f"{ANN}/separate", json={"name": "ANNIE"}).status_code == 204
    assert records(owner) == {"Ann": (3, 0, 7), "Annie": (2, 0, 9)}


def test_a_game_in_which_two_merged_players_met_counts_once(evening, owner):
    played(evening, {"Ann": 4, "Annie": 6, "Bo": 5})
    asking = owner.get(f"/history/players?merge={profile_id('Annie')}").text
    assert asking.count("The two sat together in 1 game,") == 2
    ann = merge(owner, ANNIE, "Ann").json
    assert (ann["name"], ann["other_names"], ann["played"]) == ("Ann", ["Annie"], 1)
    assert records(owner) == {"Ann": (1, 1, 6), "Bo": (1, 0, 5)}
    assert [each["seat"] for each in owner.get(f"{ANN}/games").json] == [1]


def test_removing_a_player_keeps_the_games_and_everyone_elses_records(evening, owner):
    played(evening, {"Annie": 1})
    game_id = played(evening, {"Ann": 4, "Bo": 6}).id
    merge(owner, ANNIE, "Ann")
    evening.table.rematch(OWNER)
    assert owner.delete(ANN).json["sentence"] == "Ann is in a game at Table 1 just now."
    evening.table.stop(OWNER)
    assert "Ann" in owner.get(f"/history/{game_id}").text
    assert owner.delete(ANN).status_code == 204
    assert records(owner) == {"Bo": (1, 1, 6)}
    for path in ("/", "/history", f"/history/{game_id}", f"{API}/results.csv"):
        assert "Ann" not in owner.get(path).text, path
    assert owner.get(ANN).json["code"] == owner.get(ANNIE).json["code"] == "no-such-player"
    played(evening, {"Annie": 2})
    assert records(owner)["Annie"] == (1, 0, 2)


@pytest.mark.parametrize("by_owner", [False, True])
def test_a_refused_change_leaves_the_players_as_they_were(evening, owner, watcher, by_owner):
    played(evening, {"Ann": 4, "Bo": 6})
    client = owner if by_owner else watcher
    answers = [
        merge(client, ANN, "ann"),
        merge(client, ANN, "Nobody"),
        client.post(f"{ANN}/separate", json={"name": "Bo"}),
        client.delete(ANNIE),
    ]
    causes = ["same-player", "no-such-player", "not-merged", "no-such-player"]
    assert [each.json["code"] for each in answers] == (causes if by_owner else ["owner-only"] * 4)
    assert records(watcher) == {"Bo": (1, 1, 6), "Ann": (1, 0, 4)}


def test_profiles_outlast_the_plug_in_of_their_game(evening):
    game_id = played(evening, {"Ann": 4, "Bo": 6}).id
    evening.games = [game for game in evening.games if game.rules.id != RAILROAD]
    evening.restart_host()
    client = evening.app().test_client()
    assert records(client) == {"Bo": (1, 1, 6), "Ann": (1, 0, 4)}
    for path in ("/history/records", BO.replace(API, "/history"), f"/history/{game_id}"):
        assert RAILROAD in client.get(path).text, path
    assert "Daily challenge" not in client.get("/").text
    assert client.get(f"{API}/daily/{RAILROAD}").json["code"] == "unknown-game"
