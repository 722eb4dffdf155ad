"""The transport: plays the open project, keeps the player up with its edits, and takes in what is played."""

from collections.abc import Callable
from typing import Any

from chimp_studio.document.markings import beat_at
from chimp_studio.document.pins import Edit
from chimp_studio.document.revising import with_score
from chimp_studio.music import Region, Score, within
from chimp_studio.playback.remote import Launch, launch_process, missing_device_notice
from chimp_studio.playback.reports import (
    Crash,
    Devices,
    Harmonized,
    KeyMoved,
    Notice,
    Stopped,
    Unsung,
    Verse,
    VoicesMissing,
)
from chimp_studio.playback.settings import WHOLE_PIECE, Settings
from chimp_studio.playback.transcription import GRIDS
from chimp_studio.worker.jobs import WorkerError
from chimp_studio.workspace.arranging_player import SectionPlayer
from chimp_studio.workspace.events import Event
from chimp_studio.workspace.recording import LivePerformance, Recording
from chimp_studio.workspace.session import Workspace


class Transport:
    """Belongs to the workspace's thread, which calls `deliver` after `wake` has been called from another."""

    def __init__(self, workspace: Workspace, launch: Launch = launch_process) -> None:
        self.changed = Event()  # playing, the settings or the devices
        self.key_moved = Event()  # (KeyMoved), when it is neither recorded nor harmonised
        self.voices_wanted = Event()  # the singers were to sing, and have no voices
        self.wake: Callable[[], None] = lambda: None
        self.player = SectionPlayer(workspace.project, lambda: self.wake(), launch)
        self.performance = LivePerformance()
        self.grid = GRIDS["eighth"]
        self._workspace, self._sent = workspace, workspace.project
        self._recording: Recording | None = None
        self._cursor = workspace.cursor
        self._verses = object()
        self._told_lack = False
        self._paused: tuple[int, int] | None = None  # the cursor, and the verse to go on with there
        self.player.configure(voice=workspace.voice)
        workspace.changed.connect(self._follow_project)
        workspace.paused.connect(self._send_project)
        workspace.loaded.connect(self._loaded)
        workspace.selected.connect(self._selected)
        workspace.chord_wanted.connect(self._audition_chord)
        workspace.passage_wanted.connect(self.audition)

    @property
    def settings(self) -> Settings:
        return self.player.settings

    @property
    def playing(self) -> bool:
        return self.player.playing

    def configure(self, **settings: Any) -> None:
        """Set some of the fields of Settings."""
        if settings.get("live") and not self.settings.live:
            self.performance.begin_anew()
        if settings.get("endless") and all(n.pinned for line in self._workspace.score.voices for n in line):
            self._workspace.warn(
                "Every note is pinned, so each verse will be the same; unpin some to hear new ones."
            )
        self._send_project()
        self.player.configure(**settings)
        self.changed.emit()

    def play(self, tick: int | None = None) -> None:
        """From the cursor, unless that is at the end or outside the loop."""
        start, end = self._span() or (0, self._workspace.score.length)
        if tick is None:
            tick = self._workspace.cursor if start <= self._workspace.cursor < end else start
        self._send_project()
        self._verses = object()
        paused, self._paused = self._paused, None
        verse = paused[1] if paused and paused[0] == tick else 0
        self.player.play(tick, self.settings.count_in or self.settings.recording, verse)
        if self.settings.follow_clock:
            self._workspace.say("The music moves only while an outside clock reaches the MIDI input.")
        self._moved()

    def stop(self) -> None:
        self._end_recording(self.player.tick)
        self.player.stop()
        self._moved()

    def toggle(self) -> None:
        (self.stop if self.playing else self.play)()

    def pause(self) -> None:
        """Stop, and leave the cursor on the beat that was reached; or play, if stopped."""
        tick, verse = self.player.tick, self.player.verse
        self.toggle()
        if tick is not None:
            self._workspace.set_cursor(beat_at(self._workspace.score, tick).start)
            self._paused = self._workspace.cursor, verse

    def seek(self, tick: int) -> None:
        self._cursor = tick
        self._workspace.set_cursor(tick)
        if self.playing:
            if self._recording:
                self._recording.finish(self.player.tick or 0)
            self.player.play(self._workspace.cursor, verse=self.player.verse)
            self._moved()

    def panic(self) -> None:
        self.stop()
        self.player.panic()

    def toggle_loop(self) -> None:
        """Loop the selection, or the whole piece if no more than a note is selected."""
        score, region = self._workspace.score, self._workspace.selection
        if self.settings.loop:
            self.configure(loop=None)
        elif region and (
            len(region.voices) > 1 or len(within(score.voices[region.voices[0]], *region[:2])) > 1
        ):
            self.configure(loop=region[:2])
            self._workspace.say(f"Looping from {score.where(region.start)} up to {score.where(region.end)}.")
        else:
            self.configure(loop=WHOLE_PIECE)
            self._workspace.say("Looping the whole piece.")

    def record(self) -> None:
        """Pin what is played in the active voice: after a count-in, or at once if the piece is playing."""
        self.configure(recording=True)
        if not self.playing:
            self.play()
        self._recording = Recording(self._workspace, self.grid, self.settings.voice, self.player.tick or 0)

    def audition(self, score: Score, region: Region | None = None) -> None:
        self.stop()
        self.player.passage(score, region)

    def deliver(self) -> None:
        """Act on the player's reports, and move the playhead. Call it at the frame rate too while playing."""
        was_playing, verse = self.playing, self.player.verse
        for report in self.player.reports():
            if isinstance(report, KeyMoved):
                self._key_moved(report)
            elif isinstance(report, Harmonized):
                self.performance.add(report, self.settings.voice, self._workspace.score.choir)
                self.changed.emit()
            elif isinstance(report, Stopped):
                self._end_recording(report.tick)
            elif isinstance(report, Verse):
                self._take_verse(report.score)
            elif isinstance(report, Notice):
                (self._workspace.warn if report.trouble else self._workspace.say)(report.text)
            elif isinstance(report, Unsung):
                self._workspace.warn(report.text)
            elif isinstance(report, VoicesMissing):
                self._workspace.warn(report.text)
                self.voices_wanted.emit()
            elif isinstance(report, Devices):
                self._tell_lack(report)
                self.changed.emit()
            elif isinstance(report, Crash):
                self._moved()
                raise WorkerError(report.trace)
        self._workspace.set_playhead(self.player.tick)
        if self.playing and self.player.verse != verse:
            self._workspace.say(f"Verse {self.player.verse + 1}")
        if self.playing != was_playing:
            self.changed.emit()

    def close(self) -> None:
        self.player.close()

    def _span(self) -> tuple[int, int] | None:
        return self.settings.span(self._workspace.score.length)

    def _moved(self) -> None:
        self._workspace.set_playhead(self.player.tick)
        self.changed.emit()

    def _follow_project(self) -> None:
        """A silent player can wait for new notes, and leave the cores to the composer and the window."""
        project, sent = self._workspace.project, self._sent
        same_sounds = project.mixer is sent.mixer and project.score.choir is sent.score.choir
        if self.playing or self.settings.live or not same_sounds:
            self._send_project()

    def _send_project(self) -> None:
        if self._sent is not self._workspace.project:
            self._sent = self._workspace.project
            self.player.update(self._sent)

    def _loaded(self) -> None:
        self._recording = self._paused = None
        self.configure(loop=None, recording=False)
        self.stop()

    def _selected(self) -> None:
        workspace = self._workspace
        if not self._recording:
            self.player.configure(voice=workspace.voice)
        moved, self._cursor = workspace.cursor != self._cursor, workspace.cursor
        # Selecting a note moves the cursor too, and must not interrupt the music.
        if (
            moved
            and self.playing
            and not (workspace.selection and workspace.selection.start == workspace.cursor)
        ):
            self.seek(workspace.cursor)

    def _audition_chord(self, pitches: dict[int, int]) -> None:
        if not self.playing:
            self.player.chord(pitches)

    def _key_moved(self, key: KeyMoved) -> None:
        self.performance.key_moved(key)
        if self._recording:
            self._recording.key_moved(key, self._span())
        elif not self.settings.live:
            self.key_moved.emit(key)

    def _end_recording(self, tick: int | None) -> None:
        recording, self._recording = self._recording, None
        if recording:
            recording.finish(tick or 0)
            self.configure(recording=False, voice=self._workspace.voice)

    def _take_verse(self, verse: Score) -> None:
        project = with_score(self._workspace.project, voices=verse.voices)
        self._workspace.apply(Edit("Endless verses", project), gesture=self._verses)

    def _tell_lack(self, devices: Devices) -> None:
        # A port that was chosen will do instead of an audio device, and has its own notice if it is missing.
        output = self.settings.output
        if self._told_lack or output in devices.outputs or (output and devices.audio):
            return
        if sentence := missing_device_notice(devices):
            self._told_lack = True
            (self._workspace.say if devices.audio else self._workspace.warn)(sentence)
