"""Setting a class its exercises, and marking the answers. Each runs in a process that Cancel stops."""

import random
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit

from chimp_studio.errors import InputError
from chimp_studio.music import Key
from chimp_studio.teaching.syllabus import BARS, FORMATS, GIVEN, LEVELS, MOST_PUPILS, Assignment, pupils
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.fields import meter_field
from chimp_studio.ui.files.fields import PathField, paper_field
from chimp_studio.ui.teaching import preferences
from chimp_studio.ui.widgets import Dropdown, NumberField, ProgressBar, form, label, sentence_list
from chimp_studio.ui.window import MainWindow

_WORKER = "classwork"
_FORMAT_NAMES = {
    "pdf": "PDF",
    "musicxml": "MusicXML",
    "chimp": "CHiMP Studio project",
    "krn": "kern",
    "png": "PNG",
}


class _ClassDialog(Dialog):
    def __init__(self, window: MainWindow, title: str, verb: str) -> None:
        super().__init__(window, title, verb)
        self.setMinimumWidth(560)
        self.paper = paper_field(window)
        self.replacing = QCheckBox("Replace files that are there already")
        self.bar = ProgressBar()
        self.outcome, self.remarks = label(role="hint"), sentence_list("Results")
        self.remarks.setMinimumHeight(110)
        self.remarks.hide()
        self.finished.connect(lambda: self.workspace.jobs.dismiss(_WORKER))

    def start(self, job: str, *arguments: Any) -> None:
        self.go.setEnabled(False)
        self.bar.show_share(0)
        self.outcome.setText("Working…")
        self.workspace.jobs.submit(
            _WORKER,
            f"chimp_studio.worker.teaching_jobs:{job}",
            *arguments,
            self.replacing.isChecked(),
            progress=self.bar.show_share,
            done=lambda result: self._end(*result),
            failed=lambda message: self._end("", [], message),
            worker=_WORKER,
        )

    def _end(self, outcome: str, remarks: list[str], problem: str = "") -> None:
        self.bar.show_share(None if problem else 1)
        self.outcome.setText(outcome)
        self.problem.setText(problem)
        self.remarks.clear()
        self.remarks.addItems(remarks)
        self.remarks.setVisible(bool(remarks))
        self.go.setEnabled(True)
        self.cancel.setText("Close")


class MarkDialog(_ClassDialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Mark a folder", "Mark")
        self.answers = PathField(window, "The folder of pupils’ files")
        self.worksheet = PathField(
            window, "The worksheet, to check its given voice and figures (optional)", True
        )
        self.add(
            label(
                "Each file gets a marked PDF, and the class one table, in a new folder, “Marked”.",
                "hint",
            ),
            self.answers.row,
            self.worksheet.row,
            form(self.paper),
        )
        self.add(self.replacing, self.bar, self.outcome, self.remarks)
        self.answers.setFocus()

    def perform(self) -> None:
        if not (answers := self.answers.path) or not answers.is_dir():
            raise InputError("Choose the folder that holds the pupils’ files.")
        page = preferences.analysed_page(self.main, self.paper.value)._replace(
            marks=self.workspace.analysis.rules
        )
        self.start("mark", answers, answers / "Marked", page, self.worksheet.path)


class ExerciseDialog(_ClassDialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Set exercises", "Write them")
        self.source = Dropdown(
            "Music", [("New for each pupil", False), ("The piece that is open", True)], self._follow
        )
        self.given = Dropdown("Given", [(title, name) for name, title in GIVEN.items()])
        self.level = Dropdown(
            "Level", [(f"{n}. {level.title}", n) for n, level in LEVELS.items()], self._follow
        )
        self.level.add("Any chords, as the open piece has them", None)
        keys = [Key(fifths, mode) for mode in ("major", "minor") for fifths in sorted(range(-4, 5), key=abs)]
        options = [("Major keys", "major"), ("Minor keys", "minor"), *((str(key), key) for key in keys)]
        self.key, self.time, self.bars = (
            Dropdown("Key", options, self._follow),
            meter_field(),
            NumberField("Bars", BARS[0], BARS[-1]),
        )
        self.folder = PathField(window, "The folder to put them in")
        self.chords, self.names = QLineEdit(), QPlainTextEdit(tabChangesFocus=True)
        self.chords.setAccessibleName("Chords")
        self.names.setAccessibleName("Pupils")
        self.names.setPlaceholderText("A name on each line, or none for numbered exercises")
        self.names.setFixedHeight(66)
        self.count, self.kind = (
            NumberField("How many", 1, MOST_PUPILS),
            Dropdown("Files", [(_FORMAT_NAMES[k], k) for k in FORMATS]),
        )
        self.names.textChanged.connect(lambda: self.count.setEnabled(not self.names.toPlainText().strip()))
        self.bars.setValue(Assignment().bars)
        music = (self.source, self.given, self.level, self.chords, self.key, self.time, self.bars)
        self.add(
            form(*music, self.names, self.count, self.kind, self.paper),
            self.folder.row,
        )
        self.add(self.replacing, self.bar, self.outcome, self.remarks)
        self._follow(None)

    def perform(self) -> None:
        if not (folder := self.folder.path):
            raise InputError("Choose the folder to put the exercises in.")
        names = pupils(self.names.toPlainText().splitlines(), self.count.value())
        piece, page = (
            self.workspace.score if self.source.value else None,
            preferences.analysed_page(self.main, self.paper.value),
        )
        self.start(
            "set_exercises",
            self._assignment(),
            names,
            random.randrange(2**31),
            piece,
            folder,
            f".{self.kind.value}",
            page,
        )

    def _assignment(self) -> Assignment:
        key = self.workspace.score.key if self.source.value else self.key.value
        fixed = key if isinstance(key, Key) else None
        return Assignment(
            self.given.value,
            self.level.value,
            self.chords.text(),
            fixed,
            self.time.value,
            self.bars.value(),
            key == "minor",
        )

    def _follow(self, _: object) -> None:
        for field in (self.key, self.time, self.bars):
            field.setEnabled(not self.source.value)
        as_it_is = self.source.value and self.level.value is None
        self.chords.setPlaceholderText("" if as_it_is else " ".join(self._assignment().of_level))
        self.chords.setToolTip(
            "Type the chords taught so far, in place of the level’s. V is in root position only."
        )
