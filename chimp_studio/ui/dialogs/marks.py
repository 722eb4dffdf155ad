"""Asks for the words of a direction, the passes of an ending, or one voice's own words."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from chimp_studio.document import directions, repeats
from chimp_studio.document.pins import Edit
from chimp_studio.formats.reading.repeat_signs import passes_in
from chimp_studio.music import Region
from chimp_studio.music.direction import LABEL, REHEARSAL, TEMPO, TEXT
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.widgets import Dropdown, form, label, suggesting
from chimp_studio.ui.window import MainWindow

Apply = Callable[[Edit], None]

_PACES = ("Largo", "Adagio", "Andante", "Moderato", "Allegretto", "Allegro")
_ASKED = {
    TEMPO: (
        "Tempo",
        ("rit.", "molto rit.", "accel.", "a tempo", "meno mosso", "più mosso", "Tempo I", *_PACES),
    ),
    REHEARSAL: ("Rehearsal mark", ()),
    LABEL: ("Label", ("Refrain", "Verse", "Chorus", "Bridge", "Amen")),
    TEXT: ("Text", ("Unison", "Harmony", "Solo", "All", "cresc.", "dim.", "legato", "dolce")),
}


class DirectionDialog(Dialog):
    def __init__(self, window: MainWindow, region: Region, apply: Apply, kind: str) -> None:
        title, usual = _ASKED[kind]
        super().__init__(window, title, "Add")
        self._region, self._apply, self._kind = region, apply, kind
        score = self.workspace.score
        self.text = suggesting(title, usual, "")
        there = (each.text for each in score.directions if (each.tick, each.kind) == (region.start, kind))
        self._there = next(there, None)
        self.text.setEditText(self._there or (usual or (directions.next_letter(score, region.start),))[0])
        hint = " End with a number for the metronome, as in “Brightly = 96”." * (kind == TEMPO)
        self.add(form(self.text), label(f"At {score.where(region.start)}.{hint}", "hint"))
        self.text.setFocus()
        if field := self.text.lineEdit():
            field.selectAll()

    def perform(self) -> None:
        """Deleting the words that were there removes them."""
        if (text := self.text.currentText().strip()) != self._there:
            self._apply(
                directions.toggle(self.workspace.project, self._region, self._kind, text or self._there or "")
            )
        self.accept()


class EndingDialog(Dialog):
    def __init__(self, window: MainWindow, region: Region, apply: Apply) -> None:
        super().__init__(window, "Ending", "Add")
        self._region, self._apply = region, apply
        self.text = suggesting("Sung on the passes", ("1-2", "1-3", "3", "4"), "")
        self.add(form(self.text))

    def perform(self) -> None:
        self._apply(
            repeats.set_ending(self.workspace.project, self._region, passes_in(self.text.currentText()))
        )
        self.accept()


class OwnWordsDialog(Dialog):
    def __init__(self, window: MainWindow, region: Region, apply: Apply) -> None:
        super().__init__(window, "Words for one voice", "Set")
        self._region, self._apply = region, apply
        score = self.workspace.score
        self.text = QLineEdit()
        self.text.setAccessibleName("Words")
        numbers = [(str(number + 1), number) for number in range(max(1, len(score.verses)))]
        self.verse = Dropdown("Verse", numbers, self._show_words)
        names = " and ".join(score.choir[voice].name for voice in region.voices)
        hint = (
            f"For the {names}, from {score.where(region.start)}: a syllable to each selected note. "
            "Put hyphens within words, and _ for a note that holds a syllable on. "
            "With no words, it sings the tune’s again."
        )
        fields = form(self.text, self.verse)
        fields.setRowVisible(self.verse, len(numbers) > 1)
        self.add(fields, label(hint, "hint"))
        self._show_words(0)
        self.text.setFocus()

    def perform(self) -> None:
        project = self.workspace.project
        self._apply(directions.set_own_words(project, self._region, self.text.text(), self.verse.value))
        self.accept()

    def _show_words(self, verse: int) -> None:
        self.text.setText(directions.own_words_in(self.workspace.score, self._region, verse))
