"""Typing or pasting all the verses, to be laid under the present tune."""

from chimp_studio.document.pins import Edit
from chimp_studio.document.words import WordsResult
from chimp_studio.text.singing.underlay import frame, text_of
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.widgets import button, label
from chimp_studio.ui.window import MainWindow
from chimp_studio.ui.words.controller import SETTING, WordsController
from chimp_studio.ui.words.fields import text_box
from chimp_studio.ui.words.hymn_dialogs import TuneDialog

_CHANNEL = "typed words"


class TypingDialog(Dialog):
    def __init__(self, window: MainWindow, controller: WordsController) -> None:
        super().__init__(window, "Words", "Put them under the tune")
        self._controller, score = controller, self.workspace.score
        self.text = text_box("\n\n".join(text_of(verse, score) for verse in score.verses if verse))
        counts = [str(len(line)) for line in frame(score, 0).ticks]
        metre = ".".join(counts[:16]) + "…" * (len(counts) > 16)
        self.new_tune = button("Write a new tune for these words instead…", self._new_tune)
        self.add(
            self.text,
            label(
                f"The tune’s lines have room for {metre} syllables." if counts else "There is no tune yet.",
                "hint",
            ),
            self.new_tune,
        )
        self.text.setFocus()
        self.finished.connect(lambda: self.workspace.jobs.cancel(_CHANNEL))

    def perform(self) -> None:
        arguments = self.workspace.project, self.text.toPlainText()
        self.workspace.jobs.submit(
            _CHANNEL,
            f"{SETTING}:replace_words",
            *arguments,
            done=self._lay,
            failed=self.problem.setText,
        )

    def _lay(self, worded: WordsResult) -> None:
        self.workspace.apply(Edit("Type words", worded.into(self.workspace.project)))
        self.workspace.say(" ".join(worded.notes))
        self.accept()

    def _new_tune(self) -> None:
        dialog = TuneDialog(self.main, self._controller)
        dialog.text.setPlainText(self.text.toPlainText())
        self.reject()
        dialog.open()
