"""The page for where words come from: the model, its books, and the spans that are copied from them."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QListWidget, QProgressBar

from chimp_studio.document.arrangement import row_title
from chimp_studio.document.pins import Edit
from chimp_studio.document.revising import with_controls
from chimp_studio.text.controls import HIGHEST_ORDER
from chimp_studio.text.language import catalogue
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.ui.widgets import Dropdown, NumberField, button, check_box, form, label, row, sentence_list
from chimp_studio.ui.words.controller import Place
from chimp_studio.ui.words.fields import MODEL_NAMES


class BooksPanel(Panel):
    def __init__(self, window: StudioWindow) -> None:
        super().__init__(window)
        self.controller = controller = window.words.controller
        self.limit = NumberField("Longest copy, in words", 1, 99, self._set_limit)
        self.quotes = sentence_list("Copied words", self._go_to_quote)
        self.quotes.setFixedHeight(120)
        self.scripture = check_box(
            "The Psalms and other books of the Bible", lambda on: controller.set_books(scripture=on)
        )
        self.books = QListWidget()
        self.books.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.books.setAccessibleName("Added books")
        self.books.setFixedHeight(84)
        self.remove = button("Remove the selected books", self._remove_books)
        self.bar = QProgressBar(maximum=100, format="Reading the books: %p%")
        self.bar.setAccessibleName("Reading the books")
        self.size_read = label(role="hint")
        self.model = Dropdown("Model", MODEL_NAMES, controller.use_model)
        self.order = NumberField(
            "Order", 0, HIGHEST_ORDER, lambda order: controller.steer("Change words order", order=order)
        )
        self.add(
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
            "Copied words",
            self.quotes,
            form(self.limit),
            "What writes the words",
            form(self.model, self.order),
        )
        self.column.addStretch()
        controller.changed.connect(self.refresh_if_shown)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.controller.warm_up()

    def refresh(self) -> None:
        project, controller = self.workspace.project, self.controller
        controls = project.words
        self.order.setEnabled(not catalogue.in_use(controls))
        self.limit.show_value(project.controls.max_copy.words)
        self.model.show_value(catalogue.model_name(controls.model))
        self.order.show_value(controls.order)
        self.scripture.setChecked(controls.scripture)
        _fill(self.books, [Path(path).name for path in controls.books])
        self.remove.setVisible(bool(controls.books))
        _fill(
            self.quotes,
            [
                f"{row_title(project, quote.verse)}: “{quote.text}” is in {quote.source}: {quote.verdict}"
                for quote in controller.quotes
            ],
        )
        self.bar.setVisible(controller.progress is not None)
        self.bar.setValue(round(100 * (controller.progress or 0)))
        self.size_read.setText(
            f"{controller.corpus_size:,} words to learn from" * bool(controller.corpus_size)
        )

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
