"""Every later release must open this. The sample, which is simulated, is never made again."""

import gzip
from contextlib import closing
from datetime import date
from pathlib import Path

from tests.history.playing import RAILROAD, finish
from tests.support.evening import Evening
from trestle.games.railroad import RULES

SAMPLES = Path(__file__).with_name("v4")
ANN = "49915e0d7d4b402e"  # links to a profile hold its id


def test_the_database_with_its_profiles_codes_computers_and_hints(tmp_path):
    (tmp_path / "trestle.db").write_bytes(gzip.decompress((SAMPLES / "trestle.db.gz").read_bytes()))
    with closing(Evening(tmp_path)) as opened:
        opened.store.check()
        history = opened.history
        assert finish(opened.table, 16).code == "ET4-JPM-68N"  # by the secret in its log
        ann = history.profiles.profile(ANN)
        assert (ann.person.name, ann.person.other_names) == ("Ann", ("Annie",))
        assert {each.score: each.kind for each in ann.results} == {
            11: "group",
            12: "computer",
            13: "daily",
            14: "repeat",
            15: "assisted",
            16: "solo",
        }
        assert history.replay(ann.results[-1].game_id).final.code == "FPR-3DF-V61"
        with opened.store.past_games() as games:
            code = RULES.codes.daily(date(2027, 1, 15))
            assert [each.score for each in games.profiles.results_of_daily(RAILROAD, code)] == [13]
