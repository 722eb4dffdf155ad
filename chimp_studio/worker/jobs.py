"""Jobs by channel: a new one supersedes the last, whose result is then never delivered."""

import time
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from chimp_studio.worker.priority import LOW, LOWEST, NORMAL
from chimp_studio.worker.process import Job, WorkerProcess
from chimp_studio.worker.replies import Reply, answer

COMPOSER, FILES = "composer", "files"
# The language model would otherwise keep every core for seconds.
_NICENESS = {COMPOSER: NORMAL, "words": LOWEST}


class WorkerError(RuntimeError):
    """A bug in a job. The message is the worker's traceback."""


class Jobs:
    """Belongs to one thread, on which `deliver` runs the callbacks; `wake` is called from any thread.

    With `inline` there are no processes, and jobs run inside `deliver`.
    """

    def __init__(self, complain: Callable[[str], None], inline: bool = False) -> None:
        self.wake: Callable[[], None] = lambda: None
        self.workers: dict[str, WorkerProcess] = {}
        self.complain = complain
        self._inline = inline
        self._closed = False
        self._latest: dict[str, Job] = {}
        self._last_heard: dict[str, float] = {}  # by worker
        self._inbox: SimpleQueue[tuple[Job, Reply | None]] = SimpleQueue()

    def submit(
        self,
        channel: str,
        function: str,
        *arguments: Any,
        done: Callable[[Any], object],
        failed: Callable[[str], object] | None = None,
        progress: Callable[..., None] | None = None,
        worker: str = "analyst",
    ) -> None:
        """Run "module:function" in the named worker, which starts on first use."""
        if self._closed:
            return
        self.cancel(channel)
        job = Job(channel, function, arguments, worker, done, failed or self.complain, progress)
        self._latest[channel] = job
        if self._inline:
            self._post(job, None)
            return
        if worker not in self.workers:
            self.workers[worker] = WorkerProcess(self._post, _NICENESS.get(worker, LOW))
        self.workers[worker].submit(job)

    def cancel(self, channel: str) -> None:
        if job := self._latest.pop(channel, None):
            job.wanted = False

    def abort(self, channel: str) -> None:
        """Cancel, and stop the work itself at the price of the worker's caches."""
        job = self._latest.get(channel)
        self.cancel(channel)
        if job and job.worker in self.workers:
            self.workers[job.worker].abort(job)

    def dismiss(self, worker: str) -> None:
        """End a worker, with all its jobs, and free its memory."""
        for job in [job for job in self._latest.values() if job.worker == worker]:
            self.cancel(job.channel)
        if worker in self.workers:
            self.workers.pop(worker).close()

    def at_work(self, worker: str) -> bool:
        return any(job.worker == worker for job in self._latest.values())

    def dismiss_if_idle(self, worker: str, seconds: float) -> None:
        if not self.at_work(worker) and time.monotonic() - self._last_heard.get(worker, 0) >= seconds:
            self.dismiss(worker)

    def pending(self, channel: str | None = None) -> bool:
        return channel in self._latest if channel else bool(self._latest)

    def deliver(self) -> None:
        while not self._inbox.empty():
            self._hand_over(*self._inbox.get())

    def settle(self, channel: str | None = None, seconds: float = 60) -> bool:
        """Deliver until a channel, or every one, has nothing to come. False if time ran out first."""
        deadline = time.monotonic() + seconds
        try:
            while self.pending(channel):
                self._hand_over(*self._inbox.get(timeout=max(0, deadline - time.monotonic())))
        except Empty:
            return False
        return True

    def close(self) -> None:
        self._closed = True
        for channel in list(self._latest):
            self.cancel(channel)
        while self.workers:
            self.workers.popitem()[1].close()

    def _post(self, job: Job, reply: Reply | None) -> None:
        if job.wanted:
            self._inbox.put((job, reply))
            self.wake()

    def _hand_over(self, job: Job, reply: Reply | None) -> None:
        if job.wanted and reply is None:
            reply = answer(job.function, job.arguments, job.progress and partial(self._hand_over, job))
        if not job.wanted or reply is None:
            return
        if reply.kind == "progress" and job.progress:
            job.progress(*reply.value)
            return
        del self._latest[job.channel]
        self._last_heard[job.worker] = time.monotonic()
        if reply.kind == "done":
            job.done(reply.value)
        elif reply.kind == "refused":
            job.failed(reply.value)
        else:
            job.failed("That could not be done, because of a fault in the program.")
            raise WorkerError(reply.value)
