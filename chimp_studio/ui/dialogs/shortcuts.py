"""The sheet of keys, made from the commands themselves."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QTreeWidget, QTreeWidgetItem, QVBoxLayout

from chimp_studio.ui.window import MainWindow

MOUSE = (
    ("Pin a note in the active voice", "Click"),
    ("Pin where another voice is", "Alt+click"),
    ("Move a note, or change its length", "Drag it, or its end"),
    ("Pin or unpin a written note", "Double-click"),
    ("Select notes", "Drag round them, or Shift+click"),
    ("Select beats in all voices", "Drag in the ruler"),
    ("Forbid a pitch", "Right-click"),
    ("Scroll in time", "Shift+wheel"),
    ("Zoom", "Ctrl+wheel"),
)


class ShortcutSheet(QDialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.setWindowTitle("Keys and mouse")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(560, min(600, window.height() - 40))
        self._sections = {"Mouse": list(MOUSE)}
        menus = list(window.commands.menus)
        listed = (command for command in window.commands.declared if command.menu)
        for command in sorted(listed, key=lambda command: menus.index(str(command.menu))):
            action = window.commands[command.name]
            if action.isVisible() and (key := window.commands.key(command.name)):
                rows = self._sections.setdefault(str(command.menu).replace("/", ": "), [])
                rows.append((command.text.replace("&", "") or action.iconText(), key))
        search = QLineEdit(placeholderText="Search")
        search.setAccessibleName("Search the keys")
        search.textChanged.connect(self._list)
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setAlternatingRowColors(True)
        self.tree.setAccessibleName("Keys")
        self.tree.setColumnWidth(0, 300)
        layout = QVBoxLayout(self)
        layout.addWidget(search)
        layout.addWidget(self.tree)
        self._list("")

    def _list(self, wanted: str) -> None:
        self.tree.clear()
        bold = self.font()
        bold.setBold(True)
        for title, rows in self._sections.items():
            if found := [pair for pair in rows if wanted.casefold() in " ".join((title, *pair)).casefold()]:
                section = QTreeWidgetItem(self.tree, [title])
                section.setFont(0, bold)
                section.addChildren([QTreeWidgetItem(list(pair)) for pair in found])
        self.tree.expandAll()
