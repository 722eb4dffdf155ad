"""Joins the transport to the window: its thread, its frame rate, its note input and its saved settings."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from chimp_studio.document.mixer import SINGERS
from chimp_studio.music import PITCHES
from chimp_studio.playback.remote import Launch
from chimp_studio.playback.reports import KeyMoved
from chimp_studio.playback.transcription import GRIDS, TOGETHER_SECONDS, spread
from chimp_studio.ui.playing.typing_keys import TypingKeys
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.transport import Transport

_FRAME_MS = 20
_START_MS = 250  # after the window has painted, and before anyone can press Space
_PORTS = ("output", "input")
_SWITCHES = ("metronome", "count_in", "send_clock")


class PlaybackController(QObject):
    _reported = Signal()

    def __init__(self, window: MainWindow, launch: Launch) -> None:
        super().__init__(window)
        self._window = window
        self.transport = transport = Transport(window.workspace, launch)
        self.typing_keys = TypingKeys(window, transport.player.keys)
        self._keys_needed = self._keys_were_on = self._voices_offered = False
        self._together: list[KeyMoved] = []
        self._frames = QTimer(self, interval=_FRAME_MS)
        self._frames.timeout.connect(self._deliver)
        self._gather = QTimer(self, singleShot=True, interval=round(1000 * TOGETHER_SECONDS))
        self._gather.timeout.connect(self._enter)
        self._start = QTimer(self, singleShot=True, interval=_START_MS)
        self._start.timeout.connect(transport.player.scan_ports)
        self._start.start()
        self._reported.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        transport.wake = self._reported.emit
        self._restore_settings()
        transport.changed.connect(self._changed)
        transport.key_moved.connect(self._key_moved)
        transport.voices_wanted.connect(self._offer_voices_once)
        window.closing.connect(self._close)

    def keep_performance(self) -> None:
        project = self.transport.performance.as_project(self._window.workspace.project)
        if self._window.may_discard():
            self.transport.configure(live=False)
            self._window.workspace.load(project, unsaved=True)

    def toggle_singers(self) -> None:
        self.choose_sound("organ" if self._window.workspace.project.mixer.sung else SINGERS)

    def choose_sound(self, sound: str | int, voices: Iterable[int] | None = None) -> None:
        from chimp_studio.ui.playing.singers import set_mixer

        workspace = self._window.workspace
        set_mixer(workspace, "Sound", workspace.project.mixer.with_sound(sound, voices))
        if sound == SINGERS:
            self._offer_voices()

    def _offer_voices(self) -> None:
        """Offer to download the singers' voices, unless they are here."""
        from chimp_studio.ui.playing.singers import with_voices

        self._voices_offered = True
        with_voices(self._window, self.transport.player.voices_arrived)

    def _offer_voices_once(self) -> None:
        if not self._voices_offered:
            self._offer_voices()

    def _deliver(self) -> None:
        self._window.attempt(self.transport.deliver)

    def _changed(self) -> None:
        if not self.transport.playing:
            self._frames.stop()
        elif not self._frames.isActive():
            self._frames.start()
        self._follow_need_for_keys()
        self._window.commands.refresh()

    def _follow_need_for_keys(self) -> None:
        """With no MIDI input, the computer's keyboard stands in for as long as something waits for notes."""
        settings = self.transport.settings
        needed = (settings.recording or settings.live) and not settings.input
        if needed and not self._keys_needed:
            self._keys_were_on = self.typing_keys.on
        if needed != self._keys_needed:
            self._keys_needed = needed
            self.typing_keys.switch(needed or self._keys_were_on)

    def _key_moved(self, key: KeyMoved) -> None:
        """In note input, notes that are struck together enter as one chord. Otherwise they only sound."""
        if key.down and key.pitch in PITCHES and self._window.entry.active and not self.transport.playing:
            if self._together and key.at - self._together[0].at > TOGETHER_SECONDS:
                self._enter()
            self._together.append(key)
            self._gather.start()

    def _enter(self) -> None:
        pitches, self._together = [key.pitch for key in self._together], []
        workspace = self._window.workspace
        chord = dict(spread(pitches, workspace.voice, len(workspace.score.choir)))
        self._window.attempt(lambda: self._window.entry.enter_chord(chord))

    def _restore_settings(self) -> None:
        saved = self._window.settings
        ports = {name: str(saved.value(f"playing/{name}") or "") or None for name in _PORTS}
        switches = {name: saved.value(f"playing/{name}") == "on" for name in _SWITCHES}
        self.transport.configure(**ports, **switches)
        self.transport.grid = GRIDS.get(str(saved.value("playing/grid")), self.transport.grid)

    def _close(self) -> None:
        saved, settings = self._window.settings, self.transport.settings
        for name in _PORTS:
            saved.setValue(f"playing/{name}", getattr(settings, name) or "")
        for name in _SWITCHES:
            saved.setValue(f"playing/{name}", "on" if getattr(settings, name) else "off")
        saved.setValue("playing/grid", next(name for name in GRIDS if GRIDS[name] == self.transport.grid))
        self.typing_keys.switch(False)
        for timer in (self._frames, self._gather, self._start):
            timer.stop()
        self.transport.close()
