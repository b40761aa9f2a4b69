import pytest

from tests.support.processes import TRESTLE, HostProcess, wait_for

pytestmark = pytest.mark.slow

VISITOR = "a-visitors-own-secret"


def test_the_demo_plays_both_games_to_the_end_even_if_it_is_killed_half_way(tmp_path):
    flags = ("--speed", "200", "--no-browser")
    with HostProcess(tmp_path / "data", *flags, command=(*TRESTLE, "demo")) as demo:
        seen = {"railroad-ink": set(), "tokyo-highway": set()}

        def look():
            tables = demo.call("GET", "/tables", token=VISITOR)[1][:2]
            for table in tables:
                seen[table["game"]].add(tuple(player["score"] for player in table["players"]))
            return tables

        wait_for(lambda: all(table["moves"] > 3 for table in look()), every_s=0.1)
        before = look()
        demo.kill()
        demo.start()
        for was, now in zip(before, look(), strict=True):
            assert (now["game_id"], now["finished"]) == (was["game_id"], False)

        own_game = {"game": "railroad-ink", "players": ["Me"], "seats": [0]}
        assert demo.call("POST", "/tables/3/game", own_game, VISITOR)[0] == 200
        assert demo.call("POST", "/tables/3/commands", {"type": "roll"}, VISITOR)[1]["moves"] == 1

        wait_for(lambda: all(table["finished"] for table in look()), within_s=200, every_s=0.1)
        assert all(len(scores) > 3 for scores in seen.values())
        city = demo.call("GET", f"/history/{before[1]['game_id']}/export", token=VISITOR)[1]
        sensed = [each["move"]["type"] for each in city["moves"] if not each["by_hand"]]
        assert {"entrance", "road", "collapse"} <= set(sensed)
    assert "Traceback" not in demo.log.read_text()
    assert [path.name for path in demo.folder.iterdir()] == ["demo"]
