"""The page for writing words: verses for the tune, other versions of one line, or a tune for words."""

from bisect import bisect_right

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent

from chimp_studio.document.arrangement import row_title
from chimp_studio.text.language import catalogue
from chimp_studio.text.singing.lineation import sung_lines
from chimp_studio.text.singing.underlay import text_of
from chimp_studio.ui.dialogs.download import when_downloaded
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.ui.widgets import Dropdown, button, form, label, row, sentence_list
from chimp_studio.ui.words.controller import WHY, Place
from chimp_studio.ui.words.fields import DICTION_NAMES, subject_field


class WordsPanel(Panel):
    def __init__(self, window: StudioWindow) -> None:
        super().__init__(window)
        self.controller = controller = window.words.controller
        self.about, self._typing = subject_field(), object()
        # Each key counts at once, since a click on a button leaves the keyboard in this field.
        self.about.textEdited.connect(
            lambda text: controller.set_controls("Change subject", self._typing, about=text)
        )
        self.about.editingFinished.connect(self._end_typing)
        self.about.returnPressed.connect(self._write)
        self.diction = Dropdown(
            "Diction",
            DICTION_NAMES,
            lambda diction: controller.set_controls("Change diction", diction=diction),
        )
        self.get_model = button(f"Get the language model ({catalogue.STANDARD.size_text})…", self._get_model)
        self.get_model.setToolTip("Words keep to a subject and a diction only with this")
        self.write, self._declined = button("Write a verse", self._write, "plus", "primary"), False
        self.write.setToolTip(window.commands["add_verse"].toolTip())
        self.stop = self.command_button("Stop", "stop_words")
        self.stop.setAccessibleName("Stop writing")
        self.lines = sentence_list("Lines of the verse", self._choose_line)
        self._listed: object = None
        self._starts: list[int] = []
        self.chosen = label(role="hint")
        writing = row(self.write, self.command_button("Rewrite", "rewrite_verse"), self.stop)
        for place, share in enumerate((5, 3, 2)):
            writing.setStretch(place, share)
        self.add(
            "1. Write a verse for this tune",
            form(self.about, self.diction),
            self.get_model,
            writing,
            self.command_button("Type or paste my own…", "type_words", "pencil"),
            "2. Improve a line",
            self.chosen,
        )
        self.column.addWidget(self.lines, 1)
        self.add(
            row(
                self.command_button("Other lines…", "other_lines"),
                self.command_button("Finish my line…", "finish_line"),
            ),
            "Or start a new piece from words",
            row(
                self.command_button("Set my words…", "start_from_words"),
                self.command_button("Whole hymn…", "write_hymn"),
            ),
        )
        controller.changed.connect(self.refresh_if_shown)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.controller.warm_up()

    def refresh(self) -> None:
        project = self.workspace.project
        self.about.setModified(False)
        self.about.show_value(project.words.about)
        self.diction.show_value(project.words.diction)
        self.get_model.setVisible(not catalogue.downloaded())
        self._list_lines()
        title = row_title(project, self.controller.verse)
        self.chosen.setText(f"{title}: choose a line." if self._starts else "There are no words yet.")
        with QSignalBlocker(self.lines):
            self.lines.setCurrentRow(max(0, bisect_right(self._starts, self.controller.place.tick) - 1))

    def _list_lines(self) -> None:
        score = self.workspace.score
        verse = score.verses[self.controller.verse] if score.verses else ()
        if verse is not self._listed:
            self._listed, self._starts = verse, [line[0].tick for line in sung_lines(score, verse)]
            with QSignalBlocker(self.lines):
                self.lines.clear()
                self.lines.addItems(text_of(verse, score).splitlines())

    def _choose_line(self, number: int) -> None:
        self.main.timeline.reveal(self._starts[number])
        self.controller.choose(Place(self.controller.verse, self._starts[number]))

    def _end_typing(self) -> None:
        self._typing = object()

    def _write(self) -> None:
        """A subject needs the language model, so that is offered until it has been declined."""
        controls, write = self.workspace.project.words, self.controller.add_verse
        if (
            controls.about.strip()
            and controls.model == "studio"
            and not (self._declined or catalogue.downloaded())
        ):
            when_downloaded(
                self.main, catalogue.STANDARD, WHY, write, ("Write with no subject", self._decline)
            )
        else:
            write()

    def _decline(self) -> None:
        self._declined = True
        self.controller.add_verse()

    def _get_model(self) -> None:
        self.controller.offer(catalogue.STANDARD, self.controller.warm_up)
