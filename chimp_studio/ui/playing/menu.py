"""The commands for playing, recording and MIDI."""

from chimp_studio.ui.commands import Command
from chimp_studio.ui.playing.controller import PlaybackController
from chimp_studio.ui.window import MainWindow

_PLAY, _RECORD = "Tools/Play", "Tools/Record and MIDI"


def play_menu(window: MainWindow, controller: PlaybackController) -> list[Command]:
    transport, keys = controller.transport, controller.typing_keys

    def switch(
        name: str, text: str, menu: str, group: int, *shortcut: str, icon: str | None = None
    ) -> Command:
        def on() -> bool:
            return bool(getattr(transport.settings, name))

        return Command(
            name, text, lambda: transport.configure(**{name: not on()}), menu, group, shortcut, icon, on
        )

    def rewind() -> None:
        transport.seek(0)
        window.timeline.reveal(0)

    def record() -> None:
        (transport.stop if transport.settings.recording else transport.record)()

    return [
        Command("play", "&Play or stop", transport.toggle, _PLAY, 0, ("Space",), "play"),
        Command("pause", "P&ause or go on", transport.pause, _PLAY, 0, ("Shift+Space",)),
        Command("rewind", "&Back to the start", rewind, _PLAY, 0, ("Shift+Home",), "rewind"),
        Command(
            "loop",
            "&Loop",
            transport.toggle_loop,
            _PLAY,
            1,
            ("L",),
            "loop",
            lambda: bool(transport.settings.loop),
        ),
        switch("endless", "&Endless verses", _PLAY, 1, "Ctrl+Shift+V"),
        switch("metronome", "&Metronome", _PLAY, 1, "M", icon="metronome"),
        switch("count_in", "&Count in", _PLAY, 1),
        Command(
            "singers",
            "Sin&gers",
            controller.toggle_singers,
            _PLAY,
            1,
            checked=lambda: bool(window.workspace.project.mixer.sung),
        ),
        Command(
            "record",
            "&Record",
            record,
            _RECORD,
            0,
            ("Ctrl+Shift+Space",),
            "record",
            lambda: transport.settings.recording,
        ),
        switch("live", "Live &harmony", _RECORD, 0, "Ctrl+Shift+L"),
        Command(
            "keep_performance",
            "&Keep the performance as a piece",
            controller.keep_performance,
            _RECORD,
            0,
            enabled=lambda: bool(transport.performance),
        ),
        Command(
            "typing_keys",
            "Computer ke&yboard as a piano",
            lambda: keys.switch(not keys.on),
            _RECORD,
            0,
            ("Ctrl+Shift+K",),
            checked=lambda: keys.on,
        ),
        switch("send_clock", "&Send MIDI clock", _RECORD, 1),
        switch("follow_clock", "&Follow an outside clock", _RECORD, 1),
        Command("panic", "Pa&nic: silence every note", transport.panic, _PLAY, 2, ("F12", "Ctrl+.")),
    ]
