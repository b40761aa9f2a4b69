"""The whole scorer beside a depth-first search for the two longest lines alone."""

import time
from dataclasses import replace
from functools import partial
from statistics import median

import click

from tests.games.railroad.rules import plain
from tests.support import programs
from tests.support.figures import json_option, report
from trestle.games.railroad.rules import longest, read_board, score_board

SLOW_BOARD_TARGET = 20
LOOP_RULES = ("path", "trail")


def cpu_s(work, repeats):
    """The best of several timings, and the result."""
    timings = []
    for _ in range(repeats):
        started = time.process_time()
        result = work()
        timings.append(time.process_time() - started)
    return min(timings), result


def score_afresh(board, loops):
    """A new board and empty tables, so that nothing is remembered from an earlier call."""
    longest._uses.cache_clear()
    return score_board(replace(board), loops=loops)


def race(case, loops, repeats, search_repeats):
    board = read_board("\n".join(case["board"])).board
    ours_s, score = cpu_s(partial(score_afresh, board, loops), repeats)
    search = partial(plain.longest_lines, board.tiles, loops == "trail")
    search_s, (highway, railway, calls) = cpu_s(search, search_repeats)
    return ours_s, search_s, calls, (score.highway, score.railway) == (highway, railway)


def slow_board(case, loops, repeats):
    ours_s, search_s, calls, exact = race(case, loops, 5 * repeats, repeats)
    stated = case["naive_dfs_calls"].get(loops, calls)
    if calls != stated:
        raise click.ClickException(f"{case['id']}: the search made {calls} calls, not {stated}.")
    return {
        "board": case["id"],
        "loops": loops,
        "dfs_calls": calls,
        "dfs_ms": round(search_s * 1000, 1),
        "scorer_ms": round(ours_s * 1000, 2),
        "speedup": round(search_s / ours_s, 1),
        "exact": exact,
        "met": exact and search_s / ours_s >= SLOW_BOARD_TARGET,
    }


def public_boards(cases, loops, repeats):
    races = [race(case, loops, 5 * repeats, 5 * repeats) for case in cases]
    ours_s, search_s, calls, exact = zip(*races, strict=True)
    speedup = median(theirs / ours for ours, theirs in zip(ours_s, search_s, strict=True))
    return {
        "board": f"median of {len(cases)} public boards",
        "loops": loops,
        "dfs_calls": median(calls),
        "dfs_ms": round(median(search_s) * 1000, 3),
        "scorer_ms": round(median(ours_s) * 1000, 3),
        "speedup": round(speedup, 2),
        "exact": all(exact),
        "met": all(exact) and speedup > 1,
    }


@click.command()
@click.option("--repeats", type=click.IntRange(1), default=1, help="Multiplies the timings taken.")
@json_option
def bench(repeats, as_json):
    """Time the Railroad Ink scorer, in CPU time. Exits with 1 if a target is missed."""
    if not programs.DATA_DIR.is_dir():
        raise click.ClickException("The reference data is absent. Set TRESTLE_TEST_DATA.")
    slow, public = (plain.cases(programs.DATA_DIR, f"{n}.jsonl") for n in ("slow-boards", "boards"))
    rows = [slow_board(case, loops, repeats) for case in slow for loops in LOOP_RULES]
    rows += [public_boards(public, loops, repeats) for loops in LOOP_RULES]
    for row in rows:
        report(row, as_json)
    raise SystemExit(0 if all(row["met"] for row in rows) else 1)
