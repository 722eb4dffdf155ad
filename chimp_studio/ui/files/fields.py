"""Controls for files and pages: a path that is typed or browsed for, and the size of paper."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QFileDialog, QLineEdit

from chimp_studio.formats.options import PAPERS
from chimp_studio.ui.widgets import Dropdown, button, row
from chimp_studio.ui.window import MainWindow


class PathField(QLineEdit):
    """A folder or a file. `row` holds the field and its Browse button."""

    def __init__(self, window: MainWindow, name: str, of_file: bool = False) -> None:
        super().__init__(placeholderText=name)
        self.setAccessibleName(name)
        self._window, self._of_file = window, of_file
        browse = button("Browse…", self.browse, "open")
        browse.setAccessibleName(f"Browse: {name}")
        self.row = row(self, browse)
        self.row.setStretch(0, 5)

    @property
    def path(self) -> Path | None:
        # Windows copies a path in quotes, and Path.expanduser raises for a name such as “~old”.
        typed = os.path.expanduser(self.text().strip().strip('"'))  # noqa: PTH111
        return Path(typed).absolute() if typed else None

    def browse(self) -> None:
        asked = self, self.accessibleName(), self._window.folder
        chosen = (
            QFileDialog.getOpenFileName(*asked)[0]
            if self._of_file
            else QFileDialog.getExistingDirectory(*asked)
        )
        self.setText(chosen or self.text())


def paper_field(window: MainWindow, chosen: Callable[[str], object] | None = None) -> Dropdown:
    """Starts at the paper that was last used, or else at that of the musician's country."""
    field = Dropdown("Paper", [(paper.capitalize(), paper) for paper in PAPERS], chosen)
    american = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    field.show_value(window.remembered("export/paper", PAPERS[::-1] if american else PAPERS))
    return field
