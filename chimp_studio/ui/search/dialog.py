"""Finds a command or a setting from a few words, shows its keys and where it lives, and runs it."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from chimp_studio.errors import InputError
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.pages import PAGES, route
from chimp_studio.ui.search.matching import Entry, Index
from chimp_studio.ui.search.synonyms import KEYWORDS
from chimp_studio.ui.theme import colours
from chimp_studio.ui.window import MainWindow

_SUGGESTED = ("open_tune", "new", "add_verse", "arrange", "open_answer", "preview", "export", "shortcuts")
_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def searchable(window: MainWindow) -> Iterator[tuple[Entry, Callable[[], object]]]:
    """Every command, page and main setting, each with what choosing it does."""
    commands, pages = window.commands, {f"{name}_panel": name for name in PAGES}
    for command in commands.declared:
        name, action = command.name, commands[command.name]
        if not (command.menu and action.isVisible()):
            continue
        text, place, keywords = _caption(action), command.menu.replace("/", " > "), KEYWORDS.get(name, "")
        if page := pages.get(name):
            place, keywords = route(page), f"{keywords} {PAGES[page].summary}"
            for field in PAGES[page].fields:
                key = f"{name}/{field}"
                entry = Entry(key, field, f"{PAGES[page].title} page", "", KEYWORDS.get(key, ""))
                yield entry, partial(window.enter_panel, page, field)
        yield Entry(name, text, place, commands.key(name), keywords), action.trigger


def _caption(action: QAction) -> str:
    return re.sub("&(.)", r"\1", action.text())


class SearchDialog(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Search the commands", "Do it")
        self._runs = dict(searchable(window))
        self._index = Index(list(self._runs))
        self.found: list[Entry] = []
        self.query = QLineEdit(placeholderText="What do you want to do? Try descant, lyrics, slower or PDF")
        self.query.setAccessibleName("Search the commands")
        self.query.setMaxLength(100)
        self.results = QTreeWidget()
        self.results.setRootIsDecorated(False)
        self.results.setAccessibleName("Commands found")
        self.results.setHeaderLabels(["Command", "Where it is", "Keys"])
        header = self.results.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.add(self.query, self.results)
        self.resize(min(680, window.width() - 40), min(420, window.height() - 40))
        self.query.textChanged.connect(self._list)
        self.query.installEventFilter(self)
        self.results.itemDoubleClicked.connect(self.go.click)
        self.query.setFocus()
        self._list("")

    def perform(self) -> None:
        entry = self.found[self.results.currentIndex().row()]
        if not self._available(entry):
            raise InputError(f"“{entry.text}” has nothing to work on just now.")
        self.accept()
        self.main.activateWindow()
        self._runs[entry]()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows move through the results while the typing goes on."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _MOVES:
            QApplication.sendEvent(self.results, event)
            return True
        return False

    def _available(self, entry: Entry) -> bool:
        return self.main.commands[entry.name.partition("/")[0]].isEnabled()

    def _list(self, query: str) -> None:
        named = {entry.name: entry for entry in self._runs}
        self.found = self._index.find(query) if query.strip() else [named[name] for name in _SUGGESTED]
        self.results.clear()
        for entry in self.found:
            item = QTreeWidgetItem(self.results, [entry.text, entry.place, entry.keys])
            available = self._available(entry)
            for column in range(available, 3):
                item.setForeground(column, colours().faint)
            spoken = (entry.text, entry.place, entry.keys, "" if available else "not available now")
            item.setData(0, Qt.ItemDataRole.AccessibleTextRole, ", ".join(filter(None, spoken)))
        self.results.setCurrentIndex(self.results.model().index(0, 0))
        self.go.setEnabled(bool(self.found))
        self.problem.setText("" if self.found else "Nothing has that name. Try another word for it.")
