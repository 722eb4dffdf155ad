"""One worker process, and the jobs that wait for it."""

import pickle
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from chimp_studio.child import Child
from chimp_studio.document.changes import Mirror
from chimp_studio.errors import complaint
from chimp_studio.worker.replies import Reply

_ATTEMPTS = 3  # the process may be long dead, or unlucky once; a third death is the job's doing


@dataclass(eq=False)
class Job:
    channel: str
    function: str
    arguments: tuple[Any, ...]
    worker: str
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    progress: Callable[..., None] | None
    wanted: bool = True


class WorkerProcess:
    """Runs jobs in turn, and calls `post(job, reply)` from any thread. A dead process is replaced.

    `niceness` is one of the levels in `priority`.
    """

    def __init__(self, post: Callable[[Job, Reply], None], niceness: int) -> None:
        self._post, self._niceness = post, niceness
        self._lock = threading.Lock()
        self._waiting: dict[str, Job] = {}
        self._running: Job | None = None
        self._deaths = 0  # during the running job
        self._bug: Reply | None = None  # the running job's answer, once its process has been ended
        self._child: Child | None = None
        self._mirror = Mirror()

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.pid if child else None

    def submit(self, job: Job) -> None:
        with self._lock:
            self._waiting[job.channel] = job
            self._start_next()

    def abort(self, job: Job) -> None:
        with self._lock:
            if self._running is job and self._child:
                self._child.kill()

    def close(self) -> None:
        with self._lock:
            child, self._child, self._running = self._child, None, None
            self._waiting.clear()
        if child:
            child.close(0)

    def _start_next(self) -> None:
        while self._waiting and not self._running:
            job = self._waiting.pop(next(iter(self._waiting)))
            if job.wanted:
                self._running, self._deaths = job, 0
                self._send(job)

    def _send(self, job: Job) -> None:
        if not self._child:
            try:
                self._child = Child("chimp_studio.worker.main_loop", self._receive, own_session=False)
            except OSError as error:
                self._finish(job, Reply("refused", complaint(error)))
                return
            self._mirror = Mirror()
        try:
            arguments = [self._mirror.pack(argument) for argument in job.arguments]
            request = pickle.dumps((job.function, arguments, job.progress is not None, self._niceness))
        except Exception:
            self._give_up()
        else:
            self._child.send_at_once(request)

    def _receive(self, data: bytes | None) -> None:
        """Called in the child's reading thread, with None once the process has died."""
        with self._lock:
            if data is None:
                self._replace()
            elif self._running and not self._bug:
                self._take(self._running, data)
            self._start_next()

    def _take(self, job: Job, data: bytes) -> None:
        try:
            kind, value = pickle.loads(data)
            reply = Reply(kind, self._mirror.unpack(value))
        except Exception:
            self._give_up()
            return
        if kind == "progress":
            self._post(job, reply)
        else:
            self._finish(job, reply)

    def _give_up(self) -> None:
        """After a value that could not cross the pipe, the two ends' mirrors differ."""
        assert self._child
        self._bug = Reply("bug", traceback.format_exc())
        self._child.kill()

    def _replace(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close(0)
        if job := self._running:
            self._deaths += 1
            if job.wanted and not self._bug and self._deaths < _ATTEMPTS:
                self._send(job)
            else:
                stopped = "The background work kept stopping; the computer may be short of memory."
                self._finish(job, self._bug or Reply("refused", stopped))

    def _finish(self, job: Job, reply: Reply) -> None:
        self._running = self._bug = None
        self._post(job, reply)
