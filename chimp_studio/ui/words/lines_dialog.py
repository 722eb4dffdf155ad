"""Other lines for one place: any, or like the present one, or finishing the musician's own beginning."""

from PySide6.QtWidgets import QCheckBox

from chimp_studio.document.arrangement import row_title
from chimp_studio.document.pins import Edit
from chimp_studio.document.words import WordsResult
from chimp_studio.errors import InputError
from chimp_studio.text.singing.underlay import frame
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.widgets import button, form, label, sentence_list
from chimp_studio.ui.window import MainWindow
from chimp_studio.ui.words.controller import WRITING, WordsController
from chimp_studio.ui.words.fields import Text

_CHANNEL = "other lines"


class LinesDialog(Dialog):
    """`kind` is "other", "like" or "finish", and only sets the fields as they first stand."""

    def __init__(self, window: MainWindow, controller: WordsController, kind: str) -> None:
        lines = frame(window.workspace.score, controller.place.verse)
        if not lines.lines:
            raise InputError("There is no tune to put words to yet.")
        super().__init__(window, "Finish my line" if kind == "finish" else "Other lines", "Use this line")
        self._controller, self._place, self._turn = controller, controller.place, 0
        self._finishing = kind == "finish"
        self._found: list[tuple[str, WordsResult]] = []
        number, at = lines.find(self._place.tick)
        line = lines.lines[number]
        self.beginning = Text("Begins with", "any words")
        if kind == "finish":
            self.beginning.setText(
                " ".join(w.text for w in line.words if w.start <= at and w.end < len(line.beats))
            )
        self.like = QCheckBox("Like the present line")
        self.like.setChecked(kind == "like" and line.complete)
        self.like.setEnabled(line.complete)
        self.like.clicked.connect(self.find_lines)
        self.lines, self.stage = sentence_list("Lines", self._show_notes), label(role="hint")
        self.lines.setMinimumHeight(200)
        self.lines.itemDoubleClicked.connect(self.go.click)
        self.more = button("Write more lines", self.find_lines, "dice")
        verse = row_title(self.workspace.project, self._place.verse)
        heading = f"{verse}, line {number + 1}, of {len(line.beats)} syllables"
        self.add(
            label(heading, "heading"),
            label(line.text),
            form(self.beginning),
            self.like,
            self.lines,
            self.stage,
            self.more,
        )
        self.finished.connect(lambda: self.workspace.jobs.cancel(_CHANNEL))
        self.beginning.setFocus()
        controller.warm_up()
        if kind == "finish" and not self.beginning.text():
            self.stage.setText("Type the beginning of your line, and press Enter.")
        else:
            self.find_lines()

    def find_lines(self) -> None:
        self._turn += 1
        self._found = []
        self.lines.clear()
        self.problem.clear()
        self.beginning.setModified(False)
        self.stage.setText(self._controller.waiting or "Writing…")
        self._asked_of = self.workspace.project
        asked = *self._place, self.beginning.text(), self.like.isChecked(), self._turn
        self._controller.ask(
            _CHANNEL, f"{WRITING}:other_lines", self._asked_of, *asked, done=self._show, failed=self._refuse
        )

    def perform(self) -> None:
        """Enter after typing asks for lines, and otherwise takes the chosen one."""
        project = self.workspace.project
        if (
            self.beginning.isModified()
            or not self._found
            or project.score.verses != self._asked_of.score.verses
        ):
            self.find_lines()
            return
        worded = self._found[self.lines.currentRow()][1]
        self.workspace.apply(Edit("Choose a line", worded._replace(controls=project.words).into(project)))
        self.accept()

    def _show(self, found: list[tuple[str, WordsResult]]) -> None:
        self._found = found
        self.stage.setText("No other line was found.")
        self.lines.addItems([text for text, _ in found])
        self.lines.setCurrentRow(0)
        # The lines must not take the keyboard from a beginning that is being typed.
        if not (self.beginning.isModified() or (self._finishing and self._turn == 1)):
            self.lines.setFocus()

    def _show_notes(self, row: int) -> None:
        self.stage.setText(" ".join(self._found[row][1].notes))

    def _refuse(self, message: str) -> None:
        self.stage.clear()
        self.problem.setText(message)
