"""The side panel: a tab for each job, and one page at a time, each built when first shown."""

import textwrap
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from chimp_studio.ui.icons import set_icon
from chimp_studio.ui.pages import JOBS, PAGES
from chimp_studio.ui.widgets import button, focus_first, label

PAGE_WIDTH = 312
_LETTERS_ON_A_TAB = 11  # in each line of its title


class SidePanel(QWidget):
    def __init__(self, build: Callable[[str], QWidget], release_focus: Callable[[], None]) -> None:
        super().__init__()
        self.current: str | None = None
        self.job = JOBS[0]  # the job whose tab is lit, and to which a page of details leads back
        self.tabs = {name: self._tab(name) for name in JOBS}
        self.pages: dict[str, PageFrame] = {}
        self._build, self._release_focus = build, release_focus
        rail = QFrame()
        rail.setObjectName("rail")
        column = QVBoxLayout(rail)
        column.setContentsMargins(4, 6, 3, 0)
        column.setSpacing(4)
        for tab in self.tabs.values():
            column.addWidget(tab)
        column.addStretch()
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self._layout.addWidget(rail)

    def open(self, name: str) -> QWidget:
        if name not in self.pages:
            self.pages[name] = PageFrame(self, name, self._build(name))
            self._layout.insertWidget(0, self.pages[name])
        if name not in PAGES[self.job].links:
            self.job = next((job for job in JOBS if name in (job, *PAGES[job].links)), self.job)
        self._turn_to(name)
        return self.pages[name].panel

    def follow(self, name: str) -> None:
        """Open a page from a button. If the keyboard pressed that, it goes on in the new page."""
        pressed = QApplication.focusWidget()
        panel = self.open(name)
        if isinstance(pressed, QPushButton | QToolButton) and self.isAncestorOf(pressed):
            focus_first(panel)

    def fold(self) -> None:
        self._turn_to(None)

    def _tab(self, name: str) -> QToolButton:
        tab, page = QToolButton(), PAGES[name]
        tab.setText(textwrap.fill(page.title, _LETTERS_ON_A_TAB))
        tab.setAccessibleName(page.title)
        tab.setCheckable(True)
        tab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tab.setIconSize(QSize(22, 22))
        tab.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        set_icon(tab, page.icon)
        tab.clicked.connect(lambda: self.fold() if self.current == name else self.follow(name))
        return tab

    def _turn_to(self, name: str | None) -> None:
        self.current = name
        for other, page in self.pages.items():
            if other != name:
                # Or Qt would hand the keyboard to whichever control comes next.
                if (focused := self.window().focusWidget()) and page.isAncestorOf(focused):
                    self._release_focus()
                page.hide()
        if name:
            self.pages[name].show_under(self.job)
        for job, tab in self.tabs.items():
            tab.setChecked(name is not None and job == self.job)


class PageFrame(QScrollArea):
    """A panel under its title, with the way back to its job or the links to its details."""

    def __init__(self, side: SidePanel, name: str, panel: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("page")
        self.setAccessibleName(PAGES[name].title)
        self.setFixedWidth(PAGE_WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.panel = panel
        self.back = None if name in JOBS else button("", lambda: side.follow(side.job), "back", role="back")
        self.links = {each: _link(each, partial(side.follow, each)) for each in PAGES[name].links}
        self.setWidget(content := QWidget())
        column = QVBoxLayout(content)
        column.setContentsMargins(12, 6, 12, 8)
        column.setSpacing(0)
        if self.back:
            column.addWidget(self.back, 0, Qt.AlignmentFlag.AlignLeft)
        column.addWidget(label(PAGES[name].title, "title"))
        column.addWidget(panel, 1)
        column.addSpacing(8 * bool(self.links))
        for link in self.links.values():
            column.addWidget(link)

    def show_under(self, job: str) -> None:
        if self.back:
            self.back.setText(PAGES[job].title)
            self.back.setAccessibleName(f"Back to {PAGES[job].title}")
        self.show()


def _link(name: str, follow: Callable[[], object]) -> QPushButton:
    page, link = PAGES[name], button("", follow, role="link")
    link.setAccessibleName(f"{page.title} page")
    link.setAccessibleDescription(page.summary)
    line = QHBoxLayout(link)
    line.setContentsMargins(4, 0, 18, 0)
    for text, role in ((page.title, ""), (page.summary, "hint")):
        line.addWidget(words := label(text, role))
        words.setWordWrap(False)
    line.addStretch()
    return link
