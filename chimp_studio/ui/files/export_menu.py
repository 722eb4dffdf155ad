"""File > Export and File > Print. The work is done in a worker, and the dialogs load on first use."""

from PySide6.QtGui import QKeySequence

from chimp_studio.ui.commands import Command
from chimp_studio.ui.window import MainWindow


def install(window: MainWindow) -> None:
    def export(kind: str | None = None) -> None:
        from chimp_studio.ui.files.export_dialog import ExportDialog

        ExportDialog(window, kind).open()

    def show_preview() -> None:
        from chimp_studio.ui.files.print_preview import PrintPreview

        PrintPreview(window).open()

    def print_score() -> None:
        from chimp_studio.ui.files.printing import ask_and_print

        ask_and_print(window)

    window.add_commands(
        [
            Command("export", "&Export…", export, "File", 2, ("Ctrl+E",), "export"),
            Command(
                "rehearsal_tracks", "&Rehearsal tracks…", lambda: export("rehearsal"), "Tools/Arrange", 3
            ),
            Command("preview", "Print pre&view…", show_preview, "File", 2, ("Ctrl+Shift+P",)),
            Command("print", "&Print…", print_score, "File", 2, QKeySequence.StandardKey.Print, "print"),
        ]
    )
