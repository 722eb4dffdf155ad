"""The list of the words that fit one place, each with its probability."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from chimp_studio.text.verse import Suggestion

_SHOWN = 10


class SuggestionList(QTreeWidget):
    """It floats over the notes, and never takes the keyboard from the box above it."""

    def __init__(self, parent: QWidget, take: Callable[[str], None]) -> None:
        super().__init__(parent, columnCount=2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setAccessibleName("Words that fit")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.itemClicked.connect(lambda item: take(item.text(0)))
        self.hide()

    def show_words(self, suggestions: Sequence[Suggestion]) -> None:
        self.clear()
        for parts, probability in suggestions:
            item = QTreeWidgetItem(
                self, ["-".join(parts), f"{probability:.1%}" if probability >= 0.001 else "<0.1%"]
            )
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setFixedHeight(self.sizeHintForRow(0) * min(_SHOWN, len(suggestions)) + 6)
        self.setVisible(bool(suggestions))
        self.raise_()

    def step(self, rows: int) -> str:
        """Move the highlight, and give the word that it comes to."""
        if not self.isVisible():
            return ""
        row = min(max(self.currentIndex().row() + rows, 0), self.topLevelItemCount() - 1)
        self.setCurrentIndex(self.model().index(row, 0))
        return str(self.currentIndex().data())
