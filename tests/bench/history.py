"""Start-up, the lobby and the history, with many stored games and with ten times as many."""

import sqlite3
import statistics
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from tests.bench._games import railroad_opening
from tests.support.evening import GAMES
from tests.support.figures import json_option, report
from tests.support.processes import HostProcess, wait_for
from trestle.play.access import OWNER
from trestle.play.venue import Venue
from trestle.store.profiles import profile_id
from trestle.store.store import Store

LOADS_PER_START = 20
PAGES = {
    "history_page": "/history",
    "daily_page": "/daily/railroad-ink",
    "profile_page": f"/history/players/{profile_id('Ann2')}",
    "records_page": "/history/records",
}


def fill(folder, games):
    """One whole game of Railroad Ink, and copies of it among 400 players, half of them coded."""
    with closing(Store(folder)) as store:
        table = Venue(store, GAMES).table("1")
        table.start(OWNER, "railroad-ink", ["Ann", "Bo"], {})
        for move in railroad_opening(players=2, rounds=7, seed=1):
            table.play(OWNER, move)
        assert table.view.game.finished
    with closing(sqlite3.connect(folder / "trestle.db", isolation_level=None)) as connection:
        connection.create_function("profile_id", 1, profile_id)
        connection.executescript(
            f"""
            PRAGMA journal_mode = OFF;
            CREATE TEMP TABLE copies AS WITH RECURSIVE counted (n) AS
                (SELECT 2 UNION ALL SELECT n + 1 FROM counted WHERE n < {games:d})
                SELECT n FROM counted;
            INSERT INTO games SELECT n, printf('%016x', n), game, options, table_name,
                started_s - n * 3600, ended_s - n * 3600, stopped, table_id, rights,
                printf('copy %d', n), iif(n % 2, 'coded', NULL)
                FROM copies CROSS JOIN games WHERE number = 1;
            INSERT INTO players (game_number, seat, name, token_hash, score, won, profile, code)
            SELECT n, seat, name || (n % 200), token_hash, score, won,
                profile_id(name || (n % 200)), printf('copy %d', n)
                FROM copies CROSS JOIN players WHERE game_number = 1;
            INSERT INTO entries SELECT n, seq, at_s - n * 3600, kind, body, origin, crc
                FROM copies CROSS JOIN entries WHERE game_number = 1;
            """
        )


def load_s(host, path):
    began_s = time.perf_counter()
    host.page(path)
    return time.perf_counter() - began_s


def median_load_s(host, path):
    return statistics.median(load_s(host, path) for _ in range(LOADS_PER_START))


def start_once(folder):
    """Start-up lasts until the lobby has been served."""
    began_s = time.perf_counter()
    with HostProcess(folder) as host:
        host.page("/")
        startup_s = time.perf_counter() - began_s
        lobby_s = median_load_s(host, "/")
        # The check of the database is over once the host is idle.
        wait_for(lambda: psutil.Process(host.process.pid).cpu_percent(0.5) < 10)
        return startup_s, lobby_s, *(median_load_s(host, path) for path in PAGES.values())


@click.command(help=__doc__)
@click.option("--games", default=10_000, help="The larger number of games.")
@click.option("--rounds", default=5, help="How many times to start each host.")
@json_option
def bench(games, rounds, as_json):
    with TemporaryDirectory() as name:
        folder = Path(name)
        times = {count: [] for count in (games // 10, games)}
        for count in times:
            fill(folder / str(count), count)
        for _ in range(rounds):
            for count in times:
                times[count].append(start_once(folder / str(count)))
    figures = {"games": list(times)}
    for column, name in enumerate(("startup", "lobby", *PAGES)):
        few_s, many_s = (statistics.median(row[column] for row in rows) for rows in times.values())
        figures[f"{name}_ms"] = [round(1000 * few_s, 1), round(1000 * many_s, 1)]
        figures[f"{name}_ratio"] = round(many_s / few_s, 2)
    report(figures, as_json)
