"""The MIDI page: the keyboard that is listened to, what becomes of its notes, and the clock."""

from chimp_studio.playback.transcription import GRIDS
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.playing.fields import PortDropdown
from chimp_studio.ui.playing.typing_keys import HINT
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.ui.widgets import Dropdown, form, label


class MidiPanel(Panel):
    def __init__(self, window: StudioWindow) -> None:
        super().__init__(window)
        transport = window.playback.transport
        self.input = PortDropdown("Input", transport, "input", "None")
        self.output = PortDropdown("Output", transport, "output", "Built-in sound")
        grids = [(f"{name.capitalize()} notes", ticks) for name, ticks in GRIDS.items()]
        self.grid = Dropdown("Quantise to", grids, lambda ticks: setattr(transport, "grid", ticks))
        self.grid.show_value(transport.grid)
        self.keep = self.command_button("Keep the performance as a piece", "keep_performance")
        self.add(
            form(self.input, self.output),
            self.command_box("typing_keys"),
            label(HINT, "hint"),
            "Pinning",
            label("Press N to enter played notes one by one, or record them in time.", "hint"),
            form(self.grid),
            self.command_button("Record or stop", "record", "record"),
            "Improvising",
            self.command_box("live"),
            label("You play the active voice, and the others follow.", "hint"),
            self.keep,
            "Clock",
            self.command_box("send_clock"),
            self.command_box("follow_clock"),
        )
        self.column.addStretch()
