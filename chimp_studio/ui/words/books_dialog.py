"""Fetching books from Project Gutenberg, in a process that Cancel stops at once."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from chimp_studio.errors import InputError
from chimp_studio.text import gutenberg
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.widgets import ProgressBar, form, label
from chimp_studio.ui.window import MainWindow
from chimp_studio.ui.words.controller import WordsController
from chimp_studio.ui.words.fields import Text

_CHANNEL = "fetching"


class BooksDialog(Dialog):
    def __init__(self, window: MainWindow, controller: WordsController) -> None:
        super().__init__(window, "Add books", "Fetch and add")
        self._controller = controller
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setAccessibleName("Books")
        self.tree.setMinimumSize(520, 320)
        self.rows: dict[int, QTreeWidgetItem] = {}
        shelves: dict[str, QTreeWidgetItem] = {}
        for number, shelf, title, author in gutenberg.catalogue():
            if shelf not in shelves:
                shelves[shelf] = QTreeWidgetItem(self.tree, [shelf.capitalize()])
                shelves[shelf].setFlags(shelves[shelf].flags() | Qt.ItemFlag.ItemIsAutoTristate)
            here = " (already fetched)" * gutenberg.path_of(number).exists()
            self.rows[number] = QTreeWidgetItem(shelves[shelf], [f"{title}, {author}{here}"])
            self.rows[number].setCheckState(
                0, Qt.CheckState.Checked if shelf == "hymnals" else Qt.CheckState.Unchecked
            )
        self.tree.expandAll()
        self.others = Text("Other books", "their numbers at Project Gutenberg")
        self.bar = ProgressBar()
        self.stage = label(
            "These are in the public domain in the USA, and are fetched from Project Gutenberg.", "hint"
        )
        self.add(self.tree, form(self.others), self.bar, self.stage)
        self.finished.connect(self._stop)

    def perform(self) -> None:
        if not re.fullmatch(r"[\s,;#]*(?:[0-9]{1,6}(?:[\s,;#]+|$))*", self.others.text()):
            raise InputError("Give other books by their numbers, such as 1934.")
        numbers = [number for number, row in self.rows.items() if row.checkState(0) == Qt.CheckState.Checked]
        numbers += map(int, re.findall(r"[0-9]+", self.others.text()))
        if not numbers:
            raise InputError("Tick the books to add.")
        self.go.setEnabled(False)
        self.workspace.jobs.submit(
            _CHANNEL,
            "chimp_studio.text.gutenberg:fetch",
            numbers,
            progress=self._advance,
            done=self._finish,
            failed=self._fail,
            worker=_CHANNEL,
        )

    def _advance(self, share: float, title: str) -> None:
        self.bar.show_share(share)
        self.stage.setText(f"Fetching {title}…")

    def _finish(self, paths: list[str]) -> None:
        self._controller.add_books(paths)
        self.main.show_panel("books")
        self.accept()

    def _fail(self, message: str) -> None:
        self.stage.setText("Any books that came are kept, and will not be fetched again.")
        self.problem.setText(message)
        self.go.setEnabled(True)

    def _stop(self) -> None:
        self.workspace.jobs.cancel(_CHANNEL)
        self.workspace.jobs.dismiss(_CHANNEL)
