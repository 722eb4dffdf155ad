"""Offers a download, and shows its progress."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QFileDialog

from chimp_studio.downloads import Download
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.widgets import ProgressBar, button, label
from chimp_studio.ui.window import MainWindow


class DownloadDialog(Dialog):
    """Accepted once the files are there. The rest of the window can be used meanwhile."""

    def __init__(self, window: MainWindow, download: Download, reason: str) -> None:
        super().__init__(window, f"Download {download.title}", f"Download ({download.size_text})")
        self.setObjectName(f"download {download.name}")
        self.setMinimumWidth(460)
        self._download = download
        self.bar = ProgressBar()
        self.stage = label(f"From {download.source}. It is needed once, and then works offline.", "hint")
        self.browse = button("Use a folder…", self._browse)
        self.browse.setToolTip("Take the files from a folder that already has them")
        self.buttons.addButton(self.browse, QDialogButtonBox.ButtonRole.ResetRole)
        self.add(label(reason), self.stage, self.bar)
        self.finished.connect(self._stop)

    def perform(self) -> None:
        self.start(None)

    def offer_instead(self, text: str, run: Callable[[], object]) -> None:
        """A way to go on without the download."""
        self.instead = button(text, self.reject)
        self.instead.clicked.connect(lambda: run())
        self.buttons.addButton(self.instead, QDialogButtonBox.ButtonRole.ActionRole)

    def start(self, folder: Path | None) -> None:
        self.problem.clear()
        self._enable(False)
        self.workspace.jobs.submit(
            self.objectName(),
            "chimp_studio.downloads:fetch",
            self._download,
            folder,
            progress=self.bar.show_share,
            done=lambda _: self.accept(),
            failed=self._fail,
            worker=self.objectName(),
        )

    def _browse(self) -> None:
        caption = f"Choose the folder that holds {self._download.title}"
        if folder := QFileDialog.getExistingDirectory(self, caption, self.main.folder):
            self.start(Path(folder))

    def _enable(self, enabled: bool) -> None:
        self.go.setEnabled(enabled)
        self.browse.setEnabled(enabled)
        self.bar.show_share(None if enabled else 0)

    def _fail(self, message: str) -> None:
        self.problem.setText(message)
        self._enable(True)

    def _stop(self) -> None:
        self.workspace.jobs.dismiss(self.objectName())


def when_downloaded(
    window: MainWindow,
    download: Download,
    reason: str,
    then: Callable[[], object],
    instead: tuple[str, Callable[[], object]] | None = None,
) -> None:
    """Call `then` now if the files are there, or else once the user has fetched them.

    `instead` is the caption of a button that does without them, and what it does.
    """
    if download.ready:
        then()
        return
    dialog = window.findChild(DownloadDialog, f"download {download.name}")
    if dialog is None or dialog.isHidden():
        dialog = DownloadDialog(window, download, reason)
        if instead:
            dialog.offer_instead(*instead)
    dialog.accepted.connect(lambda: then())
    dialog.show()
    dialog.activateWindow()
