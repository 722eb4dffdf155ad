"""The four ways to begin: let the model compose, harmonise a file, type in a tune, or start from words."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton

from chimp_studio.compose import plan
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.models.controls import Controls
from chimp_studio.music import MAX_BARS, QUARTER, Score, lay_bars
from chimp_studio.text.controls import WordControls
from chimp_studio.ui.choir_field import ChoirField
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.fields import KeyField, meter_field, seed_field
from chimp_studio.ui.files.documents import Documents
from chimp_studio.ui.style_field import StyleField
from chimp_studio.ui.widgets import Dropdown, NumberField, form, label, suggesting
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.composing import SEEDS, take_task

# Each has its caption, its button's, and what will happen next.
WAYS = {
    "compose": ("&Compose a new chorale", "Compose", ""),
    "file": (
        "&Harmonise a tune from a file",
        "Choose a file…",
        "A MusicXML, MIDI or other score. Its notes and words are kept, and the other voices are written.",
    ),
    "type": (
        "&Type in my own tune, or a bass",
        "Start typing",
        "Type the notes by their letters, and press Harmonise at the end.",
    ),
    "words": ("Start from &words", "Enter the words…", "Type or paste verses, and a tune is written to fit."),
}
UPBEATS = (
    ("none", 0),
    ("an eighth", QUARTER // 2),
    ("a quarter", QUARTER),
    ("three eighths", QUARTER * 3 // 2),
    ("a half", QUARTER * 2),
    ("three quarters", QUARTER * 3),
)
HYMN_METRES = (
    "",
    "8.6.8.6",
    "8.8.8.8",
    "6.6.8.6",
    "7.7.7.7",
    "8.7.8.7",
    "8.7.8.7 D",
    "7.6.7.6 D",
    "10.10.10.10",
)
FORMS = ("", "AAB", "AABA", "ABAB", "ABAC", "ABCA", plan.THROUGH_COMPOSED)


class NewPieceDialog(Dialog):
    def __init__(self, window: MainWindow, documents: Documents, way: str = "compose") -> None:
        super().__init__(window, "New piece", "Compose")
        self._documents = documents
        self.ways = {name: QRadioButton(text) for name, (text, *_) in WAYS.items()}
        group = QButtonGroup(self)
        for each in self.ways.values():
            group.addButton(each)
        self.title = QLineEdit(maxLength=200, placeholderText="Untitled")
        self.title.setAccessibleName("Title")
        self.key, self.meter = KeyField("Key"), meter_field()
        self.bars, self.upbeat = NumberField("Bars", 1, MAX_BARS), Dropdown("Upbeat", UPBEATS)
        self.styles = StyleField(window)
        self.choir = ChoirField(self.workspace.score.choir)
        self.voice = self.choir.voice_field("Tune in the")
        self.hymn_metre = suggesting("Hymn metre", HYMN_METRES, "none: count in bars")
        self.form = suggesting("Form", FORMS, "free")
        self.seed = seed_field()
        self.bars.setValue(16)
        self.seed.setValue((self.workspace.project.controls.seed + 1) % SEEDS)
        shared = self.title, self.styles, self.choir, self.voice, self.key, self.meter
        self._asked = {
            "compose": (*shared, self.hymn_metre, self.bars, self.form, self.seed),
            "file": (self.styles,),
            "type": (*shared, self.upbeat),
        }
        self._rows = (*self._asked["compose"], self.upbeat)
        self._fields, self._next = form(*self._rows), label(role="hint")
        self.add(*self.ways.values(), self._fields, self._next)
        self.column.addStretch(1)
        self.ways[way].setChecked(True)
        self.ways[way].setFocus()
        group.buttonToggled.connect(self._adapt)
        self.hymn_metre.currentTextChanged.connect(self._adapt)
        self._adapt()

    @property
    def way(self) -> str:
        return next(name for name, way in self.ways.items() if way.isChecked())

    def perform(self) -> None:
        if self.way == "file":
            self.styles.remember()
            self.accept()
            self._documents.choose("harmonise")
        elif self.way == "words":
            self.accept()
            self.main.commands["start_from_words"].trigger()
        else:
            project = self._frame() if self.way == "compose" else self._first_bar()
            if self.main.may_discard():
                self._begin(project)

    def _begin(self, project: Project) -> None:
        self.styles.remember()
        if self.way == "compose":
            self.workspace.load(project, None, take_task(project))
        else:
            self.workspace.load(project)
            self.main.commands["note_input"].trigger()
        self.accept()
        self.main.focus_music()

    def _frame(self) -> Project:
        shape, seed = self.form.currentText().strip(), self.seed.value()
        hymn_metre = self.hymn_metre.currentText().strip()
        score, links = plan.blank(
            self.key.value,
            self.meter.value,
            self.bars.value(),
            hymn_metre,
            shape,
            seed,
            **self._singers(),
            style=self.styles.value,
        )
        return self._project(score, links=links, repeats=not shape)

    def _first_bar(self) -> Project:
        """Bars are added as the tune is typed, and its phrases are found when it is harmonised."""
        meter, pickup = self.meter.value, self.upbeat.value
        if pickup >= meter.bar_ticks:
            raise InputError(f"An upbeat must be shorter than a bar of {meter}.")
        score, _ = plan.blank(self.key.value, meter, 1, **self._singers())
        return self._project(
            replace(score, bars=lay_bars(meter, pickup + meter.bar_ticks, pickup), phrases=())
        )

    def _singers(self) -> dict[str, Any]:
        return {"choir": self.choir.value, "tune": self.voice.value}

    def _project(self, score: Score, **shape: object) -> Project:
        """The sounds and the books are the musician's own, so they outlast a piece."""
        old = self.workspace.project
        style = {"style": self.styles.value, "style_weight": old.controls.style_weight}
        controls = Controls(seed=self.seed.value(), **style, **shape)  # type: ignore[arg-type]
        words = WordControls(scripture=old.words.scripture, books=old.words.books)
        return Project(replace(score, title=self.title.text().strip()), controls, words, old.mixer)

    def _adapt(self) -> None:
        _, verb, sequel = WAYS[self.way]
        self.go.setText(verb)
        for field in self._rows:
            self._fields.setRowVisible(field, field in self._asked.get(self.way, ()))
        self._next.setText(sequel)
        self._next.setVisible(bool(sequel))
        self.bars.setEnabled(not self.hymn_metre.currentText().strip())
