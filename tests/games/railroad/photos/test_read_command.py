"""`trestle read`, and the files that phones save."""

import json
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from tests.games.railroad.photos.made_up import played, saved, shot_of
from trestle.cli.main import main
from trestle.games.railroad.photos import files
from trestle.games.railroad.photos.files import open_photo
from trestle.games.railroad.rules import score_board, write_board
from trestle.refusals import Refusal

ORIENTATION = 0x0112
# How a camera stores a picture that it tags with each orientation.
STORED = {
    1: lambda p: p,
    2: np.fliplr,
    3: lambda p: np.rot90(p, 2),
    4: np.flipud,
    5: np.transpose,
    6: np.rot90,
    7: lambda p: np.rot90(p, 2).T,
    8: lambda p: np.rot90(p, -1),
}
QUARTERS = np.kron(np.uint8([[20, 90], [160, 230]]), np.ones((32, 48), np.uint8))


def assert_upright(data):
    assert np.abs(open_photo(data) - QUARTERS.astype(int)).mean() < 6


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_every_format_comes_out_upright_in_every_orientation(kind):
    for orientation, stored in STORED.items():
        exif = Image.Exif()
        exif[ORIENTATION] = orientation
        image = Image.fromarray(np.ascontiguousarray(stored(QUARTERS))).convert("RGB")
        assert_upright(saved(image, kind, exif=exif.tobytes()))


def test_other_ways_of_saving_make_no_difference():
    image = Image.fromarray(QUARTERS)
    assert_upright(saved(image.convert("CMYK")))
    assert_upright(saved(image, progressive=True))
    assert_upright(saved(image, exif=b"Exif\0\0nonsense"))
    assert_upright(saved(image, "MPO", save_all=True, append_images=[image.rotate(180)]))
    assert_upright(saved(image.convert("RGBA"), "PNG"))
    assert_upright(saved(image.convert("P"), "PNG"))
    assert_upright(saved(QUARTERS.astype(np.uint16) * 257, "PNG"))


def claiming(width, height):
    """A small PNG whose header says that it is this large."""
    png = saved(QUARTERS, "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not a JPEG"),
        (saved(QUARTERS, "GIF"), "not a JPEG"),
        (saved(QUARTERS)[:-40], "cut short"),
        (claiming(6000, 5000), "limit of 26 megapixels"),
        (claiming(10_000, 10_000), "megapixels"),
        (claiming(60_000, 60_000), "megapixels"),
    ],
    ids=["empty", "gif", "cut", "30 MP", "100 MP", "3600 MP"],
)
def test_a_file_that_cannot_be_used_says_why(data, words):
    with pytest.raises(Refusal, match=words):
        open_photo(data)


def test_bytes_have_a_limit(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    with pytest.raises(Refusal, match="over the limit"):
        open_photo(saved(QUARTERS))


@pytest.mark.slow
def test_what_it_prints_can_be_scored_and_a_bad_photo_does_not_hide_a_good_one(tmp_path):
    board = played(1)[-1][1]
    good, bad, text = (str(tmp_path / name) for name in ("good.jpg", "bad.jpg", "board.txt"))
    Image.fromarray(shot_of(board, 1).photo).save(good)
    Image.fromarray(QUARTERS).save(bad)

    result = CliRunner().invoke(main, ["read", "--json", bad, good, "absent.jpg"])
    assert result.exit_code == 2
    assert ["No board" in line for line in result.stderr.splitlines()] == [True, False]
    found = json.loads(result.stdout)
    assert (found["file"], found["board"]) == (good, write_board(board).splitlines())
    assert isinstance(found["unsure"], list)

    (tmp_path / "board.txt").write_text(CliRunner().invoke(main, ["read", good]).stdout)
    scored = json.loads(CliRunner().invoke(main, ["score", "--json", text]).stdout)
    assert scored["total"] == score_board(board).total


@pytest.mark.slow
def test_a_host_that_reads_no_photo_does_not_load_the_reader():
    program = """
import sys
import trestle.hosting.host
from trestle.cli.main import main
from trestle.games.railroad.game import GAME
from trestle.sdk import MemoryTable
main(["--help"], standalone_mode=False)
table = MemoryTable(GAME, players=1, options={"real_boards": True})
table.play({"type": "roll", "faces": [1, 1, 1, 1]})
GAME.pages.phone(table.view, 0), GAME.pages.tv(table.view)
sys.exit(" ".join({"cv2", "PIL", "pillow_heif"} & set(sys.modules)) or 0)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
