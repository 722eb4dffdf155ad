"""The Words panel: writing verses, asking things of one word or of all, copied spans, and the books."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFileDialog, QListWidget, QProgressBar

from chimp_studio.document.pins import Edit
from chimp_studio.document.revising import with_controls
from chimp_studio.text.controls import HIGHEST_ORDER, PARTS
from chimp_studio.text.spelling import split_list
from chimp_studio.text.verse import scheme_letters
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.widgets import Choice, Number, button, form, label, row, sentence_list
from chimp_studio.ui.window import MainWindow
from chimp_studio.ui.words.desk import Desk, Place
from chimp_studio.ui.words.fields import MODEL_NAMES, Text


class WordsPanel(Panel):
    def __init__(self, window: MainWindow, desk: Desk) -> None:
        super().__init__(window)
        self.desk = desk
        self.rhyme = Text(
            "Rhyme", "none", self.guarded(lambda text: desk.steer("Change rhyme", rhyme=scheme_letters(text)))
        )
        self.themes = Text(
            "Must appear",
            "shepherd, morning",
            lambda text: desk.steer("Change themes", themes=tuple(split_list(text))),
        )
        self.banned = Text(
            "Never write", "thee, thou", lambda text: desk.steer("Ban words", banned=tuple(split_list(text)))
        )
        self.chosen = label(role="hint")
        parts = (("any", ""), *((part, part) for part in PARTS))
        self.part = Choice("Part of speech", parts, partial(desk.hint, "part"))
        self.letter = Text("First letter", "any", partial(desk.hint, "letter"))
        self.rhymes_with = Text("Rhymes with", "anything", partial(desk.hint, "rhyme"))
        self.limit = Number("Longest copy, in words", 1, 99, self._set_limit)
        self.quotes = sentence_list("Copied words", self._go_to_quote)
        self.quotes.setFixedHeight(84)
        self.scripture = QCheckBox("The Psalms and other books of the Bible")
        self.scripture.clicked.connect(lambda checked: desk.set_books(scripture=checked))
        self.books = QListWidget()
        self.books.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.books.setAccessibleName("Added books")
        self.books.setFixedHeight(84)
        self.remove = button("Remove the selected books", self._remove_books)
        self.bar = QProgressBar(maximum=100, format="Reading the books: %p%")
        self.size_read = label(role="hint")
        self.model = Choice("Model", MODEL_NAMES, lambda model: desk.steer("Change words model", model=model))
        self.order = Number(
            "Order", 0, HIGHEST_ORDER, lambda order: desk.steer("Change words order", order=order)
        )
        self.add(
            "Verses",
            row(
                self.command_button("Write a verse", "add_verse", "plus", primary=True),
                self.command_button("Rewrite", "rewrite_verse", "dice"),
            ),
            row(
                self.command_button("Type or paste…", "type_words"),
                self.command_button("Whole hymn…", "write_hymn"),
            ),
            form(self.rhyme, self.themes, self.banned),
            "One word",
            self.chosen,
            form(self.part, self.letter, self.rhymes_with),
            "Books",
            self.scripture,
            self.books,
            self.remove,
            row(
                self.command_button("Add books…", "add_books"),
                button("Files…", self._add_files),
                button("Folder…", self._add_folder),
            ),
            self.bar,
            self.size_read,
            "Copying and the model",
            self.quotes,
            form(self.limit, self.model, self.order),
        )
        self.column.addStretch()
        desk.changed.connect(self.refresh_if_shown)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.desk.warm_up()

    def refresh(self) -> None:
        project, desk = self.workspace.project, self.desk
        controls, score = project.words, project.score
        self.rhyme.show_value(controls.rhyme)
        self.themes.show_value(", ".join(controls.themes))
        self.banned.show_value(", ".join(controls.banned))
        where = score.where(min(desk.place.tick, score.length - 1))
        self.chosen.setText(f"Verse {desk.place.verse + 1}, {where}. Click another in the lane.")
        hints = {hint.kind: hint.value for hint in controls.hints if hint[:2] == desk.place}
        self.part.show_value(hints.get("part", ""))
        self.letter.show_value(hints.get("letter", ""))
        self.rhymes_with.show_value(hints.get("rhyme", ""))
        self.limit.show_value(project.controls.max_copy.words)
        self.model.show_value(controls.model)
        self.order.show_value(controls.order)
        self.scripture.setChecked(controls.scripture)
        _fill(self.books, [Path(path).name for path in controls.books])
        self.remove.setVisible(bool(controls.books))
        _fill(self.quotes, [f"Verse {q.verse + 1}: “{q.text}” is in {q.source}" for q in desk.quotes])
        self.bar.setVisible(desk.progress is not None)
        self.bar.setValue(round(100 * (desk.progress or 0)))
        self.size_read.setText(f"{desk.corpus_size:,} words to learn from" * bool(desk.corpus_size))

    def _set_limit(self, words: int) -> None:
        project, gesture = self.workspace.project, object()
        limited = with_controls(project, max_copy=project.controls.max_copy._replace(words=words))
        self.workspace.apply(Edit("Change copy limit", limited), gesture)
        self.desk.steer("Change copy limit", gesture)

    def _go_to_quote(self, number: int) -> None:
        quote = self.desk.quotes[number]
        self.main.timeline.reveal(quote.start)
        self.desk.choose(Place(quote.verse, quote.start))

    def _add_files(self) -> None:
        self.desk.add_books(
            QFileDialog.getOpenFileNames(
                self, "Add text files", self.main.folder, "Text (*.txt);;All files (*)"
            )[0]
        )

    def _add_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Add a folder of text files", self.main.folder):
            self.desk.add_books([folder])

    def _remove_books(self) -> None:
        rows, controls = {index.row() for index in self.books.selectedIndexes()}, self.workspace.project.words
        if not rows:
            self.workspace.say("Select the books to remove first.")
            return
        books = tuple(path for at, path in enumerate(controls.books) if at not in rows)
        self.desk.set_books(books=books, scripture=controls.scripture or not books)


def _fill(widget: QListWidget, texts: list[str]) -> None:
    """A list is left alone if it is right, so that its selection lasts, and is hidden if it is empty."""
    if texts != [widget.item(at).text() for at in range(widget.count())]:
        widget.clear()
        widget.addItems(texts)
    widget.setVisible(bool(texts))
