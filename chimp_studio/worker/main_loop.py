"""A worker process's main loop."""

import os
import pickle
import traceback
from itertools import count
from queue import Empty, SimpleQueue

from chimp_studio.child import connect_to_parent
from chimp_studio.document.changes import Mirror
from chimp_studio.worker.memory import IDLE_SECONDS, release_memory
from chimp_studio.worker.priority import lower_priority
from chimp_studio.worker.replies import Reply, answer


def serve() -> None:
    requests: SimpleQueue[bytes] = SimpleQueue()
    # Once the parent has gone, nobody wants the job in hand.
    parent = connect_to_parent(lambda request: requests.put(request) if request else os._exit(0))
    mirror = Mirror()

    def send(reply: Reply) -> None:
        try:
            data = pickle.dumps((reply.kind, mirror.pack(reply.value)))
        except Exception:
            data = pickle.dumps(("bug", traceback.format_exc()))
        parent.send(data)

    def next_request() -> bytes:
        try:
            return requests.get(timeout=IDLE_SECONDS)
        except Empty:
            release_memory()
            return requests.get()

    for number in count():
        function, arguments, reports, niceness = pickle.loads(next_request())
        if number == 0:
            lower_priority(niceness)
        send(answer(function, [mirror.unpack(argument) for argument in arguments], send if reports else None))


if __name__ == "__main__":
    serve()
