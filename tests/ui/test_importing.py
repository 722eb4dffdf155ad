"""Opening another program's file in the window."""

import pytest
from PySide6.QtCore import Qt

from chimp_studio.ui.files.import_dialog import ImportDialog
from chimp_studio.ui.files.importing import import_file
from chimp_studio.ui.style_field import remember_style, remembered_style
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import Workspace
from tests.formats.pieces import hymn, musicxml, names, notes
from tests.formats.test_text_reading import COLLECTION, SETTING


class Opening:
    def __init__(self, window, folder):
        self.window, self.folder, self.projects, self.warnings = window, folder, [], []
        window.workspace.warned.connect(self.warnings.append)

    def start(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        import_file(self.window, self.folder / name, self.projects.append)
        self.settle()
        return self.window.findChild(ImportDialog)

    def settle(self):
        assert self.window.workspace.jobs.settle()

    def pick(self, choice, value):
        choice.show_value(value)
        choice.activated.emit(choice.currentIndex())
        self.settle()


@pytest.fixture
def opening(qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(tmp_path / "home"))
    window = MainWindow(Workspace(hymn(2), inline=True))
    remember_style(window, None)
    qtbot.addWidget(window)
    window.show()
    return Opening(window, tmp_path)


def test_a_plain_hymn_opens_with_no_question(opening):
    assert opening.start("a.abc", SETTING) is None
    assert [project.score.title for project in opening.projects] == ["Café Hymn"] and not opening.warnings


def test_what_is_left_out_is_told(opening):
    opening.start("a.abc", "X:1\nL:1/4\nK:C\n{d}CDEF|")
    assert len(opening.projects) == 1 and "Left out 1 grace note, in line 4." in opening.warnings[0]


def test_the_first_lone_tune_asks_for_a_style_which_is_remembered(opening):
    opening.window.settings.remove("style")
    dialog = opening.start("a.abc", "X:1\nL:1/4\nK:C\nCDEF|")
    opening.pick(dialog.styles, "hymnal")
    dialog.open_button.click()
    opening.start("b.abc", "X:1\nL:1/4\nK:C\nFEDC|")
    assert len(opening.projects) == 2 and remembered_style(opening.window) == "hymnal"


def test_a_refusal_changes_nothing(opening):
    opening.start("a.mid", "")
    assert (opening.projects, opening.warnings) == ([], ["“a.mid” is empty."])


def test_a_tune_is_chosen_and_placed(opening):
    dialog = opening.start("a.abc", COLLECTION)
    assert "first of 2 tunes" in dialog.report.toPlainText()
    for choice, value in ((dialog.tune, 2), (dialog.voice, 2), (dialog.octave, -1)):
        opening.pick(choice, value)
    assert dialog.preview.score.title == "Second" and dialog.preview.up_to_date
    dialog.open_button.click()
    assert names(opening.projects[0].score, 2).startswith("D3 E3")


def test_parts_are_ticked_and_cancel_opens_nothing(opening):
    parts = {
        f"<b>{name}".replace("<", "&lt;"): [notes(f"{name}:4")] for name in ("C5", "G4", "E4", "C4", "C3")
    }
    dialog = opening.start("a.xml", musicxml(parts))
    items = [dialog.parts.item(row) for row in range(5)]
    assert [item.checkState() == Qt.CheckState.Checked for item in items] == [True, True, True, False, True]
    assert "<b>C4" in dialog.report.toPlainText()
    for item in items:
        item.setCheckState(Qt.CheckState.Unchecked)
    opening.settle()
    assert not dialog.open_button.isEnabled() and "at least one part" in dialog.report.toPlainText()
    items[1].setCheckState(Qt.CheckState.Checked)
    opening.settle()
    assert dialog.open_button.isEnabled() and names(dialog.opened.project.score) == "G4"
    dialog.reject()
    assert opening.projects == []


def test_another_code_page_is_chosen(opening):
    (opening.folder / "a.abc").write_bytes("X:1\nT:Så gå vi åter\nK:C\nCDEF|".encode("cp1252"))
    import_file(opening.window, opening.folder / "a.abc", opening.projects.append)
    opening.settle()
    dialog = opening.window.findChild(ImportDialog)
    assert "was read as Windows-125" in dialog.report.toPlainText()
    for codec, title in (("cp1253", "Sε gε vi εter"), ("cp1252", "Så gå vi åter")):
        opening.pick(dialog.encoding, codec)
        assert dialog.opened.project.score.title == title
