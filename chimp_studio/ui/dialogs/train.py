"""Learning a style from a folder of pieces, in a process that Cancel stops at once."""

import os
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit, QProgressBar

from chimp_studio.errors import InputError
from chimp_studio.models.costs import DEFAULT_STYLE
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.files.documents import choose_destination
from chimp_studio.ui.style_field import StyleField, is_own, use_style
from chimp_studio.ui.widgets import button, form, label, row, sentence_list
from chimp_studio.ui.window import MainWindow

CHANNEL = "training"


class TrainDialog(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Train a style", "Train…")
        self.setMinimumWidth(520)
        self.folder = QLineEdit(placeholderText="A folder of MusicXML, MIDI, ABC or kern files")
        self.folder.setAccessibleName("Folder of pieces")
        chooser = row(self.folder, button("Browse…", self._browse, "open"))
        chooser.setStretch(0, 5)
        self.base = StyleField(window, name="Start from", own=False)
        if not is_own(style := self.workspace.project.controls.style):
            self.base.show_style(style)
        self.bar = QProgressBar(maximum=100, value=0)
        self.bar.setAccessibleName("Progress")
        self.stage = label("The pieces need four voices. What they teach is blended with that style.", "hint")
        self.skipped = sentence_list("Skipped files")
        self.skipped.hide()
        self.add(chooser, form(self.base), self.bar, self.stage, self.skipped)
        self.folder.setFocus()
        self._trained: Path | None = None
        self.finished.connect(self._stop)

    def perform(self) -> None:
        if self._trained:
            use_style(self.main, str(self._trained))
            self.accept()
            return
        # Windows copies a path in quotes, and Path.expanduser raises for a name such as “~old”.
        typed = os.path.expanduser(self.folder.text().strip().strip('"'))  # noqa: PTH111
        folder = Path(typed).absolute()
        if not typed or not folder.is_dir():
            raise InputError("Choose the folder that holds the pieces.")
        if style := choose_destination(self.main, "Save the style as", folder.name, "Styles", ".style"):
            self.start(folder, style)

    def start(self, folder: Path, style: Path) -> None:
        self.go.setEnabled(False)
        self.stage.setText("Reading the pieces and learning from them…")
        self.workspace.jobs.submit(
            CHANNEL,
            "chimp_studio.formats.styles:train_style",
            folder,
            style,
            self.base.value or DEFAULT_STYLE,
            progress=lambda share: self.bar.setValue(round(100 * share)),
            done=lambda outcome: self._finish(style, *outcome),
            failed=self._fail,
            worker="trainer",
        )

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a folder of pieces", self.main.folder):
            self.folder.setText(folder)

    def _finish(self, style: Path, count: int, skipped: list[str]) -> None:
        self._trained = style
        self.skipped.addItems(skipped)
        self.skipped.setVisible(bool(skipped))
        self.bar.setValue(100)
        self.stage.setText(f"Learned from {count:,} piece{'s' * (count != 1)}, and saved as {style.name}.")
        self.go.setText("Use this style")
        self.go.setEnabled(True)
        self.cancel.setText("Close")

    def _fail(self, message: str) -> None:
        self.bar.setValue(0)
        self.stage.clear()
        self.problem.setText(message)
        self.go.setEnabled(True)

    def _stop(self) -> None:
        self.workspace.jobs.cancel(CHANNEL)
        self.workspace.jobs.dismiss("trainer")
