"""The thesis's two word tools: mnemonics for a list, and tongue twisters."""

from dataclasses import replace

from PySide6.QtWidgets import QApplication

from chimp_studio.text.controls import WordControls
from chimp_studio.text.language import catalogue
from chimp_studio.text.spelling import split_list
from chimp_studio.text.verse import Sentences
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.ui.widgets import Dropdown, NumberField, button, form, label, sentence_list
from chimp_studio.ui.words.fields import MODEL_NAMES, Text

_COUNT = 12


class WordplayPanel(Panel):
    def __init__(self, window: StudioWindow) -> None:
        super().__init__(window)
        self.controller = controller = window.words.controller
        self._seed = 0
        self.items = Text("To remember", "Mercury Venus Earth Mars")
        self.template = Text("Template", "none, or: adjective noun verb")
        self.letter = Text("Letter", "s")
        self.length = NumberField("Words", 1, 30)
        self.length.setValue(6)
        self.model, self.order = Dropdown("Model", MODEL_NAMES), NumberField("Order", 0, 2)
        self.order.setValue(2)
        self.model.show_value(catalogue.model_name("studio"))
        self.results, self.notes = sentence_list("Results"), label(role="hint")
        self.results.setToolTip("Double-click one to copy it")
        self.results.itemActivated.connect(self._copy)
        for field, run in (
            (self.items, self.mnemonics),
            (self.template, self.mnemonics),
            (self.letter, self.twisters),
        ):
            field.returnPressed.connect(run)
        self.add(
            "Mnemonic",
            form(self.items, self.template),
            button("Write sentences with these initials", self.mnemonics),
            "Tongue twister",
            form(self.letter, self.length),
            button("Write tongue twisters", self.twisters),
            "Results",
            form(self.model, self.order),
            self.notes,
        )
        self.column.addWidget(self.results, 1)
        controller.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        if self.controller.waiting:
            self.notes.setText(self.controller.waiting)

    def mnemonics(self) -> None:
        items = split_list(self.items.text() or self.items.placeholderText())
        self._ask(
            "mnemonics:mnemonics",
            items,
            self._controls(),
            _COUNT,
            self._limit(),
            self.template.text().strip(),
        )

    def twisters(self) -> None:
        letter = self.letter.text() or self.letter.placeholderText()
        self._ask("twisters:twisters", letter, self.length.value(), self._controls(), _COUNT, self._limit())

    def _controls(self) -> WordControls:
        """Asking again gives others."""
        self._seed += 1
        return replace(
            self.workspace.project.words,
            about="",
            diction="modern",
            model=self.model.value,
            order=self.order.value(),
            seed=self._seed,
        )

    def _limit(self) -> int:
        return self.workspace.project.controls.max_copy.words

    def _ask(self, function: str, *arguments: object) -> None:
        download = catalogue.BY_MODEL.get(self.model.value)
        if download and not download.ready:
            self.controller.offer(download, lambda: self._ask(function, *arguments))
            return
        self.notes.setText("Writing…")
        self.results.clear()
        self.controller.ask(
            "wordplay",
            f"chimp_studio.text.wordplay.{function}",
            *arguments,
            done=self._show,
            failed=self.notes.setText,
        )

    def _show(self, found: Sentences) -> None:
        self.results.addItems(found.sentences)
        self.notes.setText(" ".join(found.notes))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.results.currentItem().text())
        self.workspace.say("Copied.")
