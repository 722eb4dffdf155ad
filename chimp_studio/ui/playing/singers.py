"""The singers in the window: their settings in the mixer, their pronunciation, and fetching their voices."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout, QWidget

from chimp_studio.document.mixer import Mixer, Singing
from chimp_studio.document.pins import Edit
from chimp_studio.music.performance import performance
from chimp_studio.singing import respelling
from chimp_studio.singing.voices import VOICES
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.dialogs.download import when_downloaded
from chimp_studio.ui.widgets import Dropdown, button, check_box, form, label, row
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import Workspace

_SYLLABLES = (("The words", "words"), ("Sol-fa", "sol-fa"), ("Ah", "ah"))
_LANGUAGES = (("English or Latin", "auto"), ("English", "english"), ("Church Latin", "latin"))
_VOWELS = (
    "Vowels: ah as in father, eh bed, ih sit, ee see, aw law, oh go, oo too, uu put, uh cup, ay day, "
    "igh high, ow now, oy joy."
)


def with_voices(
    window: MainWindow, then: Callable[[], object], with_organ: Callable[[], object] | None = None
) -> None:
    """`with_organ` does the same job without singers, if there is a way to."""
    reason = "The singers need two voices, a woman’s and a man’s."
    if with_organ:
        when_downloaded(window, VOICES, reason, then, ("Use the organ", with_organ))
    else:
        when_downloaded(window, VOICES, f"{reason} Until they are here, the organ plays.", then)


def set_mixer(workspace: Workspace, name: str, mixer: Mixer, gesture: object = None) -> None:
    if mixer != workspace.project.mixer:
        workspace.apply(Edit(name, replace(workspace.project, mixer=mixer)), gesture)


class SingersView(QWidget):
    """Seen only while a voice is given to the singers."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._workspace = window.workspace
        self._shown: object = None
        self.syllables = Dropdown("Sing", _SYLLABLES, lambda value: self._set(syllables=value))
        self.verse = Dropdown("Verse", (), lambda value: self._set(verse=value))
        self.language = Dropdown("Language", _LANGUAGES, lambda value: self._set(language=value))
        self.soloists = check_box("Soloists", lambda on: self._set(soloists=on))
        self.soloists.setToolTip("One singer to a part")
        self.accompanied = check_box("With organ", lambda on: self._set(accompanied=on))
        self.respell = button("Pronunciation…", lambda: PronunciationDialog(window).open())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 6)
        layout.addLayout(form(self.syllables, self.verse, self.language))
        layout.addLayout(row(self.soloists, self.accompanied))
        layout.addWidget(self.respell)

    def show_mixer(self, mixer: Mixer) -> None:
        singing = mixer.singing
        verses = Singing().verses(performance(self._workspace.score).score) if mixer.sung else ()
        if (shown := (singing, verses, mixer.sung)) == self._shown:
            return
        self._shown = shown
        self.setVisible(bool(mixer.sung))
        self.verse.set_options([("All in turn", None), *((str(at + 1), at) for at in verses)])
        self.verse.show_value(singing.verse if singing.verse in verses else None)
        self.syllables.show_value(singing.syllables)
        self.language.show_value(singing.language)
        self.soloists.setChecked(singing.soloists)
        self.accompanied.setChecked(singing.accompanied)
        for field in (self.verse, self.language, self.respell):
            field.setEnabled(singing.syllables == "words")

    def _set(self, **settings: object) -> None:
        set_mixer(self._workspace, "Singers", self._workspace.project.mixer.with_singing(**settings))


class PronunciationDialog(Dialog):
    """Lists the respellings, and then each word that needs one."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Pronunciation", "OK")
        singing = self.workspace.project.mixer.singing
        self.text = QPlainTextEdit("\n".join(f"{word} = {sound}" for word, sound in singing.respellings))
        self.text.setAccessibleName("Respellings")
        self.text.setTabChangesFocus(True)
        self.add(
            label("Give each word a line, and spell it as it should sound: Israel = iz-rah-el"),
            self.text,
            label(_VOWELS, "hint"),
        )
        self.text.setFocus()
        job = "chimp_studio.singing.underlay:unknown_words"
        self.workspace.jobs.submit("unknown words", job, self.workspace.score, singing, done=self._list)
        self.finished.connect(lambda: self.workspace.jobs.cancel("unknown words"))

    def perform(self) -> None:
        lines = self.text.toPlainText().splitlines()
        respellings = respelling.parse(line for line in lines if not line.rstrip().endswith("="))
        mixer = self.workspace.project.mixer.with_singing(respellings=respellings)
        set_mixer(self.workspace, "Pronunciation", mixer)
        self.accept()

    def _list(self, words: list[str]) -> None:
        if not self.text.document().isModified():
            for word in words:
                self.text.appendPlainText(f"{word} = ")
