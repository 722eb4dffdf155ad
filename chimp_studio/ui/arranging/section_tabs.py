"""The bar above the music, with a tab for each section. A piece that is not arranged has none."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QTabBar, QWidget

from chimp_studio.compose.arranging.plans import LINK, TREATMENTS
from chimp_studio.document.arrangement import sections_of, titles
from chimp_studio.ui.arranging.labels import OTHER_KINDS, VERSE_KINDS, key_choices, kind_name
from chimp_studio.ui.widgets import Menu, button, menu_text, plain_tip, popup_menu
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.arranging import Sections
from chimp_studio.workspace.transport import Transport

_SHORTER = {
    TREATMENTS[kind].title: short
    for kind, short in (("descant", "descant"), ("last", "reharmonised"), ("tenor", "tenor tune"))
}


class _Tabs(QTabBar):
    """A click opens a section, a double click plays from it, and a drag moves it."""

    def __init__(self, owner: "SectionTabs") -> None:
        super().__init__(movable=True, expanding=False, drawBase=False, usesScrollButtons=True)
        self.setAccessibleName("Sections")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._owner = owner
        self._pressed: int | None = None
        self.currentChanged.connect(lambda index: None if self.held else owner.open(index))

    @property
    def held(self) -> bool:
        return self._pressed is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and index >= 0:
            self._pressed = index
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, self._pressed = self._pressed, None
        if pressed is not None:
            self._owner.dropped(pressed, self.currentIndex())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (index := self.tabAt(event.position().toPoint())) >= 0:
            self._owner.play_from(index)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        index = self.tabAt(event.pos())
        self._owner.open(
            index if index >= 0 else self.currentIndex(),
            partial(self._owner.offer_changes, event.globalPos()),
        )


class SectionTabs(QWidget):
    def __init__(self, window: MainWindow, sections: Sections, transport: Transport) -> None:
        super().__init__(window)
        self.setObjectName("sections")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.sections, self._window, self._transport = sections, window, transport
        self.tabs = _Tabs(self)
        self.play = button("From here", lambda: self.play_from(sections.current), "play")
        self.play.setAccessibleName("Play from this section")
        self.add = button("Add", self.offer_additions, "plus")
        self.change = button("Change", self.offer_changes, "pencil")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(6, 3, 6, 3)
        layout.addWidget(self.tabs, 1)
        for each in (self.play, self.add, self.change):
            layout.addWidget(each)
        self._shown: object = None
        window.timeline.paused.connect(self._follow)
        for event in (window.workspace.loaded, sections.opened):
            event.connect(self._follow)
        self._follow()

    def open(self, index: int, then: Callable[[], object] | None = None) -> None:
        """Music that is playing goes on from the start of that section."""

        def arrived() -> None:
            if then:
                then()
            elif self._transport.playing and other:
                self._transport.seek(0)

        other = index != self.sections.current
        self.sections.open(index, arrived)

    def play_from(self, index: int) -> None:
        self.open(index, partial(self._transport.play, 0))

    def dropped(self, pressed: int, index: int) -> None:
        if index == pressed:
            self.open(index)
        else:
            # The tabs go back until the new plan is written, which may yet be refused.
            self._follow(afresh=True)
            self.open(pressed, lambda: self._window.attempt(partial(self.sections.move, index)))
        self._window.focus_music()

    def offer_additions(self) -> None:
        arrangement, menu = self._window.workspace.project.arrangement, popup_menu(self)
        assert arrangement
        for refrain in range(len(arrangement.stanza)):
            inner = self._submenu(menu, "Refrain" if refrain else "Verse")
            for kind in VERSE_KINDS:
                self._offer(inner, kind_name(kind), partial(self.sections.add, kind, bool(refrain)))
        for kind in OTHER_KINDS:
            self._offer(menu, kind_name(kind), partial(self.sections.add, kind))
        menu.popup(self.add.mapToGlobal(self.add.rect().bottomLeft()))

    def offer_changes(self, where: QPoint | None = None) -> None:
        arrangement, sections, menu = (
            self._window.workspace.project.arrangement,
            self.sections,
            popup_menu(self),
        )
        assert arrangement
        planned = sections.plan[sections.current]
        if TREATMENTS[planned.kind].verse:
            inner = self._submenu(menu, "Sung as")
            for kind in VERSE_KINDS:
                self._offer(inner, kind_name(kind), partial(sections.treat, kind), kind == planned.kind)
        inner = self._submenu(menu, "Key from here on")
        for name, step in key_choices(arrangement.stanza[0].score.key):
            self._offer(inner, name, partial(sections.set_key, step), step == planned.semitones)
        if planned.kind != LINK:
            menu.addSeparator()
            self._offer(menu, "Move earlier", partial(sections.step, -1))
            self._offer(menu, "Move later", partial(sections.step, 1))
            self._offer(menu, "Remove", sections.remove)
        menu.popup(where or self.change.mapToGlobal(self.change.rect().bottomLeft()))

    def _submenu(self, menu: QMenu, title: str) -> QMenu:
        menu.addMenu(inner := Menu(title, menu))
        return inner

    def _offer(self, menu: QMenu, text: str, run: Callable[[], object], checked: bool | None = None) -> None:
        action = menu.addAction(text, lambda: self._window.attempt(run))
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))

    def _follow(self, afresh: bool = False) -> None:
        project, tabs = self._window.workspace.project, self.tabs
        names, keys = titles(project), [section.score.key for section in sections_of(project)]
        shown = names, keys, self.sections.current
        if tabs.held or (shown == self._shown and not afresh):
            return
        self._shown = shown
        tabs.blockSignals(True)
        while tabs.count() > len(names):
            tabs.removeTab(tabs.count() - 1)
        for index, (name, key) in enumerate(zip(names, keys, strict=True)):
            if index == tabs.count():
                tabs.addTab("")
            # The key is named where it has changed.
            what, _, how = name.partition(": ")
            how = _SHORTER.get(how, how)
            how = ", ".join(filter(None, (how, str(key) * (index > 0 and key != keys[index - 1]))))
            tabs.setTabText(index, menu_text(f"{what}\n{how}" if how else what))
            tabs.setTabToolTip(index, plain_tip(f"{name}\nDrag to move it, or double-click to play from it."))
        tabs.setCurrentIndex(self.sections.current)
        tabs.blockSignals(False)
        self.setVisible(bool(names))
