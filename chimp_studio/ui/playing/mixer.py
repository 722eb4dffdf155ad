"""The Mixer page: where the music goes, and how each voice sounds there."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSlider, QWidget

from chimp_studio.document.mixer import ChannelStrip
from chimp_studio.music import Choir
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.playing.controller import PlaybackController
from chimp_studio.ui.playing.fields import PortDropdown
from chimp_studio.ui.playing.programs import programs, sound_of
from chimp_studio.ui.playing.singers import SingersView, set_mixer
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.ui.theme import colours
from chimp_studio.ui.widgets import Dropdown, NumberField, check_box, form, label
from chimp_studio.workspace import Workspace


class _Fader(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ChannelStripView(QWidget):
    def __init__(self, workspace: Workspace, controller: PlaybackController, voice: int) -> None:
        super().__init__()
        self._workspace, self._voice = workspace, voice
        self._choir = workspace.score.choir
        name = self._name = self._choir[voice].title
        self.mute, self.solo = self._switch("mute"), self._switch("solo")
        self.volume, self.pan = self._fader("volume"), self._fader("pan")
        self.program = Dropdown(
            f"{name} sound", programs(), lambda sound: controller.choose_sound(sound, [voice])
        )
        self.channel = NumberField(f"{name} channel", 1, 16, lambda number: self._set("channel", number - 1))
        self.channel.setPrefix("Ch. ")
        self.channel.setToolTip("MIDI channel")
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 2, 0, 4)
        grid.setSpacing(4)
        grid.setColumnStretch(1, 1)
        grid.addWidget(label(name, "heading"), 0, 0, 1, 2)
        grid.addWidget(self.mute, 0, 2)
        grid.addWidget(self.solo, 0, 3)
        grid.addWidget(self.program, 1, 0, 1, 2)
        grid.addWidget(self.channel, 1, 2, 1, 2)
        for line, (text, fader) in enumerate((("Volume", self.volume), ("Pan", self.pan)), 2):
            grid.addWidget(label(text, "hint"), line, 0)
            grid.addWidget(fader, line, 1, 1, 3)

    def show_strip(self, strip: ChannelStrip) -> None:
        self.mute.setChecked(strip.mute)
        self.solo.setChecked(strip.solo)
        self.program.show_value(sound_of(strip))
        self.channel.show_value(strip.channel + 1)
        for fader, value in ((self.volume, strip.volume), (self.pan, strip.pan)):
            with QSignalBlocker(fader):
                fader.setValue(value)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, 6, 4, self.height() - 12, colours().voice(self._choir, self._voice))

    def _set(self, field: str, value: object, gesture: object = None) -> None:
        mixer = self._workspace.project.mixer.changed([self._voice], **{field: value})
        set_mixer(self._workspace, field.capitalize(), mixer, gesture)

    def _switch(self, field: str) -> QCheckBox:
        box = check_box(field.capitalize(), lambda on: self._set(field, on))
        box.setAccessibleName(f"{self._name} {field}")
        return box

    def _fader(self, field: str) -> QSlider:
        fader = _Fader(Qt.Orientation.Horizontal)
        fader.setRange(0, 127)
        fader.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        fader.setAccessibleName(f"{self._name} {field}")
        fader.valueChanged.connect(lambda value: self._set(field, value, fader))
        return fader


class MixerPanel(Panel):
    def __init__(self, window: StudioWindow) -> None:
        super().__init__(window)
        workspace, controller = self.workspace, window.playback
        self._shown: tuple[ChannelStrip, ...] = ()
        self.output = PortDropdown("Play through", controller.transport, "output", "Built-in sound")
        self.sound = Dropdown("All voices", programs(), controller.choose_sound)
        self.sound.setPlaceholderText("Mixed")
        self.singers = SingersView(window)
        self.room = check_box(
            "In a room", lambda on: set_mixer(workspace, "Room", replace(workspace.project.mixer, room=on))
        )
        self.room.setToolTip("Add reverberation to the built-in sound")
        self._controller = controller
        self._choir: Choir | None = None
        self.strips: list[ChannelStripView] = []
        self.add(form(self.output, self.sound), self.singers, self.room)
        self.column.addStretch()
        workspace.voices_changed.connect(self.refresh)

    def _lay_strips(self, choir: Choir) -> None:
        for view in self.strips:
            view.hide()
            view.deleteLater()
        self._choir, self._shown = choir, ()
        self.strips = [ChannelStripView(self.workspace, self._controller, voice) for voice in choir.indices]
        for place, view in enumerate(self.strips, self.column.indexOf(self.room) + 1):
            self.column.insertWidget(place, view)

    def refresh(self) -> None:
        if self.workspace.score.choir != self._choir:
            self._lay_strips(self.workspace.score.choir)
        mixer = self.workspace.project.mixer
        self.singers.show_mixer(mixer)
        self.room.setChecked(mixer.room)
        if (strips := mixer.strips) != self._shown:
            self._shown = strips
            for view, strip in zip(self.strips, strips, strict=True):
                view.show_strip(strip)
            if len(set(map(sound_of, strips))) == 1:
                self.sound.show_value(sound_of(strips[0]))
            else:
                self.sound.setCurrentIndex(-1)
