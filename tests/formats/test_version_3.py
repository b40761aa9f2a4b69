"""Every later release must open this. The sample, which is simulated, is never made again."""

import gzip
from contextlib import closing
from pathlib import Path

from tests.support.evening import Evening
from trestle.play.access import Caller

SAMPLES = Path(__file__).with_name("v3")


def test_the_database_with_its_rights_keys_and_checksums(tmp_path):
    (tmp_path / "trestle.db").write_bytes(gzip.decompress((SAMPLES / "trestle.db.gz").read_bytes()))
    ann = Caller("ann")
    with closing(Evening(tmp_path)) as opened:
        opened.store.check()
        opened.table.undo(ann)
        opened.table.play(ann, {"type": "skip", "seat": 1}, tap="roll")
        assert (opened.game.moves, opened.game.stopped) == (1, False)
        assert [player.name for player in opened.game.players] == ["Ann", "Bo"]
