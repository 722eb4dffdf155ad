"""Two ways to a new piece that start from words: your own, or a whole hymn by the model."""

from chimp_studio.document.project import Project
from chimp_studio.document.revising import with_controls
from chimp_studio.document.words import MOST_VERSES, TuneShape, with_words
from chimp_studio.text.language import catalogue
from chimp_studio.text.pasted import read_pasted
from chimp_studio.text.spelling import split_list
from chimp_studio.text.verse import Line, metre_lines, scheme_letters
from chimp_studio.ui.choir_field import ChoirField
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.dialogs.download import DownloadDialog
from chimp_studio.ui.dialogs.new_piece import FORMS, HYMN_METRES
from chimp_studio.ui.fields import KeyField, meter_field
from chimp_studio.ui.style_field import StyleField
from chimp_studio.ui.widgets import Dropdown, NumberField, form, label, suggesting
from chimp_studio.ui.window import MainWindow
from chimp_studio.ui.words.controller import SETTING, WHY, WordsController
from chimp_studio.ui.words.fields import DICTION_NAMES, Text, subject_field, text_box
from chimp_studio.workspace.composing import SEEDS, take_task

_CHANNEL = "new hymn"


class _NewPiece(Dialog):
    def __init__(self, window: MainWindow, title: str, verb: str) -> None:
        super().__init__(window, title, verb)
        self.key, self.meter, self.form = KeyField("Key"), meter_field(), suggesting("Form", FORMS, "free")
        self.key.show_value(self.workspace.score.key)
        self.styles = StyleField(window)
        self.choir = ChoirField(self.workspace.score.choir)
        self.seed = NumberField("Seed", 0, SEEDS - 1)
        self.seed.setValue((self.workspace.project.controls.seed + 1) % SEEDS)
        self.finished.connect(lambda: self.stop())

    def stop(self) -> None:
        self.workspace.jobs.cancel(_CHANNEL)

    @property
    def shape(self) -> TuneShape:
        form = self.form.currentText().strip()
        return TuneShape(self.key.value, self.meter.value, form, self.seed.value(), self.choir.value)

    @property
    def like(self) -> Project:
        """The piece whose books and sounds the new one takes, in the chosen style."""
        return with_controls(self.workspace.project, style=self.styles.value)

    def begin(self, project: Project) -> None:
        self.go.setEnabled(True)
        if self.main.may_discard():
            self.styles.remember()
            self.workspace.load(project, None, take_task(project), unsaved=True)
            self.accept()
            self.main.focus_music()

    def refuse(self, message: str) -> None:
        self.go.setEnabled(True)
        self.problem.setText(message)


class TuneDialog(_NewPiece):
    def __init__(self, window: MainWindow, controller: WordsController) -> None:
        super().__init__(window, "A tune for your words", "Write the music")
        self.text = text_box("")
        self.add(self.text, form(self.styles, self.choir, self.key, self.meter, self.form, self.seed))
        self.text.setFocus()

    def perform(self) -> None:
        self.go.setEnabled(False)
        arguments = self.like, self.text.toPlainText(), self.shape
        self.workspace.jobs.submit(
            _CHANNEL, f"{SETTING}:frame_for_words", *arguments, done=self._framed, failed=self.refuse
        )

    def _framed(self, project: Project) -> None:
        notes = read_pasted(self.text.toPlainText()).notes
        self.begin(project)
        self.workspace.say(" ".join(notes))


class HymnDialog(_NewPiece):
    def __init__(self, window: MainWindow, controller: WordsController) -> None:
        super().__init__(window, "A whole hymn", "Write it")
        self._controller = controller
        self.metre = suggesting("Hymn metre", HYMN_METRES[1:], "8.6.8.6")
        self.rhyme = suggesting("Rhyme", ("ABCB", "ABAB", "AABB", "ABBA"), "none")
        self.verses = NumberField("Verses", 1, MOST_VERSES)
        self.verses.setValue(3)
        self.themes = Text("Must appear", "words for every verse, if you like")
        self.about, self.diction = subject_field(), Dropdown("Diction", DICTION_NAMES)
        self.about.setText(self.workspace.project.words.about)
        self.diction.show_value(self.workspace.project.words.diction)
        self.stage = label(role="hint")
        self.add(
            form(
                self.about,
                self.diction,
                self.metre,
                self.rhyme,
                self.verses,
                self.themes,
                self.styles,
                self.choir,
                self.key,
                self.meter,
                self.form,
                self.seed,
            ),
            self.stage,
        )
        controller.changed.connect(self._show_progress)
        self.finished.connect(lambda: controller.changed.disconnect(self._show_progress))
        self.about.setFocus()
        controller.warm_up()

    def stop(self) -> None:
        self._controller.abort(_CHANNEL)

    def perform(self) -> None:
        rhyme, themes = scheme_letters(self.rhyme.currentText()), tuple(split_list(self.themes.text()))
        like = with_words(
            self.like,
            rhyme=rhyme,
            themes=themes,
            about=self.about.text(),
            diction=self.diction.value,
        )
        download = catalogue.in_use(like.words)
        if like.words.model == "studio" and like.words.about.strip():
            download = download or catalogue.STANDARD
        if download and not download.ready:
            self.stage.setText("A subject needs the language model. Without one, the books write the hymn.")
            offer = DownloadDialog(self.main, download, WHY)
            offer.setParent(self, offer.windowFlags())  # this dialog would block one of the window's
            offer.accepted.connect(self.go.click)
            offer.open()
            return
        self._controller.warm_up()
        arguments = like, metre_lines(self.metre.currentText() or "8.6.8.6"), self.verses.value(), self.shape
        self.go.setEnabled(False)
        self._controller.ask(
            _CHANNEL,
            f"{SETTING}:frame_for_hymn",
            *arguments,
            progress=self._show_lines,
            done=self._written,
            failed=self.refuse,
        )

    def _written(self, hymn: tuple[Project, tuple[str, ...]]) -> None:
        self.begin(hymn[0])
        self.workspace.say(" ".join(hymn[1]))

    def _show_lines(self, verse: int, lines: tuple[Line, ...]) -> None:
        self.stage.setText("\n".join([f"Verse {verse + 1}", *(line.text for line in lines if line.complete)]))

    def _show_progress(self) -> None:
        self.stage.setText(self._controller.waiting)
