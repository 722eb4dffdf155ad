"""The worker's side of the pipe: call a function by name, and answer with its result or its failure."""

import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from chimp_studio.document.changes import Mirror
from chimp_studio.errors import InputError, complaint
from chimp_studio.worker.right_of_way import stand_aside_when_asked


class Reply(NamedTuple):
    """A result, a report of progress, a sentence for the user, or a bug's traceback."""

    kind: Literal["done", "progress", "refused", "bug"]
    value: Any


def answer(function: str, arguments: Sequence[Any], report: Callable[[Reply], None] | None) -> Reply:
    """Call "module:function". Naming it spares the caller from importing it."""
    options = {"progress": lambda *values: report(Reply("progress", values))} if report else {}
    try:
        return Reply("done", resolve_name(function)(*arguments, **options))
    except (InputError, OSError) as error:
        return Reply("refused", complaint(error))
    except Exception:
        return Reply("bug", traceback.format_exc())


def serve(pipe: Connection, urgent: bool) -> None:
    """The worker's main loop."""
    follow_parent()
    if not urgent:
        stand_aside_when_asked()
        if hasattr(os, "nice"):
            os.nice(5)
    mirror = Mirror()
    while True:
        try:
            function, arguments, reports = pipe.recv()
            arguments = [mirror.unpack(argument) for argument in arguments]
            reply = answer(function, arguments, pipe.send if reports else None)
            try:
                data = pickle.dumps(Reply(reply.kind, mirror.pack(reply.value)))
            except Exception:
                data = pickle.dumps(Reply("bug", traceback.format_exc()))
            pipe.send_bytes(data)
        except (EOFError, OSError):
            return


def follow_parent() -> None:
    """Leave Ctrl+C to the parent process, and end when it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)
