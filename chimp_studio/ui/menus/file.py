"""The commands that begin, open and save a piece."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from chimp_studio.files import resource
from chimp_studio.ui.commands import Command, Keys
from chimp_studio.ui.files.documents import Documents
from chimp_studio.ui.window import MainWindow


def install(window: MainWindow, documents: Documents) -> None:
    def new(way: str = "compose") -> None:
        from chimp_studio.ui.dialogs.new_piece import NewPieceDialog

        NewPieceDialog(window, documents, way).open()

    def list_files(menu: QMenu, files: dict[Path, str]) -> None:
        menu.clear()
        for path, text in files.items():
            # A menu takes an ampersand for a mnemonic, and what follows a tab for a shortcut.
            menu.addAction(" ".join(text.split()).replace("&", "&&"), partial(documents.open, path))
        if not files:
            menu.addAction("None yet").setEnabled(False)

    def examples() -> dict[Path, str]:
        paths = sorted(resource("examples").glob("*.chimp"))
        return {path: path.stem.replace("-", " ").capitalize() for path in paths}

    window.add_commands(
        [
            Command("new", "&New piece…", new, "File", 0, Keys.New, "new"),
            Command("open", "&Open…", documents.choose, "File", 0, Keys.Open, "open"),
            Command(
                "open_tune",
                "&Open a tune to harmonise…",
                partial(documents.choose, "harmonise"),
                "Tools/Harmonise",
            ),
            Command("type_tune", "&Type in a tune or a bass…", partial(new, "type"), "Tools/Harmonise"),
            Command("save", "&Save", documents.save, "File", 1, Keys.Save, "save"),
            Command("save_as", "Save &as…", documents.save_as, "File", 1, (Keys.SaveAs, "Ctrl+Shift+S")),
            Command("quit", "&Quit", window.close, "File", 9, (Keys.Quit, "Ctrl+Q")),
        ]
    )
    recent, shipped = window.commands.menu("File/Open recent"), window.commands.menu("File/Examples")
    recent.aboutToShow.connect(
        lambda: list_files(recent, {path: f"{path.name} ({path.parent.name})" for path in documents.recent})
    )
    shipped.aboutToShow.connect(lambda: list_files(shipped, examples()))
