"""Learning a style from a folder of pieces, in a process that Cancel stops at once."""

from pathlib import Path

from chimp_studio.errors import InputError
from chimp_studio.models.costs import DEFAULT_STYLE
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.files.documents import choose_destination
from chimp_studio.ui.files.fields import PathField
from chimp_studio.ui.style_field import StyleField, is_own, use_style
from chimp_studio.ui.widgets import ProgressBar, form, label, sentence_list
from chimp_studio.ui.window import MainWindow

CHANNEL = "training"


class TrainDialog(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Train a style", "Train…")
        self.setMinimumWidth(520)
        self.folder = PathField(window, "A folder of MusicXML, MIDI, ABC or kern files")
        self.base = StyleField(window, name="Start from", own=False)
        if not is_own(style := self.workspace.project.controls.style):
            self.base.show_style(style)
        self.bar = ProgressBar()
        self.stage = label("The pieces need four voices. What they teach is blended with that style.", "hint")
        self.skipped = sentence_list("Skipped files")
        self.skipped.hide()
        self.add(self.folder.row, form(self.base), self.bar, self.stage, self.skipped)
        self.folder.setFocus()
        self._trained: Path | None = None
        self.finished.connect(self._stop)

    def perform(self) -> None:
        if self._trained:
            use_style(self.main, str(self._trained))
            self.accept()
            return
        if not (folder := self.folder.path) or not folder.is_dir():
            raise InputError("Choose the folder that holds the pieces.")
        if style := choose_destination(self.main, "Save the style as", folder.name, "Styles", ".style"):
            self.start(folder, style)

    def start(self, folder: Path, style: Path) -> None:
        self.go.setEnabled(False)
        self.bar.show_share(0)
        self.stage.setText("Reading the pieces and learning from them…")
        self.workspace.jobs.submit(
            CHANNEL,
            "chimp_studio.formats.styles:train_style",
            folder,
            style,
            self.base.value or DEFAULT_STYLE,
            progress=self.bar.show_share,
            done=lambda outcome: self._finish(style, *outcome),
            failed=self._fail,
            worker="trainer",
        )

    def _finish(self, style: Path, count: int, skipped: list[str]) -> None:
        self._trained = style
        self.skipped.addItems(skipped)
        self.skipped.setVisible(bool(skipped))
        self.bar.show_share(1)
        self.stage.setText(f"Learned from {count:,} piece{'s' * (count != 1)}, and saved as {style.name}.")
        self.go.setText("Use this style")
        self.go.setEnabled(True)
        self.cancel.setText("Close")

    def _fail(self, message: str) -> None:
        self.bar.show_share(None)
        self.stage.clear()
        self.problem.setText(message)
        self.go.setEnabled(True)

    def _stop(self) -> None:
        self.workspace.jobs.cancel(CHANNEL)
        self.workspace.jobs.dismiss("trainer")
