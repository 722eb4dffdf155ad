"""The player as another process sees it. No call waits for it, and this module loads no driver."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from queue import SimpleQueue
from time import perf_counter
from typing import Any

from chimp_studio.child import Child
from chimp_studio.document.changes import Parts, difference
from chimp_studio.document.project import Project
from chimp_studio.music import Region, Score, within
from chimp_studio.music.performance import performance
from chimp_studio.playback.midi_library import missing_library_advice
from chimp_studio.playback.reports import Devices, KeyMoved, Notice, Playhead, Stopped, Verse
from chimp_studio.playback.settings import SILENCE, WHOLE_PIECE, Settings

Launch = Callable[[Callable[[Any], None]], Any]


def launch_process(receive: Callable[[Any], None]) -> Child:
    return Child("chimp_studio.playback.process", receive)


class RemotePlayer:
    """For one thread. `wake` is called from another whenever `reports` has something new to give.

    The process starts with the first command that needs it, and again if it has died. It is sent the score
    as it is performed, with its repeats written out; every tick on this side is a written one.
    """

    def __init__(self, project: Project, wake: Callable[[], None], launch: Launch = launch_process) -> None:
        self._written, self.settings = project, Settings()
        self._perform()
        self.devices: Devices | None = None
        self.child: Any = None
        self._wake, self._launch = wake, launch
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        self._playhead: Playhead | None = None
        # Commands are numbered, and a report is out of date if it was made before the last that bears on it.
        self._serial = self._moved = self._edited = self._revived = 0

    @property
    def playing(self) -> bool:
        return self._playhead is not None

    @property
    def tick(self) -> int | None:
        """What is being heard now, as of the last call of `reports`."""
        return None if (tick := self._performed_tick()) is None else int(self._performance.written(tick))

    @property
    def verse(self) -> int:
        """The verse that is being sung, counted from 0."""
        return self._playhead.verse if self._playhead else 0

    def update(self, project: Project) -> None:
        """Only what has changed is sent, and another thread packs and writes it."""
        self._written = project
        self._catch_up()

    def configure(self, **settings: Any) -> None:
        """Set some of the fields of Settings."""
        old, self.settings = self.settings, self.settings._replace(**settings)
        if self.settings != old:
            self._catch_up()

    def play(self, tick: int, count_in: bool = False, verse: int = 0) -> None:
        self._play_from(tick, count_in, verse)

    def voices_arrived(self) -> None:
        self._send("voices_arrived")

    def stop(self) -> None:
        if self.child:
            self._halt("stop")

    def panic(self) -> None:
        self._halt("panic")

    def chord(self, pitches: Mapping[int, int]) -> None:
        self._send("chord", dict(pitches))

    def passage(self, score: Score, region: Region | None = None) -> None:
        region = region or score.region()
        lines = [within(line, region.start, region.end) for line in score.voices]
        voices = tuple(line if voice in region.voices else () for voice, line in enumerate(lines))
        self._halt("passage", replace(score, voices=voices, verses=()), region)

    def keys(self, message: bytes) -> None:
        """A note or pedal message from the computer's keyboard."""
        self._send("keys", message)

    def scan_ports(self) -> None:
        """List the ports again; Devices is reported if they have changed."""
        self._send("scan_ports")

    def wait_for_devices(self) -> Devices:
        """Start the process and wait for its first report, as a command line may."""
        self.scan_ports()
        if (first := self._inbox.get()) is None:
            raise OSError("The player could not be started.")
        self.devices = first[1]
        return first[1]

    def reports(self) -> Iterator[object]:
        while not self._inbox.empty():
            serial, report = self._inbox.get() or (self._serial, None)
            if report is None:
                yield from self._recover()
            elif isinstance(report, Playhead | Stopped):
                if serial >= self._moved:
                    self._playhead = report if isinstance(report, Playhead) else None
                    yield self._as_written(report)
            elif not isinstance(report, Verse) or serial >= self._edited:
                if isinstance(report, Devices):
                    self.devices = report
                yield self._as_written(report)

    def close(self) -> None:
        """End the process, which first releases every note."""
        child, self.child, self._playhead = self.child, None, None
        if child:
            child.close()
        self._inbox = SimpleQueue()

    def _perform(self) -> None:
        """Work out what the process should hold. Notes are recorded and rewritten in each bar as written."""
        score, settings = self._written.score, self.settings
        straight = score.signs and (settings.recording or settings.endless)
        self._performance = performance(replace(score, signs=()) if straight else score)
        self._project = replace(
            self._written, score=self._performance.score, words=SILENCE.words, takes=SILENCE.takes
        )
        part = settings.loop if settings.loop != WHOLE_PIECE else None
        self._settings = settings._replace(loop=self._performance.span(*part)) if part else settings

    def _catch_up(self) -> None:
        before, project, settings = self._performance, self._project, self._settings
        self._perform()
        if not self.child:
            return
        if (change := difference(project, self._project)) and change != Parts({}):
            self._edited = self._send("load", change)
        if self._settings != settings:
            self._send("configure", self._settings)
        if (tick := self._performed_tick()) is not None and self._performance.written(tick) != before.written(
            tick
        ):
            # The repeats have changed under the music, which goes on from the same place on the page.
            self._play_from(int(before.written(tick)), False, self.verse)

    def _play_from(self, written: int, count_in: bool, verse: int) -> None:
        tick = self._performance.performed(written)
        self._moved = self._send("play", tick, count_in, verse)
        self._playhead = Playhead(tick, 0.0, tick, 0.0, verse)

    def _performed_tick(self) -> int | None:
        return max(0, int(self._playhead.shown(perf_counter()))) if self._playhead else None

    def _as_written(self, report: object) -> object:
        if isinstance(report, Stopped):
            return Stopped(int(self._performance.written(report.tick)))
        if isinstance(report, KeyMoved) and report.tick is not None:
            return report._replace(tick=self._performance.written(report.tick))
        return report

    def _halt(self, *command: object) -> None:
        self._moved = self._send(*command)
        self._playhead = None

    def _send(self, *command: object) -> int:
        if not self.child:
            self.child = self._launch(self._receive)
            self._send("load", difference(SILENCE, self._project))
            self._send("configure", self._settings)
        self._serial += 1
        self.child.send((self._serial, *command))
        return self._serial

    def _receive(self, message: Any) -> None:
        self._inbox.put(message)
        self._wake()

    def _recover(self) -> Iterator[object]:
        tick, on_port = self.tick, self.devices and self.devices.sounding
        self.close()
        self.devices = None
        if on_port and self._serial != self._revived:
            # A new process silences what the old one left sounding, but is not itself replaced unless used.
            self.panic()
            self._revived = self._serial
        yield Stopped(tick or 0)
        yield Notice("The player stopped unexpectedly; play again to go on.")


def missing_device_notice(devices: Devices) -> str | None:
    """What to tell a musician whose computer has no MIDI system, or nothing to hear the built-in sound on."""
    if advice := missing_library_advice():
        return advice if devices.audio else f"No audio device was found, so nothing can be heard. {advice}"
    if devices.audio:
        return None if devices.outputs else "No MIDI output was found, so the built-in sound plays."
    if devices.outputs:
        return "No audio device was found, so choose a MIDI port to hear the music."
    return "No audio device or MIDI system was found, so nothing can be heard; everything else works."
