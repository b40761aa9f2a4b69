"""How well whole games are followed, habit by habit. Every input is simulated."""

import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import click
import numpy as np
import psutil

from tests.bench._following import grade, recorded, simulated
from tests.bench._onlooker import Onlooker
from tests.support.figures import json_option, report
from tests.support.recordings import detect_recording
from trestle.games.highway.sim import habits_named, simulate_game
from trestle.games.highway.sim.habits import MIXES, SINGLE_HABITS
from trestle.games.highway.unattended import follow_game
from trestle.sensing.detector import Detector
from trestle.sensing.recording import write_recording

PLAYERS_IN_LONG_GAME = 4


def known_habits(_context, _parameter, habits):
    try:
        habits_named(name for habit in habits for name in habit.split("+"))
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    return habits


@click.command()
@json_option
@click.argument("habits", nargs=-1, callback=known_habits)
@click.option("--long", "is_long", is_flag=True, help="Every habit, and more games of the mixes.")
@click.option("--games", type=click.IntRange(1), help="How many of each habit.")
@click.option("--seed", default=30_000, type=click.IntRange(0), help="That of the first game.")
@click.option(
    "--recorded",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Grade this folder's recordings against its truth.jsonl instead.",
)
def bench(as_json, habits, is_long, games, seed, folder):
    """Play games with each of HABITS, such as `brisk` or `brisk+wrist`, and grade the reading.

    With none named it plays the mixes, and then measures memory over one long game.
    """
    if folder:
        by_habit = defaultdict(list)
        for habit, game in recorded(folder):
            by_habit[habit].append(game)
        for habit in habits or list(by_habit):
            if habit not in by_habit:
                raise click.BadParameter(f"{folder} has no game of {habit}.")
            report({"habit": habit, **figures(by_habit[habit])}, as_json)
        return
    for habit in habits or (*MIXES, *SINGLE_HABITS * is_long):
        count = games or (21 if is_long and habit in MIXES else 3)
        played = (simulated(habit, seed + n) for n in range(count))
        report({"habit": habit, **figures(played)}, as_json)
    if not habits:
        report(memory(seed, long_thinks=1.0 if is_long else 0.3), as_json)


def figures(games):
    total, delays_s, misread = Counter(), [], {}
    for game in games:
        counts, seen = grade(game)
        total.update(counts)
        if not counts["whole"]:
            misread[game.name] = counts["roads"] - counts["right"]
        if game.city:
            onlooker = Onlooker(game).watch(seen)
            total.update(onlooker.counts)
            delays_s += onlooker.delays_s
    found = {
        "games": total["games"],
        "roads": total["roads"],
        "roads_right_percent": round(100 * total["right"] / total["roads"], 1),
        "wrong_roads_by_game": misread,
        "falls": total["falls"],
        "falls_heard": total["heard"],
        "falls_noticed": total["noticed"],
        "false_falls": total["false_falls"],
        "false_checks": total["false_checks"],
        "times_real_time": round(total["played_s"] / total["cpu_s"]),
    }
    return found | (on_the_screen(total, delays_s) if delays_s else {})


def on_the_screen(total, delays_s):
    median_s, p95_s = np.percentile(delays_s, (50, 95)).round(2).tolist()
    right_percent = 100 * total["watched_right"] / total["watched_roads"]
    return {
        "roads_right_with_answers_percent": round(right_percent, 1),
        "entrances_asked_a_game": round(total["claims"] / total["games"], 2),
        "other_questions_a_game": round(total["questions"] / total["games"], 2),
        "rebuilds": total["rebuilds"],
        "rebuilds_ended_unasked": total["ended_unasked"],
        "rebuilds_ended_too_soon": total["ended_early"],
        "road_shown_median_s": median_s,
        "road_shown_p95_s": p95_s,
    }


def memory(seed, long_thinks):
    """In a new process, which holds nothing of the simulator's."""
    habits = replace(habits_named(["evening"]), long_thinks=long_thinks)
    game = simulate_game(seed, habits, PLAYERS_IN_LONG_GAME)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "game.csv"
        with write_recording(path) as write:
            for batch in game.samples():
                write(*batch)
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            resident = pool.submit(_resident_while_following, path, game.rig).result()
    peaks_mb = [
        max(size for at_s, size in resident if at_s <= game.end_s * quarter / 4) / 1e6
        for quarter in (1, 2, 3, 4)
    ]
    return {
        "long_game_minutes": round(game.end_s / 60),
        "peak_memory_by_each_quarter_mb": [round(peak_mb, 1) for peak_mb in peaks_mb],
        "peak_memory_at_end_over_first_quarter": round(peaks_mb[-1] / peaks_mb[0], 3),
    }


def _resident_while_following(path, rig):
    process, resident = psutil.Process(), []

    def measured():
        for seen in detect_recording(path, Detector(rig)):
            yield seen
            resident.append((seen.decided_s, process.memory_info().rss))

    follow_game(PLAYERS_IN_LONG_GAME, rig, measured())
    return resident
