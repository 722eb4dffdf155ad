"""Commands declared as data, and the menus and shortcuts that are made from them."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from chimp_studio.ui.icons import set_icon
from chimp_studio.ui.widgets import Menu, plain_tip

# Each menu's submenus, by the group at whose end they stand.
MENUS: dict[str, dict[int, tuple[str, ...]]] = {
    "&File": {0: ("Open &recent", "E&xamples")},
    "&Edit": {2: ("&Select", "&Go to", "&Voice"), 3: ("Pitc&h", "P&ins")},
    "&Add": {
        0: ("Note or r&est", "&Length"),
        2: ("&Dynamic", "&Articulation", "Repeats and &barlines", "&Text"),
    },
    "&Tools": {
        0: ("&Harmonise", "&Compose", "&Words", "&Arrange", "&Mark and teach"),
        1: ("&Play", "&Record and MIDI"),
        2: ("R&esearch",),
    },
    "&View": {1: ("&Page", "S&core", "Th&eme"), 2: ("&Zoom",)},
    "&Help": {},
}
Keys = QKeySequence.StandardKey


class Command(NamedTuple):
    """`menu` may name a submenu, as in "View/Theme". With `editor`, the keys work only on the music.

    A standard key comes first; one written out after it serves where the system has none.
    `detail` gives what follows the text just now, as in "Undo: Pin note".
    """

    name: str
    text: str
    run: Callable[[], object]
    menu: str | None = None
    group: int = 0
    keys: tuple[str | Keys, ...] | Keys = ()
    icon: str | None = None
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] | None = None
    editor: bool = False
    detail: Callable[[], str | None] | None = None


def _sequences(keys: tuple[str | Keys, ...]) -> list[QKeySequence]:
    """Each once, since Qt obeys no shortcut that is given twice."""
    meant = ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in keys)
    return list(dict.fromkeys(chain.from_iterable(meant)))


class Commands:
    """An edit only marks the actions as outdated, so that it is painted first.

    They catch up when edits pause, or sooner if a key is pressed, a menu opens or one of them is asked for.
    """

    def __init__(self, window: QMainWindow, editor: QWidget, attempt: Callable[[Callable], object]) -> None:
        self.declared: list[Command] = []
        self.menus: dict[str, QMenu] = {}
        self._window, self._editor, self._attempt = window, editor, attempt
        self._actions: dict[str, QAction] = {}
        self._changeable: list[Command] = []
        self._outdated = False
        self._ranks: dict[str, list[tuple[tuple[int, int], QAction]]] = {}
        for title, groups in MENUS.items():
            name = title.replace("&", "")
            menu = self.menus[name] = Menu(title, window)
            menu.aboutToShow.connect(self.catch_up)
            window.menuBar().addMenu(menu)
            for group, titles in groups.items():
                for inner in titles:
                    submenu = self.menus[f"{name}/{inner.replace('&', '')}"] = Menu(inner, window)
                    self._place(name, group, submenu.menuAction())

    def __getitem__(self, name: str) -> QAction:
        self.catch_up()
        return self._actions[name]

    def add(self, command: Command) -> None:
        action = self._actions[command.name] = QAction(self._window)
        self.declared.append(command)
        action.setShortcuts(_sequences(command.keys if isinstance(command.keys, tuple) else (command.keys,)))
        self.rename(command.name, command.text)
        action.setCheckable(command.checked is not None)
        action.setIconVisibleInMenu(False)
        if command.icon:
            set_icon(action, command.icon)
        if command.editor:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        (self._editor if command.editor else self._window).addAction(action)
        action.triggered.connect(lambda: self._run(command))
        if command.menu:
            self._place(command.menu, command.group, action)
        if command.checked or command.enabled or command.detail:
            self._changeable.append(command)
            self._show_state(command)

    def key(self, name: str) -> str:
        """A command's first shortcut as this system writes it, or nothing."""
        return self._actions[name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def is_editor_key(self, keys: QKeySequence) -> bool:
        """Whether these keys are for a command that works only on the music."""
        return any(keys in self[command.name].shortcuts() for command in self.declared if command.editor)

    def rename(self, name: str, text: str) -> None:
        action, key = self._actions[name], self.key(name)
        action.setText(text)
        tip = action.iconText().rstrip("…") + (f" ({key})" if key else "")
        action.setToolTip(plain_tip(tip) if "<" in tip else tip)

    def menu(self, path: str) -> QMenu:
        return self.menus[path]

    def outdate(self) -> None:
        self._outdated = True

    def catch_up(self) -> None:
        if self._outdated:
            self.refresh()

    def refresh(self) -> None:
        self._outdated = False
        for command in self._changeable:
            self._show_state(command)

    def _show_state(self, command: Command) -> None:
        action = self._actions[command.name]
        if command.checked:
            action.setChecked(command.checked())
        if command.enabled:
            action.setEnabled(command.enabled())
        if command.detail:
            self.rename(command.name, ": ".join(filter(None, (command.text, command.detail()))))

    def _run(self, command: Command) -> None:
        self._attempt(command.run)
        if not self._outdated:
            self.refresh()

    def _place(self, path: str, group: int, action: QAction) -> None:
        """A group is a separator, its commands and then its submenus. Qt hides a menu's first separator."""
        menu, ranks = self.menus[path], self._ranks.setdefault(path, [])
        added = [((group, 2 if action.menu() else 1), action)]
        if all(rank[0] != group for rank, _ in ranks):
            (separator := QAction(menu)).setSeparator(True)
            added.insert(0, ((group, 0), separator))
        index = sum(rank <= added[-1][0] for rank, _ in ranks)
        if index < len(ranks):
            menu.insertActions(ranks[index][1], [each for _, each in added])
        else:
            menu.addActions([each for _, each in added])
        ranks[index:index] = added
