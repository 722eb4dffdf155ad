"""Transposing the whole piece, or the selected notes, to a key or by an interval."""

from PySide6.QtWidgets import QCheckBox

from chimp_studio.document import notes
from chimp_studio.document.pins import Edit
from chimp_studio.document.transposing import INTERVALS, parse_transposition, range_notice, transpose
from chimp_studio.errors import InputError
from chimp_studio.music import Key
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.widgets import Dropdown, form, label, suggesting
from chimp_studio.ui.window import MainWindow


class TransposeDialog(Dialog):
    """Choosing a key fills in the shorter way to it, and an interval shows the key that it leads to."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Transpose", "Transpose")
        self._old = old = self.workspace.score.key
        keys = sorted((Key(fifths, old.mode) for fifths in range(-7, 8)), key=lambda key: key.tonic)
        self.key = Dropdown("To the key", ((str(key), key) for key in keys), self._follow_key)
        self._steps = tuple(f"{way} {each.name}" for each in INTERVALS.values() for way in ("up", "down"))
        self.interval = suggesting("By the interval", self._steps, "or semitones, such as -2")
        self.interval.setEditText("")
        self.interval.editTextChanged.connect(self._foretell)
        self.selection_only = QCheckBox("Only the selected notes")
        self.selection_only.setEnabled(self.workspace.selection is not None)
        self.selection_only.toggled.connect(self._foretell)
        self.outcome = label(role="hint")
        self.outcome.setMinimumHeight(5 * self.fontMetrics().height())
        self.add(form(self.key, self.interval), self.selection_only, self.outcome)
        self.interval.setFocus()
        self._foretell()

    def perform(self) -> None:
        if self._asked() != (0, self._old):
            self.workspace.apply(self._edit())
        self.accept()

    def _asked(self) -> tuple[int, Key]:
        return parse_transposition(self.interval.currentText().strip() or "0", self._old)

    def _edit(self) -> Edit:
        project, region, (semitones, key) = self.workspace.project, self.workspace.selection, self._asked()
        if region and self.selection_only.isChecked():
            return notes.move(project, region, semitones=semitones)._replace(name="Transpose")
        return transpose(project, semitones, key)

    def _follow_key(self, key: Key) -> None:
        wanted = parse_transposition(str(key), self._old)
        named = (text for text in self._steps if parse_transposition(text, self._old) == wanted)
        self.interval.setEditText(next(named, f"to {key}"))

    def _foretell(self) -> None:
        try:
            key, edit = self._asked()[1], self._edit()
        except InputError as error:
            self.outcome.setText(str(error))
            return
        self.key.show_value(key)
        whole = f"From {self._old} to {key}, pins and all."
        moved = "The moved notes become pins." if self.selection_only.isChecked() else whole
        notice = range_notice(edit.project.score)
        rewritten = " Notes that are not pinned are written anew to fit." * bool(notice and edit.region)
        self.outcome.setText(f"{moved} {notice or 'Every voice stays within its range.'}{rewritten}")
