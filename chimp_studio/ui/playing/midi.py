"""The MIDI panel: the keyboard that is listened to, what becomes of its notes, and the clock."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from chimp_studio.playback.transcription import GRIDS
from chimp_studio.ui.playing.controller import PlaybackController
from chimp_studio.ui.playing.fields import PortChoice, check_box
from chimp_studio.ui.playing.typing_keys import HINT
from chimp_studio.ui.widgets import Dropdown, button, form, label
from chimp_studio.ui.window import MainWindow


class MidiPanel(QWidget):
    def __init__(self, window: MainWindow, controller: PlaybackController) -> None:
        super().__init__()
        transport, commands = controller.transport, window.commands
        self.input = PortChoice("Input", transport, "input", "None")
        self.output = PortChoice("Output", transport, "output", "Built-in sound")
        grids = [(f"{name.capitalize()} notes", ticks) for name, ticks in GRIDS.items()]
        self.grid = Dropdown("Quantise to", grids, lambda ticks: setattr(transport, "grid", ticks))
        self.grid.show_value(transport.grid)
        keep = commands["keep_performance"]
        self.keep = button(keep.iconText(), keep.trigger)
        self.keep.setEnabled(keep.isEnabled())
        keep.enabledChanged.connect(self.keep.setEnabled)
        layout = QVBoxLayout(self)
        layout.addLayout(form(self.input, self.output))
        layout.addWidget(check_box(commands["typing_keys"]))
        layout.addWidget(label(HINT, "hint"))
        layout.addWidget(label("Pinning", "heading"))
        layout.addWidget(label("Press N to enter played notes one by one, or record them in time.", "hint"))
        layout.addLayout(form(self.grid))
        layout.addWidget(button("Record or stop", commands["record"].trigger, "record"))
        layout.addWidget(label("Improvising", "heading"))
        layout.addWidget(check_box(commands["live"]))
        layout.addWidget(label("You play the active voice, and the others follow.", "hint"))
        layout.addWidget(self.keep)
        layout.addWidget(label("Clock", "heading"))
        layout.addWidget(check_box(commands["send_clock"]))
        layout.addWidget(check_box(commands["follow_clock"]))
        layout.addStretch()
