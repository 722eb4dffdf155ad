"""The Play menu."""

from chimp_studio.ui.commands import Command
from chimp_studio.ui.playing.controller import PlaybackController
from chimp_studio.ui.window import MainWindow


def play_menu(window: MainWindow, controller: PlaybackController) -> list[Command]:
    transport, keys = controller.transport, controller.typing_keys

    def switch(name: str, text: str, group: int, *shortcut: str, icon: str | None = None) -> Command:
        def on() -> bool:
            return bool(getattr(transport.settings, name))

        return Command(
            name, text, lambda: transport.configure(**{name: not on()}), "Play", group, shortcut, icon, on
        )

    def rewind() -> None:
        transport.seek(0)
        window.timeline.reveal(0)

    def record() -> None:
        (transport.stop if transport.settings.recording else transport.record)()

    return [
        Command("play", "&Play or stop", transport.toggle, "Play", 0, ("Space",), "play"),
        Command("pause", "P&ause or go on", transport.pause, "Play", 0, ("Shift+Space",)),
        Command("rewind", "&Back to the start", rewind, "Play", 0, ("Shift+Home",), "rewind"),
        Command(
            "loop",
            "&Loop",
            transport.toggle_loop,
            "Play",
            1,
            ("L",),
            "loop",
            lambda: bool(transport.settings.loop),
        ),
        switch("endless", "&Endless verses", 1, "Ctrl+Shift+V"),
        switch("metronome", "&Metronome", 1, "M", icon="metronome"),
        switch("count_in", "&Count in", 1),
        Command(
            "singers",
            "Sin&gers",
            controller.toggle_singers,
            "Play",
            1,
            checked=lambda: bool(window.workspace.project.mixer.sung),
        ),
        Command(
            "record",
            "&Record",
            record,
            "Play",
            2,
            ("Ctrl+Shift+Space",),
            "record",
            lambda: transport.settings.recording,
        ),
        switch("live", "Live &harmony", 2, "Ctrl+Shift+L"),
        Command(
            "keep_performance",
            "&Keep the performance as a piece",
            controller.keep_performance,
            "Play",
            2,
            enabled=lambda: bool(transport.performance),
        ),
        Command(
            "typing_keys",
            "Computer ke&yboard as a piano",
            lambda: keys.switch(not keys.on),
            "Play",
            2,
            ("Ctrl+Shift+K",),
            checked=lambda: keys.on,
        ),
        switch("send_clock", "&Send MIDI clock", 3),
        switch("follow_clock", "&Follow an outside clock", 3),
        Command("panic", "Pa&nic: silence every note", transport.panic, "Play", 4, ("F12", "Ctrl+.")),
    ]
