"""Processes in which computers think, so that they take neither the host's GIL nor its CPU."""

import multiprocessing
import os
import pickle
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from threading import Condition, Thread
from typing import Any

MOST_WORKERS = 3  # each has a copy of the search in memory
JOB_LIMIT_S = 300.0  # the first may have to compile its search, on a slow and busy computer
IDLE_LIMIT_S = 30 * 60.0
URGENT_IN_A_ROW = 4
_NICENESS = 10
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000


class JobFailed(Exception):
    """It raised, took too long, or lost its process."""


@dataclass(frozen=True)
class Job:
    work: Callable[[], Any]  # must pickle, as must its result
    asker: Hashable  # askers take turns, however many jobs each has
    urgent: bool  # somebody's game is waiting for it


Think = Callable[[Job], Future[Any]]


def think_here(job: Job) -> Future[Any]:
    """At once and on this thread, for a venue with no workers."""
    future: Future[Any] = Future()
    try:
        future.set_result(job.work())
    except Exception:
        future.set_exception(JobFailed(traceback.format_exc()))
    return future


class JobQueue:
    """Urgent jobs go first, but leave the others one turn in five."""

    def __init__(self) -> None:
        self._lanes: dict[bool, dict[Hashable, deque[tuple[Job, Future[Any]]]]] = {
            True: {},
            False: {},
        }
        self._urgent_run = 0

    def __len__(self) -> int:
        return sum(len(jobs) for lane in self._lanes.values() for jobs in lane.values())

    def put(self, job: Job, future: Future[Any]) -> None:
        lane = self._lanes[job.urgent]
        wanted = (each for each in lane.get(job.asker, ()) if not each[1].cancelled())
        lane[job.asker] = deque([*wanted, (job, future)])

    def take(self) -> tuple[Job, Future[Any]]:
        overdue = self._lanes[False] and self._urgent_run >= URGENT_IN_A_ROW
        urgent = bool(self._lanes[True]) and not overdue
        self._urgent_run = self._urgent_run + 1 if urgent and self._lanes[False] else 0
        lane = self._lanes[urgent]
        jobs = lane.pop(asker := next(iter(lane)))
        taken = jobs.popleft()
        if jobs:
            lane[asker] = jobs
        return taken


class Workers:
    """Starts a process only when a job finds none free, and ends one that has long been idle."""

    def __init__(self, most: int | None = None, job_limit_s: float = JOB_LIMIT_S) -> None:
        self._most = most or min(MOST_WORKERS, max(1, (os.cpu_count() or 1) - 1))
        self._job_limit_s = job_limit_s
        self._changed = Condition()
        self._queue = JobQueue()
        self._running: dict[_Worker, Thread] = {}
        self._idle = 0
        self._closed = False

    def submit(self, job: Job) -> Future[Any]:
        """Never blocks."""
        future: Future[Any] = Future()
        with self._changed:
            self._queue.put(job, future)
            full = self._closed or len(self._running) >= self._most
            if not full and len(self._queue) > self._idle:
                worker = _Worker()
                thread = Thread(target=self._feed, args=(worker,), name="computer", daemon=True)
                thread.start()
                self._running[worker] = thread
            self._changed.notify()
        return future

    def close(self) -> None:
        with self._changed:
            self._closed, running = True, dict(self._running)
            self._changed.notify_all()
        for worker, thread in running.items():
            while thread.is_alive():  # it may be just about to start its process
                worker.kill()
                thread.join(0.05)

    def _feed(self, worker: "_Worker") -> None:
        while taken := self._next(worker):
            job, future = taken
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(worker.run(job.work, self._job_limit_s))
                except Exception as error:
                    future.set_exception(error)
        worker.end()

    def _next(self, worker: "_Worker") -> tuple[Job, Future[Any]] | None:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._closed or len(self._queue), IDLE_LIMIT_S)
            self._idle -= 1
            if self._queue and not self._closed:
                return self._queue.take()
            del self._running[worker]
            return None


class _Worker:
    """One process, which is started again for the next job if it has gone."""

    def __init__(self) -> None:
        self._process: multiprocessing.process.BaseProcess | None = None
        self._pipe: Any = None

    def run(self, work: Callable[[], Any], limit_s: float) -> Any:
        request = pickle.dumps(work)
        try:
            if not (self._process and self._process.is_alive()):
                self._start()
            self._pipe.send_bytes(request)
            if not self._pipe.poll(limit_s):
                raise TimeoutError(f"no answer in {limit_s:.0f} s")
            result, failure = self._pipe.recv()
        except (EOFError, OSError) as error:
            self.end()
            raise JobFailed(f"Its process was lost: {error!r}") from error
        if failure:
            raise JobFailed(failure)
        return result

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def end(self) -> None:
        if process := self._process:
            process.kill()
            process.join()
            self._pipe.close()
        self._process = None

    def _start(self) -> None:
        self.end()
        # A fork would copy the locks that the host's other threads hold, and its open files.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
        self._process = process


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the host, which then ends us
    Thread(target=_end_with_the_host, daemon=True).start()
    _give_way()
    with suppress(EOFError, OSError):
        while request := pipe.recv_bytes():
            try:
                answer = pickle.dumps((pickle.loads(request)(), None))
            except Exception:
                answer = pickle.dumps((None, traceback.format_exc()))
            pipe.send_bytes(answer)


def _end_with_the_host() -> None:
    """Even in the middle of a job, and even if the host was killed."""
    if host := multiprocessing.parent_process():
        host.join()
        os._exit(0)


def _give_way() -> None:
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        this_process = c_void_p(-1)
        windll.kernel32.SetPriorityClass(this_process, _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)
