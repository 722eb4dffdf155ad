"""The part of the Copies page that chooses what to check against, and fetches or indexes it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QProgressBar, QVBoxLayout, QWidget

from chimp_studio.corpus.catalogue import FOLK, HYMNS, OPTIONAL, present
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.ui.widgets import button, row

INDEXER = "indexer"  # the channel, and the worker that ends with it
_TIPS = {
    HYMNS: "The Open Hymnal and Free Hymns. They are downloaded once, and then also bound the hymn styles",
    FOLK: "About 13,000 folk tunes that came with music21. They are indexed once, in a minute or so",
}


class CollectionChooser(QWidget):
    def __init__(self, window: StudioWindow) -> None:
        super().__init__()
        self._window, self._workspace = window, window.workspace
        self.boxes = {HYMNS: QCheckBox("Hymns"), FOLK: QCheckBox("Folk tunes")}
        for name, box in self.boxes.items():
            box.setToolTip(_TIPS[name])
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(lambda _, name=name: self._clicked(name))
        self.bar = QProgressBar(maximum=100)
        self.bar.setAccessibleName("Indexing the folk tunes")
        self.cancel = button("Cancel", self._stop)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(row(*self.boxes.values()))
        column.addLayout(row(self.bar, self.cancel))
        self.refresh()

    def refresh(self) -> None:
        analysis, indexing = self._workspace.analysis, self._workspace.jobs.pending(INDEXER)
        for name, box in self.boxes.items():
            box.setChecked(name in analysis.collections or (name == FOLK and indexing))
            box.setEnabled(not analysis.corpus_folder)
        self.bar.setVisible(indexing)
        self.cancel.setVisible(indexing)

    def _clicked(self, name: str) -> None:
        wanted = self.boxes[name].isChecked()
        if name in present():
            self._use(name, wanted)
        elif name == HYMNS and wanted:
            self._download()
        elif name == FOLK and wanted:
            self._index()
        elif name == FOLK:
            self._stop()
        else:
            self._use(name, False)
        self.refresh()

    def _download(self) -> None:
        from chimp_studio.formats.tune_books import HYMN_BOOKS
        from chimp_studio.ui.dialogs.download import when_downloaded

        reason = "With these, a piece is also checked against the tunes that congregations know."
        when_downloaded(self._window, HYMN_BOOKS, reason, partial(self._use, HYMNS, True))

    def _index(self) -> None:
        self.bar.setValue(0)
        self._workspace.jobs.submit(
            INDEXER,
            "chimp_studio.formats.tune_books:index_folk_tunes",
            progress=lambda share: self.bar.setValue(int(100 * share)),
            done=self._indexed,
            failed=self._failed,
            worker=INDEXER,
        )

    def _indexed(self, count: int) -> None:
        self._stop()
        self._use(FOLK, True)
        self._workspace.say(f"Indexed {count:,} folk tunes")

    def _failed(self, message: str) -> None:
        self._stop()
        self._workspace.jobs.complain(message)

    def _stop(self) -> None:
        self._workspace.jobs.dismiss(INDEXER)
        self._use(FOLK, False)

    def _use(self, name: str, wanted: bool) -> None:
        analysis = self._workspace.analysis
        chosen = {*analysis.collections, name} if wanted else {*analysis.collections} - {name}
        analysis.collections = tuple(each for each in OPTIONAL if each in chosen)
        self._window.timeline.catch_up_soon()
        self.refresh()
