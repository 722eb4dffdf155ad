"""The main window: a frame with places for commands, lanes, pages and a second view of the music."""

from collections.abc import Callable, Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QSizePolicy, QSplitter, QToolBar, QVBoxLayout, QWidget

from chimp_studio.files import user_folder
from chimp_studio.ui.banner import Banner, WarningBanner
from chimp_studio.ui.commands import Command, Commands
from chimp_studio.ui.icons import application_icon, recolour_icons
from chimp_studio.ui.pages import PAGES
from chimp_studio.ui.side_panel import SidePanel
from chimp_studio.ui.theme import THEMES, apply_theme
from chimp_studio.ui.timeline.view import Timeline
from chimp_studio.ui.widgets import focus_first, label
from chimp_studio.workspace import Workspace
from chimp_studio.workspace.entry import NoteEntry
from chimp_studio.workspace.events import Event

VIEWS = ("roll", "both", "score")
TYPING = "Type A to G for notes, 3 to 7 for lengths, 0 for a rest, ↑ ↓ for sharps and flats. Esc ends."


class MainWindow(QMainWindow):
    _answered = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.entry = NoteEntry(workspace)
        self.attempt = workspace.attempt
        self.closing = Event()
        self.theme_changed = Event()
        self.guard: Callable[[], bool] | None = None  # asks whether unsaved work may go
        self.settings = QSettings(str(user_folder("settings") / "window.ini"), QSettings.Format.IniFormat)
        self.theme = self.remembered("theme", THEMES)
        apply_theme(self.theme)
        self.setWindowIcon(application_icon())
        self.view = "roll"
        self.score_view: QWidget | None = None
        self._score_factory: Callable[[], QWidget] | None = None
        self._lay_out()
        self.commands = Commands(self, self.editor, self.attempt)
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        workspace.jobs.wake = self._answered.emit
        self._answered.emit()
        self._status_timer = QTimer(self, singleShot=True, interval=8000)
        self._status_timer.timeout.connect(self._reset_status)
        self._typing = False
        self._project = workspace.project
        workspace.selected.connect(self._follow_typing)
        workspace.said.connect(self._say)
        workspace.warned.connect(self.banner.tell)
        workspace.changed.connect(self.commands.outdate)
        workspace.selected.connect(self.commands.outdate)
        self.timeline.paused.connect(self.commands.catch_up)
        self.timeline.paused.connect(self._retire_warning)

    def _lay_out(self) -> None:
        self.toolbar = QToolBar("Toolbar", movable=False, iconSize=QSize(20, 20))
        self.toolbar.setObjectName("toolbar")
        self.toolbar.toggleViewAction().setVisible(False)
        self.addToolBar(self.toolbar)
        self.transport_slot = self.toolbar.addSeparator()
        self.timeline = Timeline(self.workspace)
        self.editor = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=3)
        self.editor.addWidget(self.timeline)
        self.side = SidePanel(self._build_panel, self.focus_music)
        self.hint = Banner("hint", lambda: self.settings.setValue("hint", "dismissed"))
        self._column = column = QVBoxLayout()
        column.addWidget(self.hint)
        column.addWidget(self.editor, 1)
        centre = QWidget()
        self.setCentralWidget(centre)
        layout = QHBoxLayout(centre)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(column, 1)
        layout.addWidget(self.side)
        self.banner = WarningBanner(self)
        self.statusBar().setMinimumHeight(self.banner.sizeHint().height())
        self.status = label()
        self.status.setWordWrap(False)
        self.status.setIndent(8)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.statusBar().addWidget(self.status, 1)
        self.readout = label(role="hint")  # what is under the pointer
        self.readout.setWordWrap(False)
        self.statusBar().addPermanentWidget(self.readout)
        self.statusBar().setSizeGripEnabled(False)

    @property
    def folder(self) -> str:
        """Where file dialogs start."""
        return str(self.settings.value("folder") or Path.home())

    def add_commands(self, commands: Iterable[Command]) -> None:
        for command in commands:
            self.commands.add(command)

    def show_panel(self, name: str) -> Any:
        """Turn to one of `PAGES`, and return its panel."""
        return self.side.open(name)

    def enter_panel(self, name: str, field: str = "") -> None:
        """Turn to a page, and give the keyboard to a control of that name or else to the first."""
        focus_first(self.show_panel(name), field)

    def add_above_editor(self, widget: QWidget) -> None:
        """Above the music, in every view."""
        self._column.insertWidget(self._column.indexOf(self.editor), widget)

    def add_transport(self, widget: QWidget) -> None:
        self.toolbar.insertWidget(self.transport_slot, widget)

    def set_score_view(self, factory: Callable[[], QWidget]) -> None:
        self._score_factory = factory

    def set_view(self, view: str) -> None:
        """Show the roll, the engraved score, or both."""
        if view != "roll" and self.score_view is None and self._score_factory:
            self.score_view = self._score_factory()
            self.editor.addWidget(self.score_view)
            self.setTabOrder(self.timeline.roll or self.timeline, self.score_view)
            self.editor.setSizes([640, 360])
        self.view = view if self.score_view else "roll"
        self.timeline.setVisible(self.view != "score")
        if self.score_view:
            self.score_view.setVisible(self.view != "roll")
        self.focus_music()
        self.commands.refresh()
        self.timeline.catch_up_soon()

    def focus_music(self) -> None:
        ((self.view == "score" and self.score_view) or self.timeline.roll or self.timeline).setFocus()

    def end_note_input(self) -> None:
        if self.entry.active:
            self.entry.toggle()

    def set_theme(self, name: str) -> None:
        self.theme = name
        self.settings.setValue("theme", name)
        apply_theme(name)
        recolour_icons(self)
        self.timeline.update_lanes()
        self.theme_changed.emit()

    def remembered(self, name: str, choices: Iterable[str], default: str | None = None) -> str:
        """A setting or, if the file holds nothing that makes sense, the default or the first choice."""
        choices, value = list(choices), self.settings.value(name)
        return str(value) if value in choices else default or choices[0]

    def may_discard(self) -> bool:
        return self.guard is None or self.guard()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.banner.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_discard():
            event.ignore()
            return
        self.closing.emit()
        self.closing = Event()
        self.workspace.close()

    def _deliver(self) -> None:
        self.workspace.jobs.deliver()

    def _say(self, text: str) -> None:
        self.banner.hide_if_read()
        self.status.setText(text)
        self._status_timer.start()

    def _retire_warning(self) -> None:
        if self._project is not self.workspace.project:
            self._project = self.workspace.project
            self.banner.hide_if_read()

    def _reset_status(self) -> None:
        self.status.setText(TYPING if self.entry.active else "")

    def _follow_typing(self) -> None:
        if self.entry.active != self._typing:
            self._typing = self.entry.active
            self._reset_status()

    def _build_panel(self, name: str) -> QWidget:
        return resolve_name(f"{__package__}.{PAGES[name].panel}")(self)
