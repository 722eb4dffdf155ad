from PySide6.QtWidgets import QDialogButtonBox

from chimp_studio.ui.dialogs.download import DownloadDialog
from tests.playback.test_window import choose
from tests.singing.hymns import FIRST, SECOND, hymn

SHORT = hymn("Tell of Zbyz-kow", bars=1)


def test_choosing_singers_offers_the_voices_and_shows_their_settings(open_studio):
    project = hymn(FIRST, SECOND)
    musician = open_studio(type(project)(project.score))
    panel = musician.open_panel("mixer")
    assert not panel.singers.isVisible()
    choose(panel.sound, "Singers")
    dialog = musician.dialog()
    assert isinstance(dialog, DownloadDialog) and "127 MB" in dialog.go.text()
    musician.click(dialog.cancel)
    musician.rest()
    choose(panel.singers.verse, "2")
    choose(panel.strips[3].program, "Strings")
    mixer = musician.workspace.project.mixer
    assert (mixer.sung, mixer.singing.verse, panel.singers.isVisible()) == ((0, 1, 2), 1, True)


def test_the_pronunciation_dialog_lists_unknown_words_and_respells_them(open_studio):
    musician = open_studio(SHORT)
    musician.click(musician.open_panel("mixer").singers.respell)
    dialog = musician.dialog()
    musician.rest()
    assert dialog.text.toPlainText() == "Zbyzkow = "
    musician.fill(dialog.text, "Zbyzkow = qq")
    musician.click(dialog.go)
    assert "cannot be sung" in dialog.problem.text()
    musician.fill(dialog.text, "Zbyzkow = zbish-koff")
    musician.click(dialog.go)
    assert musician.workspace.project.mixer.singing.respellings == (("zbyzkow", "zbish-koff"),)


def test_the_export_dialog_writes_rehearsal_tracks(spoken, open_studio, tmp_path):
    musician = open_studio(SHORT)
    musician.press("Ctrl+E")
    dialog = musician.dialog()
    choose(dialog.kind, "Rehearsal tracks, for a choir")
    dialog.rehearsal.tempo.setValue(600)
    musician.will_answer(tmp_path)
    musician.click(next(b for b in dialog.findChild(QDialogButtonBox).buttons() if b.isDefault()))
    musician.rest()
    assert len(list(tmp_path.glob("* - Rehearsal tracks/*"))) == 14
    assert "Zbyzkow" in musician.warning
