"""One worker process, and the thread that feeds it so that the caller never waits."""

import multiprocessing
import pickle
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from typing import Any

from chimp_studio.document.changes import Mirror
from chimp_studio.worker.right_of_way import ask_to_stand_aside
from chimp_studio.worker.serving import Reply, serve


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
    """Runs jobs in turn, and calls `post(job, reply)` from its own thread. A dead process is replaced.

    Its jobs and replies wait for `give_way`. One that has none is urgent.
    """

    def __init__(
        self, name: str, post: Callable[[Job, Reply], None], give_way: Callable[[], None] | None
    ) -> None:
        self._name, self._post, self._urgent = name, post, give_way is None
        self._give_way = give_way or (lambda: None)
        self._turn = threading.Condition()
        self._waiting: dict[str, Job] = {}
        self._running: Job | None = None
        self._closed = False
        self._process: BaseProcess | None = None
        self._sent: Job | None = None  # a job that has gone, and that the feeder has yet to listen for
        self._thread = threading.Thread(target=self._feed, name=f"{name} feeder", daemon=True)
        self._thread.start()

    @property
    def pid(self) -> int | None:
        process = self._process
        return process.pid if process else None

    def submit(self, job: Job) -> None:
        with self._turn:
            if self._urgent and self._process and not (self._running or self._waiting):
                # The feeder would get the interpreter only after the caller had painted.
                try:
                    self._send(job)
                    self._running = job
                except Exception:
                    self._process.kill()
            if self._running is not job:
                self._waiting[job.channel] = job
            self._turn.notify()

    def stand_aside(self) -> None:
        """Have a job that is not urgent rest for a moment."""
        if not self._urgent and self._running and (pid := self.pid):
            ask_to_stand_aside(pid)

    def abort(self, job: Job) -> None:
        with self._turn:
            if self._running is job and self._process:
                self._process.kill()

    def close(self) -> None:
        with self._turn:
            self._closed = True
            if self._process:
                self._process.kill()
            self._turn.notify()
        self._thread.join()

    def _feed(self) -> None:
        while True:
            with self._turn:
                self._turn.wait_for(lambda: self._running or self._waiting or self._closed)
                if self._closed:
                    break
                job = self._running = self._running or self._waiting.pop(next(iter(self._waiting)))
            reply = self._run(job)
            with self._turn:
                self._running = None
            self._post(job, reply)
        self._bury()

    def _run(self, job: Job) -> Reply:
        # The process may be long dead, or unlucky once; a third death is the job's doing.
        for _ in range(3):
            self._give_way()
            if self._closed or not (job.wanted or job is self._sent):
                break
            try:
                return self._exchange(job)
            except (EOFError, OSError):
                self._bury()
            except Exception:
                self._bury()
                return Reply("bug", traceback.format_exc())
        return Reply("refused", "The background work kept stopping; the computer may be short of memory.")

    def _exchange(self, job: Job) -> Reply:
        if job is not self._sent:
            if self._process is None:
                self._spawn()
            if self._closed or not job.wanted:
                raise EOFError
            self._send(job)
        self._sent = None
        while (reply := self._receive()).kind == "progress":
            self._post(job, reply)
        return Reply(reply.kind, self._mirror.unpack(reply.value))

    def _send(self, job: Job) -> None:
        arguments = [self._mirror.pack(argument) for argument in job.arguments]
        self._pipe.send((job.function, arguments, job.progress is not None))
        self._sent = job

    def _receive(self) -> Reply:
        data = self._pipe.recv_bytes()
        self._give_way()
        return pickle.loads(data)

    def _spawn(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._mirror = Mirror()
        process = context.Process(target=serve, args=(theirs, self._urgent), name=self._name, daemon=True)
        with theirs:
            process.start()
        with self._turn:
            self._process = process

    def _bury(self) -> None:
        with self._turn:
            process, self._process = self._process, None
        if process:
            process.kill()
            process.join()
            self._pipe.close()
