"""How well the detector hears falls, and how fast. Every input is simulated."""

import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import process_time

import click
import psutil

from tests.bench import _episodes
from tests.bench._following import grade_alarms, recorded, simulated
from tests.support.figures import json_option, report
from tests.support.programs import DATA_DIR
from tests.support.recordings import detect_recording
from trestle.sensing.detector import Detector
from trestle.sensing.recording import write_recording
from trestle.sensing.rig_file import default_rig, dump_rig, pad_rig, parse_rig
from trestle.sim.plate import VirtualPlate

ALARM_WITHIN_S = 1.0
ALARMS = {"fall", "check"}
HABITS = ("evening", "everything", "collapses", "music", "fidget", "wrist")


@click.command()
@json_option
@click.option("--long", "is_long", is_flag=True, help="Many more simulated episodes and games.")
@click.option("--seed", default=2000, help="For the simulator. Tuning used seeds up to 1000.")
@click.option("--jobs", type=click.IntRange(1), help="Processes. By default, one for each core.")
def bench(as_json, is_long, seed, jobs):
    """Score the detector on the reference recordings and on the virtual plate."""
    # Each part times itself by its own processor time, so they can run side by side.
    with ProcessPoolExecutor(jobs) as pool:
        parts = {"virtual plate": pool.submit(virtual, seed, each=200 if is_long else 20)}
        for habit in HABITS if is_long else HABITS[:1]:
            seeds = range(seed, seed + (20 if is_long else 4))
            parts[f"virtual games: {habit}"] = pool.submit(virtual_games, habit, seeds)
        if DATA_DIR.is_dir():
            parts["reference data"] = pool.submit(reference)
            if is_long:
                parts["reference evenings"] = pool.submit(reference_evenings)
        else:
            click.echo("The reference data is absent. Set TRESTLE_TEST_DATA to it.", err=True)
        parts["trestle detect"] = pool.submit(memory, default_rig(), seed)
        for source, part in parts.items():
            report({"source": source, **part.result()}, as_json)


def reference():
    rig = parse_rig((DATA_DIR / "plate" / "rig.toml").read_text())
    return score(rig, _episodes.recorded(DATA_DIR)) | recorded_games(rig, DATA_DIR)


def virtual(seed, each):
    rig = default_rig()
    episodes = score(rig, _episodes.simulated(rig, seed, each))
    return episodes | pad_collapses(seed, each) | idle_hour(rig, seed)


def virtual_games(habit, seeds):
    return alarms_in(simulated(habit, seed) for seed in seeds)


def reference_evenings():
    return alarms_in(game for _, game in recorded(DATA_DIR / "plate" / "evenings"))


def alarms_in(games):
    keys = ("games", "falls", "heard", "noticed", "false_falls", "false_checks")
    counts, busy_s, played_s = Counter(dict.fromkeys(keys, 0)), 0.0, 0.0
    for game in games:
        batches, detector = list(game.samples), Detector(game.rig)
        started_s = process_time()
        seen = [each for batch in batches for each in detector.feed(*batch)]
        busy_s += process_time() - started_s
        played_s += batches[-1].time_s[-1] - batches[0].time_s[0]
        counts.update(grade_alarms(seen, game.truth["falls"]), games=1)
    return {**counts, "cpu_ms_a_second": round(float(1000 * busy_s / played_s), 1)}


def pad_collapses(seed, each):
    rig = pad_rig([None], 1)
    heard = sum(
        any(seen.kind == "fall" for seen in Detector(rig).feed(*episode.samples))
        for episode in _episodes.simulated(rig, seed, each, ["fall_road"])
    )
    return {"fall_road_on_a_pad_as_fall_percent": round(100 * heard / each, 1)}


def score(rig, episodes):
    heard = defaultdict(list)
    delays_s = []
    for episode in episodes:
        alarms = [seen for seen in Detector(rig).feed(*episode.samples) if seen.kind in ALARMS]
        if episode.fall_at_s is None:
            heard["other"].append({seen.kind for seen in alarms})
            continue
        timely = [a for a in alarms if 0 <= a.decided_s - episode.fall_at_s <= ALARM_WITHIN_S]
        group = "while_placing" if episode.label.endswith("while_placing") else episode.label
        # A bump is judged once the table is still, which can take longer.
        heard[group].append({a.kind for a in (alarms if group == "fall_in_a_bump" else timely)})
        delays_s += [a.decided_s - episode.fall_at_s for a in timely if a.kind == "fall"][:1]

    def percent(group, kinds, wanted=True):
        hits = sum(bool(found & kinds) == wanted for found in heard[group])
        return round(100 * hits / len(heard[group]), 1)

    figures = {
        "episodes": sum(map(len, heard.values())),
        "fall_road_as_fall_percent": percent("fall_road", {"fall"}),
        "fall_car_as_fall_percent": percent("fall_car", {"fall"}),
        "fall_while_placing_as_fall_or_check_percent": percent("while_placing", ALARMS),
        "other_with_no_fall_percent": percent("other", {"fall"}, wanted=False),
        "other_with_no_fall_or_check_percent": percent("other", ALARMS, wanted=False),
        "median_fall_delay_s": round(median(delays_s), 3),
    }
    for group in ("fall_in_a_bump", "fall_off_the_plate"):
        if group in heard:
            figures[f"{group}_as_fall_or_check_percent"] = percent(group, ALARMS)
    return figures


def recorded_games(rig, data_dir):
    """The speed is that of the loop in `trestle detect`, reading and unpacking included."""
    kinds, played_s, started_s = Counter(), 0.0, process_time()
    for path in sorted((data_dir / "plate" / "games").glob("*.csv.gz")):
        found = list(detect_recording(path, Detector(rig)))
        kinds.update(seen.kind for seen in found)
        played_s += found[-1].decided_s
    return {
        "falls_in_games": kinds["fall"],
        "checks_in_games": kinds["check"],
        "detect_times_real_time": round(played_s / (process_time() - started_s)),
    }


def idle_hour(rig, seed):
    """Fed as the live host feeds it, a tenth of a second at a time."""
    plate = VirtualPlate(rig, seed, corrupt_share=_episodes.CORRUPT_SHARE)
    detector, kinds, busy_s = Detector(rig), Counter(), 0.0
    for minute in range(60):
        batches = [plate.samples(60 * minute + tenth / 10) for tenth in range(1, 601)]
        started_s = process_time()
        kinds.update(seen.kind for batch in batches for seen in detector.feed(*batch))
        busy_s += process_time() - started_s
    return {
        "falls_in_idle_hour": kinds["fall"],
        "observations_in_idle_hour": kinds.total(),
        "cpu_ms_per_quiet_batch": round(1000 * busy_s / 36_000, 3),
    }


def memory(rig, seed):
    with tempfile.TemporaryDirectory() as folder:
        short, long = (_peak_memory(rig, seed, Path(folder), minutes) for minutes in (1, 10))
    return {"peak_memory_10_minutes_over_1_minute": round(long / short, 3)}


def _peak_memory(rig, seed, folder, minutes):
    plate = VirtualPlate(rig, seed)
    with write_recording(folder / "play.csv") as write:
        for at_s in range(0, 60 * minutes, 5):
            plate.put_down(at_s + 2, rig.pieces.disc.mass_g)
            write(*plate.samples(at_s + 5))
    (folder / "rig.toml").write_text(dump_rig(rig))
    command = ["-m", "trestle", "detect", folder / "play.csv", "--rig", folder / "rig.toml"]
    peak = 0
    with psutil.Popen([sys.executable, *command], stdout=subprocess.PIPE) as process:
        for _ in process.stdout:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
    return peak
