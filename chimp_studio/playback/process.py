"""The process that plays. It gives the player real devices and a real clock, and does nothing heavy.

Commands, played keys and the workers' answers all queue for the main thread, which sleeps until the next
of them or until the player is due.
"""

import gc
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from queue import Empty, SimpleQueue
from threading import Thread
from time import perf_counter
from traceback import format_exc
from typing import Any

from chimp_studio.child import Child, connect_to_parent
from chimp_studio.playback.connection import Connection
from chimp_studio.playback.keyboard import LET_GO
from chimp_studio.playback.player import Player
from chimp_studio.playback.ports import NullOutput, PortOutput, Ports, open_input
from chimp_studio.playback.priority import raise_priority, reset_priority, sleep_seconds
from chimp_studio.playback.reports import Crash, Devices, Notice
from chimp_studio.playback.sender import Output
from chimp_studio.playback.settings import Settings
from chimp_studio.playback.speaker import Speaker

_SCAN_SECONDS = 0.5
_WORKERS = {"live": "improviser", "endless": "improviser", "singers": "singers"}


class _Process:
    def __init__(self, real_time: bool) -> None:
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._parent = connect_to_parent(
            lambda order: self._jobs.put(order and partial(self._run_command, *order))
        )
        self._serial = 0
        self._workers: dict[str, Child] = {}
        self._speaker = Speaker(lambda: self._jobs.put(self._speaker.rest), real_time)
        self._player = Player(self._speaker, self._report, self)
        self._on_speaker = True
        self._ports = Ports()
        self._output = Connection(
            PortOutput, self._switch, self._report, "the built-in sound stands in for it"
        )
        self._input = Connection(
            partial(open_input, receive=self._receive_midi),
            lambda port: self._receive_midi(LET_GO),
            self._report,
            "it will be listened to when it returns",
        )
        self._devices: Devices | None = None
        self._scan_ports(afresh=True)

    def run(self) -> None:
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: self._jobs.put(None))
        try:
            while True:
                try:
                    if not self._turn():
                        break
                except Exception:
                    self._player.close(perf_counter())
                    self._report(Crash(format_exc()))
        finally:
            self._player.close(perf_counter())
            for device in (self._output, self._input, self._ports, self._speaker):
                device.close()
            for child in self._workers.values():
                child.close(0)

    def start_worker(self, job: str) -> Callable[[object], None]:
        def receive(answer: Any) -> None:
            self._jobs.put(lambda: self._answer(job, child, answer))

        child = self._workers[job] = Child(f"chimp_studio.playback.{_WORKERS[job]}", receive)
        reset_priority(child.pid)
        return child.send

    def stop_worker(self, job: str) -> None:
        Thread(target=self._workers.pop(job).close, args=(0,), daemon=True).start()

    def _turn(self) -> bool:
        self._tell_devices()
        now = perf_counter()
        # Only a note is worth waking early for.
        seconds = min(sleep_seconds(self._player.due - now), max(self._scan_due - now, 0))
        with suppress(Empty):
            job = self._jobs.get(timeout=None if seconds == inf else seconds)
            if job is None:
                return False
            job()
        self._player.advance(now := perf_counter())
        if self._scan_due <= now:
            self._scan_ports(afresh=self._output.waiting or self._input.waiting)
        return True

    def _scan_ports(self, afresh: bool) -> None:
        self._scan_due = perf_counter() + _SCAN_SECONDS if self._output.wanted or self._input.wanted else inf
        self._ports.scan(afresh)
        self._output.follow(self._ports.outputs)
        if not self._output.open_name and not self._on_speaker:
            self._switch(self._speaker)
        self._input.follow(self._ports.inputs)

    def _tell_devices(self) -> None:
        names = tuple(self._ports.outputs), tuple(self._ports.inputs)
        devices = Devices(*names, self._output.open_name, self._input.open_name, self._speaker.present)
        if devices != self._devices:
            self._devices = devices
            self._report(devices)

    def _run_command(self, serial: int, name: str, *arguments: Any) -> None:
        self._serial = serial
        if name == "scan_ports":
            self._scan_ports(afresh=True)
            return
        if name == "configure":
            self._connect(*arguments)
        elif name in ("play", "passage") and self._on_speaker:
            # A device takes a while to start, which must not come out of the first note.
            self._speaker.wake()
        getattr(self._player, name)(perf_counter(), *arguments)

    def _connect(self, settings: Settings) -> None:
        if (settings.output, settings.input) != (self._output.wanted, self._input.wanted):
            self._output.choose(settings.output)
            self._input.choose(settings.input)
            self._scan_ports(afresh=True)

    def _report(self, report: object) -> None:
        self._parent.send((self._serial, report))

    def _switch(self, output: Output | None) -> None:
        self._on_speaker = output is self._speaker
        self._player.set_output(perf_counter(), output or NullOutput())

    def _receive_midi(self, message: bytes) -> None:
        self._jobs.put(partial(self._player.midi, perf_counter(), message))

    def _answer(self, job: str, child: Child, answer: Any) -> None:
        if self._workers.get(job) is child:
            lost = f"The composer for {job} mode has stopped; switch the mode off and on again."
            if job == "singers":
                lost = "The singers stopped unexpectedly, so the organ plays; play again to bring them back."
            self._player.answered(perf_counter(), job, answer or Notice(lost))


def main() -> None:
    process = _Process(real_time=raise_priority())
    gc.freeze()
    process.run()
    # The thread that reads commands may still be waiting for one.
    os._exit(0)


if __name__ == "__main__":
    main()
