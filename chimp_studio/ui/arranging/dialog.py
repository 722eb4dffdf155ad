"""Arranging: the choir, the style, and a row for each section."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from chimp_studio.compose.arranging.plans import (
    LINK,
    MOST_SECTIONS,
    Planned,
    check_plan,
    refrain_after,
    usual_plan,
    with_links,
    with_refrains,
)
from chimp_studio.document.arrangement_refrain import refrain_start
from chimp_studio.errors import InputError
from chimp_studio.models.costs import DEFAULT_STYLE
from chimp_studio.music import Key
from chimp_studio.music.performance import written_out
from chimp_studio.ui.arranging.labels import OTHER_KINDS, VERSE_KINDS, key_choices, kind_name
from chimp_studio.ui.choir_field import ChoirField
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.style_field import StyleField
from chimp_studio.ui.widgets import Dropdown, button, form, label, row
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.arranging import Sections

_ROWS_SHOWN = 8


class SectionRow(QWidget):
    def __init__(self, dialog: "ArrangeDialog", planned: Planned, home: Key) -> None:
        super().__init__()
        self._planned = planned
        self.name = label()
        self.name.setFixedWidth(self.fontMetrics().horizontalAdvance("Verse 12 "))
        kinds = VERSE_KINDS if planned.refrain else (*VERSE_KINDS, *OTHER_KINDS)
        self.kind = Dropdown(
            "Section", ((kind_name(kind), kind) for kind in kinds), lambda _: dialog.edited()
        )
        self.kind.show_value(planned.kind)
        self.key = Dropdown("Key", key_choices(home), lambda step: dialog.key_chosen(self, step))
        self.key.show_value(planned.semitones)
        self.remove = button("", lambda: dialog.remove(self), "minus")
        self.remove.setToolTip("Leave this section out")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 4, 0)
        for field, stretch in ((self.name, 0), (self.kind, 3), (self.key, 2), (self.remove, 0)):
            layout.addWidget(field, stretch)

    @property
    def value(self) -> Planned:
        return self._planned._replace(kind=self.kind.value, semitones=self.key.value)

    def show_name(self, name: str, number: int) -> None:
        self.name.setText(name)
        name = name or f"Section {number}"
        for field, text in (
            (self.kind, name),
            (self.key, f"{name}: key"),
            (self.remove, f"{name}: leave out"),
        ):
            field.setAccessibleName(text)


class ArrangeDialog(Dialog):
    def __init__(self, window: MainWindow, sections: Sections) -> None:
        project = window.workspace.project
        stanza = project.arrangement.stanza if project.arrangement else ()
        score, controls = (
            (stanza[0].score, stanza[0].controls)
            if stanza
            else (written_out(project.score), project.controls)
        )
        # Refused, if there is no tune, before there is a dialog to leave behind.
        if not any(map(score.sounding, score.choir.indices)):
            raise InputError("There is no tune to arrange yet: open one, type one in, or ask for a new take.")
        super().__init__(window, "Arrange", "Arrange")
        self._sections, self._home, self._verses = sections, score.key, sum(map(bool, score.verses))
        self._has_refrain = bool(stanza[1:]) if stanza else refrain_start(score) is not None
        self._as_usual = not stanza
        self.choir = ChoirField(score.choir, lambda _: self._show_usual() if self._as_usual else None)
        self.styles = StyleField(window)
        # A bare tune has no style yet, so it starts at the one that was last chosen.
        if all(score.voices):
            self.styles.show_style(controls.style)
        self.rows: list[SectionRow] = []
        page = QWidget()
        self._column = QVBoxLayout(page)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        self._column.addStretch()
        self._list = QScrollArea(widgetResizable=True)
        self._list.setFrameShape(QScrollArea.Shape.NoFrame)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.setWidget(page)
        self.more = button("Add a verse", self._add_verse, "plus")
        self.ending = button("Add an ending", lambda: self._append("amen"), "plus")
        hint = label(
            "The verses take the stanzas of the words in order. A link leads into each new key.", "hint"
        )
        self.add(form(self.choir, self.styles), self._list, row(self.more, self.ending), hint)
        if stanza:
            self._show([each for each in sections.plan if each.kind != LINK])
        else:
            self._show_usual()
        height = self.rows[0].sizeHint().height() + self._column.spacing()
        self._list.setMinimumSize(480, height * min(_ROWS_SHOWN, len(self.rows) + 1))

    def perform(self) -> None:
        plan = [each.value for each in self.rows]
        check_plan(with_links(plan))
        self.styles.remember()
        self._sections.arrange(plan, self.choir.value, self.styles.value or DEFAULT_STYLE)
        self.accept()

    def edited(self) -> None:
        self._as_usual = False
        self._name_rows()

    def key_chosen(self, chosen: SectionRow, semitones: int) -> None:
        """A new key holds for the sections after it too."""
        for each in self.rows[self.rows.index(chosen) :]:
            each.key.show_value(semitones)
        self.edited()

    def remove(self, gone: SectionRow) -> None:
        """A verse takes its refrain with it."""
        at = self.rows.index(gone)
        refrain = gone.value.is_verse and any(each.value.refrain for each in self.rows[at + 1 : at + 2])
        self._drop(at, at + 1 + refrain)
        self.edited()

    def _add_verse(self) -> None:
        self._append("harmony")
        if self._has_refrain:
            self._append(refrain_after("harmony"), refrain=True)

    def _append(self, kind: str, refrain: bool = False) -> None:
        """A verse goes before any ending."""
        plan = [each.value for each in self.rows]
        at = len(plan) - (kind in VERSE_KINDS and any(each.kind in ("ending", "amen") for each in plan[-1:]))
        if len(plan) < MOST_SECTIONS:
            added = self._insert(at, Planned(kind, refrain, plan[at - 1].semitones if at else 0))
            self.edited()
            added.kind.setFocus()
            added.show()
            self._column.activate()
            self._list.ensureWidgetVisible(added)

    def _show_usual(self) -> None:
        plan = usual_plan(self._verses, len(self.choir.value))
        self._show(with_refrains(plan) if self._has_refrain else plan)

    def _show(self, plan: list[Planned]) -> None:
        self._drop(0, len(self.rows))
        for at, planned in enumerate(plan):
            self._insert(at, planned)
        self._name_rows()

    def _insert(self, at: int, planned: Planned) -> SectionRow:
        self.rows.insert(at, added := SectionRow(self, planned, self._home))
        self._column.insertWidget(at, added)
        return added

    def _drop(self, first: int, after: int) -> None:
        for each in self.rows[first:after]:
            self._column.removeWidget(each)
            each.hide()
            each.deleteLater()
        del self.rows[first:after]

    def _name_rows(self) -> None:
        verses = 0
        last: QWidget = self.styles
        for number, each in enumerate(self.rows, 1):
            verses += each.value.is_verse
            each.show_name(
                "Refrain" if each.value.refrain else f"Verse {verses}" * each.value.is_verse, number
            )
            for field in (each.kind, each.key, each.remove):
                self.setTabOrder(last, field)
                last = field
