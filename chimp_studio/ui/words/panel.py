"""The page for writing words: verses for the tune, other versions of one line, or a tune for words."""

from PySide6.QtGui import QShowEvent

from chimp_studio.document.arrangement import row_title
from chimp_studio.text.language import catalogue
from chimp_studio.ui.dialogs.download import when_downloaded
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.ui.widgets import Dropdown, button, form, label, row
from chimp_studio.ui.words.controller import WHY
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
        self.stop = self.command_button("Stop writing", "stop_words")
        self.chosen = label(role="hint")
        self.add(
            "1. Write a verse for this tune",
            form(self.about, self.diction),
            self.get_model,
            row(
                self.write,
                self.command_button("Rewrite", "rewrite_verse", "dice"),
            ),
            self.stop,
            self.command_button("Type or paste my own…", "type_words", "pencil"),
            "2. Improve a line",
            self.chosen,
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
        self.column.addStretch()
        controller.changed.connect(self.refresh_if_shown)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.controller.warm_up()

    def refresh(self) -> None:
        project, place = self.workspace.project, self.controller.place
        self.about.setModified(False)
        self.about.show_value(project.words.about)
        self.diction.show_value(project.words.diction)
        self.get_model.setVisible(not catalogue.downloaded())
        self.stop.setVisible(self.controller.writing)
        where = project.score.where(min(place.tick, project.score.length - 1))
        self.chosen.setText(
            f"{row_title(project, place.verse)}, {where}. Click another word above the music."
        )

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
