"""The Words panel: writing verses, asking things of one word or of all, copied spans, and the books."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFileDialog, QListWidget, QProgressBar

from chimp_studio.document.arrangement import row_title
from chimp_studio.document.pins import Edit
from chimp_studio.document.revising import with_controls
from chimp_studio.text.controls import HIGHEST_ORDER, PARTS
from chimp_studio.text.language import catalogue
from chimp_studio.text.spelling import split_list
from chimp_studio.text.verse import scheme_letters
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.widgets import Dropdown, NumberField, button, form, label, row, sentence_list
from chimp_studio.ui.window import MainWindow
from chimp_studio.ui.words.controller import Place, WordsController
from chimp_studio.ui.words.fields import DICTION_NAMES, MODEL_NAMES, Text, subject_field


class WordsPanel(Panel):
    def __init__(self, window: MainWindow, controller: WordsController) -> None:
        super().__init__(window)
        self.controller = controller
        self.about, self._typing = subject_field(), object()
        # Each key counts at once, since a click on a button leaves the keyboard in this field.
        self.about.textEdited.connect(
            lambda text: controller.set_controls("Change subject", self._typing, about=text)
        )
        self.about.editingFinished.connect(self._end_typing)
        self.about.returnPressed.connect(self._write_about)
        self.diction = Dropdown(
            "Diction",
            DICTION_NAMES,
            lambda diction: controller.set_controls("Change diction", diction=diction),
        )
        self.get_model = button(f"Get the language model ({catalogue.STANDARD.size_text})…", self._get_model)
        self.get_model.setToolTip("Words keep to a subject and a diction only with this")
        self.stop = self.command_button("Stop writing", "stop_words")
        self.rhyme = Text(
            "Rhyme",
            "none",
            self.guarded(lambda text: controller.steer("Change rhyme", rhyme=scheme_letters(text))),
        )
        self.themes = Text(
            "Must appear",
            "shepherd, morning",
            lambda text: controller.steer("Change themes", themes=tuple(split_list(text))),
        )
        self.banned = Text(
            "Never write",
            "thee, thou",
            lambda text: controller.steer("Ban words", banned=tuple(split_list(text))),
        )
        self.chosen = label(role="hint")
        parts = (("any", ""), *((part, part) for part in PARTS))
        self.part = Dropdown("Part of speech", parts, partial(controller.hint, "part"))
        self.letter = Text("First letter", "any", partial(controller.hint, "letter"))
        self.rhymes_with = Text("Rhymes with", "anything", partial(controller.hint, "rhyme"))
        self.limit = NumberField("Longest copy, in words", 1, 99, self._set_limit)
        self.quotes = sentence_list("Copied words", self._go_to_quote)
        self.quotes.setFixedHeight(84)
        self.scripture = QCheckBox("The Psalms and other books of the Bible")
        self.scripture.clicked.connect(lambda checked: controller.set_books(scripture=checked))
        self.books = QListWidget()
        self.books.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.books.setAccessibleName("Added books")
        self.books.setFixedHeight(84)
        self.remove = button("Remove the selected books", self._remove_books)
        self.bar = QProgressBar(maximum=100, format="Reading the books: %p%")
        self.size_read = label(role="hint")
        self.model = Dropdown("Model", MODEL_NAMES, controller.use_model)
        self.order = NumberField(
            "Order", 0, HIGHEST_ORDER, lambda order: controller.steer("Change words order", order=order)
        )
        self.add(
            "Verses",
            form(self.about, self.diction),
            self.get_model,
            row(
                self.command_button("Write a verse", "add_verse", "plus", primary=True),
                self.command_button("Rewrite", "rewrite_verse", "dice"),
            ),
            self.stop,
            row(
                self.command_button("Type or paste…", "type_words"),
                self.command_button("Whole hymn…", "write_hymn"),
            ),
            form(self.rhyme, self.themes, self.banned),
            "One word",
            self.chosen,
            form(self.part, self.letter, self.rhymes_with),
            row(
                self.command_button("Other lines…", "other_lines"),
                self.command_button("Finish my line…", "finish_line"),
            ),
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
            form(self.limit),
            form(self.model, self.order),
        )
        self.column.addStretch()
        controller.changed.connect(self.refresh_if_shown)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.controller.warm_up()

    def refresh(self) -> None:
        project, controller = self.workspace.project, self.controller
        controls, score = project.words, project.score
        self.about.setModified(False)
        self.about.show_value(controls.about)
        self.diction.show_value(controls.diction)
        self.get_model.setVisible(not catalogue.downloaded())
        self.stop.setVisible(controller.writing)
        self.order.setEnabled(not catalogue.in_use(controls))
        self.rhyme.show_value(controls.rhyme)
        self.themes.show_value(", ".join(controls.themes))
        self.banned.show_value(", ".join(controls.banned))
        where = score.where(min(controller.place.tick, score.length - 1))
        title = partial(row_title, project)
        self.chosen.setText(f"{title(controller.place.verse)}, {where}. Click another in the lane.")
        hints = {hint.kind: hint.value for hint in controls.hints if hint[:2] == controller.place}
        self.part.show_value(hints.get("part", ""))
        self.letter.show_value(hints.get("letter", ""))
        self.rhymes_with.show_value(hints.get("rhyme", ""))
        self.limit.show_value(project.controls.max_copy.words)
        self.model.show_value(catalogue.model_name(controls.model))
        self.order.show_value(controls.order)
        self.scripture.setChecked(controls.scripture)
        _fill(self.books, [Path(path).name for path in controls.books])
        self.remove.setVisible(bool(controls.books))
        _fill(
            self.quotes,
            [f"{title(q.verse)}: “{q.text}” is in {q.source}: {q.verdict}" for q in controller.quotes],
        )
        self.bar.setVisible(controller.progress is not None)
        self.bar.setValue(round(100 * (controller.progress or 0)))
        self.size_read.setText(
            f"{controller.corpus_size:,} words to learn from" * bool(controller.corpus_size)
        )

    def _end_typing(self) -> None:
        self._typing = object()

    def _write_about(self) -> None:
        """Enter writes a verse on the subject."""
        if catalogue.downloaded():
            self.controller.add_verse()
        else:
            self.controller.offer(catalogue.STANDARD, self.controller.add_verse)

    def _get_model(self) -> None:
        self.controller.offer(catalogue.STANDARD, self.controller.warm_up)

    def _set_limit(self, words: int) -> None:
        project, gesture = self.workspace.project, object()
        limited = with_controls(project, max_copy=project.controls.max_copy._replace(words=words))
        self.workspace.apply(Edit("Change copy limit", limited), gesture)
        self.controller.steer("Change copy limit", gesture)

    def _go_to_quote(self, number: int) -> None:
        quote = self.controller.quotes[number]
        self.main.timeline.reveal(quote.start)
        self.controller.choose(Place(quote.verse, quote.start))

    def _add_files(self) -> None:
        self.controller.add_books(
            QFileDialog.getOpenFileNames(
                self, "Add text files", self.main.folder, "Text (*.txt);;All files (*)"
            )[0]
        )

    def _add_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Add a folder of text files", self.main.folder):
            self.controller.add_books([folder])

    def _remove_books(self) -> None:
        rows, controls = {index.row() for index in self.books.selectedIndexes()}, self.workspace.project.words
        if not rows:
            self.workspace.say("Select the books to remove first.")
            return
        books = tuple(path for at, path in enumerate(controls.books) if at not in rows)
        self.controller.set_books(books=books, scripture=controls.scripture or not books)


def _fill(widget: QListWidget, texts: list[str]) -> None:
    """A list is left alone if it is right, so that its selection lasts, and is hidden if it is empty."""
    if texts != [widget.item(at).text() for at in range(widget.count())]:
        widget.clear()
        widget.addItems(texts)
    widget.setVisible(bool(texts))
