"""The choice of tune, parts, style, choir, voice, octave and code page, with the result engraved."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QVBoxLayout,
)

from chimp_studio.encoding import CODE_PAGES, code_page_name
from chimp_studio.formats import Choices, Opened
from chimp_studio.ui.choir_field import ChoirField
from chimp_studio.ui.score.view import ScoreView
from chimp_studio.ui.style_field import StyleField
from chimp_studio.ui.widgets import Dropdown, form, label, room_on_screen
from chimp_studio.ui.window import MainWindow

Reader = Callable[[Choices, Callable[[Opened], None], Callable[[str], None]], None]

_REPEATS = (
    ("Keep the signs", (True, True)),
    ("Write them out", (True, False)),
    ("Take each bar once", (False, False)),
)
_OCTAVES = (("Two higher", 2), ("One higher", 1), ("As written", 0), ("One lower", -1), ("Two lower", -2))


class ImportDialog(QDialog):
    """Every change reads the file again, so that `opened` is what the preview and the report show."""

    def __init__(self, window: MainWindow, name: str, opened: Opened, read: Reader) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Import")
        self.opened, self._read = opened, read
        self._choices = Choices(tune=1, keep_signs=True)
        tunes = [(f"{number}. {title}", number) for number, title in enumerate(opened.offer.tunes, 1)]
        self.tune = Dropdown(
            "Tune", tunes, lambda tune: self._change(tune=tune, parts=None, voice=None, octaves=None)
        )
        self.styles = StyleField(window)
        self.accepted.connect(self.styles.remember)
        self.choir = ChoirField(
            opened.project.score.choir, lambda choir: self._change(choir=choir, voice=None, octaves=None)
        )
        self.voice = self.choir.voice_field(
            "Tune in the",
            chosen=lambda voice: self._change(choir=self.choir.value, voice=voice, octaves=None),
        )
        code_pages = [(code_page_name(codec), codec) for codec in CODE_PAGES]
        self.encoding = Dropdown("Code page", code_pages, lambda codec: self._change(encoding=codec))
        self.octave = Dropdown("Octave", _OCTAVES, lambda octaves: self._change(octaves=octaves))
        self.repeats = Dropdown(
            "Repeats", _REPEATS, lambda how: self._change(repeats=how[0], keep_signs=how[1])
        )
        self.parts = QListWidget()
        self.parts.setAccessibleName("Parts")
        self.parts.setWordWrap(True)
        self.parts.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.parts.itemChanged.connect(self._tick_parts)
        self.report = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.report.setAccessibleName("What is left out or moved")
        self.report.setFixedHeight(84)
        self.preview = ScoreView(window.workspace.jobs, space=5.5)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.open_button = buttons.button(QDialogButtonBox.StandardButton.Open)
        self._parts_heading = label("Parts to take")
        self._form = form(
            self.tune, self.styles, self.choir, self.voice, self.octave, self.repeats, self.encoding
        )
        self._lay_out(name, buttons)
        self._show(opened)

    def _lay_out(self, name: str, buttons: QDialogButtonBox) -> None:
        choices = QVBoxLayout()
        choices.addLayout(self._form)
        choices.addWidget(self._parts_heading)
        choices.addWidget(self.parts, 100)
        choices.addStretch(1)
        columns = QHBoxLayout()
        columns.addLayout(choices, 2)
        columns.addWidget(self.preview, 4)
        page = QVBoxLayout(self)
        page.addWidget(label(name, "heading"))
        page.addLayout(columns, 1)
        page.addWidget(self.report)
        page.addWidget(buttons)
        self.resize(QSize(960, 560).boundedTo(room_on_screen(self)))

    def _tick_parts(self) -> None:
        rows = range(self.parts.count())
        ticked = tuple(row + 1 for row in rows if self.parts.item(row).checkState() == Qt.CheckState.Checked)
        self._change(parts=ticked, voice=None)

    def _change(self, **changes: Any) -> None:
        self._choices = self._choices._replace(**changes)
        self.open_button.setEnabled(False)
        self._read(self._choices, self._show, self.report.setPlainText)

    def _show(self, opened: Opened) -> None:
        self.opened, offer = opened, opened.offer
        self._form.setRowVisible(self.tune, len(offer.tunes) > 1)
        self._form.setRowVisible(self.voice, offer.chosen.voice is not None)
        self._form.setRowVisible(self.encoding, offer.chosen.encoding is not None)
        self.encoding.show_value(offer.chosen.encoding or self.encoding.value)
        self.choir.show_value(opened.project.score.choir)
        self.voice.show_value(offer.chosen.voice or 0)
        self.octave.show_value(offer.chosen.octaves or 0)
        self._form.setRowVisible(self.repeats, offer.has_repeats)
        for widget in (self._parts_heading, self.parts):
            widget.setVisible(len(offer.parts) > 1)
        if self._choices.parts is None:
            self.parts.clear()
            for number, part in enumerate(offer.parts, 1):
                item = QListWidgetItem(f"{number}. {part}")
                taken = number in (offer.chosen.parts or ())
                item.setCheckState(Qt.CheckState.Checked if taken else Qt.CheckState.Unchecked)
                self.parts.addItem(item)
        self.report.setPlainText("\n".join(opened.report) or "Nothing is left out or moved.")
        self.preview.show_score(opened.project.score, afresh=True)
        lone_tune = sum(map(bool, opened.project.score.voices)) == 1
        self.open_button.setText("Harmonise" if lone_tune else "Open")
        self.open_button.setEnabled(True)
