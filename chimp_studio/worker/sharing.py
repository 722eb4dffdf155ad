"""Shares a long list of like jobs among the computer's cores."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from multiprocessing import get_context
from multiprocessing.process import BaseProcess
from typing import TypeVar

from chimp_studio.worker.serving import follow_parent

Job = TypeVar("Job")

_WORTH_A_PROCESS = 24  # jobs; a process must first load the model


def do_all(work: Callable[[Job], object], jobs: Sequence[Job]) -> None:
    """The first failure is raised, and the jobs not yet begun are dropped."""
    shares = 1 + min((os.cpu_count() or 1) - 1, len(jobs) // _WORTH_A_PROCESS)
    helpers = [
        get_context("spawn").Process(target=_help, args=(work, jobs[share::shares]), daemon=True)
        for share in range(1, shares)
    ]
    try:
        for helper in helpers:
            helper.start()
        for job in jobs[::shares]:
            work(job)
        for share, helper in enumerate(helpers, 1):
            helper.join()
            # The share of a helper that died or failed is done again here, where a failure can be told.
            for job in jobs[share::shares] if helper.exitcode else ():
                work(job)
    finally:
        for helper in filter(BaseProcess.is_alive, helpers):
            helper.terminate()
            helper.join()


def _help(work: Callable[[Job], object], jobs: Sequence[Job]) -> None:
    follow_parent()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    try:
        for job in jobs:
            work(job)
    except Exception:
        sys.exit(1)
