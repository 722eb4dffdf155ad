"""Puts the whole window together from its frame, its timeline, its menus and its features."""

from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent

from chimp_studio.harmony.findings import Copy
from chimp_studio.playback.remote import Launch, launch_process
from chimp_studio.ui import arranging, playing, score, teaching, words
from chimp_studio.ui.files import export_menu
from chimp_studio.ui.files.autosave import Autosave
from chimp_studio.ui.files.documents import Documents
from chimp_studio.ui.focus import FocusKeeper
from chimp_studio.ui.menus import compose, edit, file, marks, notes, view
from chimp_studio.ui.pages import PAGES
from chimp_studio.ui.progress import BusyLabel
from chimp_studio.ui.timeline.chord_lane import ChordLane
from chimp_studio.ui.timeline.phrase_lane import PhraseLane
from chimp_studio.ui.timeline.roll_editor import RollEditor
from chimp_studio.ui.timeline.ruler import Ruler
from chimp_studio.ui.timeline.sign_lane import SignLane
from chimp_studio.ui.timeline.span_lanes import CopyLane, LinkLane
from chimp_studio.ui.toolbar import Toolbar
from chimp_studio.ui.window import VIEWS, MainWindow
from chimp_studio.workspace import Workspace
from chimp_studio.workspace.describing import describe

ROOM_FOR_BOTH = 860  # pixels of height, from which the first window shows the score too


def first_size(screen: QSize) -> QSize:
    """All of a small screen but for the window's frame, and most of a large one."""
    roomy = (screen - QSize(80, 80)).boundedTo(QSize(1500, 940))
    return roomy.expandedTo(QSize(1366, 728)).boundedTo(screen - QSize(4, 40))


class StudioWindow(MainWindow):
    def __init__(self, workspace: Workspace, launch: Launch = launch_process) -> None:
        super().__init__(workspace)
        timeline = self.timeline
        self.documents = Documents(self)
        self.autosave = Autosave(self, self.documents)
        self.roll, self.chords = RollEditor(self), ChordLane(timeline)
        self.ruler, self.phrases = Ruler(timeline), PhraseLane(timeline)
        self.links, self.copies = LinkLane(timeline), CopyLane(timeline, self._show_copy)
        timeline.set_roll(self.roll)
        file.install(self, self.documents)
        edit.install(self, self.roll)
        notes.install(self, self.roll)
        marks.install(self)
        compose.install(self, self.chords)
        view.install(self, self.roll, self.chords)
        self.signs = SignLane(timeline)
        for lane in (self.ruler, self.signs, self.phrases, self.links, self.chords, self.copies):
            timeline.add_lane(lane)
        self.words = words.install(self)
        self.playback = playing.install(self, launch)
        self.section_tabs = arranging.install(self, self.roll, self.playback.transport)
        score.install(self)
        export_menu.install(self)
        teaching.install(self, self.documents, self.chords)
        toolbar, sections = Toolbar(self), self.section_tabs
        notices = self.banner.dismiss, self.hint.dismiss
        sections_bar = sections.tabs, sections.play, sections.add, sections.change
        for pair in pairwise(
            (*notices, *toolbar.buttons, *sections_bar, self.roll, *self.side.tabs.values())
        ):
            self.setTabOrder(*pair)
        self.statusBar().addPermanentWidget(BusyLabel(workspace))
        FocusKeeper(self, self.section_tabs)
        self.setAcceptDrops(True)
        timeline.paused.connect(self._analyse)
        timeline.paused.connect(self._name_selection)
        timeline.paused.connect(workspace.warm_up)
        self.closing.connect(self._remember_layout)
        self._restore_layout()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        # A question asked during the drop would freeze the program that the file came from.
        QTimer.singleShot(0, self, lambda: self.documents.open(path))

    def _show_copy(self, copy: Copy) -> None:
        self.show_panel("copies").show_copy(copy)

    def _analyse(self) -> None:
        if not self.workspace.busy:
            # A dragged note is a pin, which would blot out the map that guides the drag.
            heat = None if self.roll.dragging else self.roll.heat_wanted()
            self.workspace.analysis.refresh(self.workspace.project, heat)

    def _name_selection(self) -> None:
        """For those who work by keyboard, or with a screen reader."""
        text = describe(self.workspace.score, self.workspace.selection)
        if text != self.roll.accessibleDescription():
            self.roll.setAccessibleDescription(text)
            self.readout.setText(text if self.workspace.selection else "")

    def _remember_layout(self) -> None:
        layout = {"geometry": self.saveGeometry(), "view": self.view, "panel": self.side.current or "none"}
        if self.view == "both":
            layout["split"] = self.editor.saveState()
        for name, value in layout.items():
            self.settings.setValue(name, value)
        self.settings.sync()

    def _restore_layout(self) -> None:
        geometry, split = self.settings.value("geometry"), self.settings.value("split")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(first_size(self.screen().availableSize()))
        self.set_view(self.remembered("view", VIEWS, "both" if self.height() >= ROOM_FOR_BOTH else "roll"))
        if self.view == "both" and isinstance(split, QByteArray):
            self.editor.restoreState(split)
        if (panel := self.remembered("panel", [*PAGES, "none"])) != "none":
            self.show_panel(panel)
