"""Shares a long list of like jobs among the computer's cores."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from chimp_studio.child import Child, connect_to_parent

Job = TypeVar("Job")

_WORTH_A_PROCESS = 24  # jobs; a process must first load the model
_GRACE_SECONDS = 5  # for a helper that is stopped to finish the file that it is writing


def run_in_parallel(work: Callable[[Job], object], jobs: Sequence[Job]) -> None:
    """The first failure is raised, and the jobs not yet begun are dropped."""
    shares = 1 + min((os.cpu_count() or 1) - 1, len(jobs) // _WORTH_A_PROCESS)
    helpers: list[tuple[Child, SimpleQueue[int | None]]] = []
    try:
        for share in range(1, shares):
            finished: SimpleQueue[int | None] = SimpleQueue()
            helpers.append((Child(__name__, finished.put, own_session=False), finished))
            helpers[-1][0].send((work, jobs[share::shares]))
        for job in jobs[::shares]:
            work(job)
        for share, (_, finished) in enumerate(helpers, 1):
            # What a helper left by dying or failing is done here, where a failure can be told.
            for job in jobs[share::shares][finished.get() or 0 :]:
                work(job)
    finally:
        for helper, _ in helpers:
            helper.send(None)
        for helper, _ in helpers:
            helper.close(_GRACE_SECONDS)


def _help() -> None:
    """Answers with the number of jobs done. Any message after the jobs means that the parent has left."""
    messages: SimpleQueue[Any] = SimpleQueue()
    parent = connect_to_parent(messages.put)
    if share := messages.get():
        (work, jobs), done = share, 0
        with suppress(Exception):
            while done < len(jobs) and messages.empty():
                work(jobs[done])
                done += 1
        parent.send(done)
        messages.get()


if __name__ == "__main__":
    _help()
