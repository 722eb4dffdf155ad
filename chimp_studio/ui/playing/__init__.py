"""Playing in the window: the transport, the Play menu, the mixer, and notes that come from a keyboard."""

from PySide6.QtWidgets import QWidget

from chimp_studio.playback.remote import Launch, launch_process
from chimp_studio.ui.playing.bar import LoopLane, TransportBar
from chimp_studio.ui.playing.controller import PlaybackController
from chimp_studio.ui.playing.menu import play_menu
from chimp_studio.ui.window import MainWindow


def install(window: MainWindow, launch: Launch = launch_process) -> None:
    controller = PlaybackController(window, launch)
    window.add_commands(play_menu(window, controller))
    window.add_transport(TransportBar(window, controller.transport))
    LoopLane(window.timeline, controller.transport)

    def mixer() -> QWidget:
        from chimp_studio.ui.playing.mixer import MixerPanel

        return MixerPanel(window, controller)

    def keys() -> QWidget:
        from chimp_studio.ui.playing.midi import MidiPanel

        return MidiPanel(window, controller)

    window.add_panel("mixer", "Mixer", "mixer", mixer)
    window.add_panel("midi", "MIDI", "keys", keys)
