"""The research page that builds the max-order automaton of a typed text, step by step."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QFileDialog, QVBoxLayout

from chimp_studio.engine.diagram import Diagram, write_dot_files
from chimp_studio.ui.panels.automaton_view import DiagramView
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.widgets import Dropdown, NumberField, button, form, label, room_on_screen, row
from chimp_studio.ui.window import MainWindow
from chimp_studio.ui.words.fields import Text

_EXAMPLES = {"letters": "KALIKIMAKA", "words": "can you can a can as a canner can can a can"}
_STEPS = {
    "1. Markov automaton": "An arrow for each pair of neighbours in the text. All of it can be copied.",
    "2. Trie of no-goods": "Each run of the text that is one longer than the limit is a no-good.",
    "3. Cross-prefix edges": "A dashed edge leaves one no-good for another that has already begun.",
    "4. Max-order automaton": "Every path from ε is allowed, and none completes a no-good.",
}


class AutomatonPanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.diagrams: list[Diagram] = []
        self.text = Text("Text", "A short text")
        self.text.setText(_EXAMPLES["letters"])
        self.unit = Dropdown("Read as", [(unit.title(), unit) for unit in _EXAMPLES], self._change_unit)
        self.limit = NumberField("Longest copy", 1, 12)
        self.limit.setValue(3)
        self.attempt = Text("Try", "Is this accepted?")
        for changed in (self.text.textChanged, self.attempt.textChanged, self.limit.valueChanged):
            changed.connect(self._ask)
        self.step, self._large_step = (
            Dropdown("Step", [(title, step) for step, title in enumerate(_STEPS)], self._show)
            for _ in range(2)
        )
        self.view, self._large_view = DiagramView(), DiagramView()
        self.view.setMinimumHeight(220)
        self.caption, self.verdict, self.counts = label(role="hint"), label(), label(role="hint")
        self.large = self._large_dialog()
        self._buttons = button("Enlarge", self._enlarge), button("Save .dot…", self._save)
        self.add("How copying is prevented", form(self.text, self.unit, self.limit, self.step))
        self.column.addWidget(self.view, 1)
        self.add(self.caption, row(*self._buttons), form(self.attempt), self.verdict, self.counts)
        window.theme_changed.connect(lambda: self._show(self.step.value))
        self._ask()

    def _large_dialog(self) -> QDialog:
        dialog = QDialog(self)
        dialog.setWindowTitle("Automaton")
        dialog.resize(QSize(960, 640).boundedTo(room_on_screen(self)))
        layout = QVBoxLayout(dialog)
        hint = label(
            "Scroll or press + and - to zoom, drag to move, point at a state to follow its edges.", "hint"
        )
        layout.addLayout(row(self._large_step, hint))
        layout.addWidget(self._large_view, 1)
        return dialog

    def _change_unit(self, unit: str) -> None:
        if self.text.text() in _EXAMPLES.values():
            self.text.setText(_EXAMPLES[unit])
        self._ask()

    def _ask(self) -> None:
        question = self.text.text(), self.unit.value, self.limit.value(), self.attempt.text()
        self.workspace.jobs.submit(
            "automaton",
            "chimp_studio.engine.text_automaton:panel_contents",
            *question,
            done=self._answer,
            failed=self._refuse,
        )

    def _answer(self, answer: tuple[list[Diagram], list[tuple[int, int, int]], str]) -> None:
        self.diagrams, counts, verdict = answer
        self.verdict.setText(verdict)
        _, free, limited = (", ".join(map(str, column)) for column in zip(*counts, strict=True))
        self.counts.setText(
            f"Accepted at lengths 1 to {len(counts)}\nNo limit: {free}\nWith the limit: {limited}"
        )
        self._show(self.step.value)

    def _refuse(self, message: str) -> None:
        self.diagrams = []
        self.verdict.clear()
        self.counts.clear()
        self._show(self.step.value)
        self.caption.setText(message)

    def _show(self, step: int) -> None:
        diagram = self.diagrams[step] if self.diagrams else None
        self.step.show_value(step)
        self._large_step.show_value(step)
        self.view.show_diagram(diagram)
        if self.large.isVisible():
            self._large_view.show_diagram(diagram)
        for action in self._buttons:
            action.setEnabled(bool(diagram))
        if diagram:
            empty = "The text is no longer than the limit, so it has no no-goods."
            self.caption.setText(list(_STEPS.values())[step] if diagram.edges else empty)

    def _enlarge(self) -> None:
        self.large.show()
        self.large.raise_()
        self._show(self.step.value)

    def _save(self) -> None:
        def write() -> None:
            write_dot_files(self.diagrams, Path(folder))
            self.workspace.say(f"Wrote {len(self.diagrams)} Graphviz files in {folder}.")

        if folder := QFileDialog.getExistingDirectory(self, "Folder for the Graphviz files"):
            self.workspace.attempt(write)
