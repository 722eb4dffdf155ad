"""Playing in the window: the transport, its commands, and notes that come from a keyboard."""

from chimp_studio.playback.remote import Launch, launch_process
from chimp_studio.ui.playing.bar import LoopLane, TransportBar
from chimp_studio.ui.playing.controller import PlaybackController
from chimp_studio.ui.playing.menu import play_menu
from chimp_studio.ui.window import MainWindow


def install(window: MainWindow, launch: Launch = launch_process) -> PlaybackController:
    controller = PlaybackController(window, launch)
    window.add_commands(play_menu(window, controller))
    window.add_transport(TransportBar(window, controller.transport))
    LoopLane(window.timeline, controller.transport)
    return controller
