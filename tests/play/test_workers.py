"""Real worker processes, and the order in which they take jobs."""

import os
import time
from concurrent.futures import Future
from contextlib import closing
from functools import partial

import psutil
import pytest

from tests.support.processes import HostProcess, wait_for
from trestle.play.workers import Job, JobFailed, JobQueue, Workers


def order_of(*jobs):
    queue = JobQueue()
    for name in jobs:
        queue.put(Job(name, asker=name[0], urgent=name[0].isupper()), Future())
    return " ".join(queue.take()[0].work for _ in jobs)


def test_askers_take_turns_however_many_jobs_each_has():
    assert order_of("a1", "a2", "a3", "b1", "c1", "b2") == "a1 b1 c1 a2 b2 a3"


def test_games_go_before_reviews_but_do_not_starve_them():
    jobs = ["r1", "r2", "A1", "B1", "A2", "B2", "A3", "B3"]
    assert order_of(*jobs) == "A1 B1 A2 B2 r1 A3 B3 r2"


def test_cancelled_jobs_do_not_pile_up():
    queue = JobQueue()
    for _ in range(10):
        queue.put(Job(None, "a", True), future := Future())
        future.cancel()
    assert len(queue) == 1


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_a_worker_gives_way_outlives_a_bad_job_and_is_replaced_when_it_dies():
    with closing(Workers(most=1)) as workers:

        def run(*work):
            return workers.submit(Job(partial(*work), "a", True)).result()

        first = psutil.Process(run(os.getpid))
        assert first.pid != os.getpid()
        assert first.nice() > psutil.Process().nice() or first.nice() == 19
        with pytest.raises(JobFailed, match="ValueError"):
            run(int, "x")
        assert run(os.getpid) == first.pid
        with pytest.raises(JobFailed, match="lost"):
            run(os._exit, 1)
        second = psutil.Process(run(os.getpid))
        workers.submit(Job(partial(time.sleep, 600), "a", True))
    assert is_gone(first)
    assert is_gone(second)


@pytest.mark.slow
def test_a_job_that_never_ends_is_given_up():
    with closing(Workers(most=1, job_limit_s=0.1)) as workers:
        answer = workers.submit(Job(partial(time.sleep, 600), "a", True))
        with pytest.raises(JobFailed, match="no answer"):
            answer.result()


@pytest.mark.slow
def test_computers_finish_through_the_api_whatever_is_killed_and_leave_no_process(tmp_path):
    computers = [{"seat": seat, "level": "easy"} for seat in range(2)]
    with HostProcess(tmp_path / "data") as host:
        family = partial(psutil.Process(host.process.pid).children, recursive=True)

        def rounds():
            return host.ask("GET", "/tables/1")["state"]["round"]

        assert family() == []
        new = {"game": "railroad-ink", "players": ["", ""], "computers": computers}
        host.ask("POST", "/tables/1/game", new)
        wait_for(lambda: rounds() >= 2)
        workers = [each for each in family() if each.nice() > psutil.Process().nice()]
        assert workers
        for worker in workers:
            worker.kill()
        wait_for(lambda: rounds() >= 4)
        orphans = family()
        host.kill()
        wait_for(lambda: all(map(is_gone, orphans)))
        host.start()
        wait_for(lambda: host.ask("GET", "/tables/1")["finished"])
        players = host.ask("GET", "/history")[0]["players"]
        assert [player["computer"] for player in players] == ["easy", "easy"]
