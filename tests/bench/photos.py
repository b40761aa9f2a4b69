"""How well photos of Railroad Ink boards are read, and what one costs. All of them are made up."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click
import numpy as np
from PIL import Image

from tests.games.railroad.photos import made_up
from tests.support import programs
from tests.support.figures import json_option, report
from tests.training.photos.handwriting import any_handwriting
from trestle.games.railroad.photos.files import open_photo
from trestle.games.railroad.photos.labels import label_at
from trestle.games.railroad.photos.reader import read_photo
from trestle.games.railroad.rules import CELLS, RULES, SPECIALS, Board, piece_of, read_board
from trestle.games.railroad.rules.snapshots import Due
from trestle.refusals import Refusal

TARGETS = {"cells": 0.99, "finished_boards": 0.8, "rounds": 0.97, "wrong_cells_unsure": 0.8}
MOST_S, MOST_MB = 1, 300
PHONE_PX = (4032, 3024)
GRAIN = 16  # which makes the files about as large as a phone's
# In a process of its own, which has loaded nothing yet. Its parent's memory is not counted.
_COST = """
import re, sys, time
from trestle.cli.main import main
main(["read", "--json", sys.argv[1]], standalone_mode=False)
peak_kb = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(time.process_time(), peak_kb)
"""


@dataclass(frozen=True)
class Case:
    name: str
    photo: np.ndarray
    round: int
    board: Board
    drawn: tuple[str, ...]  # the cells of that round


def from_folder(folder):
    for line in (folder / "truth.jsonl").read_text("utf-8").splitlines():
        truth = json.loads(line)
        photo = open_photo((folder / truth["file"]).read_bytes())
        board = read_board("\n".join(truth["board"])).board
        yield Case(truth["file"], photo, truth["round"], board, tuple(c for c, _ in truth["drawn"]))


def from_generator(games, unseen):
    """Each game after one of its earlier rounds, and at its end."""
    for game in range(games):
        random = Random(f"bench {unseen} {game}")
        hand, rounds = any_handwriting(random, unseen), made_up.played(game)
        for number in (random.randint(1, 6), 7):
            board = rounds[number - 1][1]
            shot = made_up.shot_of(board, random.random(), hand, unseen=unseen)
            drawn = tuple(cell for cell in board.tiles if board.rounds[cell] == number)
            yield Case(f"game {game}, round {number}", shot.photo, number, board, drawn)


def due_for(case):
    """The board before the round, and its dice. The reader is not told of a special route."""
    before = case.board.without_tiles(*case.drawn)
    pieces = (piece_of(case.board.tiles[cell]) for cell in case.drawn)
    dice = tuple(piece for piece in pieces if piece not in SPECIALS)
    specials = int(sum(piece_of(tile) in SPECIALS for tile in before.tiles.values()) < 3)
    return Due(RULES.start(1, {}).setup, case.round, before, before, dice, specials, (), (), False)


def misread(case, dues):
    """The wrong cells and the unsure ones. Of a refused photo, every cell is both."""
    try:
        reading = read_photo(case.photo, dues)
    except Refusal as refusal:
        return set(CELLS), set(CELLS), refusal.code
    wrong = {at for at in CELLS if label_at(reading.board, at) != label_at(case.board, at)}
    return wrong, set(reading.unsure), None


def grade(name, cases, verbose):
    count = Counter()
    for case in cases:
        wrong, unsure, refused = misread(case, ())
        wrong_with_dice, unsure_with_dice, _ = misread(case, [due_for(case)])
        count.update(photos=1, refused=bool(refused), wrong=len(wrong), rounds=not wrong_with_dice)
        count.update(finished=case.round == 7, whole=case.round == 7 and not wrong)
        if not refused:  # or a refusal would pass for 49 well-marked mistakes
            count.update(misread=len(wrong), marked=len(wrong & unsure), unsure=len(unsure))
            count.update(silent=bool(wrong_with_dice - unsure_with_dice))
        if verbose and (wrong or wrong_with_dice):
            what = refused or f"{sorted(wrong)}, with dice {sorted(wrong_with_dice)}"
            click.echo(f"{case.name}: {what}, unsure {[] if refused else sorted(unsure)}", err=True)
    shares = {
        "cells": 1 - count["wrong"] / (len(CELLS) * count["photos"]),
        "finished_boards": count["whole"] / max(1, count["finished"]),
        "rounds": count["rounds"] / count["photos"],
        "wrong_cells_unsure": count["marked"] / count["misread"] if count["misread"] else None,
    }
    return {
        "set": name,
        **{key: count[key] for key in ("photos", "finished", "refused")},
        **{key: share and round(share, 4) for key, share in shares.items()},
        "wrong_cells": count["misread"],
        "unsure_cells_a_photo": round(count["unsure"] / count["photos"], 2),
        "rounds_wrong_and_sure": count["silent"],
        "met": all(shares[key] is None or shares[key] >= TARGETS[key] for key in TARGETS),
    }


def cost(photo, kind):
    """All of `trestle read`, from its start, on a 12-megapixel colour photo with grain."""
    size = PHONE_PX if photo.shape[1] > photo.shape[0] else PHONE_PX[::-1]
    large = np.asarray(Image.fromarray(photo).resize(size))[..., None]
    grain = np.random.default_rng(0).random(large.shape, np.float32) * GRAIN
    large = large * np.float32([0.8, 0.85, 0.9]) + grain
    options = {"quality": 50, "enc_params": {"preset": "ultrafast"}} if kind == "HEIF" else {}
    with TemporaryDirectory() as folder:
        path = Path(folder, "photo")
        path.write_bytes(made_up.saved(large.astype(np.uint8), kind, **({"quality": 92} | options)))
        runs = [_run(path) for _ in range(3)]
        wall_s, cpu_s, peak_mb = map(min, zip(*runs, strict=True))
        return {
            "set": f"one {kind} of 12 megapixels, {path.stat().st_size / 1e6:.1f} MB",
            "wall_s": round(wall_s, 2),
            "cpu_s": round(cpu_s, 2),
            "peak_mb": round(peak_mb),
            "met": min(wall_s, cpu_s) < MOST_S and peak_mb < MOST_MB,
        }


def _run(path):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", _COST, path], env=environment)
    cpu_s, peak_kb = output.split()[-2:]
    return time.perf_counter() - started, float(cpu_s), int(peak_kb) * 1024 / 1e6


@click.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--games",
    type=click.IntRange(1),
    help="Read this many games from our own generator instead, and as many in its held-out styles.",
)
@click.option("--verbose", is_flag=True, help="Name each mistake.")
@json_option
def bench(folder, games, verbose, as_json):
    """Read the photos that FOLDER's truth.jsonl lists. Exits with 1 if a target is missed."""
    if games:
        for name, unseen in (("styles that it trained on", False), ("held-out styles", True)):
            row = grade(name, from_generator(games, unseen), verbose)
            del row["met"]  # the targets are for the reference photos
            report(row, as_json)
        return
    folder = folder or programs.DATA_DIR / "photos"
    if not (folder / "truth.jsonl").is_file():
        raise click.ClickException("The photos are absent. Set TRESTLE_TEST_DATA, or use --games.")
    rows = [grade(str(folder), from_folder(folder), verbose)]
    if sys.platform == "linux":
        rows += [cost(next(from_folder(folder)).photo, kind) for kind in ("JPEG", "HEIF")]
    for row in rows:
        report(row, as_json)
    raise SystemExit(0 if all(row["met"] for row in rows) else 1)
